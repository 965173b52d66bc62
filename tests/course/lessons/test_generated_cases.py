"""The generated cases agree with each task's wording, and expose wrong answers."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

import pytest
from pyspark.errors import PySparkException, PySparkValueError
from pyspark.sql import Column
from pyspark.sql import functions as F

from sparknames.course.challenge import JoinChallenge
from sparknames.course.grading import ColumnExercise, TableExercise, VerdictStatus
from sparknames.course.grading.edge_case_rows import EDGE_CASE_KINDS
from sparknames.course.grading.exercise import get_input_frame
from sparknames.course.grading.results import to_comparable
from tests.course.lessons.equivalent_mutants import EQUIVALENTS
from tests.course.lessons.exercise_index import EXERCISES
from tests.course.lessons.mutations import generate_mutants, has_pattern
from tests.course.lessons.references import REFERENCES
from tests.course.lessons.wrong_answers import WRONG_ANSWERS

pytestmark = pytest.mark.usefixtures("small_data_spark")

# The challenge is scored against the true pairs of its lists, and not against its solution.
SOLUTION_GRADED_EXERCISES = {
    name: exercise
    for name, exercise in EXERCISES.items()
    if not isinstance(exercise, JoinChallenge)
}


def build_column(spark, exercise, code):
    answer = exercise.evaluate_answer(spark, code)
    if isinstance(answer, str):
        answer = F.expr(answer)
    elif not isinstance(answer, Column):
        answer = answer(*(F.col(name) for name in exercise.input_table.column_names[1:]))
    return F.coalesce(answer, F.lit(False)) if exercise.is_condition else answer


def find_equal_columns(frame, columns):
    """Return the keys of the `columns` that equal `expected` on every row, in few queries."""
    try:
        equality_checks = [
            F.every(column.eqNullSafe(F.col("expected"))) for column in columns.values()
        ]
        return {
            key
            for key, is_equal in zip(columns, frame.agg(*equality_checks).collect()[0], strict=True)
            if is_equal
        }
    except PySparkException:
        if len(columns) == 1:
            return set()
    items, middle = [*columns.items()], len(columns) // 2
    halves = (dict(items[:middle]), dict(items[middle:]))
    return {key for half in halves for key in find_equal_columns(frame, half)}


def find_accepted_mutants(spark, exercise, sources):
    """Return the keys of the `sources` that the grader does not reject."""
    exercise = replace(exercise, mistakes=[])
    small_exercise = replace(
        exercise, excluded_kinds=EDGE_CASE_KINDS - {"one inside another", "accents", "emoji"}
    )

    def is_rejected(graded_exercise, code):
        return (
            graded_exercise.grade_answer(spark, graded_exercise.evaluate_answer(spark, code)).status
            is VerdictStatus.INCORRECT
        )

    if isinstance(exercise, ColumnExercise):
        expected = build_column(spark, exercise, exercise.solution).alias("expected")
        frame = get_input_frame(spark, exercise.input_table).select("*", expected)
        columns = {}
        for key, code in sources.items():
            # PySpark rejects some mutants, such as a 255-bit hash.
            with suppress(PySparkValueError):
                columns[key] = build_column(spark, exercise, code)
        return find_equal_columns(frame, columns)
    return {
        key
        for key, code in sources.items()
        # A non-equi join computes keys for every pair of rows, so try the small tables first.
        if not (key.startswith(("== to", "= to")) and is_rejected(small_exercise, code))
        and not is_rejected(exercise, code)
    }


def test_every_exercise_has_a_reference_and_each_pattern_has_ten_wrong_answers():
    assert {*REFERENCES} == {*SOLUTION_GRADED_EXERCISES}
    with_patterns = {
        name for name, exercise in SOLUTION_GRADED_EXERCISES.items() if has_pattern(exercise)
    }
    assert {name for name, codes in WRONG_ANSWERS.items() if len({*codes}) >= 10} == with_patterns


@pytest.mark.slow
@pytest.mark.parametrize("name", SOLUTION_GRADED_EXERCISES)
def test_solution_agrees_with_python_reference_on_every_case(spark, name):
    exercise, reference = SOLUTION_GRADED_EXERCISES[name], REFERENCES[name]
    actual = exercise.run_answer(spark, exercise.evaluate_answer(spark, exercise.solution)).rows
    if isinstance(exercise, TableExercise):
        expected = [*reference(*(table.rows for table in exercise.input_tables.values()))]
        actual_counts, expected_counts = (
            Counter(to_comparable(actual)),
            Counter(to_comparable(expected)),
        )
        assert (actual_counts - expected_counts, expected_counts - actual_counts) == ({}, {})
        assert not exercise.is_ordered or to_comparable(actual) == to_comparable(expected)
        return
    convert = bool if exercise.is_condition else to_comparable
    inputs = [row[1:] for row in exercise.input_table.rows]
    results = zip(inputs, actual, strict=True)
    assert [
        (row, value) for row, value in results if convert(value) != convert(reference(*row))
    ] == []


@pytest.mark.slow
@pytest.mark.parametrize("name", EXERCISES)
def test_each_mutant_is_rejected_or_listed_as_equivalent(spark, name):
    sources = generate_mutants(EXERCISES[name], mutate_patterns=name in SOLUTION_GRADED_EXERCISES)
    accepted = find_accepted_mutants(spark, EXERCISES[name], sources)
    assert accepted < {*sources}
    assert accepted == {
        mutant_name for names in EQUIVALENTS.get(name, {}).values() for mutant_name in names
    }


@pytest.mark.slow
@pytest.mark.parametrize("name", WRONG_ANSWERS)
def test_plausible_wrong_answers_are_rejected(spark, name):
    exercise = EXERCISES[name]
    for code in WRONG_ANSWERS[name]:
        verdict = exercise.grade_answer(spark, exercise.evaluate_answer(spark, code))
        assert verdict.status is VerdictStatus.INCORRECT, code
        assert "gave an error" not in verdict.to_view().text, code
