"""Exceptions and logged warnings for reading and writing files."""

import contextlib
import errno
import logging
from collections.abc import Iterable, Iterator
from pathlib import Path

from sparknames.errors import UserFacingError

_DISK_REMEDIES: dict[int | None, str] = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT), "Free some disk space, then try again."),
    errno.EROFS: "Make the disk writable, then try again.",
}
_PATH_REMEDY = (
    "Check the path and its permissions, and close the file if another program has it open."
)


class FileError(UserFacingError, ValueError):
    """A file cannot be read or written. `argument` names the parameter that resolves it, if any."""

    def __init__(self, message: str, argument: str | None = None) -> None:
        super().__init__(message)
        self.argument = argument


class EncodingError(FileError):
    """The file's bytes are not valid text in the selected encoding."""

    def __init__(self, message: str) -> None:
        super().__init__(message, "encoding")


@contextlib.contextmanager
def prefix_errors_with_path(path: Path) -> Iterator[None]:
    """Convert `OSError` and `MemoryError` to `FileError`, and prefix its message with the file."""
    try:
        yield
    except FileError as error:
        error.args = (f"{path.name}: {error}",)
        raise
    except MemoryError:
        raise FileError(
            f"{path.name}: Python has too little memory for this table. For bigger data use "
            "spark.read and df.write."
        ) from None
    except OSError as error:
        remedy = _DISK_REMEDIES.get(error.errno, _PATH_REMEDY)
        raise FileError(f"{path}: {error.strerror or error}. {remedy}") from error


def log_notes(path: Path, notes: Iterable[str]) -> None:
    # Not `warnings.warn`, which shows a repeated message only once.
    for note in notes:
        logging.getLogger("sparknames.files").warning("%s: %s", path.name, note)


def format_row_excerpt(cells: Iterable[str]) -> str:
    """Return the first 60 characters of a row's non-empty cells, quoted for a message."""
    text = " | ".join(filter(None, cells))
    return repr(text if len(text) <= 60 else text[:60] + "...")
