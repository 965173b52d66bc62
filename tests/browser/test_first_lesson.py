"""Lesson 01 in a browser: a prediction, an exercise, the progress file and the playground."""

import json

import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def notebook(open_lesson):
    lesson_notebook = open_lesson("01")
    lesson_notebook.run_all()
    return lesson_notebook


def test_run_all_has_no_unexpected_output_and_solves_no_exercise(notebook):
    assert notebook.find_unexpected_output() == []
    expect(notebook.get_output("lesson.finish()")).to_contain_text("Exercises solved: 0 of")


def test_a_prediction_is_answered_by_keyboard_while_a_cell_runs(notebook, tmp_path):
    sentinel = tmp_path / "sentinel"
    code = (
        f"import os\nprint('busy', flush=True)\nwhile not os.path.exists({str(sentinel)!r}): pass"
    )
    expect(notebook.run_new_cell(code, wait=False)).to_contain_text("busy")
    prediction, keyboard = notebook.get_output('lesson.predict("order")'), notebook.page.keyboard
    try:
        prediction.get_by_label("false: one order").press("Space")
        keyboard.press("ArrowDown")
        expect(prediction.get_by_label("true: both give")).to_be_checked()
        expect(prediction.get_by_label("true: both give")).to_be_focused()
        keyboard.press("Tab")
        keyboard.press("Enter")
        expect(prediction).not_to_contain_text("Spark's answer")
    finally:
        sentinel.touch()
    expect(prediction).to_contain_text("Correct. Spark ran the code and gave true.")
    expect(prediction).to_contain_text("true: both give the same string (your choice")


def test_an_exercise_is_failed_then_passed_after_a_hint(notebook):
    cell = notebook.get_cell_index('lesson.check("quiet_name"')
    check_call = '\nlesson.check("quiet_name", quiet_name)'
    output = notebook.run_cell(cell, 'quiet_name = F.lower("name")' + check_call)
    expect(output).to_contain_text("Not yet. The case is right.")
    expect(output).not_to_contain_text("Hint 1")
    output.get_by_role("button", name="Hint").press("Enter")
    expect(output).to_contain_text("Hint 1 of")
    output = notebook.run_cell(cell, 'quiet_name = F.lower(F.trim("name"))' + check_call)
    expect(output).to_contain_text("Correct.")
    expect(notebook.get_output("lesson.finish()")).to_contain_text("Exercises solved: 1 of")


def test_one_click_downloads_the_current_progress(notebook):
    def download_progress(cell):
        with notebook.page.expect_download() as download_info:
            notebook.get_output(cell).get_by_role("button", name="Download my progress").click()
        assert download_info.value.suggested_filename.startswith("progress-")
        return json.loads(download_info.value.path().read_bytes())

    notebook.get_output("start_lesson(").get_by_label("Name for your").press_sequentially(
        "Ada \u6797"
    )
    first_download = download_progress("start_lesson(")
    notebook.run_new_cell('lesson.hint("is_british")')
    second_download = download_progress("lesson.finish()")
    assert first_download["name"] == second_download["name"] == "Ada \u6797"
    assert second_download["events"] == [*first_download["events"], [1, "hint", "is_british", ""]]


def test_playground_updates_on_typing_and_dragging(notebook):
    panel = notebook.get_output("playground(")
    result = panel.get_by_role("status")
    panel.get_by_label("Name", exact=True).fill("")
    panel.get_by_label("Name", exact=True).press_sequentially("Wulandari")
    panel.get_by_label("Function").select_option("substring")
    expect(result).to_have_text("Result: Wulan")
    panel.get_by_label("pos", exact=True).press("ArrowUp")
    expect(result).to_have_text("Result: uland")
    length_slider = panel.get_by_role("slider", name="Drag len")
    length_slider.press("ArrowLeft")
    expect(result).to_have_text("Result: ulan")
    length_slider.drag_to(panel.get_by_label("len", exact=True))
    expect(result).to_contain_text("empty")
    panel.get_by_label("Function").select_option("instr")
    panel.get_by_label("needle").fill("dar")
    expect(result).to_have_text("Result: 6")
    panel.get_by_label("Function").select_option("split")
    panel.get_by_label("pattern").fill("(")
    expect(panel.get_by_role("alert")).to_be_visible()
    assert notebook.find_unexpected_output() == []
