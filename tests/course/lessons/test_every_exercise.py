"""Invariants of every exercise and prediction in every lesson."""

import csv
import json
import runpy
from collections import Counter
from dataclasses import replace

import pytest
import regex

from sparknames import small_frame
from sparknames.course.grading import FileExercise, TableExercise, VerdictStatus
from sparknames.course.grading.edge_case_rows import EDGE_CASE_KINDS
from sparknames.course.grading.results import to_comparable
from sparknames.course.grading.snippets import dedent_snippet, evaluate_snippets
from tests.course.lessons.correct_answers import CORRECT_ANSWERS, SETUP_CODE
from tests.course.lessons.equivalent_mutants import EQUIVALENTS
from tests.course.lessons.exercise_index import CONTENT_BY_LESSON, EXERCISES
from tests.support import EXTERNAL_DATA_DIRECTORY, ROOT

QUESTIONS = {
    f"{number:02}-{key}": question
    for number, content in CONTENT_BY_LESSON.items()
    for key, question in (content.predictions | content.quiz).items()
}
REGRESSION_LINES = (
    (ROOT / "tests" / "cases" / "answers.jsonl").read_text(encoding="utf-8").splitlines()
)


pytestmark = pytest.mark.usefixtures("small_data_spark")
parametrize_exercises = pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)


def grade_source(spark, exercise, code):
    return exercise.grade_answer(spark, exercise.evaluate_answer(spark, code))


@pytest.mark.slow
@parametrize_exercises
def test_solution_passes(spark, exercise):
    verdict = grade_source(spark, exercise, exercise.solution)
    assert verdict.status is VerdictStatus.CORRECT, verdict.to_view()
    if isinstance(exercise, TableExercise):
        exercise_without_generated_rows = replace(exercise, excluded_kinds=EDGE_CASE_KINDS)
        result = exercise_without_generated_rows.run_answer(
            spark, exercise.evaluate_answer(spark, exercise.solution)
        )
        assert Counter(to_comparable(result.rows)) == Counter(to_comparable(exercise.expected.rows))


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, item in EXERCISES.items() if item.sql_solution])
def test_sql_solution_passes(spark, name):
    verdict = EXERCISES[name].grade_answer(spark, dedent_snippet(EXERCISES[name].sql_solution))
    assert verdict.status is VerdictStatus.CORRECT, verdict.to_view()


def test_only_file_readers_and_the_python_udf_have_no_sql_solution():
    names = [
        name
        for name, exercise in EXERCISES.items()
        if not (
            exercise.sql_solution or exercise.requires_sql or isinstance(exercise, FileExercise)
        )
    ]
    assert names == ["09-decomposed"]


def test_every_exercise_has_two_correct_answers_and_no_key_is_unknown():
    assert {name for name, answers in CORRECT_ANSWERS.items() if len(answers) >= 2} == {*EXERCISES}
    assert {*EQUIVALENTS} <= {*EXERCISES}


@pytest.mark.slow
@pytest.mark.parametrize("name", EXERCISES)
def test_correct_answers_in_other_styles_pass(lesson_spark, name):
    exercise = EXERCISES[name]
    for code in CORRECT_ANSWERS[name]:
        answer = evaluate_snippets(
            lesson_spark,
            SETUP_CODE,
            exercise.setup_code,
            exercise.to_statements(code),
            exercise.key,
        )
        verdict = exercise.grade_answer(lesson_spark, answer)
        assert verdict.status is VerdictStatus.CORRECT, (code, verdict.to_view())


@pytest.mark.slow
@pytest.mark.parametrize("case", [*map(json.loads, REGRESSION_LINES)], ids=lambda case: case["why"])
def test_regression_answers_get_expected_status(lesson_spark, case):
    verdict = grade_source(
        lesson_spark, CONTENT_BY_LESSON[case["lesson"]].exercises[case["exercise"]], case["answer"]
    )
    assert verdict.status is (
        VerdictStatus.CORRECT if case["right"] else VerdictStatus.INCORRECT
    ), verdict.to_view()


@pytest.mark.slow
def test_unrelated_wrong_answer_matches_no_known_mistake(spark):
    other_country_verdict = grade_source(
        spark, EXERCISES["01-is_british"], 'F.upper(F.trim("country_code")) == "UK"'
    )
    mixed_forms_source = (
        'lambda o, c: o.join(c, normalize(o.name, "NFD") == normalize(c.name), "left")'
    )
    for verdict in (
        other_country_verdict,
        grade_source(spark, EXERCISES["04-with_customer"], mixed_forms_source),
    ):
        assert (verdict.status, verdict.mistake) == (VerdictStatus.INCORRECT, None)


def apply_solution(spark, name, texts):
    exercise = EXERCISES[name]
    names = small_frame(spark, [(text,) for text in texts], "name string")
    return [
        row[0] for row in names.select(exercise.evaluate_answer(spark, exercise.solution)).collect()
    ]


@pytest.mark.slow
def test_plausible_name_solution_accepts_nearly_all_real_names(spark):
    path = EXTERNAL_DATA_DIRECTORY / "real-names" / "acl-left.csv"
    if not path.is_file():
        pytest.skip("the real names are not in ../shared/real-names")
    with path.open(encoding="utf-8", newline="") as file:
        accepted = apply_solution(
            spark, "02-plausible_name", [row["name"] for row in csv.DictReader(file)]
        )
    assert sum(accepted) / len(accepted) > 0.995


@pytest.mark.slow
def test_badge_solution_does_not_split_conjuncts(spark):
    names = ["लक्ष्मी देवी", "प्रिया सिंह", "कृष्णा", "जगत् राम", "সুব্রত", "శ్రీలక్ష్మి"]
    graphemes = ["".join(regex.findall(r"\X", name)[:3]) for name in names]
    assert apply_solution(spark, "03-badge", names) == graphemes


@pytest.mark.slow
@parametrize_exercises
def test_starter_is_not_attempted(spark, exercise):
    assert (
        grade_source(spark, exercise, exercise.get_starter_code()).status
        is VerdictStatus.NOT_ATTEMPTED
    )


@pytest.mark.slow
@parametrize_exercises
def test_each_known_mistake_gets_its_own_feedback(spark, exercise):
    feedback = [mistake.feedback for mistake in exercise.mistakes]
    assert len(set(feedback)) == len(feedback) > 0
    for mistake in exercise.mistakes:
        verdict = grade_source(spark, exercise, mistake.code)
        assert (verdict.status, verdict.mistake) == (VerdictStatus.INCORRECT, mistake), mistake.code


@parametrize_exercises
def test_cases_include_null_empty_and_non_latin_text(exercise):
    values = exercise.get_example_values()
    assert None in values
    assert "" in values
    assert regex.search(r"(?V1)[\p{L}--\p{Latin}]", "".join(map(str, values)))


@parametrize_exercises
def test_exercise_has_at_least_two_hints(exercise):
    assert len(exercise.hints) >= 2


@pytest.mark.slow
@pytest.mark.parametrize("prediction", QUESTIONS.values(), ids=QUESTIONS)
def test_prediction_result_matches_exactly_one_option(spark, prediction):
    result = prediction.run_code(spark)
    assert len(prediction.find_matching_options(result)) == 1, result
    assert len({str(option) for option in prediction.options}) == len(prediction.options) > 1
    assert all(option.explanation for option in prediction.options)


def test_lesson_exercise_and_prediction_counts():
    assert list(CONTENT_BY_LESSON) == list(range(16))
    assert sum(len(content.exercises) for content in CONTENT_BY_LESSON.values()) >= 70
    assert sum(len(content.predictions) for content in CONTENT_BY_LESSON.values()) >= 35


@pytest.mark.slow
def test_answer_key_is_current(spark):
    tool = runpy.run_path(str(ROOT / "tools" / "answer_key.py"))
    for path, text in tool["generate_files"](spark).items():
        assert path.read_text(encoding="utf-8") == text, "Run: python tools/answer_key.py"
