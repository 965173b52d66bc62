"""Tests of the grading of correct, incorrect and ungradable answers in every style."""

import gc
from dataclasses import replace
from functools import partial

import pytest
from py4j.protocol import Py4JError, Py4JNetworkError
from pyspark.sql import Window
from pyspark.sql import functions as F

from sparknames import match_key, normalize, small_frame
from sparknames.course import lessons, load
from sparknames.course.grading import (
    ColumnExercise,
    ExerciseTable,
    Mistake,
    TableExercise,
    VerdictStatus,
)
from tests.support import ROOT

pytestmark = pytest.mark.slow

REQUIRED_FIELDS = {"key": "answer", "title": "", "task": "", "hints": [], "explanation": ""}
LENGTH_EXERCISE = ColumnExercise(
    cases=[("b ", 2), ("a", 1), ("", 0), (None, None)],
    solution='F.length("name")',
    mistakes=[Mistake('F.length(F.trim("name"))', "Trimmed?")],
    **REQUIRED_FIELDS,
)
CONDITION_EXERCISE = ColumnExercise(
    cases=[("Ana", True), ("Bo", False)],
    solution='F.col("name") == "Ana"',
    is_condition=True,
    **REQUIRED_FIELDS,
)
TABLE_EXERCISE = TableExercise(
    tables={
        "people": ExerciseTable("id int, name string", [(1, "b"), (2, "a"), (3, "a"), (4, None)])
    },
    expected=ExerciseTable("name", [("a",), ("a",), ("b",)]),
    solution="lambda people: people.dropna()",
    **REQUIRED_FIELDS,
)
ORDERED_EXERCISE = replace(
    TABLE_EXERCISE, is_ordered=True, solution='lambda df: df.dropna().sort("name")'
)


def get_feedback(spark, exercise, answer):
    return exercise.grade_answer(spark, answer).to_view().text


@pytest.fixture
def learner_table(spark):
    """A DataFrame that the learner created, and that the grader did not supply."""
    return small_frame(spark, [(1, " Ada", "x")], "id int, name string, email string")


def test_correct_answer_passes_in_every_style(spark):
    for answer in (
        F.length("name"),
        F.char_length("name").cast("double").alias("name"),
        F.max(F.length("name")).over(Window.partitionBy("name")),
        "length(name) -- or '...'",
        "/* ; */ length(concat(name, '--;')) - 3;",
        "SELECT length(name)",
        "WITH n AS (SELECT id, length(name) size FROM mine) SELECT * FROM n",
        "select name, length(c.name) from anything c order by 2 desc;",
        F.length,
        partial(F.call_function, "length"),
        lambda: F.length("name"),
        lambda name: F.length(F.col(name)),
        lambda df: F.length(df.name),
        lambda df: F.length(df["name"]),
        lambda df: df.withColumn("name", F.length("name")),
        lambda df: df.withColumn("extra", F.lit(0)).withColumn("answer", F.length(df.name)),
        lambda df: df.orderBy("name").select(F.length("name")),
    ):
        assert get_feedback(spark, LENGTH_EXERCISE, answer).startswith("Correct"), answer


def test_condition_accepts_filter_or_single_new_boolean_column(spark):
    new_columns = {"copy": F.concat("name"), "is_match": F.col("name") == "Ana"}
    assert get_feedback(
        spark, CONDITION_EXERCISE, lambda df: df.withColumns(new_columns)
    ).startswith("Correct")
    assert get_feedback(
        spark, CONDITION_EXERCISE, lambda df: df.filter(df.name == "Ana")
    ).startswith("Correct")
    assert get_feedback(
        spark, CONDITION_EXERCISE, "SELECT name FROM t WHERE name = 'Ana'"
    ).startswith("Correct")
    assert "Diana" in get_feedback(
        spark, CONDITION_EXERCISE, lambda df: df.filter(df.name.ilike("%Ana"))
    )


def test_bound_column_of_any_dataframe_resolves_to_grader_column(spark, learner_table):
    other_table = spark.createDataFrame([("Bo",)], ["name"]).filter("name != ''").alias("other")
    renamed_table = learner_table.select(F.col("email").alias("name"))
    for answer in (
        F.length(learner_table.name),
        F.length(
            learner_table.join(other_table, learner_table.id > 0).select(other_table.name)["name"]
        ),
        F.length(learner_table.name) + F.length(other_table.name) - F.length("name"),
        F.length(renamed_table.name),
        F.udf(lambda name: None if name is None else len(name), "int")(learner_table.name),
        F.when(match_key(learner_table.name) == normalize(other_table.name), 0).otherwise(0)
        + F.length("name"),
    ):
        assert get_feedback(spark, LENGTH_EXERCISE, answer).startswith("Correct"), answer
    assert (
        LENGTH_EXERCISE.grade_answer(spark, F.length(F.trim(learner_table.name))).mistake
        is LENGTH_EXERCISE.mistakes[0]
    )
    assert "`email` cannot be resolved" in get_feedback(
        spark, LENGTH_EXERCISE, F.length(learner_table.email)
    )


def test_column_computed_by_earlier_step_is_not_graded(spark, learner_table):
    learner_table.withColumn("name", F.trim("name")).createTempView("trimmed")
    try:
        for answer in (
            # Wrong, but would pass if the earlier step were ignored.
            F.length(learner_table.withColumn("name", F.trim("name")).name),
            # Correct, but would fail if the earlier step were ignored.
            learner_table.withColumn("name", F.length("name")).limit(1).name,
            learner_table.withColumn("size", F.length("name"))["size"],
            "SELECT length(name) FROM trimmed",
        ):
            assert get_feedback(spark, LENGTH_EXERCISE, answer).startswith(
                "Not judged. Your answer takes"
            ), answer
    finally:
        spark.catalog.dropTempView("trimmed")


def test_ungradable_answer_gets_instructions(spark, learner_table):
    for exercise, answer, expected_message in [
        (LENGTH_EXERCISE, learner_table.select(F.length("name")), "needs the Column itself"),
        (LENGTH_EXERCISE, 3, "is an int"),
        (LENGTH_EXERCISE, lambda df: learner_table.select(F.length("name")), "only its arguments"),
        (LENGTH_EXERCISE, lambda df: df.select(F.length("name"), F.lit(1)), "Name it `answer`"),
        (LENGTH_EXERCISE, lambda df: df.groupBy("name").count(), "Keep the column `id`"),
        (replace(LENGTH_EXERCISE, requires_sql=True), F.length("name"), "asks for SQL"),
        (TABLE_EXERCISE, learner_table.dropna(), "`def answer(people)`"),
        (TABLE_EXERCISE, lambda df: learner_table.dropna(), "only its arguments"),
        (
            TABLE_EXERCISE,
            lambda df: df.filter(learner_table.name.isNotNull()),
            "your function's own argument",
        ),
    ]:
        verdict = exercise.grade_answer(spark, answer)
        assert (verdict.status, expected_message in verdict.message) == (
            VerdictStatus.UNGRADABLE,
            True,
        ), verdict


def test_correct_answer_may_create_new_dataframe(spark):
    def filter_in_python(df):
        return spark.createDataFrame([row for row in df.collect() if row.name is not None])

    assert get_feedback(spark, TABLE_EXERCISE, filter_in_python).startswith("Correct")


@pytest.mark.parametrize("failing_snippet", ["solution", "mistake"])
@pytest.mark.parametrize("failure_kind", ["interrupt", "wrapped interrupt", "lost JVM"])
def test_interrupt_or_lost_jvm_is_not_graded_or_cached(
    spark, monkeypatch, failure_kind, failing_snippet
):
    exercise = replace(LENGTH_EXERCISE)
    evaluate_original = exercise.evaluate_answer

    def evaluate_or_raise(spark, code):
        if (code == exercise.solution) != (failing_snippet == "solution"):
            return evaluate_original(spark, code)
        error = {"interrupt": KeyboardInterrupt(), "lost JVM": Py4JNetworkError()}.get(failure_kind)
        if error is None:
            error = Py4JError("An error occurred while calling o1.collect")
            error.__context__ = KeyboardInterrupt()
        raise error

    with monkeypatch.context() as patch:
        patch.setattr(exercise, "evaluate_answer", evaluate_or_raise)
        if failure_kind == "lost JVM":
            assert (
                exercise.grade_answer(spark, "length(trim(name))").status
                is VerdictStatus.UNGRADABLE
            )
        else:
            with pytest.raises(KeyboardInterrupt):
                exercise.grade_answer(spark, "length(trim(name))")
    assert exercise.grade_answer(spark, "length(trim(name))").mistake is LENGTH_EXERCISE.mistakes[0]


def test_edge_cases_are_checked_unless_their_kind_is_excluded(spark):
    assert "⟨TAB⟩" in get_feedback(spark, CONDITION_EXERCISE, F.col("name").isin("Ana", "\tMax"))
    exercise_without_tabs = replace(CONDITION_EXERCISE, excluded_kinds=["tabs"])
    assert get_feedback(
        spark, exercise_without_tabs, F.col("name").isin("Ana", "\tMax")
    ).startswith("Correct")
    with pytest.raises(ValueError, match="tab"):
        replace(CONDITION_EXERCISE, excluded_kinds=["tab"])


def test_answer_with_placeholder_is_not_attempted(spark):
    def return_placeholder(people):
        key = ...
        return people.select(key)

    for answer in (..., "", "SELECT ... FROM people", return_placeholder):
        assert TABLE_EXERCISE.grade_answer(spark, answer).status is VerdictStatus.NOT_ATTEMPTED


def test_mistake_must_match_on_all_rows_and_simplest_row_is_shown_first(spark):
    text = get_feedback(spark, LENGTH_EXERCISE, "char_length(btrim(name))")
    assert text.startswith("Not yet. Trimmed?")
    assert text.splitlines()[4].split() == ["␣Eve", "|", "4", "|", "3"]
    # `rtrim` agrees with the mistake on the example cases, but not on the generated rows.
    assert LENGTH_EXERCISE.grade_answer(spark, "length(rtrim(name))").mistake is None


def test_table_diff_shows_one_name_and_its_input_rows(spark):
    text = get_feedback(
        spark, TABLE_EXERCISE, lambda df: df.filter(~df.name.isin("Diana", "Mariana Paz"))
    )
    assert "Rows missing: 2. Rows not expected: 0." in text
    assert text.count("Diana") == 2
    assert "Mariana" not in text
    assert "which is too many" in get_feedback(
        spark, TABLE_EXERCISE, lambda df: df.join(df.select("id"))
    )


def test_typo_does_not_match_known_mistake_with_same_error_class(spark):
    exercise = replace(LENGTH_EXERCISE, mistakes=[Mistake('F.length("Ada")', "Quoted?")])
    assert "Quoted?" in get_feedback(spark, exercise, "length(Ada)")
    assert "Quoted?" not in get_feedback(spark, exercise, F.length("nme"))


@pytest.mark.parametrize(
    ("build_answer", "message"),
    [
        (lambda spark: F.length("nme"), "`nme` cannot be resolved"),
        (lambda spark: F.col("name").cast("int"), "CAST_INVALID_INPUT"),
        (lambda spark: F.length("name").cast("string"), "a number, and your answer gives text"),
        (lambda spark: F.length("name") > 0, "gives true or false"),
        (lambda spark: F.explode(F.array("name", "name")), "one value a row"),
        (lambda spark: F.udf(lambda name: len(name or ""))("name"), "name its type"),
        (lambda spark: lambda df: df.select(F.length("nme")), "`nme` cannot be resolved"),
        (lambda spark: lambda name: F.length("nme"), "`nme` cannot be resolved"),
        (lambda spark: "length(name", "PARSE_SYNTAX_ERROR"),
        (lambda spark: lambda name: 1 / 0, "ZeroDivisionError"),
        (lambda spark: lambda name: None, "`return` a Column"),
    ],
)
def test_invalid_answer_gets_short_message(spark, build_answer, message):
    verdict = LENGTH_EXERCISE.grade_answer(spark, build_answer(spark))
    assert verdict.status is VerdictStatus.INCORRECT
    assert message in verdict.message
    assert len(verdict.message) < 450
    assert "org.apache" not in verdict.message


def test_query_validator_can_reject_answer(spark):
    validated_exercise = replace(
        LENGTH_EXERCISE,
        mistakes=[],
        query_validator=lambda df: "Too wide." if len(df.columns) > 1 else None,
    )
    assert get_feedback(spark, validated_exercise, F.length("name")) == "Not yet. Too wide."


def test_duplicates_are_always_compared_and_order_only_if_ordered(spark):
    assert get_feedback(spark, TABLE_EXERCISE, lambda df: df.dropna()).startswith("Correct")
    assert "their order is wrong" in get_feedback(spark, ORDERED_EXERCISE, lambda df: df.dropna())
    assert get_feedback(spark, ORDERED_EXERCISE, lambda df: df.dropna().orderBy("name")).startswith(
        "Correct"
    )
    assert "missing | Ada" in get_feedback(
        spark, TABLE_EXERCISE, lambda df: df.dropna().select("name").distinct()
    )
    assert "one column named `name`" in get_feedback(
        spark, TABLE_EXERCISE, lambda df: df.select("id")
    )


def test_sql_answer_reads_grader_tables_and_preserves_learner_views(spark):
    small_frame(spark, [("mine",)], "name string").createTempView("people")
    try:
        views_before = spark.sql("SHOW VIEWS").collect()
        query = "WITH p AS (SELECT * FROM people) SELECT name FROM p WHERE name >= '' ORDER BY 1;"
        assert get_feedback(spark, ORDERED_EXERCISE, query).startswith("Correct")
        assert get_feedback(spark, TABLE_EXERCISE, "DROP VIEW people").startswith("Not yet")
        assert spark.sql("SHOW VIEWS").collect() == views_before
        assert spark.table("people").first().name == "mine"
    finally:
        spark.catalog.dropTempView("people")


def test_example_in_contributing_docs_is_valid_exercise(spark):
    page = (ROOT / "docs" / "contributing.md").read_text(encoding="utf-8")
    exercise = eval(page.split("```python")[1].split("```")[0].strip())
    (mistake,) = exercise.mistakes
    assert "Correct" in get_feedback(
        spark, exercise, exercise.evaluate_answer(spark, exercise.solution)
    )
    assert mistake.feedback in get_feedback(
        spark, exercise, exercise.evaluate_answer(spark, mistake.code)
    )


def test_answer_is_optimized_as_on_file_source(spark):
    exercise = lessons.load_content(7).exercises["same_letters"]
    verdict = exercise.grade_answer(spark, "lower(upper(typed)) = lower(upper(stored))")
    assert "Spark runs the outer one" in verdict.message


def test_column_of_unreferenced_course_table_is_traced(lesson_spark):
    answer = F.length(load("customers").filter("id > 1").name)
    gc.collect()
    assert get_feedback(lesson_spark, LENGTH_EXERCISE, answer).startswith("Correct")


def test_course_does_not_patch_dataframe(spark):
    for method in ("__getattr__", "__getitem__"):
        assert getattr(type(spark.range(1)), method).__code__.co_filename.endswith("dataframe.py")
