"""Preview a file's names in each likely encoding, so that the learner can select one."""

import re
from itertools import islice
from pathlib import Path

from sparknames.files.header import is_name_label
from sparknames.keys.characters import CONTROL

# The legacy encodings that Excel and other programs write, each with its region.
ENCODINGS = {
    "cp1252": "Western Europe, Americas",
    "cp1250": "Central Europe",
    "cp1251": "Cyrillic",
    "cp1254": "Turkish",
    "cp1253": "Greek",
    "cp1257": "Baltic",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    "mac_roman": "Older Mac",
    "cp850": "MS-DOS",
    "utf-16-le": "UTF-16 with no mark",
}
_MAX_PREVIEW_CELLS = 4
_CELL_SEPARATOR = re.compile(r"[,;\t|]")


def preview_encodings(path: Path) -> dict[str, list[str]]:
    """Return sample cells for each encoding that can decode a sample of the file's lines."""
    data = path.read_bytes()
    if b"\0" in data[:100]:
        samples = {"utf-16-le": data[:2000]}
    else:
        lines = (line.group() for line in re.finditer(rb"[^\r\n]+", data))
        first_lines = list(islice(lines, 20))
        non_ascii_lines = islice((line for line in lines if not line.isascii()), 200)
        samples = dict.fromkeys(list(ENCODINGS)[:-1], b"\n".join([*first_lines, *non_ascii_lines]))
    cells_by_encoding = {}
    for encoding, sample in samples.items():
        try:
            cells_by_encoding[encoding] = _select_preview_cells(sample.decode(encoding))
        except UnicodeDecodeError:
            continue
    return cells_by_encoding


def _select_preview_cells(text: str) -> list[str]:
    """Return cells that each add a new non-ASCII character, preferring the name column."""
    rows = [
        [cell.strip('"\r') for cell in _CELL_SEPARATOR.split(line)] for line in text.split("\n")
    ]
    name_indices = (
        column_index
        for row in rows[:20]
        for column_index, cell in enumerate(row)
        if is_name_label(cell)
    )
    column_index = next(name_indices, 0)
    names = [cell for row in rows for cell in row[column_index : column_index + 1]]
    seen_chars: set[str] = set()
    cells = []
    for cell in [*names, *(cell for row in rows for cell in row)]:
        if (
            new_chars := {char for char in cell if not char.isascii() and char not in CONTROL}
            - seen_chars
        ):
            seen_chars |= new_chars
            cells.append(cell)
    return cells[:_MAX_PREVIEW_CELLS] or names[:_MAX_PREVIEW_CELLS]
