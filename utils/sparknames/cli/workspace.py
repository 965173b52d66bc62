"""Create, update and restore the learner's copy of the course, without losing their edits."""

import contextlib
import hashlib
import itertools
import json
import os
import subprocess
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

from sparknames.cli.manifest import Manifest, compute_digest
from sparknames.course import lessons
from sparknames.course.paths import create_ignored_directory, get_course_root
from sparknames.errors import UserFacingError
from sparknames.runtime.atomic_write import write_bytes_atomically

ATLAS_PATH = Path("notebooks", "string_functions.ipynb")
QUICK_START_PATH = lessons.get_notebook_path(lessons.QUICK_START_NUMBER)
PANDAS_PATH = Path("notebooks", "from_pandas.ipynb")
REFERENCE_PATHS = (QUICK_START_PATH, PANDAS_PATH, ATLAS_PATH)  # Every notebook that has no number.
_DEFAULT_DIRECTORY_NAME = "sparknames-course"


def resolve_course_directory(requested_directory: Path | None) -> Path:
    """Return the directory for the learner's copy.

    It is never the root of a checkout, because git tracks the notebooks there.
    """
    directory = requested_directory or Path()
    has_lessons = any(
        (directory / lessons.get_notebook_path(number)).is_file()
        for number in lessons.get_numbers()
    )
    return (
        directory / _DEFAULT_DIRECTORY_NAME
        if _is_checkout(directory) or not (requested_directory or has_lessons)
        else directory
    )


def compute_cell_ids(sources: Iterable[str]) -> list[str]:
    """Derive each cell id from the cell's source, so that an edited cell no longer matches."""
    occurrence_counts: Counter[str] = Counter()
    ids = []
    for source in sources:
        occurrence_counts[source] += 1
        ids.append(hashlib.sha256(f"{occurrence_counts[source]} {source}".encode()).hexdigest()[:8])
    return ids


def sync_course_files(course_directory: Path, open_notebooks: Collection[Path] = ()) -> list[str]:
    """Copy missing files to `course_directory`, and update those that the learner has not changed.

    `open_notebooks` are skipped, because their tabs would overwrite the update.
    Returns the messages to print.
    """
    source_root, manifest, messages = get_course_root(), Manifest(course_directory), []

    def update_file(relative_path: Path, content: bytes) -> None:
        target, digest = course_directory / relative_path, compute_digest(relative_path, content)
        current_digest = (
            compute_digest(relative_path, target.read_bytes()) if target.is_file() else ""
        )
        is_outdated = current_digest != digest and manifest.is_unchanged(
            relative_path, current_digest
        )
        is_unopened = target.suffix == ".ipynb" and _is_unopened(_read_notebook(target))
        if not os.path.lexists(target) or is_outdated or is_unopened:
            _write_if_changed(target, content)
        elif current_digest != digest:
            return
        manifest.record(relative_path, digest)

    parent_directory = course_directory.resolve().parent
    for notebook_path in [*map(lessons.get_notebook_path, lessons.get_numbers()), *REFERENCE_PATHS]:
        target, checkout_notebook = (
            course_directory / notebook_path,
            _is_checkout(parent_directory) and _read_notebook(parent_directory / notebook_path),
        )
        if notebook_path in open_notebooks:
            continue
        if (
            checkout_notebook
            and not _is_unedited(checkout_notebook)
            and not _get_backup_path(target, 1).exists()
        ):
            if not os.path.lexists(target) or _is_unopened(_read_notebook(target)):
                _write_if_changed(target, (parent_directory / notebook_path).read_bytes())
                messages.append(
                    f"Your edits in {notebook_path.as_posix()} are carried over to your copy."
                )
        # If there is no unedited version, use the edited one: an instructor customized it.
        elif notebook := _read_published_notebook(notebook_path) or _read_notebook(
            source_root / notebook_path
        ):
            # The atlas is a reference, so it keeps its outputs.
            update_file(
                notebook_path,
                _serialize_notebook(notebook)
                if notebook_path == ATLAS_PATH
                else _serialize_without_outputs(notebook),
            )
    for source in (path for name in ("data", "docs") for path in (source_root / name).rglob("*")):
        relative_path = source.relative_to(source_root)
        if source.is_file() and not any(part.startswith(".") for part in relative_path.parts):
            update_file(relative_path, source.read_bytes())
    with contextlib.suppress(OSError):  # JupyterLab can still open a read-only copy.
        create_ignored_directory(manifest.path.parent)
        _write_if_changed(manifest.path, manifest.to_json())
    return messages


def restore_lessons(
    course_directory: Path, lesson_numbers: Sequence[int], open_notebooks: Collection[Path]
) -> list[str]:
    """Restore the published lessons, back up the learner's versions, and return messages."""
    for lesson_number in lesson_numbers:
        if lessons.get_notebook_path(lesson_number) in open_notebooks:
            raise UserFacingError(
                f"Lesson {lesson_number:02} is open in JupyterLab, which would save it over the "
                "restored notebook.\nClose that lesson's tab, then run this command again."
            )
    return [_restore_lesson(course_directory, lesson_number) for lesson_number in lesson_numbers]


def _restore_lesson(course_directory: Path, lesson_number: int) -> str:
    notebook_path = lessons.get_notebook_path(lesson_number)
    target, published = course_directory / notebook_path, _read_published_notebook(notebook_path)
    if published is None:
        raise UserFacingError(
            f"The published {get_course_root() / notebook_path} was itself edited or removed.\n"
            "Download the course again, and put that file back."
        )
    message = f"{notebook_path.name} is fresh."
    if target.exists() and not _is_unopened(_read_notebook(target)):
        candidates = (
            _get_backup_path(target, backup_number) for backup_number in itertools.count(1)
        )
        backup_path = next(candidate for candidate in candidates if not os.path.lexists(candidate))
        _write_if_changed(backup_path, target.read_bytes())
        message += f" Your copy is {backup_path.name}."
    _write_if_changed(target, _serialize_without_outputs(published))
    return message


def _get_backup_path(notebook_path: Path, backup_number: int) -> Path:
    return notebook_path.with_suffix(f".edited-{backup_number}.ipynb")


def _is_checkout(directory: Path) -> bool:
    return (directory / "utils" / "sparknames").is_dir()


def _read_notebook(path: Path) -> Any:
    """Return the parsed JSON at `path`, or None if the file is unreadable or invalid."""
    with contextlib.suppress(OSError, ValueError):
        return json.loads(path.read_bytes())
    return None


def _is_unedited(notebook: Any) -> bool:
    with contextlib.suppress(KeyError, TypeError):
        cells = notebook["cells"]
        return [cell["id"] for cell in cells] == compute_cell_ids(
            "".join(cell["source"]) for cell in cells
        )
    return False


def _is_unopened(notebook: Any) -> bool:
    """Return whether `notebook` is unedited and was never saved by Jupyter.

    On saving, Jupyter adds the Python version to `metadata.language_info`.
    """
    return _is_unedited(notebook) and "version" not in notebook["metadata"].get("language_info", {})


def _read_published_notebook(notebook_path: Path) -> Any:
    """Return the unedited notebook from the course root or from git's HEAD, or None."""
    notebook = _read_notebook(get_course_root() / notebook_path)
    if not _is_unedited(notebook):  # In release 0.1.0, learners edited the checkout in place.
        with contextlib.suppress(OSError, ValueError, subprocess.CalledProcessError):
            git_command = [
                "git",
                "-C",
                str(get_course_root()),
                "show",
                f"HEAD:./{notebook_path.as_posix()}",
            ]
            notebook = json.loads(subprocess.check_output(git_command, stderr=subprocess.DEVNULL))
    return notebook if _is_unedited(notebook) else None


def _serialize_without_outputs(notebook: Any) -> bytes:
    """Serialize `notebook` with its outputs cleared, because they reveal the prediction answers."""
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return _serialize_notebook(notebook)


def _serialize_notebook(notebook: Any) -> bytes:
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()


def _write_if_changed(path: Path, content: bytes) -> None:
    """Write atomically: a truncated file would count as edited and never be updated."""
    if not path.is_file() or path.read_bytes() != content:
        write_bytes_atomically(path, content)
