"""Lesson 11's lists equal their script's output, and their differences have real frequencies."""

import subprocess
import sys
import unicodedata
from collections import Counter

import pytest
import regex

from sparknames.course.datasets import read_rows
from tests.support import ROOT
from tests.support.real_names import load_real_variants

SHOP_ROWS, CLUB_ROWS = (
    {row.person_id: row for row in read_rows(f"near_{side}")} for side in ("shop", "club")
)
PAIRS = [
    (SHOP_ROWS[person_id], CLUB_ROWS[person_id])
    for person_id in SHOP_ROWS.keys() & CLUB_ROWS.keys()
]


def tokenize_name(name):
    unaccented = regex.sub(r"\p{M}|['\u2019]", "", unicodedata.normalize("NFKD", name.casefold()))
    return regex.findall(r"\p{L}+", unaccented.translate(str.maketrans("łøđ\u0131", "lodi")))


def classify_difference(left, right):
    """Return the first kind of difference that explains the spellings `left` and `right`."""
    short_tokens, long_tokens = sorted([tokenize_name(left), tokenize_name(right)], key=len)
    if left.casefold() == right.casefold():
        return "letter case"
    if "".join(short_tokens) == "".join(long_tokens):
        left_separators, right_separators = (
            regex.sub(r"[\p{L}\p{M}]", "", name) for name in (left, right)
        )
        return "accents" if left_separators == right_separators else "spacing or punctuation"
    if sorted(short_tokens) == sorted(long_tokens):
        return "word order"
    if set(short_tokens) < set(long_tokens):
        return (
            "extra name"
            if max(map(len, set(long_tokens) - set(short_tokens))) > 1
            else "middle initial"
        )
    changed = [
        sorted(word_pair, key=len)
        for word_pair in zip(short_tokens, long_tokens, strict=False)
        if len(set(word_pair)) > 1
    ]
    if len(short_tokens) != len(long_tokens) or len(changed) > 1:
        return "other"
    ((short_word, long_word),) = changed
    if len(short_word) == 1 and long_word.startswith(short_word):
        return "word as initial"
    if regex.fullmatch(f"(?:{short_word}){{e<=1}}", long_word) or sorted(short_word) == sorted(
        long_word
    ):
        return "typo"
    return "short form" if long_word.startswith(short_word) else "other"


@pytest.mark.slow
def test_script_reproduces_the_committed_files_without_sparknames(tmp_path):
    launcher = "import runpy, sys; sys.modules['sparknames'] = None; sys.argv.pop(0)\n"
    launcher += "runpy.run_path(sys.argv[0], run_name='__main__')"
    command = [sys.executable, "-c", launcher, "make_near_matches.py", tmp_path]
    subprocess.run(command, cwd=ROOT / "tools", check=True)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        path.name: path.read_bytes() for path in (ROOT / "data").glob("near_*")
    }


def test_list_sizes_and_match_count():
    assert (len(SHOP_ROWS), len(CLUB_ROWS), len(PAIRS)) == (1000, 500, 300)


def test_each_pair_matches_its_difference_label():
    # By chance, one new family name is a letter away from the old one.
    mislabelled = [
        (left.name, right.name)
        for left, right in PAIRS
        if classify_difference(left.name, right.name) != left.difference
    ]
    assert len(mislabelled) <= 1, mislabelled


def test_each_kind_of_difference_has_its_real_frequency():
    variants = load_real_variants()
    real_counts = Counter(classify_difference(*pair) for pair in variants)
    expected = {kind: count * len(PAIRS) / len(variants) for kind, count in real_counts.items()}
    assert Counter(left.difference for left, _ in PAIRS) == pytest.approx(expected, abs=1)
