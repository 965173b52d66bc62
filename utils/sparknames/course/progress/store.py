"""Store the learner's progress as an event log in their course directory.

The file is an SQLite database, so each write is atomic and several kernels can share it. It stores
neither the learner's code nor their data.
"""

import atexit
import os
import sqlite3
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from filelock import FileLock

from sparknames.course.progress.database import is_corrupt, open_database

FORMAT_VERSION = 1
RETRY_SECONDS = 1.0

# `key` names an exercise or a prediction. `value` is a mistake's feedback, or the chosen option.
EventType = Literal[
    "opened", "finished", "started over",
    "solved", "not yet", "hint", "solution",
    "predicted right", "predicted wrong",
    "id", "name",  # These have no lesson. They identify the learner in the progress file.
]  # fmt: skip
LessonEvent = tuple[int, str, str, str]  # (lesson, event, key, value)
_EventRow = tuple[float, int | None, str, str, str]  # (time, lesson, event, key, value)

_SCHEMA = "CREATE TABLE IF NOT EXISTS events (time REAL, lesson INT, event, key, value)"


@dataclass
class LessonState:
    """A lesson's state since its last "started over" event. A solved exercise stays solved."""

    finished: bool = False
    solved: set[str] = field(default_factory=set)
    attempted: set[str] = field(default_factory=set)
    hints: Counter[str] = field(default_factory=Counter)
    first_choices: dict[str, str] = field(default_factory=dict)
    correct_predictions: set[str] = field(default_factory=set)
    mistakes: set[tuple[str, str]] = field(default_factory=set)  # (exercise key, feedback)
    solutions_seen: set[str] = field(default_factory=set)

    @property
    def has_attempts(self) -> bool:
        return bool(self.solved or self.attempted or self.first_choices)

    @classmethod
    def from_events(cls, lesson: int, events: Iterable[LessonEvent]) -> LessonState:
        state = cls()
        for _, event, key, value in (
            logged_event for logged_event in events if logged_event[0] == lesson
        ):
            match event:
                case "started over":
                    state = cls()
                case "finished":
                    state.finished = True
                case "solved":
                    state.solved.add(key)
                case "not yet":
                    state.attempted.add(key)
                    if value:
                        state.mistakes.add((key, value))
                case "hint":
                    state.hints[key] += 1
                case "solution":
                    state.solutions_seen.add(key)
                case "predicted right" | "predicted wrong" if key not in state.first_choices:
                    state.first_choices[key] = value
                    if event == "predicted right":
                        state.correct_predictions.add(key)
        return state


class Progress:
    """The events in the file, followed by those that could not be written to it yet.

    A storage error never raises or discards an event. `notice` describes the error.
    """

    def __init__(self, course_directory: Path) -> None:
        self.path = course_directory / ".sparknames" / "progress.sqlite"
        # Tests and the notebook refresh set this variable, to neither read nor write the file.
        self.is_enabled = os.environ.get("SPARKNAMES_PROGRESS") != "off"
        self._stored_rows: list[_EventRow] = []  # From the last successful read.
        self._unsaved_rows: list[_EventRow] = []
        self._read_error = self._write_error = self._recovery_notice = ""
        self._lock = threading.RLock()
        self._retry_thread: threading.Thread | None = None

    @property
    def notice(self) -> str:
        sentences = [self._recovery_notice]
        if self._read_error:
            sentences.append(
                f"Your saved progress cannot be read now ({self._read_error}), "
                "so some of your results may be missing here."
            )
        if self._write_error:
            sentences.append(
                f"Your latest results are not saved yet ({self._write_error}). A lesson "
                "keeps trying to save them for as long as its kernel runs."
            )
        return " ".join(filter(None, sentences))

    @property
    def is_complete(self) -> bool:
        """False if the last read failed, so that `read_events` may omit some stored events."""
        return not self._read_error

    @property
    def has_unsaved_events(self) -> bool:
        return bool(self._write_error)

    def add_event(
        self, lesson: int | None, event: EventType, key: str = "", value: str = ""
    ) -> None:
        with self._lock:
            self._unsaved_rows.append((time.time(), lesson, event, key, value))
            self._synchronize()

    def read_events(self) -> list[LessonEvent]:
        rows = self._synchronize()
        return [
            (lesson, event, key, value)
            for _, lesson, event, key, value in rows
            if lesson is not None
        ]

    def get_lesson_state(self, lesson: int) -> LessonState:
        return LessonState.from_events(lesson, self.read_events())

    def get_latest_value(self, event: EventType) -> str:
        """Return the most recent value of an `event` that has no lesson, or ""."""
        return next((row[4] for row in reversed(self._synchronize()) if row[2] == event), "")

    def _synchronize(self) -> list[_EventRow]:
        """Write the unsaved events, read the file again, and return all known events."""
        with self._lock:
            if self.is_enabled:
                self._write_error = self._run_with_recovery(self._write_unsaved)
                self._read_error = self._run_with_recovery(self._read_stored)
                if self._unsaved_rows and not self._retry_thread:
                    self._retry_thread = threading.Thread(target=self._retry_writes, daemon=True)
                    self._retry_thread.start()
            return self._stored_rows + self._unsaved_rows

    def _retry_writes(self) -> None:
        atexit.register(self._synchronize)
        while True:
            time.sleep(RETRY_SECONDS)
            with self._lock:
                self._synchronize()
                if not self._unsaved_rows:
                    atexit.unregister(self._synchronize)
                    self._retry_thread = None
                    return

    def _run_with_recovery(self, operation: Callable[[], None]) -> str:
        """Run `operation`, after replacing a corrupt file. Return its error message, or ""."""
        try:
            if not _run_unless_corrupt(operation):
                with FileLock(self.path.with_suffix(".lock"), timeout=5):
                    # Another kernel may have replaced the file while this one waited for the lock.
                    if not _run_unless_corrupt(operation):
                        self._replace_corrupt_file()
        except (sqlite3.Error, OSError) as error:
            return getattr(error, "strerror", None) or str(error)
        return ""

    def _replace_corrupt_file(self) -> None:
        # After a rename, a kernel that has the old file open would delete the new one's journal.
        backup = self.path.copy(self.path.with_suffix(f".damaged-{time.time_ns()}"))
        os.truncate(self.path, 0)
        self._recovery_notice = (
            f"Your progress file was damaged, so earlier results may be missing. "
            f"A copy of it is named {backup.name}."
        )
        self._stored_rows, self._unsaved_rows = [], self._stored_rows + self._unsaved_rows
        self._write_unsaved()

    def _connect(self) -> AbstractContextManager[sqlite3.Connection]:
        # After a failure, waiting for a lock again would delay every cell.
        timeout = 0 if self._read_error or self._write_error else 2
        return open_database(self.path, FORMAT_VERSION, _SCHEMA, timeout)

    def _write_unsaved(self) -> None:
        if self._unsaved_rows:
            with self._connect() as database:
                database.executemany(
                    "INSERT INTO events VALUES (?, ?, ?, ?, ?)", self._unsaved_rows
                )
            self._stored_rows, self._unsaved_rows = self._stored_rows + self._unsaved_rows, []

    def _read_stored(self) -> None:
        if not self.path.exists():
            self._stored_rows = []
            return
        with self._connect() as database:
            query = "SELECT time, lesson, event, key, value FROM events ORDER BY rowid"
            self._stored_rows = database.execute(query).fetchall()


def _run_unless_corrupt(operation: Callable[[], None]) -> bool:
    """Return False if `operation` fails because the database is corrupt."""
    try:
        operation()
    except sqlite3.Error as error:
        if is_corrupt(error):
            return False
        raise
    return True


_shared_instances: dict[Path, Progress] = {}


def get_shared_progress(course_directory: Path) -> Progress:
    """Return this process's one instance for `course_directory`, with its unsaved events."""
    progress = Progress(course_directory)
    return (
        _shared_instances.setdefault(course_directory, progress)
        if progress.is_enabled
        else progress
    )
