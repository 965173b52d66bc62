"""`sparknames report`: find a folder's progress files, and write the page and the CSV there."""

import hashlib
import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import pyarrow as pa

from sparknames.course.progress import progress_file, report_page
from sparknames.course.progress.report_tables import Room
from sparknames.course.ui.markup import counted
from sparknames.errors import Advice
from sparknames.files.delimited_writer import write_delimited
from sparknames.runtime.atomic_write import draft_folder


def _page_start(path: Path) -> str:
    """The start of the page that has this file's stem, if that is an earlier report."""
    if path.suffix not in (".html", ".csv") or not path.with_suffix(".html").is_file():
        return ""
    with path.with_suffix(".html").open(encoding="utf-8", errors="replace") as stream:
        start = stream.read(300)
    return start if start.startswith(report_page.START) else ""


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _may_write(html: Path) -> bool:
    """A CSV file that was edited, say to add marks, is the user's and no longer a report."""
    start, csv = _page_start(html), html.with_suffix(".csv")
    csv_is_free = not os.path.lexists(csv) or (csv.is_file() and _digest(csv) in start)
    return csv_is_free and bool(start or not os.path.lexists(html))


def _paths(folder: Path) -> Iterator[Path]:
    """All but hidden files. A folder that cannot be entered is given too, so that it is named."""
    for path in sorted(folder.glob("[!.]*")):
        can_enter = path.is_dir() and not path.is_symlink() and os.access(path, os.R_OK | os.X_OK)
        yield from _paths(path) if can_enter else [path]


def _collect(folder: Path) -> tuple[Room, list[str]]:
    found, notes = [], []
    for path in _paths(folder):
        name = progress_file.clean(path.relative_to(folder).as_posix(), longest=300)
        try:
            if not _page_start(path):
                found.append(progress_file.read(path, name))
        except (Advice, OSError) as error:
            notes.append(f"Skipped {name}: {getattr(error, 'strerror', error)}.")
    newest: list[progress_file.ProgressFile] = []
    for file in sorted(found, key=lambda file: (len(file.events), file.saved), reverse=True):
        if later := next((each for each in newest if each.continues(file)), None):
            notes.append(f"Skipped {file.path}: {later.path} is the same learner's latest.")
        else:
            newest.append(file)
    room = Room(newest)
    for file in room.files:
        if unknown := room.unknown(file):
            notes.append(f"{file.path} has {counted(unknown, 'result')} that this release lacks.")
    return room, notes


def write_report(folder: Path) -> Iterator[str]:
    """Gives the lines to print."""
    if not folder.is_dir():
        raise Advice(f"{folder} is not a folder. Name the folder that holds the progress files.")
    room, notes = _collect(folder)
    yield from notes
    if not room.files:
        raise Advice(f'{folder} has no progress file. Learners press "Download my progress".')
    names = (folder / f"report{f'-{n}' if n > 1 else ''}.html" for n in count(1))
    html = next(filter(_may_write, names))
    header, *rows = room.learners()
    table = pa.table([*map(list, zip(*rows, strict=True))], names=header)
    with draft_folder(folder) as drafts:
        write_delimited(table, drafts / "csv", ",", lambda _: None, exact=False)
        (drafts / "html").write_text(
            report_page.page(room, notes, _digest(drafts / "csv")), "utf-8"
        )
        (drafts / "csv").replace(csv := html.with_suffix(".csv"))
        (drafts / "html").replace(html)
    yield f"Wrote {html} and {csv.name}, on {counted(len(rows), 'learner')}."
