"""Errors and tips describe the learner's own answer."""

from dataclasses import replace

import pytest
from pyspark.sql import functions as F

from sparknames import normalize, small_frame
from sparknames.course.grading import VerdictStatus
from tests.course.lessons.exercise_index import EXERCISES

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("small_data_spark")]


def grade_answer(spark, name, answer):
    return EXERCISES[name].grade_answer(spark, answer)


@pytest.mark.parametrize(
    "answer",
    [
        lambda df: df["name"].str.lower(),
        lambda people: people["name"].str.lower(),
        lambda people: people.name.lower(),
        lambda name: name.lower().strip(),
    ],
)
def test_string_method_gets_own_error_and_pyspark_spelling(spark, answer):
    verdict = grade_answer(spark, "01-quiet_name", answer)
    assert verdict.status is VerdictStatus.INCORRECT
    assert "'Column' object is not callable" in verdict.message
    assert '`F.lower("name")`' in verdict.message


def test_function_style_follows_first_use_of_argument(spark):
    def print_and_convert(name):
        print(name, name.isNull())
        return F.upper(name)

    for answer in (
        print_and_convert,
        lambda people: people.select(F.upper("name")),
        lambda people: F.upper(people.name),
        lambda people: people.alias("p").select(F.upper("p.name")),
        lambda people: people.transform(lambda df: df.select(F.upper("name"))),
        lambda people: spark.sql("SELECT id, upper(name) FROM {people}", people=people),
        lambda column: F.upper(F.col(column)),
        lambda column: F.expr(f"upper({column})"),
        lambda column: F.expr("upper(" + column + ")"),
    ):
        verdict = grade_answer(spark, "00-loud_name", answer)
        assert verdict.status is VerdictStatus.CORRECT, verdict.to_view()


def test_failing_column_function_shows_the_error_from_its_column_argument(spark):
    def raise_error(name):
        raise ValueError(f"my own error with a {type(name).__name__}")

    assert "my own error with a Column" in grade_answer(spark, "00-loud_name", raise_error).message


def test_backslash_tip_is_given_only_when_sql_loses_a_backslash(spark):
    unescaped_sql = r"CASE WHEN name RLIKE '[\p{L}\p{N}]' THEN name END"
    for answer, has_tip in [
        (unescaped_sql, True),
        (F.expr(unescaped_sql), True),
        (lambda df: df.selectExpr(r"CASE WHEN name RLIKE '\p{L}' THEN name END"), True),
        (r"CASE WHEN name RLIKE r'\p{L}' THEN name END", False),
        (r"CASE WHEN name RLIKE '\\p{L}' THEN name END", False),
        (F.when(F.col("name").rlike(r"\p{L}"), F.col("name")), False),
        (F.when(F.col("name").rlike(r"['\p{L}']"), F.col("name")), False),
    ]:
        verdict = grade_answer(spark, "08-or_null", answer)
        assert (verdict.status, "backslash" in verdict.message) == (
            VerdictStatus.INCORRECT,
            has_tip,
        ), answer


def test_unknown_column_gets_no_tip_about_quotes(spark):
    message = grade_answer(spark, "01-is_british", F.col("country") == "GB").message
    assert "`country_code`" in message
    assert "quotes" not in message


def test_text_result_without_udf_gets_no_tip_about_udfs(spark):
    message = grade_answer(spark, "04-nfc_length", normalize(F.length("name"))).message
    assert message == "The task asks for a number, and your answer gives text."


@pytest.mark.parametrize(
    ("pattern", "expected", "unexpected"),
    [("?", "write `[?]`", "hyphen"), ("[z-a]", "hyphen", "repeats"), ("(a", "Unclosed", "hyphen")],
)
def test_invalid_pattern_gets_tip_for_its_own_syntax_error(spark, pattern, expected, unexpected):
    answer = F.when(F.col("name").rlike(pattern), "lost").otherwise("unchanged")
    message = grade_answer(spark, "14-state", answer).message
    assert expected in message
    assert unexpected not in message


def test_computed_bound_column_gets_suggestion_that_passes(spark):
    raw = small_frame(spark, [('"Silva, Maria"',)], "raw string")
    warehouse = raw.withColumn("name", F.btrim("raw", F.lit('" ')))

    def swap_name_parts(name):
        return F.regexp_replace(F.trim(name), "^([^,]+), *([^,]+)$", "$2 $1")

    verdict = grade_answer(spark, "12-swapped", swap_name_parts(warehouse.name))
    assert (verdict.status, 'Write `"name"`' in verdict.message) == (VerdictStatus.UNGRADABLE, True)
    assert (
        grade_answer(spark, "12-swapped", swap_name_parts("name")).status is VerdictStatus.CORRECT
    )


def test_answer_with_millions_of_values_is_rejected_before_collect(spark):
    # Every input row is multiplied by this length. Spark folds the array into a boxed literal, so a
    # much longer one would exhaust the heap of the shared session.
    numbers = F.sequence(F.lit(1), F.lit(100_000))
    # Reading past this row would raise, so an unbounded read fails the test without a timeout.
    guarded_column = F.when(F.col("n") < 50_000, F.col("n")).otherwise(
        F.raise_error("read too far")
    )
    for answer, expected in [
        (
            lambda df: df.withColumn("n", F.explode(numbers)).select("id", guarded_column),
            "one value a row",
        ),
        (F.explode(numbers), "one value a row"),
        (lambda df: df.select(F.explode(numbers)), "one value a row"),
        (numbers, "gives an array"),
    ]:
        verdict = grade_answer(spark, "04-nfc_length", answer)
        assert (verdict.status, expected in verdict.message) == (VerdictStatus.INCORRECT, True), (
            verdict
        )


def test_ellipsis_in_a_type_is_not_a_placeholder(spark):
    def loud_name(name):
        steps_type = tuple[str, ...]

        def get_steps() -> tuple[str, ...]:
            return steps_type(["upper"])

        return F.call_function(*get_steps(), name)

    assert grade_answer(spark, "00-loud_name", loud_name).status is VerdictStatus.CORRECT
    assert (
        grade_answer(spark, "00-loud_name", lambda name: F.upper(...)).status
        is VerdictStatus.NOT_ATTEMPTED
    )


def test_curated_names_are_shown_before_derived_ones(spark):
    lines = (
        grade_answer(spark, "12-nickname", F.lit(None).cast("string")).to_view().text.splitlines()
    )
    examples = [case[0] for case in EXERCISES["12-nickname"].cases if case[1]]
    assert any(example.replace(" ", "") in lines[3].replace(" ", "") for example in examples)
    join_exercise = replace(EXERCISES["08-with_club"], mistakes=[])
    text = (
        join_exercise.grade_answer(spark, lambda shop, club: shop.join(club, "name", "left"))
        .to_view()
        .text
    )
    assert "Bob" in text or "Eve" in text, text
    export_exercise = EXERCISES["14-read_export"]
    text = (
        export_exercise.grade_answer(
            spark, export_exercise.evaluate_answer(spark, export_exercise.mistakes[2].code)
        )
        .to_view()
        .text
    )
    assert 'Robert "Bob" Hale' in text.splitlines()[4], text


def test_wrong_order_shows_two_rows_that_are_reversed(spark):
    exercise = replace(EXERCISES["13-swedish_list"], mistakes=[])
    text = (
        exercise.grade_answer(
            spark,
            exercise.evaluate_answer(spark, exercise.solution.replace(".asc_nulls_last()", "")),
        )
        .to_view()
        .text
    )
    assert "expected earlier" in text
    assert "NULL" in text.partition("expected later")[2]
