"""Test that a failed read or write of the progress database loses no event and is reported."""

import contextlib
import json
import random
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from sparknames.course.lesson import Lesson
from sparknames.course.progress import database, progress_file
from sparknames.course.progress import store as progress_module
from sparknames.course.progress.store import Progress
from sparknames.errors import UserFacingError


@pytest.fixture
def progress(tmp_path, monkeypatch):
    monkeypatch.delenv("SPARKNAMES_PROGRESS")
    monkeypatch.setattr(progress_module, "RETRY_SECONDS", 0.01)
    monkeypatch.chdir(tmp_path)
    return Progress(tmp_path)


@contextlib.contextmanager
def break_database(path, failure):
    """Make SQLite itself fail. A test that runs as root cannot use file permissions."""
    real_connect = sqlite3.connect

    def connect(target, timeout):
        connection = real_connect(target, timeout=0)
        if failure == "read-only":
            connection.execute("PRAGMA query_only = 1")
        elif failure == "full":
            connection.execute("PRAGMA max_page_count = 1")
        return connection

    with (
        pytest.MonkeyPatch.context() as patch,
        contextlib.closing(real_connect(path)) as other_connection,
    ):
        if failure == "locked":
            other_connection.execute("BEGIN EXCLUSIVE")
        patch.setattr(database.sqlite3, "connect", connect)
        yield


def read_stored_keys(path):
    with contextlib.closing(sqlite3.connect(path)) as connection:
        return [key for (key,) in connection.execute("SELECT key FROM events WHERE lesson = 1")]


@pytest.mark.parametrize("failure", ["locked", "read-only", "full"])
def test_failed_write_is_buffered_and_retried_in_background(progress, failure):
    progress.add_event(None, "name", value="Mira")
    progress.add_event(1, "solved", "first")
    file_name, _ = progress_file.export_progress(progress)
    with break_database(progress.path, failure):
        progress.add_event(1, "solved", "second", "x" * 5000)  # Large enough to need a new page.
        assert progress.get_lesson_state(1).solved == {"first", "second"}
        assert "not saved yet" in progress.notice
    deadline = time.monotonic() + 30
    while read_stored_keys(progress.path) != ["first", "second"]:
        assert time.monotonic() < deadline
        time.sleep(0.01)
    second_file_name, content = progress_file.export_progress(progress)
    assert (second_file_name, json.loads(content)["name"], progress.notice) == (
        file_name,
        "Mira",
        "",
    )


@pytest.mark.parametrize("seed", range(5))
def test_events_are_stored_once_and_in_order_under_random_failures(progress, seed):
    generator, keys = random.Random(seed), [f"key {index}" for index in range(20)]
    progress.add_event(0, "opened")
    for count, key in enumerate(keys, start=1):
        with (
            progress._lock,
            break_database(progress.path, generator.choice(["locked", "read-only", None])),
        ):
            progress.add_event(1, "solved", key)
            assert progress.get_lesson_state(1).solved == set(keys[:count])
    progress.read_events()
    assert read_stored_keys(progress.path) == keys


def test_read_failure_adds_notice_to_score_and_blocks_download(progress, tmp_path):
    progress.add_event(1, "solved", "quiet_name")
    with break_database(progress.path, "locked"):
        lesson = Lesson(1)
        assert "solved: 0 of 5" in lesson.score().text and "may be missing" in lesson.score().text
        with pytest.raises(UserFacingError, match="cannot be read now"):
            progress_file.export_progress(Progress(tmp_path))
    assert "solved: 1 of 5" in lesson.score().text and "Note." not in lesson.score().text


def test_new_lesson_instance_keeps_unsaved_events(progress):
    progress.add_event(1, "opened")
    with break_database(progress.path, "read-only"):
        Lesson(1)._record_event("solved", "quiet_name")
        assert "solved: 1 of 5" in Lesson(1).score().text


def test_cached_events_are_restored_after_corruption(progress):
    progress.add_event(1, "solved", "first")
    progress.path.write_text("not a database, but long enough to have a header")
    progress.add_event(1, "solved", "second")
    assert read_stored_keys(progress.path) == ["first", "second"]


@pytest.mark.parametrize("repetition", range(20))
def test_concurrent_recovery_from_corruption_saves_all_events(progress, tmp_path, repetition):
    progress.path.parent.mkdir()
    progress.path.write_text("not a database, but long enough to have a header")
    barrier = threading.Barrier(3)

    def record_solved(key):
        kernel_progress = Progress(tmp_path)
        barrier.wait()
        kernel_progress.add_event(1, "solved", key)
        return kernel_progress

    with ThreadPoolExecutor(3) as pool:
        for kernel_progress in list(pool.map(record_solved, "abc")):
            kernel_progress.read_events()
    assert sorted(read_stored_keys(progress.path)) == ["a", "b", "c"]
    assert len(list(tmp_path.glob(".*/*.damaged-*"))) == 1
