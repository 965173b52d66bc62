"""Read a Parquet file or directory with Arrow, independently of session settings and file names."""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from sparknames.files import limits
from sparknames.files.arrow_conversion import SPARK_ONLY_TYPE_PATTERN
from sparknames.files.column_names import deduplicate_column_names, describe_renamed_columns
from sparknames.files.errors import FileError
from sparknames.runtime import atomic_write

CONTRACT_KEY = b"sparknames.contract"

_USE_SPARK_ADVICE = "Use spark.read.parquet."
_METADATA_FILE_PATTERN = re.compile(
    r"_(common_)?metadata|_SUCCESS|_(started|committed)_.*|\..*\.crc"
)
_IGNORED_FILE_NAMES = (".DS_Store", ".gitignore", "Thumbs.db", "desktop.ini")


def read_parquet(path: Path) -> tuple[pa.Table, list[str]]:
    """Return the table, in types that Spark supports, and notes on its renamed columns."""
    check_size(path)
    tables, notes = [], []
    for part in list_part_files(path):
        with _translate_read_errors(part):
            table = _read_part(part)
        for directory_name in part.relative_to(path).parts[:-1]:
            name, equals_sign, value = map(unquote, directory_name.partition("="))
            if equals_sign:
                partition_value = None if value == "__HIVE_DEFAULT_PARTITION__" else value
                table = table.append_column(
                    name, pa.repeat(pa.scalar(partition_value, "string"), len(table))
                )
        new_names = deduplicate_column_names(table.column_names)
        notes += describe_renamed_columns(table.column_names, new_names)
        tables.append(pa.table(table.columns, new_names))
    table = _concatenate_parts(tables)
    new_names = deduplicate_column_names(table.column_names)
    notes += describe_renamed_columns(table.column_names, new_names)
    return table.rename_columns(new_names), [*dict.fromkeys(notes)]


def list_part_files(path: Path) -> list[Path]:
    """Return `[path]` for a file, or a directory's data files, recursively and sorted by path."""
    if not path.is_dir():
        return [path]
    part_paths = []
    for name in sorted(os.listdir(path)):
        entry = path / name
        if (
            _METADATA_FILE_PATTERN.fullmatch(name)
            or name in _IGNORED_FILE_NAMES
            or entry.match(atomic_write.TEMP_DIRECTORY_PATTERN)
        ):
            continue
        if entry.is_dir() and name[0] in "_." and "=" not in name and any(entry.iterdir()):
            # Such as _delta_log or _temporary: some parts hold deleted or uncommitted rows.
            raise FileError(
                f"The directory contains {name}, so some of its files may not belong to the table. "
                "Name one file, or use spark.read with the table's format."
            )
        part_paths += list_part_files(entry)
    return part_paths


def read_footer(path: Path) -> pq.FileMetaData:
    with _translate_read_errors(path), path.open("rb") as stream:
        return pq.read_metadata(stream)


def check_size(path: Path) -> None:
    """Raise if the file or directory at `path` exceeds the limits, without loading it whole."""
    part_paths = list_part_files(path)
    non_parquet_paths = [part for part in part_paths if not _is_parquet(part)]
    if non_parquet_paths == part_paths:
        raise FileError("This is a directory with no Parquet files. Name one file.")
    if non_parquet_paths:
        raise FileError(
            f"{non_parquet_paths[0].name} in this directory is not Parquet. Move it, or name "
            "a file."
        )
    path_kind = "directory" if path.is_dir() else "file"
    byte_count = sum(part.stat().st_size for part in part_paths)
    limits.check_byte_count(byte_count, limits.MAX_FILE_BYTES, f"The {path_kind}")
    footers = [read_footer(part) for part in part_paths]
    columns = {(leaf.path, leaf.name) for metadata in footers for leaf in metadata.schema}
    limits.check_shape(sum(metadata.num_rows for metadata in footers), len(columns))
    uncompressed_bytes = 0
    for part, metadata in zip(part_paths, footers, strict=True):
        with _translate_read_errors(part):
            for byte_count in _iter_memory_size_deltas(part, metadata):
                uncompressed_bytes += byte_count
                if uncompressed_bytes > limits.MAX_UNCOMPRESSED_BYTES:
                    raise FileError(
                        f"The uncompressed {path_kind} is over the limit of "
                        f"{limits.MAX_UNCOMPRESSED_BYTES // limits.MEGABYTE:,} MB. "
                        f"{limits.LARGE_INPUT_ADVICE}"
                    )


def _is_parquet(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(4) == b"PAR1"


@contextlib.contextmanager
def _translate_read_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except MemoryError as error:
        raise FileError(
            f"Python has too little memory for it. {limits.LARGE_INPUT_ADVICE}"
        ) from error
    except (pa.ArrowException, OSError) as error:
        raise FileError(
            f"The Parquet file is damaged or incomplete ({path.name}: {error})"
        ) from error


def _iter_memory_size_deltas(path: Path, metadata: pq.FileMetaData) -> Iterator[int]:
    """Yield increments whose running sum is the size in memory, the footer's estimate first."""
    row_groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    leaf_columns = dict(enumerate(metadata.schema))
    chunks = [
        (column_index, row_group.column(column_index))
        for row_group in row_groups
        for column_index in leaf_columns
    ]
    estimated_bytes = sum(
        max(
            chunk.total_uncompressed_size,
            chunk.num_values * max(leaf_columns[column_index].length, 8),
        )
        for column_index, chunk in chunks
    )
    yield estimated_bytes
    yield -estimated_bytes  # The estimate is within the limit, so replace it with a measurement.
    # The footer counts a repeated string once. A dictionary array also stores it only once.
    # Arrow cannot read DELTA_BYTE_ARRAY as a dictionary, so such a file uses small batches.
    delta_encoded_indexes = {
        column_index for column_index, chunk in chunks if "DELTA_BYTE_ARRAY" in chunk.encodings
    }
    dictionary_indexes = [
        column_index
        for column_index in leaf_columns
        if leaf_columns[column_index].physical_type == "BYTE_ARRAY"
        and column_index not in delta_encoded_indexes
    ]
    with path.open("rb") as stream:
        parquet_file = pq.ParquetFile(stream, read_dictionary=dictionary_indexes)
        for group_index in range(len(row_groups)):
            for batch in parquet_file.iter_batches(
                256 if delta_encoded_indexes else 65_536, [group_index], use_threads=False
            ):
                yield sum(map(_measure_decoded_bytes, _iter_leaf_arrays(batch.columns)))


def _measure_decoded_bytes(array: pa.Array) -> int:
    if pa.types.is_dictionary(array.type):
        lengths = pc.binary_length(array.dictionary).take(array.indices)
        return array.indices.nbytes + (pc.sum(lengths).as_py() or 0)
    return array.nbytes


def _iter_leaf_arrays(arrays: list[pa.Array]) -> Iterator[pa.Array]:
    for array in arrays:
        if pa.types.is_struct(array.type):
            yield from _iter_leaf_arrays(array.flatten())
        else:
            yield from (
                _iter_leaf_arrays([array.values]) if pa.types.is_nested(array.type) else [array]
            )


def _read_part(path: Path) -> pa.Table:
    with path.open("rb") as stream:
        # In Arrow's default of nanoseconds, the year 9999 overflows.
        parquet_file = pq.ParquetFile(stream, coerce_int96_timestamp_unit="us")
        file_metadata = parquet_file.metadata.metadata or {}
        spark_schema = file_metadata.get(b"org.apache.spark.sql.parquet.row.metadata", b"").decode()
        if unsupported_type := SPARK_ONLY_TYPE_PATTERN.search(spark_schema):
            raise FileError(
                f"Only Spark reads the type {unsupported_type[1]} in this file. {_USE_SPARK_ADVICE}"
            )
        table = parquet_file.read()
    spark_version = file_metadata.get(b"org.apache.spark.version", b"")
    if spark_version.startswith(b"2.") or any(
        b"org.apache.spark.legacy" in key for key in file_metadata
    ):
        for batch in table.to_batches():
            for leaf in _iter_leaf_arrays(batch.columns):
                _check_calendar(leaf)
    physical_types = (leaf.physical_type for leaf in parquet_file.schema)
    columns = []
    for name, column in zip(table.column_names, table.columns, strict=True):
        try:
            column.validate(full=True)
        except pa.ArrowInvalid:
            raise FileError(
                f"The column {name!r} is not valid UTF-8. {_USE_SPARK_ADVICE}"
            ) from None
        target_type = _to_spark_compatible_type(column.type, physical_types)
        try:
            columns.append(column.cast(target_type))
        except pa.ArrowInvalid:  # Nanosecond precision, which a string preserves.
            if pa.types.is_nested(target_type):
                raise FileError(
                    f"Spark has no type for the column {name!r} ({column.type})."
                ) from None
            columns.append(column.cast(pa.string()))
    return pa.table(columns, table.column_names)


def _check_calendar(array: pa.Array) -> None:
    """Raise on a date before 1900, where Spark's legacy calendar differs from Arrow's."""
    is_temporal = pa.types.is_date(array.type) or pa.types.is_timestamp(array.type)
    if is_temporal and pc.any(pc.less(pc.year(array.cast(pa.timestamp("us"))), 1900)).as_py():
        raise FileError(f"It has dates before 1900 in Spark's old calendar. {_USE_SPARK_ADVICE}")


def _to_spark_compatible_type(
    arrow_type: pa.DataType, physical_types: Iterator[str]
) -> pa.DataType:
    """Return the closest type that Spark supports, consuming one of `physical_types` per leaf."""
    if isinstance(arrow_type, pa.BaseExtensionType):
        return _to_spark_compatible_type(arrow_type.storage_type, physical_types)
    if pa.types.is_struct(arrow_type):
        return pa.struct(
            [
                field.with_type(_to_spark_compatible_type(field.type, physical_types))
                for field in arrow_type
            ]
        )
    if pa.types.is_map(arrow_type):
        return pa.map_(
            *(
                _to_spark_compatible_type(child_type, physical_types)
                for child_type in (arrow_type.key_type, arrow_type.item_type)
            )
        )
    if pa.types.is_dictionary(arrow_type):
        return _to_spark_compatible_type(arrow_type.value_type, physical_types)
    if pa.types.is_nested(arrow_type):
        return pa.list_(_to_spark_compatible_type(arrow_type.value_type, physical_types))
    if next(physical_types) == "INT96":  # Spark's timestamp encoding, for instants in UTC.
        return pa.timestamp("us", "UTC")
    if pa.types.is_timestamp(arrow_type):
        return pa.timestamp("us", arrow_type.tz and "UTC")
    if pa.types.is_duration(arrow_type):
        return pa.duration("us")
    if pa.types.is_unsigned_integer(arrow_type):
        return pa.decimal128(20) if arrow_type == pa.uint64() else pa.int64()
    if pa.types.is_decimal(arrow_type):
        return (
            pa.decimal128(arrow_type.precision, arrow_type.scale)
            if arrow_type.precision <= 38
            else pa.string()
        )
    if pa.types.is_time(arrow_type) or "string" in str(arrow_type):
        return pa.string()
    if "binary" in str(arrow_type):
        return pa.binary()
    return {pa.float16(): pa.float32(), pa.date64(): pa.date32()}.get(arrow_type, arrow_type)


def _concatenate_parts(tables: list[pa.Table]) -> pa.Table:
    """Concatenate `tables` under the union of their schemas, with NULL for missing columns."""
    try:
        schema = pa.unify_schemas([table.schema for table in tables])
    except pa.ArrowException as error:
        raise FileError(
            f"Spark cannot read these parts as one table ({error}). Name one file."
        ) from error
    for index, table in enumerate(tables):
        columns_by_name = dict(zip(table.column_names, table.columns, strict=True))
        columns = [
            columns_by_name.get(field.name, pa.nulls(len(table))).cast(field.type)
            for field in schema
        ]
        tables[index] = pa.table(columns, schema)
    return pa.concat_tables(tables)
