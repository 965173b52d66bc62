"""Write an Arrow table as xlsx or Parquet, with every string stored unchanged."""

import datetime
import json
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from sparknames.files import limits
from sparknames.files.errors import FileError
from sparknames.files.parquet import CONTRACT_KEY
from sparknames.files.table_builder import EXCEL_CELL_TYPE
from sparknames.files.workbook_reader import CONTRACT_SHEET, DATA_SHEET, EXPORT_PROPERTY

_BATCH_ROWS = 5_000
_NEEDS_ESCAPE_PATTERN = re.compile(
    r"""_(?=x[0-9A-Fa-f]{4})            # Literal text that would be read as an _xHHHH_ escape.
    | [\x00-\x08\x0b-\x1f\ufffe\uffff]  # Characters that XML forbids or changes.
    | ^<(?=r>)                          # A prefix that XlsxWriter treats as rich text.
    """,
    re.VERBOSE,
)


def check_utf8(table: pa.Table) -> None:
    """Raise if a string column has invalid UTF-8, which Spark allows but file readers reject."""
    for name, column in zip(table.column_names, table.columns, strict=True):
        try:
            column.validate(full=True)
        except pa.ArrowInvalid:
            raise FileError(
                f"The column {name!r} holds bytes that are not UTF-8. Find them with audit, and "
                "fix them with F.make_valid_utf8 or cast the column to binary."
            ) from None


def count_empty_rows(table: pa.Table) -> int:
    """Return the number of rows in which every cell is NULL or the empty string."""
    is_row_empty = pa.scalar(True)
    for column in table.columns:
        is_text = str(column.type).endswith(("string", "binary"))
        is_cell_empty = pc.equal(pc.binary_length(column), 0) if is_text else column.is_null()
        is_row_empty = pc.and_(is_row_empty, is_cell_empty.fill_null(True))
    return pc.sum(is_row_empty).as_py() or 0


def write_parquet(table: pa.Table, path: Path, contract_json: str | None) -> None:
    with path.open("wb") as stream:
        metadata = {CONTRACT_KEY: contract_json} if contract_json else None
        pq.write_table(table.replace_schema_metadata(metadata), stream)


class _LosslessWorksheet(Worksheet):
    @staticmethod
    def _escape_control_characters(data: object) -> str:
        # This private method is overridden because no public option changes the escaping, and
        # text that is escaped in advance is escaped again. XlsxWriter's version turns
        # _x0041_x0042_ into _x0041B, and older releases write text that starts with <r> as raw XML.
        return _NEEDS_ESCAPE_PATTERN.sub(lambda match: f"_x{ord(match[0]):04X}_", str(data))


def write_xlsx(
    table: pa.Table, path: Path, contract_json: str | None, on_progress: Callable[[float], None]
) -> None:
    options = {"constant_memory": True, "tmpdir": str(path.parent), "use_zip64": True}
    try:
        with Workbook(str(path), options) as workbook:
            _mark_as_export(workbook)
            _write_data_sheet(workbook, table, on_progress)
            if contract_json:
                sheet = workbook.add_worksheet(CONTRACT_SHEET, _LosslessWorksheet)
                sheet.set_column(0, 0, 60)
                for row_index, line in enumerate(contract_json.splitlines()):
                    sheet.write_string(row_index, 0, line)
    except FileCreateError as error:
        raise error.args[0] from None  # Unwrap the original OSError.


def _mark_as_export(workbook: Workbook) -> None:
    """Set the document properties by which `read_workbook` recognizes an unmodified export."""
    workbook.set_custom_property(EXPORT_PROPERTY, True)
    # XlsxWriter stores this as both the creation and the modification time, in whole seconds.
    # It is backdated so that the two differ even after a save within the same second.
    created = datetime.datetime.now(datetime.UTC) - datetime.timedelta(seconds=1)
    workbook.set_properties({"created": created})


def _write_data_sheet(
    workbook: Workbook, table: pa.Table, on_progress: Callable[[float], None]
) -> None:
    sheet = workbook.add_worksheet(DATA_SHEET, _LosslessWorksheet)
    # With the Text format, Excel does not evaluate the cell as a formula after an edit.
    text_format = workbook.add_format({"num_format": "@"})
    date_formats = {
        datetime.date: workbook.add_format({"num_format": "yyyy-mm-dd"}),
        datetime.datetime: workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
    }
    column_names = table.column_names
    typed_indexes = {
        index
        for index, arrow_type in enumerate(table.schema.types)
        if arrow_type == EXCEL_CELL_TYPE
    }
    get_format = cache(lambda number_format: workbook.add_format({"num_format": number_format}))
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, table.num_columns - 1, 22)
    for row_index, values in enumerate(iter_header_and_rows(table, on_progress)):
        for column_index, value in enumerate(values):
            if column_index in typed_indexes and type(value) is dict:
                text, number, number_format = value.values()
                if number_format:
                    sheet.write_number(row_index, column_index, number, get_format(number_format))
                    continue
                value = text if number is None else bool(number)
            if type(value) is str:
                if len(value) > limits.MAX_EXCEL_CELL_LENGTH // 2:  # Hot loop: skip short text.
                    _check_cell_length(value, column_names[column_index], row_index)
                sheet.write_string(
                    row_index, column_index, value, text_format if value[:1] in "=+-@" else None
                )
            elif value is None:
                continue
            elif isinstance(value, bool):
                sheet.write_boolean(row_index, column_index, value)
            elif _is_excel_number(value):
                sheet.write_number(row_index, column_index, value)
            elif _is_excel_date(value):
                sheet.write_datetime(row_index, column_index, value, date_formats[type(value)])
            else:
                _check_cell_length(
                    text := to_cell_text(value), column_names[column_index], row_index
                )
                sheet.write_string(row_index, column_index, text)


def _is_excel_number(value: object) -> bool:
    """Whether Excel stores `value` exactly. It keeps 15 digits, and has no NaN or infinity."""
    if isinstance(value, int):
        return abs(value) < 10**15
    if isinstance(value, Decimal):
        return Decimal(f"{value:.15g}") == value
    if not isinstance(value, float):
        return False
    return value == 0 or (1e-307 < abs(value) < 1e308 and float(f"{value:.15g}") == value)


def _is_excel_date(value: Any) -> bool:
    """Whether Excel stores `value` exactly: after 1900, with no time zone or microseconds."""
    if type(value) is datetime.datetime:
        return value.year > 1900 and value.tzinfo is None and not value.microsecond
    return type(value) is datetime.date and value.year > 1900


def _check_cell_length(text: str, column_name: str, row_number: int) -> None:
    if len(text.encode("utf-16-le")) > 2 * limits.MAX_EXCEL_CELL_LENGTH:
        raise FileError(
            f"Row {row_number:,} of the column {column_name if row_number else column_name[:40]!r} "
            f"is longer than the {limits.MAX_EXCEL_CELL_LENGTH:,} characters that an Excel cell "
            "holds. Write Parquet, which spark.read also takes, or CSV."
        )


def iter_header_and_rows(
    table: pa.Table, on_progress: Callable[[float], None]
) -> Iterator[tuple[Any, ...]]:
    """Yield the column names, then each row, calling `on_progress` before each batch."""
    yield tuple(table.column_names)
    for start in range(0, table.num_rows, _BATCH_ROWS):
        on_progress(start / table.num_rows)
        columns = table.slice(start, _BATCH_ROWS).columns
        yield from zip(*(column.to_pylist() for column in columns), strict=True)


def to_cell_text(value: object) -> str:
    """Return `value` as cell text: JSON for a list or dict, hex for bytes, and "" for None."""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=to_cell_text)
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, Decimal):
        return format(value, "f")
    return "" if value is None else str(value)
