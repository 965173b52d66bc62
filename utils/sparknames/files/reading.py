"""`read_table`: detect a file's format and dispatch to the reader for that format."""

import contextlib
import os
import re
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pyspark.sql import DataFrame, SparkSession

from sparknames.files import limits
from sparknames.files.errors import FileError, log_notes, prefix_errors_with_path

if TYPE_CHECKING:
    from sparknames.files.table_builder import ParsedTable

FileFormat = Literal["text", "workbook", "parquet"]

_TEXT_EXTENSIONS = {"", ".csv", ".tsv", ".tab", ".psv", ".txt", ".dat"}
_UNSUPPORTED_FORMATS_BY_SIGNATURE = {
    b"\xd0\xcf\x11\xe0": "an old Excel file (.xls) or one with a password. Save it as xlsx, "
    "without a password",
    b"%PDF-": "a PDF document. Export the table as xlsx or CSV",
    b"\x1f\x8b": "compressed with gzip. Unpack it first",
}
_UNSUPPORTED_FORMATS_BY_ZIP_ENTRY = {
    "content.xml": "an OpenDocument file (.ods)",
    "xl/workbook.bin": "a binary Excel workbook (.xlsb)",
    "Index/Document.iwa": "a Numbers file",
}
_JSON_START_PATTERN = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"')


def read_table(
    spark: SparkSession,
    path: str | os.PathLike[str],
    encoding: str | None = None,
    *,
    sheet: str | int | None = None,
    header_row: int | None = None,
    first_row: int | None = None,
    last_row: int | None = None,
    separator: str | None = None,
    quotes: bool | None = None,
    formulas_as_text: bool = False,
) -> DataFrame:
    r"""Read a CSV, TSV, xlsx or Parquet file into a DataFrame, with its text unchanged.

    Columns are strings, except in Parquet, and an empty cell is NULL. Skipped rows and
    assumptions are logged as warnings. An ambiguous file raises `FileError`, which names the
    argument to pass.

    `encoding` is needed for text that is neither UTF-8 nor UTF-16 with a byte-order mark.
    `sheet` is a name, or a position from 0. `header_row` is the line or row that holds the column
    names, from 1, or 0 if there is none. `first_row` and `last_row` are the first and last of the
    data. `separator` is one character, or "" for one column. `quotes=False` reads double quotes
    as ordinary characters, and `quotes=True` trusts them even where they seem to join rows.
    `formulas_as_text` returns the source text of a formula that has no cached result.

    >>> _ = Path("members.csv").write_text("id;name\n007; Mira Voss\n008;\n")
    >>> read_table(spark, "members.csv").collect()
    [Row(id='007', name=' Mira Voss'), Row(id='008', name=None)]
    """
    from sparknames.files import arrow_conversion, input_tracking, parquet

    file_path = Path(path).expanduser()
    with prefix_errors_with_path(file_path):
        if detect_file_format(file_path) == "parquet":
            cells, notes = parquet.read_parquet(file_path)
        else:
            table = parse_file(
                file_path,
                encoding,
                sheet,
                header_row,
                separator,
                quotes,
                formulas_as_text,
                first_row,
                last_row,
            )
            cells, notes = table.cells, table.notes
        df = arrow_conversion.to_spark(spark, cells)
    log_notes(file_path, notes)
    return input_tracking.record_input(df, file_path)


def parse_file(
    path: Path,
    encoding: str | None = None,
    sheet: str | int | None = None,
    header_row: int | None = None,
    separator: str | None = None,
    quotes: bool | None = None,
    formulas_as_text: bool = False,
    first_row: int | None = None,
    last_row: int | None = None,
) -> "ParsedTable":
    """Parse a text file or a workbook into an Arrow table with notes, without Spark."""
    from sparknames.files.table_builder import TableLayout

    file_format = detect_file_format(path)
    limits.check_byte_count(path.stat().st_size, limits.MAX_FILE_BYTES, "The file")
    layout = TableLayout(header_row, first_row, last_row)
    if file_format == "workbook":
        from sparknames.files.workbook_reader import read_workbook

        return read_workbook(path, sheet, layout, formulas_as_text)
    if sheet is not None:
        raise FileError("This is not a workbook, so it has no sheets: leave out sheet.", "sheet")
    from sparknames.files.delimited_reader import read_delimited

    return read_delimited(path.read_bytes(), encoding, separator, layout, quotes)


def detect_file_format(path: Path) -> FileFormat:
    """Return the format of `path`. Magic bytes take precedence over the extension."""
    if path.is_dir():
        return "parquet"
    if not path.is_file():
        raise FileError(f"There is no such file in {path.absolute().parent}.")
    with path.open("rb") as stream:
        leading_bytes = stream.read(64)
    if not leading_bytes:
        raise FileError("The file is empty (0 bytes).")
    if leading_bytes.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        _reject_unsupported_spreadsheet(path)
        return "workbook"
    extension = path.suffix.lower()
    # With a text extension, the fifth byte distinguishes Parquet from a column named PAR1.
    if leading_bytes.startswith(b"PAR1\x15" if extension in _TEXT_EXTENSIONS else b"PAR1"):
        return "parquet"
    for signature, description in _UNSUPPORTED_FORMATS_BY_SIGNATURE.items():
        if leading_bytes.startswith(signature):
            raise FileError(f"This is {description}.")
    if extension in (".json", ".jsonl", ".ndjson") or _JSON_START_PATTERN.match(leading_bytes):
        raise FileError(
            "This is JSON. Read it with spark.read.json(path) if each line is one record, and "
            "otherwise with spark.read.json(path, multiLine=True). Open a saved contract with "
            "Contract.load(path)."
        )
    if extension in (".xlsx", ".xlsm", ".xls", ".parquet"):
        raise FileError(
            f"The extension is {extension}, but the content is not: the file is damaged or has "
            "the wrong extension. If it is CSV text, rename it to end in .csv."
        )
    if extension not in _TEXT_EXTENSIONS:
        raise FileError(
            f"The extension {extension} is not that of CSV, TSV, xlsx or Parquet. If the file is "
            "CSV text, rename it to end in .csv. spark.read takes other formats."
        )
    return "text"


def _reject_unsupported_spreadsheet(path: Path) -> None:
    # The workbook reader reports a corrupt archive.
    with (
        contextlib.suppress(zipfile.BadZipFile, NotImplementedError, UnicodeError),
        zipfile.ZipFile(path) as archive,
    ):
        for entry_name in _UNSUPPORTED_FORMATS_BY_ZIP_ENTRY.keys() & archive.namelist():
            raise FileError(
                f"This is {_UNSUPPORTED_FORMATS_BY_ZIP_ENTRY[entry_name]}. Open it in your "
                "spreadsheet program, and save it as xlsx or CSV."
            )
