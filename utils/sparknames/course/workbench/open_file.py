"""A parsed input file, and the name and evidence columns selected for it."""

import hashlib
from bisect import bisect_left
from functools import cached_property
from pathlib import Path
from typing import Any

from pyspark.sql import DataFrame, SparkSession

from sparknames.course.workbench.evidence import detect_column_kinds, suggest_evidence_columns
from sparknames.course.workbench.fingerprints import CellHashes
from sparknames.course.workbench.name_columns import suggest_name_columns
from sparknames.course.workbench.runner import SessionFactory
from sparknames.files import FileError, parquet
from sparknames.files.arrow_conversion import to_arrow, to_spark
from sparknames.files.column_names import deduplicate_column_names
from sparknames.files.errors import prefix_errors_with_path
from sparknames.files.format_writers import check_utf8
from sparknames.files.reading import detect_file_format, parse_file
from sparknames.files.table_builder import ParsedTable


class OpenFile:
    """A parsed file. `options` are arguments of `read_table`. A row id is a 1-based position."""

    def __init__(self, get_session: SessionFactory, path: Path, role: str, **options: Any) -> None:
        self.path, self.role, self.options = path, role, options
        with prefix_errors_with_path(path):
            self.table = _read_file(get_session, path, options)
            self.cells = self.table.cells
            self.text_columns = [
                field.name for field in self.cells.schema if str(field.type).endswith("string")
            ]
            if not self.text_columns:
                raise FileError("No column holds text, so there are no names to match.")
            with path.open("rb") as stream:
                digest = hashlib.file_digest(stream, "sha256").hexdigest()
        self.legacy_identity = f"{digest}/{self.table.sheet}"  # The file's key in format 1.
        added_columns = ["row_number", "clean_name", "name_key"]
        self.columns = deduplicate_column_names([*self.cells.column_names, *added_columns])
        self.id_column, self.clean_column, self.key_column = self.columns[-3:]
        self.name_columns = suggest_name_columns(self.cells.select(self.text_columns))
        self._column_kinds = detect_column_kinds(self.cells)
        # An empty string is an unused slot.
        self.evidence_columns = suggest_evidence_columns(self._column_kinds)
        self.choice_note = ""  # Tells the user that the selected columns were restored.

    @cached_property
    def cell_hashes(self) -> CellHashes:
        return CellHashes(self.cells)

    def list_evidence(self) -> list[tuple[str, str]]:
        """Return the column and the kind of each evidence slot."""
        return [(name, self._column_kinds.get(name, "")) for name in self.evidence_columns]

    def to_dataframe(self, spark: SparkSession, *_: object, **__: object) -> DataFrame:
        """Return the same DataFrame as `read_table`, without parsing the file again."""
        return to_spark(spark, self.cells)

    def get_row(self, row_id: int) -> dict[str, Any]:
        return self.cells.slice(row_id - 1, 1).to_pylist()[0]

    def get_name(self, row_id: int) -> str:
        return " ".join(
            filter(None, (self.cells[column][row_id - 1].as_py() for column in self.name_columns))
        )

    def get_row_number(self, row_id: int) -> int:
        """Return the row number that a spreadsheet or an editor shows for `row_id`."""
        return self.table.row_numbers[row_id - 1]

    def find_row_id(self, row_number: int) -> int | None:
        """Return the id of the row with `row_number`, or None if that is not a data row."""
        index = bisect_left(self.table.row_numbers, row_number)
        return index + 1 if row_number in self.table.row_numbers[index : index + 1] else None


def _read_file(get_session: SessionFactory, path: Path, options: dict[str, Any]) -> ParsedTable:
    if detect_file_format(path) != "parquet":
        return parse_file(path, **options)
    if path.is_dir():
        raise FileError("This is a folder. Name one file in it.")
    table, notes = parquet.read_parquet(path)
    cells = to_arrow(to_spark(get_session(), table))
    check_utf8(cells)
    return ParsedTable(cells, notes, range(1, cells.num_rows + 1))
