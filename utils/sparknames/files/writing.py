"""`write_table` and `read_contract`: write a table atomically, and read its contract back."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pyspark.sql import DataFrame

from sparknames.contract import Contract
from sparknames.files import limits
from sparknames.files.column_names import describe_renamed_columns
from sparknames.files.errors import FileError, log_notes, prefix_errors_with_path
from sparknames.files.reading import detect_file_format
from sparknames.runtime.atomic_write import resolve_symlink, write_atomically

if TYPE_CHECKING:
    import pyarrow as pa

ProgressCallback = Callable[[float], None]

_SEPARATORS_BY_EXTENSION = {".csv": ",", ".tsv": "\t"}
_SUPPORTED_EXTENSIONS = (".xlsx", *_SEPARATORS_BY_EXTENSION, ".parquet")


@dataclass(frozen=True)
class Export:
    """The path, row count and contract location of a file that `write_table` wrote."""

    path: Path
    rows: int
    guarded: int = 0  # The number of CSV cells escaped with an apostrophe against CSV injection.
    contract_path: Path | None = None  # The export itself, or a sidecar file for CSV and TSV.
    empty_rows: int = 0  # Rows of xlsx or exact CSV with no value, which `read_table` skips.

    @property
    def notes(self) -> list[str]:
        notes = []
        if self.guarded:
            notes.append(
                f"Guarded {self.guarded:,} {'cell' if self.guarded == 1 else 'cells'} with a "
                "leading apostrophe, so that no spreadsheet runs a formula. read_table removes it "
                "again. Other programs keep it: for them, write xlsx or pass exact=True."
            )
        if self.empty_rows:
            notes.append(
                f"{self.empty_rows:,} {'row is' if self.empty_rows == 1 else 'rows are'} empty, "
                "and read_table skips an empty row. Parquet keeps every row."
            )
        return notes

    def __repr__(self) -> str:
        lines = [f"Wrote {self.rows:,} {'row' if self.rows == 1 else 'rows'} to {self.path.name}."]
        if self.contract_path:
            is_embedded = self.contract_path == self.path
            lines.append(f"The contract is in {'it' if is_embedded else self.contract_path.name}.")
        return " ".join(lines + self.notes)


def write_table(
    df: DataFrame,
    path: str | os.PathLike[str],
    *,
    contract: Contract | None = None,
    overwrite: bool = False,
    exact: bool = False,
) -> Export:
    """Save `df` as one local xlsx, CSV, TSV or Parquet file, by extension, rows in order.

    `read_contract(path)` returns `contract`. An existing file is replaced only with
    `overwrite=True`, and never if `df` was read from it. If `path` is a symbolic link, its target
    is written.

    In CSV and TSV, text that a spreadsheet would run as a formula gets a leading apostrophe, which
    `read_table` removes. `exact=True` writes plain CSV with no such guards, for another program:
    do not open that file in a spreadsheet. xlsx and Parquet need no guards.

    >>> write_table(spark.sql("SELECT '007' AS id, 'Mira Voss' AS name"), "members.xlsx")
    Wrote 1 row to members.xlsx.
    """
    from sparknames.files import arrow_conversion, input_tracking

    file_path = Path(path).expanduser()
    with prefix_errors_with_path(file_path):
        if file_path.is_file() and input_tracking.has_input_file(df, file_path):
            raise FileError("The DataFrame was read from this file. Write to another path.")
        _check_target(file_path, overwrite)
        column_count = len(df.columns)
        # The count stops one row past the limit, so an oversized table is never collected.
        with arrow_conversion.translate_memory_errors():
            row_count = df.limit(limits.MAX_CELLS // max(column_count, 1) + 1).count()
        _check_shape(file_path, row_count, column_count)
        is_parquet = file_path.suffix.lower() == ".parquet"
        for field in df.schema if is_parquet else ():
            if arrow_conversion.SPARK_ONLY_TYPE_PATTERN.search(field.json()):
                raise FileError(
                    f"The column {field.name!r} would not keep its type, "
                    f"{field.dataType.simpleString()}. Cast it to string, or use df.write.parquet."
                )
        table = arrow_conversion.collect_arrow_table(
            df if is_parquet else arrow_conversion.cast_to_display_types(df)
        )
        export = write_arrow_table(table, file_path, contract, overwrite=overwrite, exact=exact)
    log_notes(file_path, describe_renamed_columns(df.columns, table.column_names) + export.notes)
    return export


def write_arrow_table(
    table: "pa.Table",
    path: Path,
    contract: Contract | None,
    *,
    overwrite: bool = False,
    exact: bool = False,
    on_progress: ProgressCallback = lambda _: None,
) -> Export:
    """Write an Arrow table as `write_table` does. `on_progress` receives the fraction written."""
    from sparknames.files import format_writers
    from sparknames.files.delimited_writer import write_delimited

    _check_target(path, overwrite)
    _check_shape(path, table.num_rows, table.num_columns)
    format_writers.check_utf8(table)
    extension = path.suffix.lower()
    contract_json = contract.to_json() if contract else None
    escaped_count, empty_row_count, contract_path = 0, 0, path
    targets = [resolve_symlink(path)]
    if extension in _SEPARATORS_BY_EXTENSION:
        contract_path = _get_sidecar_path(targets[0])
        if contract_json:
            targets.append(resolve_symlink(contract_path))
    with write_atomically(*targets, overwrite=overwrite) as temp_paths:
        temp_path = temp_paths[0]
        if extension == ".xlsx":
            format_writers.write_xlsx(table, temp_path, contract_json, on_progress)
            empty_row_count = format_writers.count_empty_rows(table)
        elif extension == ".parquet":
            format_writers.write_parquet(table, temp_path, contract_json)
        else:
            separator = _SEPARATORS_BY_EXTENSION[extension]
            escaped_count = write_delimited(table, temp_path, separator, on_progress, exact=exact)
            empty_row_count = format_writers.count_empty_rows(table) if exact else 0
            if contract_json:
                temp_paths[1].write_text(contract_json, encoding="utf-8")
    if extension in _SEPARATORS_BY_EXTENSION:
        for stale_path in (contract_path, _get_sidecar_path(path)):  # They describe the old file.
            if not (contract_json and stale_path.exists() and stale_path.samefile(contract_path)):
                stale_path.unlink(missing_ok=True)
    return Export(
        path,
        table.num_rows,
        escaped_count,
        contract_path if contract_json else None,
        empty_row_count,
    )


def read_contract(path: str | os.PathLike[str]) -> Contract:
    """Return the contract that `write_table` saved with `path`, or that a JSON file contains.

    >>> keys = spark.sql("SELECT 'mira voss' AS name_key")
    >>> write_table(keys, "keys.csv", contract=Contract.of(spark, "match_key"))
    Wrote 1 row to keys.csv. The contract is in keys.csv.contract.json.
    >>> read_contract("keys.csv").policy
    'match_key'
    """
    from sparknames.files import parquet, workbook_reader

    file_path = Path(path).expanduser()
    with prefix_errors_with_path(file_path):
        if file_path.suffix.lower() == ".json":
            return Contract.load(file_path)
        file_format, sidecar_path = detect_file_format(file_path), _get_sidecar_path(file_path)
        if not sidecar_path.exists():
            sidecar_path = _get_sidecar_path(resolve_symlink(file_path))
        if file_format == "workbook":
            contract_json = workbook_reader.read_contract_json(file_path)
        elif file_format == "parquet":
            contract_json = (
                (parquet.read_footer(file_path).metadata or {})
                .get(parquet.CONTRACT_KEY, b"")
                .decode()
            )
        else:
            contract_json = (
                sidecar_path.read_text(encoding="utf-8") if sidecar_path.exists() else None
            )
        if not contract_json:
            location = f"as {sidecar_path.name}" if file_format == "text" else "in it"
            raise FileError(f"No contract is saved {location}.")
    return Contract.from_json(contract_json)


def would_overwrite(path: Path) -> bool:
    """Whether writing to `path` would replace a file, including a CSV file's contract sidecar."""
    is_delimited = path.suffix.lower() in _SEPARATORS_BY_EXTENSION
    return os.path.lexists(path) or (is_delimited and _get_sidecar_path(path).exists())


def _get_sidecar_path(path: Path) -> Path:
    return path.with_name(path.name + ".contract.json")


def _check_target(path: Path, overwrite: bool) -> None:
    if path.suffix.lower() not in _SUPPORTED_EXTENSIONS:
        raise FileError(
            f"The extension must be one of {', '.join(_SUPPORTED_EXTENSIONS)}; got {path.suffix!r}."
        )
    if path.is_dir():
        raise FileError("This is a directory. Write to another path.")
    if would_overwrite(path) and not overwrite:
        subject = "The file" if os.path.lexists(path) else _get_sidecar_path(path).name
        raise FileError(
            f"{subject} already exists. Write to another path, or pass overwrite=True.", "overwrite"
        )


def _check_shape(path: Path, row_count: int, column_count: int) -> None:
    if not column_count:
        raise FileError("The table has no columns.")
    if path.suffix.lower() == ".xlsx" and row_count > limits.MAX_EXCEL_ROWS:
        raise FileError(
            f"An Excel sheet holds {limits.MAX_EXCEL_ROWS:,} rows below its header, and the table "
            f"has more. Write CSV or Parquet. {limits.LARGE_OUTPUT_ADVICE}"
        )
    limits.check_shape(row_count, column_count, limits.LARGE_OUTPUT_ADVICE)
