"""Test how IPython displays a lesson's hints, predictions, score and errors."""

import contextlib
import sqlite3
import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from pyspark.sql import functions as F
from traitlets.config import Config

from sparknames.course import check_setup, memory, setup_check
from sparknames.course import lesson as lesson_module
from sparknames.course.lesson import Lesson
from sparknames.course.ui.short_errors import load_ipython_extension
from sparknames.errors import SetupError, UserFacingError


@pytest.fixture
def shell(spark, monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # IPython replaces it.
    monkeypatch.setattr(memory, "lesson_spark", lambda: spark)
    yield InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    InteractiveShell.clear_instance()


@pytest.fixture
def displayed_outputs(shell, monkeypatch):
    outputs = []
    monkeypatch.setattr(lesson_module, "show_output", outputs.append)
    monkeypatch.setattr(lesson_module, "display", lambda output, **_: outputs.append(output))
    return outputs


def submit_choice(panel, index):
    panel.option_buttons._handle_custom_msg({"index": index}, [])
    return panel.verdict_output.value


def test_hints_and_solution_appear_only_on_request(displayed_outputs):
    Lesson(0).check("loud_name", ...)
    buttons = displayed_outputs[-1]
    assert (
        "upper"
        not in f"{buttons._repr_mimebundle_()}{buttons.hints_output}{buttons.solution_output}"
    )
    buttons.hint_button.click()
    assert "Hint 1 of 2" in buttons.hints_output.value
    assert "Hint 2" not in buttons.hints_output.value
    for _ in range(3):
        buttons.hint_button.click()
    assert "Hint 2 of 2" in buttons.hints_output.value
    buttons.solution_button.click()
    assert "F.upper" in buttons.solution_output.value


def test_prediction_requires_a_choice_and_scores_only_the_first(displayed_outputs):
    lesson = Lesson(0)
    lesson.predict("case_counts")
    panel = displayed_outputs[-1]
    assert "Bob Jones" in repr(panel)
    assert "Some databases" not in str(panel._repr_mimebundle_())
    for choice, expected_text in [(None, "Choose an option"), (0, "Not this time"), (1, "Correct")]:
        assert expected_text in submit_choice(panel, choice)
    assert "Predictions made: 1 of 1, with 0 right" in lesson.score().text
    lesson.predict("case_counts")
    assert "true (your choice)" in displayed_outputs[-1].text
    lesson.start_over()
    assert "Predictions made: 1 of 1" in lesson.score().text
    displayed_outputs[-1].confirm_button.click()
    lesson.predict("case_counts")
    assert "Correct" in submit_choice(displayed_outputs[-1], 1)


def test_quiz_links_incorrect_answer_to_section_and_is_scored_separately(displayed_outputs):
    lesson = Lesson(3)
    lesson.quiz()
    incorrect_panel, correct_panel, *_ = displayed_outputs
    assert 'href="02_slice_and_search.ipynb#cell-id=' in submit_choice(incorrect_panel, 1)
    assert "Read again" not in submit_choice(correct_panel, 1)
    assert "0 right at the first try. Review quiz: 2 of 5 answered, 1 right." in lesson.score().text
    with pytest.raises(UserFacingError, match="last lesson of a part"):
        Lesson(2).quiz()


def test_the_score_is_updated_after_the_lesson_is_finished(shell, capsys):
    lesson = Lesson(0)
    lesson.finish()
    assert "solved: 0 of 2" in capsys.readouterr().out
    lesson.check("loud_name", F.upper("name"))
    assert "Your score. Exercises solved: 1 of 2" in capsys.readouterr().out


def test_events_are_persisted_and_later_attempts_keep_exercise_solved(
    displayed_outputs, tmp_path, monkeypatch
):
    monkeypatch.delenv("SPARKNAMES_PROGRESS")
    monkeypatch.chdir(tmp_path)
    lesson = Lesson(0)
    lesson.check("loud_name", F.lower("name"))
    lesson.hint("loud_name")
    lesson.check("loud_name", F.upper("name"))
    reopened_lesson = Lesson(0)
    for answer in (..., F.lower("name")):
        reopened_lesson.check("loud_name", answer)
        assert "Hint 1 of 2" in displayed_outputs[-1].hints_output.value
    assert "Exercises solved: 1 of 2" in reopened_lesson.score().text
    with contextlib.closing(
        sqlite3.connect(tmp_path / ".sparknames/progress.sqlite")
    ) as connection:
        events = connection.execute("SELECT event, value FROM events").fetchall()
    feedback = lesson.content.exercises["loud_name"].mistakes[0].feedback
    assert events == [("not yet", feedback), ("hint", ""), ("solved", "")]


def test_name_error_suggests_running_earlier_cells(shell, capsys):
    load_ipython_extension(shell)
    shell.run_cell("customers.show()")
    assert "Run All Above" in capsys.readouterr().out


def test_unknown_exercise_key_error_lists_valid_keys():
    with pytest.raises(UserFacingError, match="loud_name, lost_orders"):
        Lesson(0).hint("loud")


def test_prediction_grades_index_from_submit_message(displayed_outputs):
    Lesson(0).predict("case_counts")
    # The index is stale, as if the trait update had not reached the kernel yet.
    displayed_outputs[-1].option_buttons.index = 0
    assert "Correct" in submit_choice(displayed_outputs[-1], 1)


def test_failed_prediction_shows_error_and_can_be_resubmitted(displayed_outputs, monkeypatch):
    Lesson(0).predict("case_counts")
    with monkeypatch.context() as patch:
        patch.setattr(memory, "lesson_spark", lambda: 1 / 0)
        assert 'role="alert"><p>ZeroDivisionError' in submit_choice(displayed_outputs[-1], 1)
    assert not displayed_outputs[-1].option_buttons.disabled
    assert "alert" not in submit_choice(displayed_outputs[-1], 1)
    assert displayed_outputs[-1].option_buttons.disabled


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("spark.range(1).select('nme')", "`nme` cannot be resolved"),
        ("spark.range(1).selectExpr('1 div id').collect()", "DIVIDE_BY_ZERO"),
        ("spark.range(1).selectExpr(\"'a' rlike '('\").collect()", "PATTERN"),
        ("spark.range(1).select(F.udf(lambda n: 1 / n)('id')).collect()", "ZeroDivisionError"),
    ],
)
@pytest.mark.slow
def test_spark_error_traceback_is_shortened(shell, spark, capsys, code, message):
    load_ipython_extension(shell)
    shell.push({"spark": spark, "F": F})
    assert not shell.run_cell(f"pass\n{code}").success
    summary_line, source_line, _ = capsys.readouterr().out.strip().splitlines()
    assert message in summary_line
    assert source_line == f"Line 2: {code}"


def test_pandas_idiom_in_a_cell_gets_its_pyspark_spelling(shell, spark, capsys):
    load_ipython_extension(shell)
    shell.push({"F": F})
    shell.run_cell('key = F.col("name").str.upper()')
    output = capsys.readouterr().out
    assert "F.upper" in output and "Traceback" not in output


def test_other_errors_keep_their_traceback(shell, capsys):
    load_ipython_extension(shell)
    shell.run_cell("1 / 0")
    assert "Traceback" in capsys.readouterr().out


def test_check_setup_prints_failure_details(monkeypatch, capsys):
    def raise_setup_error():
        raise SetupError("Install it.")

    monkeypatch.setattr(setup_check, "SPARK_CHECKS", [])
    monkeypatch.setattr(setup_check, "check_widgets", raise_setup_error)
    check_setup()
    assert "Install it." in capsys.readouterr().out
