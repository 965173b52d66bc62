"""Locate the published course and the learner's copy."""

import os
import sys
from pathlib import Path

from sparknames.runtime.atomic_write import write_bytes_atomically

# A directory that contains either file is a copy of the course, from any release.
_MARKER_FILES = ("notebooks/00_start_here.ipynb", "data/samples/members.csv")


def get_course_root() -> Path:
    """Return the parent of notebooks/ and data/: in the wheel if installed, else the checkout."""
    package_directory = Path(__file__).resolve().parent
    packaged_content = package_directory / "content"
    return packaged_content if packaged_content.is_dir() else package_directory.parents[2]


def find_learner_directory() -> Path:
    """Return the course directory that contains the notebook, or else the working directory.

    If neither is inside a copy of the course, return the working directory itself.
    """
    # VS Code puts the notebook's path in a global, and Jupyter Server in an environment variable.
    vscode_path = getattr(sys.modules["__main__"], "__vsc_ipynb_file__", None)
    notebook_path, working_directory = (
        Path(vscode_path or os.environ.get("JPY_SESSION_NAME", "")),
        Path.cwd(),
    )
    notebook_parents = notebook_path.parents if notebook_path.is_absolute() else ()
    for directory in (*notebook_parents, working_directory, *working_directory.parents):
        if any(os.path.isfile(directory / marker_file) for marker_file in _MARKER_FILES):
            return directory
    return working_directory


def sample_file(name: str, folder: Path | None = None) -> str:
    """Return the path of data/samples/`name` in the learner's copy, or else the published one."""
    learner_path = (folder or find_learner_directory()) / "data" / "samples" / name
    return str(
        learner_path if learner_path.is_file() else get_course_root() / "data" / "samples" / name
    )


def dataset_file(name: str) -> str:
    """Return the path of the published data/`name`."""
    return str(get_course_root() / "data" / name)


def export_file(name: str) -> str:
    """Return the path of `name` in the learner's exports/, and create that directory if needed."""
    return str(create_ignored_directory(find_learner_directory() / "exports") / name)


def create_ignored_directory(directory: Path) -> Path:
    """Create a directory that git ignores. Raises `OSError` if .gitignore cannot be written."""
    directory.mkdir(exist_ok=True)
    ignore_file = directory / ".gitignore"
    # An empty file ignores nothing, so it is replaced too.
    if not ignore_file.exists() or not ignore_file.stat().st_size:
        write_bytes_atomically(ignore_file, b"*\n")
    return directory
