"""Write an Arrow table as CSV or TSV."""

import csv
import re
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa

from sparknames.files.format_writers import iter_header_and_rows, to_cell_text

# Some spreadsheets skip leading spaces, or treat the full-width signs as the ASCII ones.
_FORMULA_START_PATTERN = re.compile(r"[\t\r]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")
_NEGATIVE_NUMBER_PATTERN = re.compile(r"-[0-9]+([.,][0-9]+)?")


def escape_formula(text: str) -> str:
    """Prefix an apostrophe to text that a spreadsheet would evaluate as a formula.

    This prevents CSV injection, which `csv` does not:
    https://github.com/python/cpython/issues/70587

    Text that already looks escaped gets another apostrophe, so that `unescape_formula` is the
    exact inverse.

    >>> tuple(map(escape_formula, ["=1+1", "'@Mira", "-12.5", "'t Hart"]))
    ("'=1+1", "''@Mira", '-12.5', "'t Hart")
    """
    return "'" + text if _is_formula_like(text) else text


def unescape_formula(text: str) -> str:
    """Remove the apostrophe that `escape_formula` added, if there is one.

    >>> tuple(map(unescape_formula, ["'=1+1", "''@Mira", "'t Hart"]))
    ('=1+1', "'@Mira", "'t Hart")
    """
    return text[1:] if text.startswith("'") and _is_formula_like(text) else text


def _is_formula_like(text: str) -> bool:
    unescaped_text = text.lstrip("'")
    return bool(
        _FORMULA_START_PATTERN.match(unescaped_text)
    ) and not _NEGATIVE_NUMBER_PATTERN.fullmatch(unescaped_text)


def write_delimited(
    table: pa.Table,
    path: Path,
    separator: str,
    on_progress: Callable[[float], None],
    *,
    exact: bool,
) -> int:
    """Write `table` to `path`, and return the number of cells that `escape_formula` changed.

    `exact=True` writes plain RFC 4180 text: no formula escaping, no byte-order mark, and quotes
    only where needed.
    """
    escaped_count = 0

    def format_cell(value: object) -> str:
        nonlocal escaped_count
        if exact or not isinstance(value, str):
            return to_cell_text(value)
        text = escape_formula(value)
        if text != value:
            escaped_count += 1
        return text

    # Excel reads UTF-8 only after a byte-order mark.
    with path.open("w", encoding="utf-8" if exact else "utf-8-sig", newline="") as stream:
        writer = csv.writer(
            stream, delimiter=separator, quoting=csv.QUOTE_MINIMAL if exact else csv.QUOTE_ALL
        )
        writer.writerows(map(format_cell, row) for row in iter_header_and_rows(table, on_progress))
    return escaped_count
