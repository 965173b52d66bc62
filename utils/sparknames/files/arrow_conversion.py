"""Convert between Arrow tables and DataFrames on any Spark session, preserving row order."""

import contextlib
import re
from collections.abc import Iterator
from functools import reduce
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema

from sparknames.files import limits
from sparknames.files.column_names import deduplicate_column_names
from sparknames.files.errors import FileError

# Matches, in a schema's JSON, the types that do not survive an Arrow or Parquet round trip.
SPARK_ONLY_TYPE_PATTERN = re.compile(
    r'[tT]ype":"(interval[a-z ]*|variant|udt|geometry|geography|time\b)'
)

_MAX_LOCAL_RELATION_ROWS = 2_000
# Spark holds several copies of each task's input and result in the JVM heap.
_MAX_CHUNK_BYTES = 32 * limits.MEGABYTE
_JVM_STOPPED_PATTERN = re.compile(
    "SparkContext (was|has been) shut ?down|Answer from Java side is empty"
    "|py4j.reflection.* does not exist in the JVM"
)
_OUT_OF_MEMORY_PATTERN = re.compile("OutOfMemory|OUT_OF_MEMORY|Java heap space|maxResultSize")


def to_spark(spark: SparkSession, table: pa.Table) -> DataFrame:
    """Convert `table` to a DataFrame, in checkpointed chunks if it exceeds `_MAX_CHUNK_BYTES`."""
    chunks = list(_split_into_chunks(table))
    with translate_memory_errors():
        if len(chunks) > 1:
            return reduce(
                lambda left, right: left.union(right),
                (
                    _checkpoint_if_supported(_create_local_dataframe(spark, chunk))
                    for chunk in chunks
                ),
            )
        df = _create_local_dataframe(spark, table)
    # Directly on a LocalRelation, the optimizer evaluates every query in the driver, without code
    # generation. This coalesce merges no partitions; its plan node disables that optimization.
    return (
        df.coalesce(_MAX_LOCAL_RELATION_ROWS) if table.num_rows > _MAX_LOCAL_RELATION_ROWS else df
    )


def _split_into_chunks(table: pa.Table) -> Iterator[pa.Table]:
    """Bisect `table` until the estimated JVM size of each chunk is at most `_MAX_CHUNK_BYTES`."""
    estimated_jvm_bytes = table.nbytes + table.num_rows * (80 + 16 * table.num_columns)
    if estimated_jvm_bytes <= _MAX_CHUNK_BYTES or table.num_rows < 2:
        yield table
    else:
        yield from _split_into_chunks(table.slice(0, table.num_rows // 2))
        yield from _split_into_chunks(table.slice(table.num_rows // 2))


def _create_local_dataframe(spark: SparkSession, table: pa.Table) -> DataFrame:
    schema = from_arrow_schema(table.schema, prefer_timestamp_ntz=True)
    if not table.num_rows:
        return spark.createDataFrame([], schema)
    if hasattr(DataFrame, "toArrow"):
        return spark.createDataFrame(table.combine_chunks(), schema)
    # In PySpark 3.5, createDataFrame does not accept an Arrow table.
    columns = (
        [*map(_to_python_value, column)] if "map<" in str(column.type) else column.to_pylist()
        for column in table.columns
    )
    return spark.createDataFrame(list(zip(*columns, strict=True)), schema)


def _to_python_value(value: pa.Scalar) -> object:
    """Like `as_py`, but return a map as a dict: Spark does not accept a list of pairs."""
    if not value.is_valid or not pa.types.is_nested(value.type):
        return value.as_py()
    if pa.types.is_struct(value.type):
        return tuple(map(_to_python_value, value.values()))
    items: list[Any] = [*map(_to_python_value, value.values)]
    return dict(items) if pa.types.is_map(value.type) else items


def _checkpoint_if_supported(df: DataFrame) -> DataFrame:
    """Move the rows from the plan, which every task deserializes, to storage that can spill."""
    try:
        return df.localCheckpoint()
    except NotImplementedError:  # Spark Connect 3.5 has no localCheckpoint.
        return df


@contextlib.contextmanager
def translate_memory_errors() -> Iterator[None]:
    """Convert an out-of-memory error or a JVM exit into a `FileError` that states the remedy."""
    try:
        yield
    except Exception as error:
        # A local JVM exits when a task runs out of memory. The exception type depends on timing.
        exception_type_names = {
            type(exception).__name__ for exception in (error, error.__cause__, error.__context__)
        }
        has_jvm_stopped = (
            isinstance(error, ConnectionError) or "Py4JNetworkError" in exception_type_names
        )
        try:
            message = str(error)
        except Exception:  # The text of a Java exception is fetched from the JVM.
            message, has_jvm_stopped = "", True
        has_jvm_stopped = has_jvm_stopped or bool(_JVM_STOPPED_PATTERN.search(message))
        if not has_jvm_stopped and not _OUT_OF_MEMORY_PATTERN.search(message):
            raise
        raise FileError(
            f"Spark {'has stopped, perhaps because it ' if has_jvm_stopped else ''}ran out of "
            "memory. Restart Python, and start Spark with more, such as spark.driver.memory set "
            'to "4g". spark.read and df.write need less.'
        ) from error


def cast_to_display_types(df: DataFrame) -> DataFrame:
    """Cast the types that xlsx and CSV lack to the values that `show` prints.

    Timestamps are converted to the session's time zone.
    """
    positional_df = df.toDF(*(f"_{index}" for index in range(len(df.columns))))
    casts_by_type = {
        "timestamp": "CAST({} AS timestamp_ntz)",
        "float": "CAST(CAST({} AS string) AS double)",
        "variant": "to_json({})",
    }
    expressions = []
    for field in positional_df.schema:
        default_cast = (
            "CAST({} AS string)" if SPARK_ONLY_TYPE_PATTERN.search(field.json()) else "{}"
        )
        expressions.append(
            casts_by_type.get(field.dataType.simpleString(), default_cast).format(field.name)
        )
    return positional_df.selectExpr(*expressions).toDF(*df.columns)


def collect_arrow_table(df: DataFrame) -> pa.Table:
    """Collect `df` as an Arrow table, repartitioning it if one task's result would be too large."""
    positional_names = [f"_{index}" for index in range(len(df.columns))]
    positional_df = df.toDF(*positional_names)
    length_expressions = ", ".join(
        f"octet_length(CAST({name} AS string))" for name in positional_names
    )
    row_bytes_sql = (
        f"aggregate(array({length_expressions}), 0L, (total, n) -> total + coalesce(n, 0) + 4)"
    )
    with translate_memory_errors():
        total_bytes = positional_df.selectExpr(f"sum({row_bytes_sql})").collect()[0][0] or 0
        if total_bytes > limits.MAX_UNCOMPRESSED_BYTES:
            raise FileError(
                f"The table takes over {limits.MAX_UNCOMPRESSED_BYTES // limits.MEGABYTE:,} MB of "
                f"memory, the limit. {limits.LARGE_OUTPUT_ADVICE}"
            )
        if total_bytes <= _MAX_CHUNK_BYTES:
            return to_arrow(df)
        indexed_df = positional_df.selectExpr("*", "monotonically_increasing_id() AS row_id")
        table = to_arrow(indexed_df.repartition(4 * total_bytes // _MAX_CHUNK_BYTES, "row_id"))
    return (
        table.sort_by("row_id")
        .select(positional_names)
        .rename_columns(deduplicate_column_names(df.columns))
    )


def to_arrow(df: DataFrame) -> pa.Table:
    """Collect `df` as an Arrow table. Duplicate column names, as after a join, get a suffix."""
    renamed_df: Any = df.toDF(*deduplicate_column_names(df.columns))
    if hasattr(type(renamed_df), "toArrow"):
        return renamed_df.toArrow()
    # PySpark 3.5 has only private equivalents of toArrow: one for Connect, one for classic.
    if "connect" in type(renamed_df).__module__:
        return renamed_df._to_table()[0]
    batches = renamed_df._collect_as_arrow()
    return pa.Table.from_batches(batches, None if batches else to_arrow_schema(renamed_df.schema))
