"""Tests of the store's format, its failures and the column choices. They need no Spark."""

import contextlib
import os
import sqlite3

import pytest

from sparknames.course.paths import create_ignored_directory
from sparknames.course.workbench import Workbench, store
from sparknames.course.workbench.decision_views import render_store_error
from sparknames.files import FileError
from tests.course.workbench.support import (
    HEADER,
    PEOPLE,
    get_text,
    open_decisions,
    open_job,
    write_rows,
)


@pytest.fixture
def input_path(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "_LOCK_TIMEOUT_SECONDS", 0.01)
    return write_rows(tmp_path / "a.csv", PEOPLE)


@contextlib.contextmanager
def inject_fault(kind, store_path):
    """Make SQLite itself fail, as it does on a locked, full or read-only disk."""
    connect = sqlite3.connect

    def connect_with_fault(database, **options):
        if kind == "read-only":
            return connect(f"{database.as_uri()}?mode=ro", uri=True, **options)
        connection = connect(database, **options)
        connection.execute("PRAGMA max_page_count = 1")
        return connection

    with (
        contextlib.closing(connect(store_path)) as lock_connection,
        pytest.MonkeyPatch.context() as patch,
    ):
        if kind == "locked":
            lock_connection.execute("BEGIN EXCLUSIVE")
        else:
            patch.setattr(sqlite3, "connect", connect_with_fault)
        yield


def test_store_is_private_versioned_and_holds_no_text_of_the_file(input_path):
    job = open_job(input_path)
    assert not job.store.path.exists()
    job.get_file().evidence_columns = ["email", ""]
    job.save_choices()
    job.get_decisions().record_decisions({(1, 2): "no"})
    assert not any(text in job.store.path.read_bytes() for text in (b"Anna", b"example", b"email"))
    with contextlib.closing(sqlite3.connect(job.store.path)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (2,)
    assert job.store.path.with_name(".gitignore").read_text() == "*\n"
    assert os.name == "nt" or job.store.path.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("kind", ["locked", "full", "read-only"])
def test_failed_write_loses_no_decision_and_names_the_cause(input_path, kind):
    job = open_job(input_path)
    job.get_decisions().record_decisions({(1, 2): "no"})
    new_decisions = {(left, right): "yes" for left in (1, 2, 3) for right in (4, 5)}
    with inject_fault(kind, job.store.path):
        job.get_decisions().record_decisions(new_decisions)
        job.open_file(input_path)
        assert kind in get_text(render_store_error(job.store))
        assert job.get_decisions().by_pair == {(1, 2): "no"} | new_decisions
    assert open_decisions(input_path).by_pair == {(1, 2): "no"}

    panel = Workbench(job).file
    assert (
        "Try again" in get_text(panel.store_error_output)
        and panel.retry_button.layout.display is None
    )
    panel.retry_button.click()
    assert (panel.store_error_output.value, panel.retry_button.layout.display) == ("", "none")
    assert open_decisions(input_path).by_pair == {(1, 2): "no"} | new_decisions


def test_unreadable_store_blocks_linking_until_it_is_read(input_path):
    job = open_job(input_path)
    job.get_file().evidence_columns = ["email", ""]
    job.save_choices()
    job.get_decisions().record_decisions({(1, 2): "no"})
    with inject_fault("locked", job.store.path):
        job = open_job(input_path)
    with pytest.raises(FileError, match="cannot be read"):
        job.build_link_step()
    job.retry_store()
    assert (job.get_decisions().by_pair, job.get_file().evidence_columns) == (
        {(1, 2): "no"},
        ["email", ""],
    )


def test_newer_or_corrupt_store_is_reported_and_not_modified(input_path):
    job = open_job(input_path)
    job.get_decisions().record_decisions({(1, 2): "no"})
    with contextlib.closing(sqlite3.connect(job.store.path)) as connection:
        connection.execute("PRAGMA user_version = 3")
    assert "later release" in open_job(input_path).store.read_error

    job.store.path.write_text("damaged" * 100)
    job.get_decisions().record_decisions({(3, 4): "yes"})
    assert "move it away" in job.store.write_error
    assert job.store.path.read_text() == "damaged" * 100
    job.store.path.unlink()
    job.retry_store()
    assert open_decisions(input_path).by_pair == {(1, 2): "no", (3, 4): "yes"}


def test_two_kernels_keep_each_others_decisions(input_path):
    first_kernel, second_kernel = open_decisions(input_path), open_decisions(input_path)
    first_kernel.record_decisions({(1, 2): "no", (3, 4): "no"})
    second_kernel.record_decisions({(3, 4): "yes"})
    assert open_decisions(input_path).by_pair == {(1, 2): "no", (3, 4): "yes"}


def test_choices_survive_a_restart_a_corrected_file_and_a_changed_last_row(input_path):
    job = open_job(input_path)
    panel = Workbench(job).file
    job.policy = "NFC"
    panel.name_menus[1].value, panel.evidence_menus[1].value = "id", "email"
    panel.evidence_menus[0].value = ""
    panel.option_controls["last_row"].value = "4"
    assert job.get_file().cells.num_rows == 3
    rows = [[*row[::-1], "Cork"] for row in PEOPLE]
    corrected = write_rows(input_path.with_name("b.xlsx"), rows, [*HEADER[::-1], "city"])
    for restored_job in (job, open_job(input_path), open_job(corrected)):
        file = restored_job.get_file()
        assert (file.name_columns, file.evidence_columns, restored_job.policy) == (
            ["name", "id"],
            ["", "email"],
            "NFC",
        )
    assert panel.evidence_menus[1].value == "email" and "you chose earlier" in get_text(
        panel.preview_output
    )

    file = open_job(write_rows(input_path, [row[:2] for row in PEOPLE], HEADER[:2])).get_file()
    assert file.evidence_columns == ["", ""] and "is not in this file" in file.choice_note
    file = open_job(write_rows(input_path, PEOPLE, ["no", "name", "city"])).get_file()
    assert (file.name_columns, file.choice_note) == (["name"], "")


def test_empty_gitignore_from_a_full_disk_is_rewritten(tmp_path):
    (tmp_path / "exports").mkdir()
    (tmp_path / "exports" / ".gitignore").touch()
    assert (create_ignored_directory(tmp_path / "exports") / ".gitignore").read_text() == "*\n"
