"""Paths in the directories uploads/ and exports/, and chunked reading and writing of files."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

import regex

from sparknames.course.paths import create_ignored_directory, find_learner_directory, sample_file
from sparknames.files import FileError, limits
from sparknames.files.errors import prefix_errors_with_path
from sparknames.files.writing import would_overwrite
from sparknames.runtime.atomic_write import commit_files, create_temp_directory

# Jupyter's server closes the connection on a message of over 10 MiB:
# https://github.com/jupyter-widgets/ipywidgets/issues/2522
CHUNK_BYTES = 2**20


@dataclass(frozen=True)
class CourseDirectories:
    root: Path

    @classmethod
    def from_learner_directory(cls) -> CourseDirectories:
        return cls(find_learner_directory())

    def get_sample_path(self, name: str) -> Path:
        return Path(sample_file(name, self.root))

    def resolve_input_path(self, path_text: str) -> Path:
        """Resolve `path_text` against the working directory, or else against `root`.

        JupyterLab's "Copy Path" command gives a path relative to `root`.
        """
        # Windows' "Copy as path" command adds double quotes.
        path = Path(os.path.expanduser(path_text.strip().strip('"')))
        return self.root / path if not path.exists() and (self.root / path).exists() else path

    def format_path(self, path: Path) -> str:
        """Return `path` in POSIX form, relative to the working directory if it is under `root`."""
        is_under_root = path.is_relative_to(self.root) and path.anchor == Path.cwd().anchor
        return Path(os.path.relpath(path) if is_under_root else path).as_posix()

    def ensure_private_directory(self, directory_name: str) -> Path:
        return create_ignored_directory(self.root / directory_name)

    @contextlib.contextmanager
    def guard_export(self, path: Path) -> Iterator[None]:
        """Create exports/, and report a failure to write `path` with its cause and remedy."""
        with prefix_errors_with_path(path):
            self.ensure_private_directory("exports")
            yield


def find_unused_path(directory: Path, name: str) -> Path:
    """Return an unused path in `directory`, with `name` sanitized for every operating system."""
    safe_name = Path(regex.sub(r"[^\p{L}\p{M}\p{N} ().-]", "_", name).strip(" ._") or "file")
    stem, suffix = safe_name.stem[:50], safe_name.suffix[:10]
    numbered_names = (f"{stem}-{number}{suffix}" for number in count(2))
    paths = (directory / candidate for candidate in chain([stem + suffix], numbered_names))
    return next(path for path in paths if not would_overwrite(path))


class PartialUpload:
    """An upload to a temporary file that is renamed when complete, so no partial file is read."""

    def __init__(self, directories: CourseDirectories, name: str, size: int) -> None:
        limits.check_byte_count(size, limits.MAX_FILE_BYTES, "The file")
        self._upload_directory = directories.ensure_private_directory("uploads")
        self._exit_stack = contextlib.ExitStack()
        temp_directory = create_temp_directory(self._upload_directory)
        self._temporary_path = self._exit_stack.enter_context(temp_directory) / "upload"
        self._file_name, self._total_bytes, self._received_bytes = name, size, 0

    def append_chunk(self, offset: int, chunk: bytes) -> Path | None:
        """Append `chunk` at `offset`. Return the final path after the last chunk, else None."""
        if offset != self._received_bytes or offset + len(chunk) > self._total_bytes:
            raise FileError("The upload was interrupted. Choose the file again.")
        with self._temporary_path.open("ab") as stream:
            self._received_bytes += stream.write(chunk)
        if self._received_bytes < self._total_bytes:
            return None
        path = find_unused_path(self._upload_directory, self._file_name)
        commit_files({self._temporary_path: path}, overwrite=False)
        self.close()
        return path

    def close(self) -> None:
        self._exit_stack.close()


def read_chunk(path: Path, offset: int) -> bytes:
    with path.open("rb") as stream:
        stream.seek(offset)
        return stream.read(CHUNK_BYTES)
