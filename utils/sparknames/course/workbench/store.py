"""The SQLite file of decisions and column choices. See docs/workbench.md for its format."""

import json
import sqlite3
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple, Self

from sparknames.course.paths import create_ignored_directory
from sparknames.course.progress.database import open_database
from sparknames.course.workbench.fingerprints import RowFingerprint

FORMAT_VERSION = 2

_LOCK_TIMEOUT_SECONDS = 1
_SCHEMA = """
CREATE TABLE IF NOT EXISTS records (sequence INTEGER PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS choices (key TEXT PRIMARY KEY, json TEXT NOT NULL)"""
_CORRUPT_FILE_MESSAGE = "the file is damaged; move it away to start a new one"
_MESSAGE_BY_ERROR_CODE = {
    sqlite3.SQLITE_BUSY: "another program has locked the file",
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_READONLY: "the file or its disk is read-only",
    sqlite3.SQLITE_CORRUPT: _CORRUPT_FILE_MESSAGE,
    sqlite3.SQLITE_NOTADB: _CORRUPT_FILE_MESSAGE,
}


@dataclass(frozen=True)
class DecisionRecord:
    """One decision. If a pair has several records, the one with the highest `sequence` applies."""

    sequence: int
    decision: str  # "yes", "no", or "" for a decision that was withdrawn.
    same_list: bool
    left: RowFingerprint
    right: RowFingerprint
    replaces: tuple[int, ...] = ()  # Sequences of this pair's earlier records, in any file version.

    def to_json(self) -> str:
        return json.dumps(asdict(self), separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        fields = json.loads(text)
        rows = {side: RowFingerprint.from_dict(fields[side]) for side in ("left", "right")}
        return cls(**fields | rows | {"replaces": tuple(fields["replaces"])})


class ColumnChoice(NamedTuple):
    """The settings chosen for a file. Columns are hashes, because a header may hold data."""

    sequence: int
    role: str
    columns: list[int]
    name: list[int]
    evidence: list[int | None]
    policy: str

    @property
    def key(self) -> str:
        return f"{self.role} {sorted(self.columns)}"


class LegacyRecord(NamedTuple):
    """A row of format 1, which identifies a file by the hash of its bytes."""

    sequence: int
    first: str
    second: str
    first_row: int
    second_row: int
    decision: str


class DecisionStore:
    """An in-memory copy of the file. After a failed write, the next flush retries the entries."""

    def __init__(self, course_directory: Path) -> None:
        self.path = course_directory / ".sparknames" / "decisions.sqlite"
        self.records: dict[int, DecisionRecord] = {}
        self.choices: dict[str, ColumnChoice] = {}
        self.legacy_records: list[LegacyRecord] = []
        self.is_loaded = False
        self.read_error = self.write_error = ""
        self._unsaved: list[DecisionRecord | ColumnChoice] = []
        self._last_sequence = 0
        self.load_entries()

    def allocate_sequence(self) -> int:
        """Return a timestamp, which orders the records of several kernels without a lock."""
        self._last_sequence = max(time.time_ns(), self._last_sequence + 1)
        return self._last_sequence

    def load_entries(self) -> None:
        """Read the file without writing to it. On failure, set `read_error` and keep the copy."""
        try:
            entries = self._read_entries() if self.path.exists() else []
        except (sqlite3.Error, OSError, ValueError, LookupError, TypeError) as error:
            self.read_error = _describe_error(error)
            return
        self.records, self.choices, self.is_loaded, self.read_error = {}, {}, True, ""
        self._cache_entries([*entries, *self._unsaved])

    def add_entries(self, entries: Iterable[DecisionRecord | ColumnChoice]) -> None:
        if entries := list(entries):
            self._cache_entries(entries)
            self._unsaved += entries
            self.flush_entries()

    def flush_entries(self) -> None:
        """Write the unsaved entries in one transaction. On failure, set `write_error`."""
        if not self._unsaved:
            return
        try:
            create_ignored_directory(self.path.parent)
            if not self.path.exists():  # The user may have moved a corrupt file away.
                self._unsaved = [*self.records.values(), *self.choices.values()]
                self.path.touch(0o600)
            with open_database(
                self.path, FORMAT_VERSION, _SCHEMA, _LOCK_TIMEOUT_SECONDS
            ) as connection:
                for entry in self._unsaved:
                    _write_entry(connection, entry)
        except (sqlite3.Error, OSError) as error:
            self.write_error = _describe_error(error)
        else:
            self._unsaved, self.write_error = [], ""

    def _cache_entries(self, entries: Iterable[DecisionRecord | ColumnChoice]) -> None:
        for entry in entries:
            self._last_sequence = max(self._last_sequence, entry.sequence)
            if isinstance(entry, DecisionRecord):
                self.records[entry.sequence] = entry
            else:
                self.choices[entry.key] = entry

    def _read_entries(self) -> list[DecisionRecord | ColumnChoice]:
        with open_database(self.path, FORMAT_VERSION, None, _LOCK_TIMEOUT_SECONDS) as connection:
            connection.execute("BEGIN")  # Read all the tables from one snapshot.
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}

            def select_rows(table: str) -> list[tuple]:
                query = f"SELECT rowid, * FROM {table} ORDER BY rowid"
                return connection.execute(query).fetchall() if table in tables else []

            self.legacy_records = _keep_latest_records(
                map(LegacyRecord._make, select_rows("decisions"))
            )
            return [
                *(DecisionRecord.from_json(text) for *_, text in select_rows("records")),
                *(ColumnChoice(**json.loads(text)) for *_, text in select_rows("choices")),
            ]


def _write_entry(connection: sqlite3.Connection, entry: DecisionRecord | ColumnChoice) -> None:
    if isinstance(entry, DecisionRecord):
        connection.execute("REPLACE INTO records VALUES (?, ?)", (entry.sequence, entry.to_json()))
    else:
        text = json.dumps(entry._asdict())
        connection.execute("REPLACE INTO choices VALUES (?, ?)", (entry.key, text))


def _keep_latest_records(records: Iterable[LegacyRecord]) -> list[LegacyRecord]:
    """Keep the last record about each pair, in whichever order its two files were opened."""
    latest = {}
    for record in records:
        rows = [(record.first, record.first_row), (record.second, record.second_row)]
        latest[*(rows if record.first == record.second else sorted(rows))] = record
    return list(latest.values())


def _describe_error(error: Exception) -> str:
    if isinstance(error, OSError):
        return error.strerror or str(error)
    if isinstance(error, sqlite3.Error):
        # The low byte of an extended result code is its primary result code.
        return _MESSAGE_BY_ERROR_CODE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, str(error))
    return _CORRUPT_FILE_MESSAGE
