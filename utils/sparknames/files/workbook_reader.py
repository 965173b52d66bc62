"""Read one sheet of an Excel workbook as text, with openpyxl in read-only mode."""

import contextlib
import re
import warnings
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import BadZipFile

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils import get_column_letter, range_boundaries
from openpyxl.worksheet._reader import COL_TAG, FORMULA_TAG, INLINE_STRING, ROW_TAG, WorkSheetParser
from openpyxl.xml.constants import ARC_CORE, ARC_CUSTOM, ARC_WORKBOOK, SHARED_STRINGS, SHEET_MAIN_NS

from sparknames.files import limits
from sparknames.files.ambiguity import read_or_suggest_arguments
from sparknames.files.cell_text import REGIONAL_FORMATS, format_cell_value, to_serial_number
from sparknames.files.errors import FileError
from sparknames.files.table_builder import (
    NumberedRow,
    ParsedTable,
    TableLayout,
    TypedText,
    build_table,
)

CONTRACT_SHEET = "sparknames contract"
DATA_SHEET = "data"
EXPORT_PROPERTY = "sparknames export"  # The custom document property that marks an export.

TextByRow = dict[int, dict[int, str]]  # By 1-based row number, then by 1-based column number.

_STRING_ITEM_TAG, _RUN_TAG, _TEXT_TAG = (f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("si", "r", "t"))
_CALCULATE_ON_LOAD_XPATH = "{*}calcPr[@fullCalcOnLoad='1']"
_SAMPLE_ROWS = 200
_MIN_CELL_XML_BYTES = len("<c><v>1</v></c>")
_DIMENSION_PATTERN = re.compile(rb'dimension ref="([A-Z]+[0-9]+:[A-Z]+[0-9]+)"')
_FILLED_CELL_COLUMN_PATTERN = re.compile(rb'<c r="([A-Z]+)[0-9]+"[^>/]*><(?!/)')
_COLUMN_SAMPLE_BYTES = 100_000
_MAX_LABELS = 10
_CHUNK_BYTES = 2 * limits.MEGABYTE  # More than the XML of the longest cell.
_ZIP_ERRORS = (BadZipFile, EOFError, NotImplementedError, zlib.error)
_XML_ERRORS = (SyntaxError, LookupError, TypeError, ValueError)


@dataclass
class _HiddenRanges:
    """The 1-based numbers of a sheet's hidden rows and columns."""

    rows: set[int] = field(default_factory=set)
    columns: list[range] = field(default_factory=list)


def read_workbook(
    path: Path, sheet: str | int | None, layout: TableLayout, formulas_as_text: bool
) -> ParsedTable:
    hidden_ranges = _HiddenRanges()
    with _open_workbook(path) as reader:
        available_names = reader.list_sheet_names()
        reader.open_sheets()
        sheet_name, notes = (
            _select_default_sheet(reader)
            if sheet is None
            else (_resolve_sheet_name(available_names, sheet), [])
        )
        text_by_row = _read_sheet(reader, sheet_name, formulas_as_text, hidden_ranges)
        if layout in (TableLayout(), TableLayout(header_row=1)) and reader.is_unmodified_export(
            sheet_name
        ):
            layout = layout.disable_detection()  # An export has no titles, label rows or totals.
        if reader.wb[sheet_name].sheet_state != "visible":
            notes.append(f"The sheet {sheet_name!r} is hidden. An export shows its data.")
    table = read_or_suggest_arguments(
        lambda **row_numbers: build_table(
            _drop_empty_columns(text_by_row), replace(layout, **row_numbers), unit="row"
        )
    )
    notes += table.notes + _describe_hidden_data(hidden_ranges, text_by_row, table)
    return replace(table, notes=notes, sheet=sheet_name)


def _describe_hidden_data(
    hidden_ranges: _HiddenRanges, text_by_row: TextByRow, table: ParsedTable
) -> list[str]:
    """Return a note on the hidden rows, and one on the hidden columns, that `table` contains."""
    columns = {column for row_number in table.row_numbers for column in text_by_row[row_number]}
    labels_by_axis = {
        "rows": [
            str(row_number) for row_number in table.row_numbers if row_number in hidden_ranges.rows
        ],
        "columns": [
            get_column_letter(column)
            for column in sorted(columns)
            if any(column in column_range for column_range in hidden_ranges.columns)
        ],
    }
    return [
        f"Hidden {axis} were read, and an export shows them: {', '.join(labels[:_MAX_LABELS])}"
        + (f" and {len(labels) - _MAX_LABELS:,} more" if len(labels) > _MAX_LABELS else "")
        + ". If others must not see them, delete them in the workbook and read it again."
        for axis, labels in labels_by_axis.items()
        if labels
    ]


def _is_hidden(element: Element, size_attribute: str) -> bool:
    return element.get("hidden") in ("1", "true") or float(element.get(size_attribute) or 1) == 0


def read_sheet_names(path: Path) -> list[str]:
    with _open_workbook(path) as reader:
        return reader.list_sheet_names()


def read_contract_json(path: Path) -> str | None:
    with _open_workbook(path) as reader:
        reader.open_sheets()
        if CONTRACT_SHEET not in reader.wb:
            return None
        return "\n".join(
            format_cell_value(cells[0].value) for cells in reader.iter_rows(CONTRACT_SHEET)
        )


def _extract_plain_text(node: Element) -> str:
    """Join a string's runs, omitting phonetic guides. openpyxl's `Text.content` is much slower."""
    runs = [node, *node.findall(_RUN_TAG)]
    return "".join(run.findtext(_TEXT_TAG, "") for run in runs)


class _CellParser(WorkSheetParser):
    """Returns a formula's cached result, or the formula if it has none, in a single pass."""

    placeholder_results: tuple[object, ...] = ()

    def parse_cell(self, element: Element) -> dict[str, Any]:
        if (inline_string := element.find(INLINE_STRING)) is not None:
            element.remove(inline_string)
            return super().parse_cell(element) | {
                "value": _extract_plain_text(inline_string),
                "data_type": "s",
            }
        cell = super().parse_cell(element)
        if element.find(FORMULA_TAG) is None:
            return cell
        formula = self.parse_formula(element)  # Also registers a shared formula for later cells.
        # The type "str" with no value is a cached result that is the empty string.
        has_no_result = (cell["value"], cell["data_type"]) == (None, "n")
        if has_no_result or cell["value"] in self.placeholder_results:
            formula_text = formula if isinstance(formula, str) else getattr(formula, "text", "=")
            return cell | {"value": formula_text, "data_type": "f"}
        return cell


class _WorkbookReader(ExcelReader):
    """Runs the steps of `openpyxl.load_workbook` separately, each only when it is needed.

    This class and `_CellParser` use openpyxl's internals. The public read-only API takes 1.7 times
    the CPU time on 100,000 rows, and 3.5 times with the second pass that formulas need. It also
    omits hidden rows and columns, and deletes "x005F_" from shared strings.
    """

    def check_size(self) -> None:
        """Check the limits on the raw XML of large parts, because parsing them takes minutes."""
        entries = self.archive.infolist()
        uncompressed_bytes = sum(entry.file_size for entry in entries)
        limits.check_byte_count(
            uncompressed_bytes, limits.MAX_UNCOMPRESSED_BYTES, "The uncompressed workbook"
        )
        for entry in entries:
            # A smaller part cannot exceed the cell limit, or contain text that exhausts memory.
            if entry.file_size < 3 * limits.MAX_CELLS or not entry.filename.endswith(".xml"):
                continue
            with self.archive.open(entry) as stream:
                # <dimension> can be wrong, so use it only if the part could hold that many cells.
                dimension_match = _DIMENSION_PATTERN.search(stream.peek(512))
                if dimension_match and entry.file_size > _MIN_CELL_XML_BYTES * limits.MAX_CELLS:
                    left, top, right, bottom = range_boundaries(dimension_match[1].decode())
                    limits.check_shape((bottom - top + 1) * (right - left + 1), 1)
                cell_count = row_count = 0
                column_letters: set[bytes] = set()
                while chunk := stream.read(_CHUNK_BYTES):
                    if len(chunk) == _CHUNK_BYTES and b"<" not in chunk:
                        raise FileError(
                            f"The workbook has a cell of more than {limits.MAX_CELL_LENGTH:,} "
                            f"characters, the limit. {limits.LARGE_INPUT_ADVICE}"
                        )
                    cell_count += chunk.count(b"</c>")
                    limits.check_shape(cell_count, 1)
                    # Empty cells count towards the limit too. <dimension> includes cells that only
                    # have a format, so lower bounds are measured for the rows and the columns.
                    row_count += sum(b"</c>" in row for row in chunk.split(b"</row>")[:-1])
                    column_letters.update(
                        _FILLED_CELL_COLUMN_PATTERN.findall(chunk, 0, _COLUMN_SAMPLE_BYTES)
                    )
                    limits.check_shape(row_count, len(column_letters))

    def list_sheet_names(self) -> list[str]:
        sheets = self.parser.find_sheets()
        names = [
            sheet.name for sheet, relationship in sheets if relationship.Type.endswith("/worksheet")
        ]
        return [name for name in names if name != CONTRACT_SHEET]

    def read_chartsheet(self, sheet: object, rel: object) -> None:
        """Skip a chart sheet, which has no cells."""

    def open_sheets(self) -> None:
        """Load the shared strings, the styles and the worksheet objects."""
        # openpyxl's `read_strings` deletes every "x005F_", after which the literal text _x0041_
        # is indistinguishable from an escaped A.
        if (entry := self.package.find(SHARED_STRINGS)) is not None:
            self.shared_strings = [
                *map(_extract_plain_text, self._iter_elements(entry.PartName[1:], _STRING_ITEM_TAG))
            ]
        apply_stylesheet(self.archive, self.wb)
        self.read_worksheets()

    def iter_rows(
        self, sheet_name: str, hidden_ranges: _HiddenRanges | None = None
    ) -> Iterator[list[ReadOnlyCell]]:
        """Yield the non-empty cells of each row, ignoring the sheet's declared dimension.

        Hidden rows and columns are included, and recorded in `hidden_ranges`.
        """
        hidden_ranges = hidden_ranges or _HiddenRanges()
        parser = _CellParser(None, self.shared_strings, data_only=True)
        # Libraries that write formulas store 0 or no result, and ask Excel to calculate:
        # https://libxlsxwriter.github.io/faq.html
        if fromstring(self.archive.read(ARC_WORKBOOK)).find(_CALCULATE_ON_LOAD_XPATH) is not None:
            parser.placeholder_results = (0, None)
        sheet = self.wb[sheet_name]
        for element in self._iter_elements(self._get_sheet_part_path(sheet_name), COL_TAG, ROW_TAG):
            if element.tag == COL_TAG:
                if _is_hidden(element, "width"):
                    min_index, max_index = int(element.attrib["min"]), int(element.attrib["max"])
                    hidden_ranges.columns.append(range(min_index, max_index + 1))
                continue
            row_number, cells = parser.parse_row(element)
            if _is_hidden(element, "ht"):
                hidden_ranges.rows.add(row_number)
            limits.check_shape(row_number, 1)
            if filled_cells := [
                ReadOnlyCell(sheet, **cell) for cell in cells if cell["value"] is not None
            ]:
                yield filled_cells

    def is_unmodified_export(self, sheet_name: str) -> bool:
        """Whether `write_xlsx` wrote this sheet, and no other program has saved the file since."""
        if sheet_name != DATA_SHEET:
            return False
        marker = self._read_properties(ARC_CUSTOM).find(f"*[@name='{EXPORT_PROPERTY}']")
        # Exports of releases 0.1.0 and 0.2.0 have no marker, but their header row is frozen.
        if marker is None and not self._has_frozen_first_row(sheet_name):
            return False
        # A spreadsheet program keeps the marker when it saves, but updates the modification time.
        core_properties = self._read_properties(ARC_CORE)
        created = core_properties.findtext("{*}created")
        return bool(created) and created == core_properties.findtext("{*}modified")

    def _has_frozen_first_row(self, sheet_name: str) -> bool:
        with self.archive.open(self._get_sheet_part_path(sheet_name)) as stream:
            return b'<pane ySplit="1" topLeftCell="A2"' in stream.read(2000)

    def _read_properties(self, part_path: str) -> Element:
        """Return the root of a document properties part, or an empty element if it is unusable."""
        try:
            return fromstring(self.archive.read(part_path))
        except (KeyError, SyntaxError):
            return Element("properties")

    def _get_sheet_part_path(self, sheet_name: str) -> str:
        return next(
            relationship.target
            for sheet, relationship in self.parser.find_sheets()
            if sheet.name == sheet_name
        )

    def _iter_elements(self, part_path: str, *tags: str) -> Iterator[Element]:
        with self.archive.open(part_path) as stream:
            for _, element in iterparse(stream):
                if element.tag in tags:
                    yield element
                    element.clear()


@contextlib.contextmanager
def _open_workbook(path: Path) -> Iterator[_WorkbookReader]:
    # With a stream, openpyxl skips its check of the file extension. Its warnings concern only
    # features that it would drop when saving.
    with path.open("rb") as stream, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")
        try:
            reader = _WorkbookReader(stream, read_only=True, keep_links=False)
            reader.check_size()
            if ARC_WORKBOOK not in reader.valid_files:
                raise FileError(
                    "This is a zip archive, but not an xlsx workbook. Unpack it, or save the "
                    "table as xlsx or CSV."
                )
            reader.read_manifest()
            reader.read_workbook()
            if not any(reader.parser.find_sheets()):
                raise FileError(
                    "No sheet can be read. If this is a Strict Open XML file, save it as an "
                    "ordinary Excel workbook."
                )
            yield reader
        except FileError:
            raise
        except (*_ZIP_ERRORS, *_XML_ERRORS, OSError) as error:
            raise FileError(
                f"The workbook is damaged or incomplete ({error}). Copy it again, or let Excel "
                "repair it and save a copy."
            ) from error


def _resolve_sheet_name(names: list[str], sheet: str | int) -> str:
    if type(sheet) is int and 0 <= sheet < len(names):
        return names[sheet]
    if sheet not in names:
        raise FileError(f"There is no sheet={sheet!r}. The sheets are {names}.", "sheet")
    return str(sheet)


def _select_default_sheet(reader: _WorkbookReader) -> tuple[str, list[str]]:
    """Return the name of the first visible non-empty sheet, and a note on the other sheets."""
    samples = {
        name: [*islice(reader.iter_rows(name), _SAMPLE_ROWS)] for name in reader.list_sheet_names()
    }
    non_empty_names = [name for name, rows in samples.items() if rows]
    if not non_empty_names:
        raise FileError("The workbook is empty: no sheet holds anything.")
    visible_names = [name for name in non_empty_names if reader.wb[name].sheet_state == "visible"]
    if not visible_names:
        raise FileError(
            f"Only hidden sheets hold data. Pass sheet={non_empty_names[0]!r}.", "sheet"
        )
    first_name = visible_names[0]
    tabular_names = [name for name in visible_names if _looks_like_table(samples[name])]
    if tabular_names and first_name not in tabular_names:
        raise FileError(
            f"The first sheet, {first_name!r}, may be notes and {tabular_names[0]!r} the table. "
            f"Pass sheet={first_name!r} or sheet={tabular_names[0]!r}.",
            "sheet",
        )
    other_names = [name for name in non_empty_names if name != first_name]
    note = f"Read the sheet {first_name!r}. To read one of {other_names}, pass its name as sheet."
    return first_name, [note] if other_names else []


def _looks_like_table(rows: list[list[ReadOnlyCell]]) -> bool:
    """Whether there are several columns, and one of them holds several cells."""
    columns = [cell.column for cells in rows for cell in cells]
    return 1 < len(set(columns)) < len(columns)


def _read_sheet(
    reader: _WorkbookReader, sheet_name: str, formulas_as_text: bool, hidden_ranges: _HiddenRanges
) -> TextByRow:
    character_count = 0
    text_by_row: TextByRow = {}
    formula_positions: set[tuple[int, int]] = set()
    columns: set[int] = set()
    for cells in reader.iter_rows(sheet_name, hidden_ranges):
        row = text_by_row[cells[0].row] = {cell.column: _read_cell_text(cell) for cell in cells}
        formula_positions.update((cell.row, cell.column) for cell in cells if cell.data_type == "f")
        columns.update(row)
        limits.check_shape(len(text_by_row), len(columns))
        character_count += sum(map(len, row.values()))  # The file stores a shared string only once.
        if character_count > limits.MAX_UNCOMPRESSED_BYTES:
            limits.check_byte_count(
                character_count, limits.MAX_UNCOMPRESSED_BYTES, "The uncompressed text so far"
            )
    if not text_by_row:
        raise FileError(f"The sheet {sheet_name!r} is empty. Pass another as sheet.", "sheet")
    _check_sparse_range(text_by_row, sheet_name)
    if formula_positions and not formulas_as_text:
        raise FileError(
            f"Cell {_format_cell_address(*min(formula_positions))} of {sheet_name!r} holds a "
            "formula with no saved result. Open the workbook in Excel and save it, or pass "
            "formulas_as_text=True to read such formulas as typed.",
            "formulas_as_text",
        )
    return text_by_row


def _read_cell_text(cell: ReadOnlyCell) -> str:
    if cell.data_type not in ("n", "d", "b"):
        return format_cell_value(cell.value)
    number_format = REGIONAL_FORMATS.get(cell.style_array.numFmtId) or cell.number_format
    epoch = cell.parent.parent.epoch
    text = TypedText(format_cell_value(cell.value, number_format, epoch))
    text.number = to_serial_number(cell.value, number_format, epoch)
    text.number_format = None if cell.data_type == "b" else number_format
    return text


def _check_sparse_range(text_by_row: TextByRow, sheet_name: str) -> None:
    """Raise if the sheet's used range exceeds 5 million cells and is under 2% filled."""
    last_row = max(text_by_row)
    widest_row = max(text_by_row, key=lambda row_number: max(text_by_row[row_number]))
    last_column = max(text_by_row[widest_row])
    if last_row * last_column > max(5_000_000, 50 * sum(map(len, text_by_row.values()))):
        corners = [
            _format_cell_address(widest_row, last_column),
            _format_cell_address(last_row, min(text_by_row[last_row])),
        ]
        raise FileError(
            f"The sheet {sheet_name!r} is nearly empty, yet reaches as far as "
            f"{' and '.join(dict.fromkeys(corners))}. Clear or move the cell that lies far "
            "outside the table."
        )


def _format_cell_address(row: int, column: int) -> str:
    return f"{get_column_letter(column)}{row}"


def _drop_empty_columns(text_by_row: TextByRow) -> Iterator[NumberedRow]:
    columns = sorted({column for row in text_by_row.values() for column in row})
    for row_number in range(1, max(text_by_row) + 1):
        row = text_by_row.get(row_number, {})
        yield row_number, [row.get(column, "") for column in columns] if any(row.values()) else []
