"""Every later release must read the progress store and the progress file of release 0.2.0."""

import contextlib
import csv
import json
import shutil
import sqlite3
from datetime import datetime

import pytest

from sparknames.cli import main
from sparknames.course.progress import progress_file
from sparknames.course.progress.store import Progress

LEARNER_ID = "100f2f8eaf74"
LEARNER_NAME = "Zo\u00eb Marn"
PROGRESS_FILE_NAME = f"progress-{LEARNER_ID}.json"
FEEDBACK = "That gives small letters. Which function gives capitals?"
EVENTS = [
    (0, "opened", "", ""),
    (0, "predicted wrong", "case_counts", "true"),
    (0, "not yet", "loud_name", FEEDBACK),
    (0, "hint", "loud_name", ""),
    (0, "solved", "loud_name", ""),
    (0, "solution", "lost_orders", ""),
    (0, "finished", "", ""),
]


class ProgressDriver:
    """All calls to the progress API. When that API changes, edit this class and not the tests.

    Each method opens the store again, as a new kernel would.
    """

    def __init__(self, course_directory):
        self.course_directory = course_directory

    def read_store(self):
        progress = Progress(self.course_directory)
        return {
            "id": progress.get_latest_value("id"),
            "name": progress.get_latest_value("name"),
            "events": progress.read_events(),
            "notice": progress.notice,
        }

    def read_lesson_state(self, lesson_number):
        state = Progress(self.course_directory).get_lesson_state(lesson_number)
        return {
            "finished": state.finished,
            "solved": state.solved,
            "mistakes": state.mistakes,
            "hint_counts": dict(state.hints),
            "solutions_seen": state.solutions_seen,
            "first_choices": state.first_choices,
            "correct_predictions": state.correct_predictions,
        }

    def add_event(self, event):
        Progress(self.course_directory).add_event(*event)

    def export_progress_file(self, output_directory):
        file_name, content = progress_file.export_progress(Progress(self.course_directory))
        (output_directory / file_name).write_bytes(content)
        return output_directory / file_name

    def read_progress_file(self, path):
        parsed = progress_file.read_progress_file(path, path.name)
        return {"id": parsed.id, "name": parsed.name, "events": parsed.events}, parsed.saved_at

    def run_report(self, input_directory):
        """Return the rows of the CSV report and the text of the HTML report."""
        assert main(["report", str(input_directory)]) == 0
        with (input_directory / "report.csv").open(encoding="utf-8-sig", newline="") as stream:
            rows = list(csv.DictReader(stream))
        return rows, (input_directory / "report.html").read_text(encoding="utf-8")


@pytest.fixture
def driver(release_directory, tmp_path, monkeypatch):
    """A driver for a course directory that has the store at the path where 0.2.0 wrote it."""
    monkeypatch.delenv("SPARKNAMES_PROGRESS")
    state_directory = tmp_path / "course" / ".sparknames"
    state_directory.mkdir(parents=True)
    shutil.copy(release_directory / "progress.sqlite", state_directory)
    return ProgressDriver(state_directory.parent)


@pytest.fixture
def submission_directory(release_directory, tmp_path):
    directory = tmp_path / "submissions"
    directory.mkdir()
    shutil.copy(release_directory / PROGRESS_FILE_NAME, directory)
    return directory


def test_store_has_schema_version_1_and_9_rows(release_directory):
    """No reader exposes the schema version or the row count, so this test queries SQLite."""
    with contextlib.closing(sqlite3.connect(release_directory / "progress.sqlite")) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)
        rows = database.execute("SELECT lesson, event, key, value FROM events ORDER BY rowid")
        expected = [*EVENTS, (None, "name", "", LEARNER_NAME), (None, "id", "", LEARNER_ID)]
        assert rows.fetchall() == expected


def test_store_returns_learner_and_events_in_order(driver):
    expected = {"id": LEARNER_ID, "name": LEARNER_NAME, "events": EVENTS, "notice": ""}
    assert driver.read_store() == expected


def test_store_restores_lesson_state(driver):
    assert driver.read_lesson_state(0) == {
        "finished": True,
        "solved": {"loud_name"},
        "mistakes": {("loud_name", FEEDBACK)},
        "hint_counts": {"loud_name": 1},
        "solutions_seen": {"lost_orders"},
        "first_choices": {"case_counts": "true"},
        "correct_predictions": set(),
    }


def test_new_event_is_appended_to_stored_events(driver):
    new_event = (0, "solved", "lost_orders", "")
    driver.add_event(new_event)
    assert driver.read_store()["events"] == [*EVENTS, new_event]


def test_store_exports_same_content_as_released_progress_file(driver, tmp_path):
    path = driver.export_progress_file(tmp_path)
    content, _ = driver.read_progress_file(path)
    assert path.name == PROGRESS_FILE_NAME
    assert content == {"id": LEARNER_ID, "name": LEARNER_NAME, "events": EVENTS}


def test_progress_file_of_version_1_loads(driver, release_directory):
    path = release_directory / PROGRESS_FILE_NAME
    assert json.loads(path.read_bytes())["version"] == 1
    content, saved_at = driver.read_progress_file(path)
    assert content == {"id": LEARNER_ID, "name": LEARNER_NAME, "events": EVENTS}
    assert saved_at == datetime.fromisoformat("2027-01-07T15:53:47.086030+00:00")


def test_report_recognizes_every_event_in_progress_file(driver, submission_directory, capsys):
    (row,), html = driver.run_report(submission_directory)
    expected = {
        "name": LEARNER_NAME,
        "stuck on": "exercise 2",
        "solved in all": "1",
        "solved in 00": "1",
        "saved (UTC)": "2027-01-07 15:53",
        "file": PROGRESS_FILE_NAME,
    }
    assert {column: row[column] for column in expected} == expected
    assert FEEDBACK in html
    # The command names an input file only if it skips the file or does not recognize an event.
    assert PROGRESS_FILE_NAME not in capsys.readouterr().out


def test_report_replaces_released_progress_file_with_newer_export(driver, submission_directory):
    driver.add_event((0, "solved", "lost_orders", ""))
    (submission_directory / "newer").mkdir()
    driver.export_progress_file(submission_directory / "newer")
    rows, _ = driver.run_report(submission_directory)
    assert [(row["name"], row["solved in all"]) for row in rows] == [(LEARNER_NAME, "2")]
