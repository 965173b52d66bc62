import pytest

from sparknames.backends.udf import get_python_function
from sparknames.keys.rules import KEYS
from tests.support.text_samples import generate_edge_case_texts, load_cases

EXPECTED_EQUALITY = {
    "canonical": (1, 1, 1),
    "match": (0, 1, 1),
    "loose": (0, 0, 1),
    "distinct": (0, 0, 0),
}


def test_key_equality_matches_labelled_pairs(evaluate_columns, build_call):
    pairs = load_cases("name-pairs") + load_cases("loose-pairs")
    columns = [build_call(name, "name") for name in ("normalize", "match_key", "loose_key")]
    left, right = (
        zip(*evaluate_columns([pair[side] for pair in pairs], *columns), strict=True)
        for side in "ab"
    )
    failures = []
    for pair, left_keys, right_keys in zip(pairs, left, right, strict=True):
        equal = [
            left_key is not None and left_key == right_key
            for left_key, right_key in zip(left_keys, right_keys, strict=True)
        ]
        equal[0] &= left_keys[1] is not None  # "..." equals itself under NFC, but is not a name.
        if tuple(equal) != EXPECTED_EQUALITY[pair["relation"]]:
            failures.append(pair)
    assert pairs and not failures


def test_clean_name_matches_labelled_cases(evaluate_columns, build_call):
    names = load_cases("clean-names")
    actual = evaluate_columns([name["raw"] for name in names], build_call("clean_name", "name"))
    assert names and actual == [name["clean"] for name in names]


@pytest.mark.parametrize("name", KEYS)
def test_route_matches_python_implementation(unicode_17, evaluate_columns, build_call, name):
    texts = [None, *generate_edge_case_texts(5000, seed=2)]
    assert evaluate_columns(texts, build_call(name, "name")) == list(
        map(get_python_function(name), texts)
    )


@pytest.mark.parametrize("name", KEYS)
def test_long_text_does_not_overflow_the_stack(evaluate_columns, build_call, name):
    texts = ["ol\u011fa \u043e\u043b\u044f " * 20_000, "a" + " \u200d" * 50_000, "\u0301" * 20_000]
    assert evaluate_columns(texts, build_call(name, "name")) == list(
        map(get_python_function(name), texts)
    )
