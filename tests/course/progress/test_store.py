"""Test the progress store: concurrency, persistence and recovery from storage errors."""

import contextlib
import random
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from sparknames.course import lessons
from sparknames.course.progress import overview
from sparknames.course.progress.store import Progress
from tests.support import ROOT
from tests.support.scripts import run_script


@pytest.fixture
def progress(tmp_path, monkeypatch):
    monkeypatch.delenv("SPARKNAMES_PROGRESS")
    return Progress(tmp_path)


def test_format_1_database_is_readable(progress, tmp_path):
    """Every later release must read this fixture file. Never edit it."""
    progress.path.parent.mkdir()
    shutil.copy(ROOT / "tests/released/progress-1.sqlite", progress.path)
    state = progress.get_lesson_state(1)
    assert (state.solved, state.attempted) == ({"quiet_name"}, {"is_british"})
    assert (state.hints, state.first_choices) == ({"is_british": 1}, {"order": "NULL"})
    assert (
        progress.get_lesson_state(0).finished,
        progress.read_events()[-1][0],
        progress.notice,
    ) == (True, 1, "")


@pytest.mark.slow
def test_concurrent_writers_lose_no_events(progress, tmp_path):
    code = """
        import pathlib
        from sparknames.course.progress.store import Progress
        progress = Progress(pathlib.Path())
        for _ in range(40):
            progress.add_event(1, "hint", "key")
        print(progress.notice)
    """
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: run_script(code, cwd=tmp_path), range(4))) == [""] * 4
    assert progress.get_lesson_state(1).hints == {"key": 160}


@pytest.mark.parametrize("seed", range(25))
def test_corrupt_database_does_not_raise_and_is_backed_up(progress, tmp_path, seed):
    progress.add_event(1, "solved", "quiet_name")
    original_bytes, generator = progress.path.read_bytes(), random.Random(seed)
    offset = generator.choice(
        [0, 16, 60, 100, 4000, 4096, len(original_bytes) - 60]
    ) + generator.randrange(8)
    corrupt_bytes = original_bytes[: offset + 1] + generator.choice(
        [b"", generator.randbytes(40) + original_bytes[offset + 41 :]]
    )
    progress.path.write_bytes(corrupt_bytes)
    reopened = Progress(tmp_path)
    overview.render_course_overview(reopened)
    reopened.add_event(2, "solved", "serial")
    assert reopened.get_lesson_state(2).solved == {"serial"}
    if "damaged" in reopened.notice:
        assert [path.read_bytes() for path in tmp_path.glob(".*/*.damaged-*")] == [corrupt_bytes]


def test_non_database_file_is_replaced_and_writes_continue(progress, tmp_path):
    progress.path.parent.mkdir()
    progress.path.write_text("not a database, but long enough to have a header")
    progress.add_event(2, "solved", "serial")
    assert "damaged" in progress.notice
    assert Progress(tmp_path).get_lesson_state(2).solved == {"serial"}


def test_newer_format_database_is_not_modified(progress):
    progress.add_event(1, "opened")
    with contextlib.closing(sqlite3.connect(progress.path)) as database:
        database.execute("PRAGMA user_version = 2")
    original_bytes = progress.path.read_bytes()
    progress.add_event(1, "solved", "quiet_name")
    assert progress.get_lesson_state(1).solved and "upgrade sparknames" in progress.notice
    assert progress.path.read_bytes() == original_bytes


def test_unwritable_directory_is_reported_in_notice(progress):
    progress.path.parent.write_text("a file where the directory should be")
    progress.add_event(1, "solved", "quiet_name")
    assert progress.get_lesson_state(1).solved and "not saved yet" in progress.notice


def test_disabled_progress_neither_reads_nor_writes_database(progress, tmp_path, monkeypatch):
    progress.add_event(1, "solved", "quiet_name")
    monkeypatch.undo()
    disabled_progress = Progress(tmp_path)
    disabled_progress.add_event(1, "solved", "is_british")
    assert (disabled_progress.get_lesson_state(1).solved, progress.get_lesson_state(1).solved) == (
        {"is_british"},
        {"quiet_name"},
    )


def test_resume_lesson_advances_only_after_completion(progress):
    assert overview.get_resume_lesson(progress) == 0
    progress.add_event(3, "finished")  # Run All reaches `finish()` with no exercise solved.
    assert overview.get_resume_lesson(progress) == 3
    for key in lessons.load_content(3).exercises:
        progress.add_event(3, "solved", key)
    assert overview.get_resume_lesson(progress) == 4
    progress.add_event(3, "started over")
    assert overview.get_resume_lesson(progress) == 3


def complete_lesson(progress, number):
    for key in lessons.load_content(number).exercises:
        progress.add_event(number, "solved", key)
    progress.add_event(number, "finished")


@pytest.mark.parametrize("lesson_order", [(5, 6, 7), (6, 7, 5)])
def test_interrupted_lesson_is_resumed_after_opening_a_completed_one(progress, lesson_order):
    progress.add_event(2, "opened")
    for number in lesson_order:
        if number == 5:
            progress.add_event(5, "solved", next(iter(lessons.load_content(5).exercises)))
        else:
            complete_lesson(progress, number)
    progress.add_event(6, "opened")
    assert overview.get_resume_lesson(progress) == 5
    complete_lesson(progress, 5)
    assert overview.get_resume_lesson(progress) == 8


def test_a_skipped_quiz_is_shown_as_unanswered(progress):
    complete_lesson(progress, 3)
    content = lessons.load_content(3)
    assert (
        "Review quiz: 0 of 5 answered."
        in overview.render_score(content, progress.get_lesson_state(3)).text
    )
    assert "quiz: 0 of 5 answered" in overview.render_course_overview(progress).text
    assert "done" not in overview.render_course_overview(progress).text
    for key in content.quiz:
        progress.add_event(3, "predicted wrong", key)
    assert (
        "5 of 5 answered, 0 right."
        in overview.render_score(content, progress.get_lesson_state(3)).text
    )
    assert "done" in overview.render_course_overview(progress).text
