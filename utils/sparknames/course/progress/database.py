"""Open the SQLite files in which the course stores a learner's work."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from sparknames.course.paths import create_ignored_directory

# These errors come from the disk or from another process. Any other means a corrupt file.
_TRANSIENT_ERRORS = ("BUSY", "LOCKED", "FULL", "READONLY", "IOERR", "CANTOPEN", "PERM", "NOMEM")


class NewerFormatError(OSError):
    """A later release wrote the database, so this release must not read or change it."""


def is_corrupt(error: Exception) -> bool:
    """Return whether `error` is an SQLite error that is not in `_TRANSIENT_ERRORS`."""
    if not isinstance(error, sqlite3.DatabaseError):
        return False
    name = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
    return not name.startswith(_TRANSIENT_ERRORS)


@contextlib.contextmanager
def open_database(
    path: Path, format_version: int, schema: str | None, timeout: float = 2
) -> Iterator[sqlite3.Connection]:
    """Yield a connection that commits when the block ends, and rolls back if it raises.

    The `schema` script runs if the file is new or has an older format, so it must be idempotent.
    Pass None to read an existing file of any supported version without writing to the disk.
    """
    if schema is not None:
        create_ignored_directory(path.parent)
    with contextlib.closing(sqlite3.connect(path, timeout=timeout)) as connection, connection:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > format_version:
            raise NewerFormatError("a later release wrote the file: upgrade sparknames")
        if schema is not None and version < format_version:
            connection.executescript(f"{schema}; PRAGMA user_version = {format_version}")
        yield connection
