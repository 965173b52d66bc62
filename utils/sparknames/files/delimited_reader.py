"""Parse CSV and TSV bytes into a table, with the text of every cell unchanged."""

import codecs
import contextlib
import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from statistics import mode
from typing import Any

from sparknames.files import limits
from sparknames.files.ambiguity import (
    AmbiguousFileError,
    ArgumentSuggestion,
    read_or_suggest_arguments,
)
from sparknames.files.delimited_writer import unescape_formula
from sparknames.files.errors import EncodingError, FileError
from sparknames.files.header import SourceRow, find_header, suggest_header_row
from sparknames.files.table_builder import (
    HEADER_SAMPLE_ROWS,
    NumberedRow,
    ParsedTable,
    TableLayout,
    build_table,
    iter_non_empty_rows,
)

_SEPARATORS = "\t;,|"
_NO_SEPARATOR = "\ud800"  # Decoded text has no lone surrogate, so no line is split.
_LINE_PATTERN = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_SEP_DIRECTIVE_PATTERN = re.compile(r'(?i)"?sep=(.)"?\1*(?=[\r\n]|$)')  # Excel's sep=; line.
_QUOTED_CELL_REGEX = r'(?:"[^"]*+")++'
_QUOTED_HEADER_PATTERN = re.compile(rf"{_QUOTED_CELL_REGEX}(?:([,\t]){_QUOTED_CELL_REGEX})*\r\n")
_SAMPLE_CHARACTERS = 65_536
_LITERAL_QUOTES_CHOICE = ArgumentSuggestion(
    {"quotes": False}, "quotes are ordinary characters in this file"
)
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "UTF-8"),
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "UTF-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "UTF-16"),
)


def read_delimited(
    data: bytes,
    encoding: str | None,
    separator: str | None,
    layout: TableLayout,
    quotes: bool | None,
) -> ParsedTable:
    is_character = isinstance(separator, str) and len(separator) <= 1
    if separator is not None and (not is_character or separator in ("\r", "\n", '"')):
        raise FileError(
            f'separator={separator!r} must be one character, such as ";", or "" for one column.',
            "separator",
        )
    # A byte-order mark states the encoding, so it overrides the argument.
    bom_encodings = (name for bom, name in _BYTE_ORDER_MARKS if data.startswith(bom))
    encoding = next(bom_encodings, encoding or "UTF-8")
    _check_size(data, encoding, separator, layout, quotes is None or quotes)
    text, is_concatenated = _remove_inner_byte_order_marks(_decode_text(data, encoding))

    def parse_text(
        separator: str | None = separator, quotes: bool | None = quotes, **row_numbers: int
    ) -> ParsedTable:
        effective_layout = replace(layout, **row_numbers)
        use_quoting = quotes is None or quotes
        export_separator = (
            _detect_export_separator(text)
            if use_quoting and data.startswith(codecs.BOM_UTF8)
            else None
        )
        if export_separator is not None and (
            not export_separator or separator in (None, export_separator)
        ):
            rows = _parse_rows(text, export_separator or _NO_SEPARATOR, quotes=True)
            rows = ((line_number, [*map(unescape_formula, cells)]) for line_number, cells in rows)
            return build_table(
                rows,
                effective_layout if is_concatenated else effective_layout.disable_detection(),
                unit="line",
            )
        table_text, separator = _resolve_separator(text, separator, effective_layout, use_quoting)
        rows = _parse_rows(table_text, separator or _NO_SEPARATOR, quotes)
        if separator:  # In a one-column file, spaces and a quoted empty cell are values.
            rows = ((line_number, _clear_if_blank(cells)) for line_number, cells in rows)
        return build_table(rows, effective_layout, unit="line")

    return read_or_suggest_arguments(parse_text)


def _remove_inner_byte_order_marks(text: str) -> tuple[str, bool]:
    r"""Remove the byte-order marks of concatenated files. Return the text and whether it had any.

    Such a mark starts a line and precedes a cell of line 1. Any other U+FEFF is part of a value.

    >>> _remove_inner_byte_order_marks("id,name\n\ufeffid,name\n\ufeff7,Al")
    ('id,name\nid,name\n\ufeff7,Al', True)
    """
    if "\ufeff" not in text or not (first_line := _LINE_PATTERN.match(text)):
        return text, False
    delimiter_regex = f"[{_SEPARATORS}\r\n]"
    escaped_cells = [
        re.escape(cell.strip('"')) for cell in re.split(delimiter_regex, first_line[0]) if cell
    ]
    bom_regex = rf'\ufeff(?<=[\r\n].)(?="?(?:{"|".join(escaped_cells)})"?(?:{delimiter_regex}|$))'
    text, bom_count = re.subn(bom_regex, "", text)
    return text, bom_count > 0


def _detect_export_separator(text: str) -> str | None:
    r"""Return the separator if `text` has the `write_table` format, and otherwise None.

    In that format every cell is quoted, and every row has the same number of cells.

    >>> _detect_export_separator('"a","b"\r\n"1",""\r\n')
    ','
    >>> _detect_export_separator('"a","b"\r\n"1"\r\n') is None
    True
    """
    if not (header_match := _QUOTED_HEADER_PATTERN.match(text)):
        return None
    separator = header_match[1] or ""
    separator_count = len(re.findall(_QUOTED_CELL_REGEX, header_match[0])) - 1
    row_regex = rf"{_QUOTED_CELL_REGEX}(?:{separator}{_QUOTED_CELL_REGEX}){{{separator_count}}}\r\n"
    return separator if re.fullmatch(f"(?:{row_regex})++", text) else None


def _resolve_separator(
    text: str, separator: str | None, layout: TableLayout, quotes: bool
) -> tuple[str, str]:
    """Return `text` without its sep= line, and the passed, declared or detected separator."""
    if directive := _SEP_DIRECTIVE_PATTERN.match(text):
        text = text[directive.end() :]  # The line ending stays, to preserve line numbers.
        separator = directive.group(1) if separator is None else separator
    if separator is None:
        separator = _detect_separator(text[:_SAMPLE_CHARACTERS], layout, quotes)
    return text, separator


def _check_size(
    data: bytes, encoding: str, separator: str | None, layout: TableLayout, quotes: bool
) -> None:
    """Raise if `data` exceeds the limits, before decoding, which can take four times its size."""
    with contextlib.suppress(LookupError, UnicodeError):  # `_decode_text` reports these.
        stream = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
        sample_text = stream.read(_SAMPLE_CHARACTERS).removeprefix("\ufeff")
        try:
            sample_text, separator = _resolve_separator(sample_text, separator, layout, quotes)
        except FileError:
            separator = max(_SEPARATORS, key=sample_text.count)
        rows = _sample_rows(sample_text, separator or _NO_SEPARATOR, layout, quotes)
        column_count = mode([len(row.cells) for row in rows] or [1])
        if layout.last_row and layout.last_row * column_count <= limits.MAX_CELLS and len(rows) > 1:
            return
        stream.seek(0)
        chunks = (text.encode() for text in iter(lambda: stream.read(limits.SCAN_CHUNK_SIZE), ""))
        if encoding == "UTF-8":
            chunks = (
                data[offset : offset + limits.SCAN_CHUNK_SIZE]
                for offset in range(0, len(data), limits.SCAN_CHUNK_SIZE)
            )
        limits.check_delimited_size(chunks, separator.encode(), column_count, quotes)


def _decode_text(data: bytes, encoding: str) -> str:
    advice = (
        "Encodings are never guessed, because a wrong guess damages names. Name it, such as "
        'encoding="cp1252" for Excel in Western Europe and the Americas, or save as CSV UTF-8.'
    )
    try:
        text = data.decode(encoding)
    except LookupError:
        raise EncodingError(f"Python knows no text encoding={encoding!r}. {advice}") from None
    except UnicodeDecodeError as error:
        valid_prefix = data[: error.start].decode(encoding, "replace")
        line_number = (
            1 + valid_prefix.count("\n") + valid_prefix.count("\r") - valid_prefix.count("\r\n")
        )
        raise EncodingError(
            f"Line {line_number} is not {encoding} text: it has the byte "
            f"0x{data[error.start]:02X}. {advice}"
        ) from None
    if re.match(r"(?!\ufeff)[^\r\n\0]*+\0", text):
        raise EncodingError(
            f"Line 1 has NUL bytes, so this is not {encoding} text. If it is UTF-16 without a "
            'byte-order mark, pass encoding="utf-16-le".'
        )
    return text.removeprefix("\ufeff")


def _create_csv_reader(text: str, separator: str, quotes: bool, *, strict: bool) -> Any:
    lines = (line.group() for line in _LINE_PATTERN.finditer(text))
    quoting: Any = csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE
    return csv.reader(lines, delimiter=separator, quoting=quoting, strict=strict)


def _parse_rows(text: str, separator: str, quotes: bool | None) -> Iterator[NumberedRow]:
    reader = _create_csv_reader(text, separator, quotes is None or quotes, strict=True)
    line_number = 1
    try:
        for cells in reader:
            if (
                quotes is None
                and reader.line_num > line_number
                and _has_merged_rows(cells, separator)
            ):
                raise AmbiguousFileError(
                    f"Quotes join lines {line_number} to {reader.line_num} into one row, though "
                    "each looks like a row.",
                    "quotes",
                    [
                        _LITERAL_QUOTES_CHOICE,
                        ArgumentSuggestion({"quotes": True}, "that is one cell"),
                    ],
                )
            yield line_number, cells
            line_number = reader.line_num + 1
    except csv.Error as error:
        raise _create_quote_error(str(error), line_number, reader.line_num) from None


def _clear_if_blank(cells: list[str]) -> list[str]:
    return cells if any(cells) and not (len(cells) == 1 and cells[0].isspace()) else []


def _has_merged_rows(cells: list[str], separator: str) -> bool:
    r"""Whether several lines of `cells` have a full row's separators, ignoring any before a space.

    >>> _has_merged_rows(["1", "Al\n2,Bo"], ","), _has_merged_rows(["1", "Dam 1\nGent, BE"], ",")
    (True, False)
    """
    lines = separator.join(cell.replace(f"{separator} ", "") for cell in cells).splitlines()
    full_line_count = sum(line.count(separator) >= len(cells) - 1 for line in lines)
    return full_line_count > 1 and (len(cells) > 1 or separator == _NO_SEPARATOR)


def _create_quote_error(message: str, first_line: int, last_line: int) -> FileError:
    if "field limit" in message:
        return limits.create_cell_length_error(f"Line {first_line}")
    if "end of data" in message or last_line > first_line:
        cause = "opens a quote that is not closed where a cell ends"
    else:
        cause = "has text after a closing quote"
    return AmbiguousFileError(
        f"Line {first_line} {cause}.",
        "quotes",
        [_LITERAL_QUOTES_CHOICE],
        'To fix the line, close the cell with a quote, and write each quote inside it twice ("").',
    )


def _sample_rows(text: str, separator: str, layout: TableLayout, quotes: bool) -> list[SourceRow]:
    """Return the first non-empty rows within `layout`, parsed leniently."""
    reader = _create_csv_reader(text, separator, quotes, strict=False)
    rows = ((reader.line_num, _clear_if_blank(cells)) for cells in reader)
    start_line = (layout.first_row or 0) if layout.header_row == 0 else (layout.header_row or 0)
    rows_in_range = (row for row in rows if start_line <= row[0] <= (layout.last_row or row[0]))
    sample = list(islice(iter_non_empty_rows(rows_in_range), HEADER_SAMPLE_ROWS))
    # If `layout` starts after the end of `text`, assume that the earlier lines share its separator.
    return (
        sample
        if sample or layout == TableLayout()
        else _sample_rows(text, separator, TableLayout(), quotes)
    )


def _detect_separator(text: str, layout: TableLayout, quotes: bool) -> str:
    r"""Return the separator that splits the most rows, or "" for a one-column file.

    Ties are resolved in order: prefer a tab, which is rare within a cell; exclude a separator that
    a space always follows, as in prose; exclude one that gives rows of different widths.

    >>> _detect_separator("name;sum, EUR\nVoss, Mira;1\n", TableLayout(), quotes=True)
    ';'
    >>> _detect_separator("name\nVoss, Mira\nBrook, Lena\n", TableLayout(), quotes=True)
    ''
    """
    samples = {
        candidate: _sample_rows(text, candidate, layout, quotes) for candidate in _SEPARATORS
    }
    split_ratios = {
        candidate: sum(len(row.cells) > 1 for row in rows) / max(len(rows), 1)
        for candidate, rows in samples.items()
    }
    if not (max_ratio := max(split_ratios.values())):
        # A candidate with no sampled rows means that the text consists only of that separator.
        return next((candidate for candidate, rows in samples.items() if not rows), "")
    finalists = [candidate for candidate in _SEPARATORS if split_ratios[candidate] == max_ratio]
    finalists = [candidate for candidate in finalists if candidate == "\t"] or finalists
    finalists = [
        candidate for candidate in finalists if not _is_prose(samples[candidate])
    ] or finalists
    finalists = [
        candidate for candidate in finalists if _has_uniform_width(samples[candidate])
    ] or finalists
    rows = samples[finalists[0]]
    first_split_row = next(row for row in rows if len(row.cells) > 1)
    if len(finalists) > 1:
        raise AmbiguousFileError(
            f"Both {finalists[0]!r} and {finalists[1]!r} split line {first_split_row.number} "
            "and the other lines.",
            "separator",
            [
                ArgumentSuggestion({"separator": candidate}, f"{candidate!r} separates the cells")
                for candidate in finalists
            ],
        )
    if first_split_row is rows[0] or (layout.header_row is None and _starts_with_title(rows)):
        return finalists[0]
    if layout.header_row == 0 and not _is_prose(rows):
        return finalists[0]
    if (_is_prose(rows) and finalists[0] != "\t") or layout.header_row or max_ratio < 0.5:
        return ""
    if rows[0].has_name_column and not first_split_row.has_name_column:
        return ""
    raise AmbiguousFileError(
        f"Line {rows[0].number} is one cell, but {finalists[0]!r} splits line "
        f"{first_split_row.number}.",
        "header_row",
        [
            *([] if first_split_row.has_values else [suggest_header_row(first_split_row)]),
            ArgumentSuggestion(
                {"header_row": 0, "separator": finalists[0]}, "the file has no header"
            ),
            ArgumentSuggestion({"separator": ""}, "the file has one column"),
        ],
    )


def _is_prose(rows: list[SourceRow]) -> bool:
    """Whether a space follows every separator, as it follows a comma in a sentence."""
    return all(cell.startswith(" ") for row in rows for cell in row.cells[1:])


def _has_uniform_width(rows: list[SourceRow]) -> bool:
    return len({len(row.cells) for row in rows} - {1}) == 1


def _starts_with_title(rows: list[SourceRow]) -> bool:
    try:
        return len(rows[find_header(rows, "line")].cells) > 1
    except AmbiguousFileError:  # `build_table` raises it again.
        return any(row.has_name_column and row.filled_count > 1 for row in rows)
