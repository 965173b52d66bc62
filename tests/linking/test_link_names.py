"""`link` on names alone."""

import random

import pytest

from sparknames.backends.udf import get_python_function
from sparknames.linking.blocks import MAX_BLOCK_PAIRS
from sparknames.linking.names import MAX_NAME_LENGTH

REASONS = [
    ("José Peña", "JOSE\u0301  PEN\u0303A", "the same name"),
    ("Zoë Brandt", "Zoe Brandt", "accents"),
    ("Jürgen Köhler", "Juergen Koehler", "ue for ü, oe for ö or ae for ä"),
    ("Tam O’Varra", "Tam OVarra", "spaces or punctuation"),
    ("Ingrid Solheim", "Solheim, Ingrid", "word order"),
    ("Greta Lindholm", "Lindholm Greta", "word order"),
    ("Mira Voss", "Mira T. Voss", "a middle name"),
    ("Paulo Nunes", "Paulo Nunes Ferreira", "an extra name"),
    ("Kwame Boateng", "K. Boateng", "an initial"),
    ("Christopher Lindqvist", "Chris Lindqvist", "a short form"),
    ("Dave Lomax", "David Lomax", "another name"),
    ("Hana Dvorak", "Hana Bvorak", "one letter"),
    ("Olumide Adeyemi", "Olumide Adeyeim", "two letters swapped"),
    ("Annelise Wojcik", "AnneliseWojcik", "spaces or punctuation"),
    ("MarcoBellini", "MarcoBelini", "one letter"),
    ("Ida Brenk", "Prof. Dr. Ida Brenk", "a title or suffix"),
    ("Walter Dunmore", "Walter Dunmore, Jr.", "a title or suffix"),
    ("Joost Kampen", "Joost van Kampen", "a particle or a repeated word"),
    ("Пётр Соколов", "Петр Соколов", "variant letters or marks"),
    ("Ольга Кузнецова", "Кузнецова Ольга Ивановна", "an extra name, word order"),
    ("Νίκος Παπαδάκης", "ΝΙΚΟΣ ΠΑΠΑΔΑΚΗΣ", "variant letters or marks"),
    ("محمد عبد الله", "محمد عبدالله", "spaces or punctuation"),
    ("山田 太郎", "山田太郎", "spaces or punctuation"),
    ("藤井美咲", "藤井 美咲 さん", "a title or suffix"),
    ("欧阳 修文", "修文欧阳", "word order"),
    ("김 민준", "김민준", "spaces or punctuation"),
    ("สมชาย ใจดีมาก", "สมชายใจดีมาค", "one letter, and spaces"),
    ("अनिल कुमार शर्मा", "अनिल शर्मा", "a middle name"),
]
STRANGERS = [
    ("Anna Berg", "Anna Kowalski"),
    ("Elin Berger", "Elin Bauer"),
    ("Liam Okafor", "Noor Okafor"),
    ("王伟", "李伟"),
]


def get_verdicts(pairs):
    return {ids: row.verdict for ids, row in pairs.items() if row.score}


def test_each_difference_is_found_and_named_from_either_side_and_within_one_list(link_rows):
    left, right = ([row[side] for row in REASONS + STRANGERS] for side in (0, 1))
    pairs = link_rows(left, right)
    assert {ids: row.reason for ids, row in pairs.items()} == {
        (index, index): reason for index, (*_, reason) in enumerate(REASONS)
    }
    assert [ids for ids, row in pairs.items() if row.verdict == "match"] == [(0, 0)]
    expected = {index: (row.reason, row.score) for (index, _), row in pairs.items()}
    assert {ids: (row.reason, row.score) for ids, row in link_rows(right, left).items()} == {
        (index, index): result for index, result in expected.items()
    }
    assert {ids: row.reason for ids, row in link_rows(left + right).items()} == {
        (index, index + len(left)): reason for index, (reason, _) in expected.items()
    }


def test_only_a_full_name_matches_without_evidence(link_rows):
    names = ["Marco", "J. Smith", "Dr. Voss", "अनिल", "Null Island", "王伟"]
    assert get_verdicts(link_rows(names, names)) == {
        (index, index): "match" if index > 3 else "review" for index in range(len(names))
    }


@pytest.mark.parametrize("list_count", [1, 2])
def test_blank_or_placeholder_name_gets_a_row_with_the_reason(link_rows, list_count):
    names = [None, "", "-", "Unknown", "unknown", "N/A", "NULL", "nan", "Test", "Deleted User"]
    pairs = link_rows(*[names] * list_count)
    indexes = range(len(names))
    expected = {(index, None) for index in indexes}
    assert set(pairs) == expected | {(None, index) for index in indexes if list_count == 2}
    assert {(row.verdict, row.reason, row.score) for row in pairs.values()} == {
        ("review", "not compared in full: the name is blank or a placeholder", None)
    }


def test_equal_names_in_one_list_go_to_review_with_the_first_of_them(link_rows):
    pairs = link_rows(["Ann Lee", "ANN LEE", "ann lee", "Ann B. Lee"])
    assert get_verdicts(pairs) == dict.fromkeys([(0, 1), (0, 2), (0, 3)], "review")


def test_name_with_too_many_rows_is_reported_row_by_row(link_rows):
    pairs = link_rows(["Ann Lee"] * (MAX_BLOCK_PAIRS + 1) + ["Bo Ek"], ["Ann Lee", "Bo Ek"])
    assert pairs.pop((MAX_BLOCK_PAIRS + 1, 1)).verdict == "match"
    assert set(pairs) == {(index, None) for index in range(MAX_BLOCK_PAIRS + 1)} | {(None, 0)}
    assert {row.reason for row in pairs.values()} == {
        "not compared in full: too many rows have a name like this"
    }


@pytest.mark.parametrize(("copy_count", "extra_names"), [(2, ["Mira Vosse"]), (4, [])])
def test_proposal_limit_counts_rows_not_records(link_rows, copy_count, extra_names):
    others = ["Mira Vosse", "Myrra Voss"]  # These have matches, so they propose nothing themselves.
    pairs = link_rows(["Mira Voss", *others], ["Mira T. Voss"] * copy_count + others)
    proposed_names = sorted(row.right_name for row in pairs.values() if row.left_id == 0)
    assert proposed_names == ["Mira T. Voss"] * copy_count + extra_names


def test_very_long_name_is_compared_only_for_equality(link_rows):
    long_name = " ".join(f"word{index}" for index in range(MAX_NAME_LENGTH * 10))
    pairs = link_rows([long_name, long_name + " a"], [long_name.upper()])
    assert {ids: row.reason for ids, row in pairs.items()} == {
        (0, 0): "the same name",
        (1, None): "not compared in full: the name is too long, or is only a title",
    }


def test_match_is_exactly_a_key_that_each_list_has_once(link_rows):
    rng = random.Random(1)
    given, family = ["Ana", "Anna", "Änna", "Al", "Jan", "Jana"], ["Li", "Lie", "Ek", "Ekk", "Roth"]

    def generate_name():
        words = [rng.choice(given), rng.choice(family)]
        return rng.choice([str, str.upper])(rng.choice([" ", "  ", "-"]).join(words))

    lists = [[generate_name() for _ in range(45)] for _ in range(2)]
    left, right = (list(map(get_python_function("match_key"), names)) for names in lists)
    unique_keys = [key for key in left if left.count(key) == right.count(key) == 1]
    pairs = link_rows(*lists)
    assert unique_keys and {ids for ids, row in pairs.items() if row.verdict == "match"} == {
        (left.index(key), right.index(key)) for key in unique_keys
    }
    assert all(row.reason and 0 < row.score <= 1 for row in pairs.values())
    equal_pairs = {
        (left_id, right_id)
        for left_id, left_key in enumerate(left)
        for right_id, right_key in enumerate(right)
        if left_key == right_key
    }
    assert equal_pairs <= set(pairs)
