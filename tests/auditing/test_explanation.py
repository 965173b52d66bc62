import dataclasses
import json
from pathlib import Path

import pytest

from sparknames.auditing.explanation import Character, Explanation, explain
from sparknames.keys.unicode_data import ucd
from tests.support.text_samples import generate_random_texts


def test_homoglyphs_are_reported_with_their_scripts():
    assert explain("Alex", "Al\u0435x") == Explanation(
        position=3,
        left=Character("U+0065", "LATIN SMALL LETTER E", "Latin"),
        right=Character("U+0435", "CYRILLIC SMALL LETTER IE", "Cyrillic"),
        equal_under=None,
    )
    assert "Latin against Greek" in repr(explain("Niko", "Nik\u03bf"))
    assert "against" not in repr(explain("Niko", "Nika")) + repr(explain("Nik1", "Nika"))


@pytest.mark.parametrize(
    ("a", "b", "position", "equal_under"),
    [
        ("", "", None, "=="),
        ("???", "???", None, "=="),
        ("Zo\u00eb", "Zoe\u0308", 3, "NFC"),
        ("So\ufb01a", "Sofia", 3, "NFKC"),
        ("Ann", "Ann\u200b", 4, "clean_name"),
        ("Strau\u00df", "Strauss", 6, "match_key"),
        ("Zo\u00eb", "Zoe", 3, "loose_key"),
        ("\U00020bb7a", "\U00020bb7b", 2, None),
        ("", "Ann", 1, None),
        ("", " ", 1, None),  # All keys of both strings are NULL.
        ("-", "?", 1, None),
    ],
)
def test_position_and_equal_under(a, b, position, equal_under):
    explanation = explain(a, b)
    assert (explanation.position, explanation.equal_under) == (position, equal_under)


def test_equal_under_matches_labelled_pairs():
    expected_by_relation = {
        "canonical": {"==", "NFC"},
        "match": {"NFKC", "clean_name", "match_key"},
        "loose": {"loose_key"},
    }
    lines = (
        (Path(__file__).parents[1] / "cases" / "name-pairs.jsonl").read_text("utf-8").splitlines()
    )
    for pair in map(json.loads, lines):
        # A "distinct" pair may consist of identical strings whose key is NULL.
        expected = expected_by_relation.get(
            pair["relation"], {"==" if pair["a"] == pair["b"] else None}
        )
        assert explain(pair["a"], pair["b"]).equal_under in expected, pair


@pytest.mark.parametrize(
    ("char", "expected_description"),
    [
        ("\u202e", "U+202E RIGHT-TO-LEFT OVERRIDE"),
        ("\x1b", "U+001B (control)"),
        ("\ud800", "U+D800 (lone surrogate)"),
        ("\ue000", "U+E000 (private use)"),
        ("\U0010ffff", "U+10FFFF (no name)"),
    ],
)
def test_repr_contains_character_name_but_not_the_character(char, expected_description):
    text = repr(explain("Ann", f"Ann{char}"))
    assert f"left:  the end\n  right: {expected_description}\n" in text
    assert text.isascii() and char not in text


def test_swapping_arguments_swaps_only_left_and_right():
    for text in generate_random_texts(300):
        other = ucd.normalize("NFKD", text).upper()
        explanation = explain(text, other)
        assert explain(other, text) == dataclasses.replace(
            explanation, left=explanation.right, right=explanation.left
        )


@pytest.mark.parametrize("value", [None, b"Ann", 1])
def test_non_string_argument_raises_type_error(value):
    with pytest.raises(TypeError, match=f"two Python strings, not {type(value).__name__}"):
        explain("Ann", value)
