"""Tests of the rows that are derived from an exercise's examples."""

from collections import Counter
from dataclasses import replace
from itertools import product

import regex

from sparknames.course.grading import ExerciseTable
from sparknames.course.grading.derived_rows import derive_table_rows, derive_text_rows
from sparknames.course.grading.edge_case_rows import EDGE_CASE_KINDS
from sparknames.course.grading.text_variants import CHARACTER_CLASSES, edit_characters
from tests.course.lessons.exercise_index import EXERCISES


def test_each_class_is_inserted_at_each_kind_of_position():
    variants = edit_characters(["Ann (Bo) Ek"], [])
    for (kind, members), template in product(
        CHARACTER_CLASSES, ["_Ann (Bo) Ek", "A_nn (Bo) Ek", "Ann (B_o) Ek", "Ann (_) Ek"]
    ):
        assert kind in EDGE_CASE_KINDS
        assert any(template.replace("_", char) in variants for char in members), (kind, template)


def test_excluded_kind_is_not_derived():
    def count_tabs(excluded_kinds):
        return sum(
            "\t" in text for (text,) in derive_text_rows([("Ann",)], [0], excluded_kinds, 5000)
        )

    assert count_tabs([]) > count_tabs(["tabs"]) == 0


def test_rows_are_limited_and_deterministic():
    first_rows, second_rows = (derive_text_rows([("Lee, Ann",)], [0], [], 60) for _ in range(2))
    assert first_rows == second_rows
    assert len(first_rows) == 60


def test_only_ids_that_repeat_in_the_example_repeat_in_derived_rows():
    tables = {
        "words": ExerciseTable("shop_id int, word string", [(1, "ann"), (1, "lee")]),
        "people": ExerciseTable("id int, word string", [(1, "ann"), (2, "ann")]),
    }
    derived = derive_table_rows(tables, [], 50, [])
    assert max(Counter(derived["words"]).values()) == 6
    assert max(Counter(row[0] for row in derived["people"]).values()) == 1


def test_ratio_on_threshold_gets_case_on_each_side():
    table = ExerciseTable(
        "code string, club_id int", [("IE", 1), ("IE", 2), ("IE", 3), ("IE", None)]
    )
    rows = derive_table_rows({"joined": table}, [], 0, [])["joined"]
    total_counts, matched_counts = (
        Counter(row[0] for row in rows),
        Counter(row[0] for row in rows if row[1]),
    )
    assert {74 / 99, 0.75, 75 / 99} <= {
        matched_counts[code] / total for code, total in total_counts.items()
    }


def test_precondition_filters_and_encoders_convert_generated_rows():
    def count_matches(exercise, pattern):
        return sum(bool(regex.search(pattern, text or "")) for _, text in exercise.input_table.rows)

    nickname, address = EXERCISES["12-nickname"], EXERCISES["14-address"]
    assert count_matches(replace(nickname, precondition=None), r"\(\)") > 0
    assert count_matches(nickname, r"\(\)") == 0
    assert count_matches(address, "%F0%9F") > 0
    assert count_matches(replace(address, encoders={}), "%F0%9F") == 0
