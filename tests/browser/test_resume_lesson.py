"""Resume a lesson after a server restart, after an interrupt, and after opening another lesson."""

import os
import subprocess
import sys
import time

import psutil
import pytest
from playwright.sync_api import expect

from sparknames.course.progress.store import Progress
from tests.support.browser import NotebookDriver
from tests.support.lab import get_jupyter_environment, launch_lab_for_browser

ANSWERS = {
    "quiet_name": 'F.lower(F.trim("name"))',
    "is_british": 'F.upper(F.trim("country_code")) == "GB"',
}
PREDICTION_CELL = 'lesson.predict("order")'


def submit_answer(notebook, key):
    source = f'{key} = {ANSWERS[key]}\nlesson.check("{key}", {key})'
    expect(notebook.run_cell(f'lesson.check("{key}"', source)).to_contain_text("Correct.")


def find_jvms(lab):
    descendants = lab.process.children(recursive=True)
    return [
        process
        for process in descendants
        if process.name().startswith("java") and process.status() != "zombie"
    ]


def test_progress_and_outputs_are_restored_after_a_server_restart(browser, tmp_path, monkeypatch):
    monkeypatch.delenv("SPARKNAMES_PROGRESS")
    with launch_lab_for_browser(tmp_path) as lab, NotebookDriver(lab, browser, "01") as notebook:
        notebook.run_cell("start_lesson(")
        for key in ANSWERS:
            submit_answer(notebook, key)
        prediction = notebook.run_cell(PREDICTION_CELL)
        prediction.get_by_label("true: both give").check()
        prediction.get_by_role("button", name="Ask Spark").click()
        expect(prediction).to_contain_text("Correct. Spark ran the code")
        notebook.run_cell("playground(", "from sparknames.course.widgets import *\nplayground()")
        notebook.save()

    with launch_lab_for_browser(tmp_path) as lab, NotebookDriver(lab, browser, "01") as notebook:
        assert lab.first_page.endswith("01_case_and_spaces.ipynb")
        start_output = notebook.get_output("start_lesson(")
        expect(start_output).to_contain_text("Exercises solved: 2 of 5")
        expect(start_output).to_contain_text("Next is exercise 3")
        for cell, expected_text in [
            ('lesson.check("quiet_name"', "Correct."),
            (PREDICTION_CELL, "(your choice and Spark's answer)"),
            ("playground()", "run this cell to use it"),
        ]:
            expect(notebook.get_output(cell)).to_contain_text(expected_text)
            expect(notebook.get_output(cell)).not_to_contain_text("model not found")
        assert (
            notebook.get_cells()[notebook.get_cell_index("lesson.finish()")]["execution_count"]
            is None
        )
        expect(notebook.run_cell('lesson.check("same_email"')).to_contain_text("Run All Above")

        notebook.run_all()
        expect(notebook.get_output(PREDICTION_CELL)).to_contain_text(
            "(your choice and Spark's answer)"
        )
        # The displayed score must still update after this cell is rerun.
        notebook.run_cell("start_lesson(")
        solution = 'F.lower(F.trim("typed")) == F.lower(F.trim("stored"))'
        notebook.run_cell('lesson.check("same_email"', f'lesson.check("same_email", {solution})')
        expect(notebook.get_output("lesson.finish()")).to_contain_text("Exercises solved: 3 of 5")
        expect(notebook.get_output("lesson.finish()")).to_contain_text("These results are from 2")

        confirmation = notebook.run_new_cell("lesson.start_over()")
        erase_button = confirmation.get_by_role("button", name="Erase my results")
        expect(erase_button).to_be_visible()
        assert len(Progress(lab.root).get_lesson_state(1).solved) == 3
        erase_button.click()
        expect(confirmation).to_contain_text("Erased.")
        expect(notebook.get_output("lesson.finish()")).to_contain_text("Exercises solved: 0 of 5")


# Sends SIGINT to the kernel's process group, as the stop button does, when a function is called.
INTERRUPT_ON_CALL = """
import os, signal
from {module} import {owner} as owner

def interrupt_then_call(*arguments, original=owner.{name}, **options):
    owner.{name} = original
    os.killpg(0, signal.SIGINT)
    return original(*arguments, **options)

owner.{name} = interrupt_then_call
"""


@pytest.mark.skipif(psutil.WINDOWS, reason="signals a process group")
def test_an_interrupt_leaves_one_working_jvm(browser, tmp_path):
    with launch_lab_for_browser(tmp_path) as lab, NotebookDriver(lab, browser, "01") as notebook:
        for module, owner, name in [
            ("pyspark", "java_gateway", "launch_gateway"),
            ("pyspark", "SparkContext", "_initialize_context"),
            ("sparknames.runtime", "session", "register_functions"),
        ]:
            notebook.run_new_cell(INTERRUPT_ON_CALL.format(module=module, owner=owner, name=name))
            expect(notebook.run_cell("start_lesson(")).to_contain_text("Interrupted.")
        expect(notebook.run_cell("start_lesson(")).to_contain_text("Spark is ready.")

        long_running_code = (
            'print("working", flush=True)\nspark.range(10**15).where("hash(id) = id").count()'
        )
        output = notebook.run_new_cell(long_running_code, wait=False)
        expect(output).to_contain_text("working")
        notebook.interrupt()
        expect(output).to_contain_text("Interrupted.")
        expect(output).not_to_contain_text("Traceback")
        expect(notebook.run_new_cell("spark.range(12345).count()")).to_contain_text("12345")
        submit_answer(notebook, "quiet_name")
        assert len(find_jvms(lab)) == 1


def test_a_finished_lesson_keeps_its_session_when_another_starts(browser, tmp_path):
    with (
        launch_lab_for_browser(tmp_path) as lab,
        NotebookDriver(lab, browser, "01") as first_notebook,
    ):
        first_notebook.run_cell("start_lesson(")
        first_notebook.run_new_cell(
            "tables = [load('customers')]\ntables[0].createTempView('saved_view')"
        )
        first_notebook.run_cell("lesson.finish()")
        with NotebookDriver(lab, browser, "00") as second_notebook:
            second_notebook.run_cell("start_lesson(")
            count_output = first_notebook.run_new_cell(
                "print(tables[0].count(), spark.table('saved_view').count())"
            )
            expect(count_output).to_contain_text("300 300")
            submit_answer(first_notebook, "quiet_name")
            expect(second_notebook.run_cell("lesson.progress()")).to_contain_text("1 of 5")
            assert len(find_jvms(lab)) == 2


def test_fresh_uses_the_running_server_and_waits_for_the_tab_to_close(browser, tmp_path):
    def restore_lesson():
        command = [sys.executable, "-m", "sparknames.cli", "lab", lab.root, "--fresh", "1"]
        environment = {**os.environ, **get_jupyter_environment(tmp_path)}
        return subprocess.run(
            [*command, "--no-browser"], env=environment, capture_output=True, text=True, timeout=120
        )

    with launch_lab_for_browser(tmp_path) as lab, NotebookDriver(lab, browser, "01") as notebook:
        notebook.run_new_cell("import ipywidgets\nipywidgets.Text('my own cell')")
        notebook.save()
        assert "Close that lesson's tab" in restore_lesson().stderr
        assert "my own cell" in notebook.path.read_text("utf-8")

        notebook.page.evaluate("window.jupyterapp.shell.currentWidget.close()")
        deadline = time.monotonic() + 30
        while (result := restore_lesson()).returncode:
            assert time.monotonic() < deadline, result.stderr
        assert f"{lab.url}lab/tree/notebooks/{notebook.path.name}" in result.stdout
        assert "my own cell" not in notebook.path.read_text("utf-8")
