"""Test the properties of the keys in Python. Other tests check that Spark gives the same keys."""

import hashlib
import json
import random
import re
from dataclasses import replace

import pytest

from sparknames.backends import udf
from sparknames.backends.udf import get_python_function
from sparknames.keys import characters as chars
from sparknames.keys import rules
from sparknames.keys.characters import CharSet
from sparknames.keys.operations import KeyStage, Rule
from sparknames.keys.rules import KEYS, RULES_VERSIONS, STAGES
from sparknames.keys.unicode_data import ucd
from tests.support.text_samples import generate_edge_case_texts, list_assigned_characters

clean_name, match_key, loose_key = map(get_python_function, KEYS)
TEXTS = generate_edge_case_texts(40_000, seed=3)
CHARACTERS = list_assigned_characters()
UNUSED_CHARACTER = CharSet.from_characters(
    "\U00020100"
)  # In no test input, so it disables the fast path.

# A fingerprint of all results for each released rules version. Never edit an entry: stored keys
# depend on it. Increment the key's version in RULES_VERSIONS and add a new entry.
FINGERPRINTS = {
    ("clean_name", 1): "380941775f783cbc",
    ("match_key", 1): "0ef77eb7ba20a0e2",
    ("loose_key", 2): "a5f59cf1c78a1b39",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", KEYS)
def test_results_change_only_with_the_rules_version(name):
    texts = [*TEXTS, *CHARACTERS, *(f"a{character}\u0301" for character in CHARACTERS)]
    results = json.dumps(list(map(get_python_function(name), texts)))
    fingerprint = hashlib.sha256(results.encode()).hexdigest()[:16]
    assert fingerprint == FINGERPRINTS[name, RULES_VERSIONS[name]]


@pytest.mark.slow
@pytest.mark.parametrize("key", [clean_name, match_key, loose_key], ids=list(KEYS))
def test_keys_are_idempotent(key):
    assert not [text for text in TEXTS + CHARACTERS if key(key(text)) != key(text)]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_canonical_equivalents_share_keys(form):
    for text in TEXTS + CHARACTERS:
        normalized = ucd.normalize(form, text)
        if normalized != text:
            assert (match_key(normalized), loose_key(normalized)) == (
                match_key(text),
                loose_key(text),
            ), ascii(text)
            if not any(character in chars.COMPATIBILITY_IDEOGRAPH for character in text):
                assert clean_name(normalized) == clean_name(text), ascii(text)


@pytest.mark.slow
def test_equality_under_a_key_implies_equality_under_looser_keys():
    for text in TEXTS + CHARACTERS:
        assert match_key(clean_name(text)) == match_key(text), ascii(text)
        assert loose_key(match_key(text)) == loose_key(text), ascii(text)
        assert (loose_key(text) is None) == (match_key(text) is None), ascii(text)


@pytest.mark.slow
@pytest.mark.parametrize("name", KEYS)
def test_fast_path_matches_slow_path(monkeypatch, name):
    fast_path_characters = [char for stage in STAGES[name] for char in stage.fast_path_characters]
    rng = random.Random(4)
    texts = [
        *TEXTS,
        *fast_path_characters,
        *(f"a {char}{rng.choice(fast_path_characters[:1500])}" for char in fast_path_characters),
    ]
    fast_results = list(map(get_python_function(name), texts))
    slow_stages = tuple(
        replace(stage, fast_path_characters=UNUSED_CHARACTER) for stage in STAGES[name]
    )
    monkeypatch.setitem(rules.STAGES, name, slow_stages)
    slow_path = udf.get_python_function.__wrapped__(name)
    assert not [
        text for text, key in zip(texts, fast_results, strict=True) if slow_path(text) != key
    ]


@pytest.mark.parametrize(
    "name", [name for name, value in vars(rules).items() if type(value) is Rule]
)
def test_rule_maps_example_input_to_example_output(monkeypatch, name):
    rule = getattr(rules, name)
    single_rule_stage = KeyStage(
        (rule,),
        required_characters=~CharSet([]),
        fast_path_characters=UNUSED_CHARACTER,
        fast_path_operation=None,
    )
    monkeypatch.setitem(rules.STAGES, name, (single_rule_stage,))
    assert (
        rule.example_input
        != get_python_function.__wrapped__(name)(rule.example_input)
        == rule.example_output
    )


def test_tokenizing_preserves_the_loose_key():
    tokenize = get_python_function("tokenize_key")
    assert tokenize(match_key("J.-P. O\u2019Var\u00b7ra, Schlu\u00a8mer")) == "j p ovar ra schlumer"
    for text in TEXTS:
        assert loose_key(tokenize(match_key(text))) == loose_key(text), ascii(text)


def test_loose_key_contains_only_letters_marks_and_digits():
    categories = {ucd.category(char)[0] for text in TEXTS for char in loose_key(text) or ""}
    assert categories == {"L", "M", "N"}
    symbols = [
        char for char in CHARACTERS if ucd.category(char)[0] in "PSZ" and not match_key(char)
    ]
    assert len(symbols) > 5000
    # A symbol that NFKD maps to an Arabic or Japanese mark remains significant.
    assert {char for char in symbols if loose_key(f"a{char}b") != "ab"} <= {*"\u309b\u309c"}


def test_every_member_of_each_character_set_is_handled():
    for space in chars.WHITE_SPACE:
        assert clean_name(f"{space}a{space}{space}b{space}") == "a b"
    for invisible in chars.INVISIBLE:
        assert match_key(f"{invisible}a{invisible}b") == "ab"
        assert clean_name(invisible) is None
        is_kept = invisible in chars.JOINER_OR_SELECTOR
        assert clean_name(f"a{invisible}b") == (f"a{invisible}b" if is_kept else "ab")
    assert {match_key(f"o{mark}v") for mark in chars.APOSTROPHE} == {"o'v"}
    assert {match_key(f"a{hyphen}m") for hyphen in chars.HYPHEN} == {"a-m"}
    assert all(clean_name(ideograph) == ideograph for ideograph in chars.COMPATIBILITY_IDEOGRAPH)


def test_clean_name_keeps_invisibles_in_valid_contexts():
    wales_flag = "\U0001f3f4" + "".join(chr(0xE0000 + ord(char)) for char in "gbwls\x7f")
    for text in (
        f"Mira {wales_flag}",
        "\u1828\u180e\u1820",
        "\u05dc\u05b7\u034f\u05b4",
        "\u1100\u1160",
    ):
        assert clean_name(text) == text


def test_char_set_operations_match_builtin_set():
    rng = random.Random(5)
    for _ in range(200):
        left, right = ({chr(rng.randrange(40)) for _ in range(15)} for _ in range(2))
        assert set(CharSet.from_characters(left) | CharSet.from_characters(right)) == left | right
        assert set(CharSet.from_characters(left) - CharSet.from_characters(right)) == left - right
        assert set(CharSet.from_characters(left) & CharSet.from_characters(right)) == left & right
        assert {
            chr(code_point)
            for code_point in range(50)
            if chr(code_point) in CharSet.from_characters(left)
        } == left


@pytest.mark.parametrize("members", [chars.MARK, ~chars.LETTER_OR_DIGIT, chars.INVISIBLE])
def test_python_regex_matches_exactly_the_set_members(members):
    all_characters = "".join(map(chr, range(0x110000)))
    assert "".join(re.findall(members.to_python_regex(), all_characters)) == "".join(members)
