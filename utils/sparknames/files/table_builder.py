"""Build a table from a file's numbered rows, with a note on every row that is dropped."""

import re
import sys
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, compress, dropwhile, islice, takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sparknames.files import limits
from sparknames.files.column_names import deduplicate_column_names, describe_renamed_columns
from sparknames.files.errors import FileError, format_row_excerpt
from sparknames.files.header import SourceRow, find_header, resembles_header
from sparknames.files.table_body import BodyScanner, check_label_rows, describe_unit_row
from sparknames.files.totals import TotalFinder

NumberedRow = tuple[int, list[str]]

HEADER_SAMPLE_ROWS = 50
_BATCH_CELLS = 50_000
_MAX_QUOTED_ROWS = 20

# A typed workbook cell. `number` is NULL for a string, and `format` is NULL for a boolean.
EXCEL_CELL_TYPE = pa.struct({"text": pa.string(), "number": pa.float64(), "format": pa.string()})


class TypedText(str):
    """The text of an Excel cell that holds a number, a date or a boolean."""

    __slots__ = ("number", "number_format")
    number: float
    number_format: str | None


@dataclass
class ParsedTable:
    """The cells of a parsed file as strings, with notes and source row numbers."""

    cells: pa.Table
    notes: list[str] = field(default_factory=list)
    row_numbers: Sequence[int] = ()  # The line or the sheet's row where each row starts.
    # The columns that have a non-string workbook cell, as arrays of `EXCEL_CELL_TYPE`.
    typed_columns: dict[str, pa.ChunkedArray] = field(default_factory=dict)
    sheet: str = ""


@dataclass(frozen=True)
class TableLayout:
    """The row numbers that the caller passed. A field that is None is detected from the file."""

    header_row: int | None = None
    first_row: int | None = None
    last_row: int | None = None

    def __post_init__(self) -> None:
        _validate_row_number("header_row", self.header_row, 0)
        _validate_row_number("first_row", self.first_row, (self.header_row or 0) + 1)
        _validate_row_number(
            "last_row", self.last_row, max(self.header_row or 1, (self.first_row or 0) - 1)
        )

    def disable_detection(self) -> "TableLayout":
        """Return a layout with every field set, which disables title, label and total detection."""
        header_row = 1 if self.header_row is None else self.header_row
        return TableLayout(
            header_row, self.first_row or header_row + 1, self.last_row or sys.maxsize
        )


def _validate_row_number(parameter_name: str, value: object, minimum: int) -> None:
    if value is not None and (type(value) is not int or value < minimum):
        raise FileError(
            f"{parameter_name} must be a whole number, {minimum} or more; got {value!r}.",
            parameter_name,
        )


def iter_non_empty_rows(rows: Iterable[NumberedRow]) -> Iterator[SourceRow]:
    """Yield the non-empty rows, each flagged if it follows a blank row."""
    follows_blank_row = False
    for row_number, cells in rows:
        if cells:
            yield SourceRow(row_number, cells, follows_blank_row)
        follows_blank_row = not cells


def build_table(rows: Iterator[NumberedRow], layout: TableLayout, *, unit: str) -> ParsedTable:
    """Build the table in `rows`, where an empty row has no cells.

    `unit` is the word for a row in messages: "line" or "row".
    """
    if last_row := layout.last_row:
        rows = takewhile(lambda row: row[0] <= last_row, rows)
    start_row = layout.first_row if layout.header_row == 0 else layout.header_row
    body: Iterator[SourceRow] = dropwhile(
        lambda row: row.number < (start_row or 0), iter_non_empty_rows(rows)
    )
    leading_rows = list(islice(body, HEADER_SAMPLE_ROWS))
    header, notes = _select_header(leading_rows, layout, unit)
    column_names = list(header.cells)
    if len(column_names) > 1 and all(name.startswith(" ") for name in column_names[1:]):
        notes.append("A space follows each separator. It is kept, in column names too.")
    rows_below = [row for row in leading_rows if row.number > header.number]
    if not layout.first_row:
        check_label_rows(header, rows_below, unit)
        notes += describe_unit_row(rows_below, unit)
    body = dropwhile(lambda row: row.number < (layout.first_row or 0), chain(rows_below, body))
    scanner = BodyScanner(
        header if header.number else SourceRow(0, deduplicate_column_names(column_names))
    )
    body = body if last_row else scanner.select_data_rows(body)
    table = _build_columns(_pad_rows(body, len(column_names), notes), len(column_names), unit)
    if not last_row:
        notes += _remove_totals(table, scanner.repeated_headers, unit)
        scanner.check_table_end(max(table.row_numbers[-1:], default=0), unit)
    used_indexes = [
        index
        for index, column in enumerate(table.cells.columns)
        if column_names[index].strip() or column.null_count < len(column)
    ]
    if not used_indexes:
        raise FileError("The file is empty: it holds nothing but spaces.")
    column_names = [column_names[index] for index in used_indexes]
    deduplicated_names = deduplicate_column_names(column_names)
    names_by_key = dict(zip(map(str, used_indexes), deduplicated_names, strict=True))
    typed_columns = {
        name: table.typed_columns[key]
        for key, name in names_by_key.items()
        if key in table.typed_columns
    }
    cells = table.cells.select(used_indexes).rename_columns(deduplicated_names)
    return ParsedTable(
        cells,
        notes + describe_renamed_columns(column_names, deduplicated_names),
        table.row_numbers,
        typed_columns,
    )


def _select_header(
    leading_rows: Sequence[SourceRow], layout: TableLayout, unit: str
) -> tuple[SourceRow, list[str]]:
    """Return the row of column names, and notes on the choice."""
    if layout.header_row and not (leading_rows and leading_rows[0].number == layout.header_row):
        raise FileError(
            f"header_row={layout.header_row} names a {unit} that is empty or past the end.",
            "header_row",
        )
    if not leading_rows:
        raise FileError("The file is empty: it has no header and no rows.")
    if layout.header_row == 0:
        return SourceRow(0, [""] * max(len(row.cells) for row in leading_rows)), []
    if layout.header_row:
        return leading_rows[0], []
    header_index = find_header(leading_rows, unit)
    header, *rows_below = leading_rows[header_index:]
    advice = "If it is data, pass header_row=0."
    notes = [
        f"Skipped {unit} {row.number} as a title: {format_row_excerpt(row.cells)}. {advice}"
        for row in leading_rows[:header_index]
    ]
    if not header.has_name_column:
        if rows_below and resembles_header(rows_below[0], rows_below[1:]):
            advice += f" If it is a title, pass header_row={rows_below[0].number}."
        notes.append(
            f"Took {unit} {header.number} as the column names: "
            f"{format_row_excerpt(header.cells)}. {advice}"
        )
    return header, notes


def _remove_totals(
    table: ParsedTable, repeated_headers: Sequence[SourceRow], unit: str
) -> list[str]:
    """Remove verified totals from `table`. Return notes on removed and on ambiguous rows."""
    finder = TotalFinder(table.cells)
    total_indexes = finder.find_totals()
    row_numbers = table.row_numbers

    def describe_row(index: int, reason: str) -> str:
        excerpt = format_row_excerpt(finder.get_cells(index))
        return f"{unit} {row_numbers[index]} as {reason}: {excerpt}."

    removed_descriptions = [
        f"{unit} {row.number} as a copy of the header: {format_row_excerpt(row.cells)}."
        for row in repeated_headers[:_MAX_QUOTED_ROWS]
    ] + [describe_row(index, "a total") for index in total_indexes[:_MAX_QUOTED_ROWS]]
    last_row_number = max([*row_numbers[-1:], *(row.number for row in repeated_headers)], default=0)
    notes = [
        f"Left out {description} To keep every {unit}, pass last_row={last_row_number}."
        for description in removed_descriptions
    ]
    if unquoted_count := len(repeated_headers) + len(total_indexes) - len(removed_descriptions):
        notes.append(f"Left out {unquoted_count:,} more totals or copies of the header.")
    footer_index = finder.find_possible_footer()
    if footer_index is not None and footer_index not in total_indexes:
        notes.append(
            f"Kept {describe_row(footer_index, 'data')} If it is a total or starts a footer, "
            f"pass last_row={row_numbers[footer_index - 1]}."
        )
    if unverified_indexes := sorted(set(finder.labelled_indexes) - {*total_indexes, footer_index}):
        notes.append(
            f"Kept {describe_row(unverified_indexes[0], 'data')} No equal sums prove it a total."
        )
    if total_indexes:
        is_data = np.ones(len(row_numbers), bool)
        is_data[total_indexes] = False
        table.cells = table.cells.filter(is_data)
        table.typed_columns = {
            key: column.filter(is_data) for key, column in table.typed_columns.items()
        }
        table.row_numbers = array("q", compress(row_numbers, is_data))
    return notes


def _pad_rows(
    rows: Iterable[SourceRow], column_count: int, notes: list[str]
) -> Iterator[NumberedRow]:
    """Yield each row padded or trimmed to `column_count` cells. Raise if that would drop data."""
    short_row_numbers = []
    previous_ends_empty = False
    for row_number, cells, _ in rows:
        if len(cells) > column_count:
            # An unquoted "Voss, Mira" shifts an empty last cell beyond the last column.
            is_shifted = previous_ends_empty and any(cell.startswith(" ") for cell in cells[1:])
            if is_shifted or any(map(str.strip, cells[column_count:])):
                raise _create_extra_cells_error(row_number, cells, column_count)
        elif len(cells) < column_count:
            short_row_numbers.append(row_number)
        previous_ends_empty = len(cells) == column_count and not cells[-1]
        yield row_number, [*cells[:column_count], *[""] * (column_count - len(cells))]
    if short_row_numbers:
        count_suffix = (
            f" (and {len(short_row_numbers) - 1:,} more)" if len(short_row_numbers) > 1 else ""
        )
        notes.append(
            f"Line {short_row_numbers[0]}{count_suffix} has fewer cells than the header; the "
            "missing ones are NULL."
        )


def _create_extra_cells_error(
    line_number: int, cells: Sequence[str], column_count: int
) -> FileError:
    has_space_before_quote = any(re.match(' +"', cell) for cell in cells)
    return FileError(
        f"Line {line_number} has {len(cells)} cells, but the header has {column_count}: "
        f"{format_row_excerpt(cells)}. Put a cell that holds the separator in double quotes"
        f"{', with no space before the first' if has_space_before_quote else ''}. If the table "
        "starts or ends elsewhere or has another separator, pass header_row, last_row or "
        "separator.",
        "separator",
    )


def _build_columns(rows: Iterator[NumberedRow], column_count: int, unit: str) -> ParsedTable:
    """Build columns named by index, with NULL for an empty cell, in batches to limit memory."""
    chunks: list[list[pa.Array]] = [[] for _ in range(column_count)]
    typed_chunks: dict[int, dict[int, pa.Array]] = {}  # By column index, then by chunk index.
    row_numbers = array("q")
    limits.check_shape(0, column_count)
    while batch := list(islice(rows, _BATCH_CELLS // column_count)):
        batch_row_numbers, cells = zip(*batch, strict=True)
        row_numbers.extend(batch_row_numbers)
        limits.check_shape(len(row_numbers), column_count)
        for column_index, texts in enumerate(zip(*cells, strict=True)):
            chunk = pa.array(texts, pa.string())
            lengths = pc.utf8_length(chunk)
            too_long_index = pc.index(pc.greater(lengths, limits.MAX_CELL_LENGTH), True).as_py()
            if too_long_index >= 0:
                raise limits.create_cell_length_error(
                    f"{unit.capitalize()} {batch_row_numbers[too_long_index]}"
                )
            chunk = pc.if_else(pc.equal(lengths, 0), None, chunk)
            if TypedText in map(type, texts):
                typed_chunks.setdefault(column_index, {})[len(chunks[column_index])] = (
                    _build_excel_cell_array(chunk, texts)
                )
            chunks[column_index].append(chunk)
    columns = {
        str(column_index): pa.chunked_array(column, pa.string())
        for column_index, column in enumerate(chunks)
    }
    typed_columns = {
        str(column_index): pa.chunked_array(
            [
                chunks_by_index.get(chunk_index) or _build_excel_cell_array(chunk)
                for chunk_index, chunk in enumerate(chunks[column_index])
            ]
        )
        for column_index, chunks_by_index in typed_chunks.items()
    }
    return ParsedTable(pa.table(columns), [], row_numbers, typed_columns)


def _build_excel_cell_array(chunk: pa.Array, texts: Sequence[str] = ()) -> pa.Array:
    typed_cells = [
        text if isinstance(text, TypedText) else None for text in texts or [""] * len(chunk)
    ]
    numbers = pa.array(
        [None if cell is None else cell.number for cell in typed_cells], pa.float64()
    )
    formats = pa.array(
        [None if cell is None else cell.number_format for cell in typed_cells], pa.string()
    )
    return pa.StructArray.from_arrays([chunk, numbers, formats], fields=list(EXCEL_CELL_TYPE))
