"""Create a small DataFrame without starting a Python worker."""

import contextlib
import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import types as T

from sparknames.backends import jvm

_SURROGATE = re.compile("[\ud800-\udfff]")


def small_frame(spark: SparkSession, rows: Iterable[Sequence[Any]], schema: str) -> DataFrame:
    """Create a DataFrame of some thousands of rows of text, numbers and booleans.

    This is faster than `createDataFrame`: the rows are stored in the query plan, so Spark needs no
    Python worker to read them.

    >>> small_frame(spark, [(1, "Ada"), (2, None)], "id int, name string").collect()
    [Row(id=1, name='Ada'), Row(id=2, name=None)]
    """
    rows = list(rows)
    if jvm.is_classic(spark):
        with contextlib.suppress(*jvm.INTERNAL_API_ERRORS):
            struct = jvm.parse_schema(schema)
            if len(set(struct.names)) < len(struct.names):
                raise ValueError(f"schema has a duplicate column name: {schema}")
            records = [
                row if isinstance(row, dict) else dict(zip(struct.names, row, strict=True))
                for row in rows
            ]
            cells = (
                (record.get(field.name), field.dataType) for record in records for field in struct
            )
            if all(_is_json_compatible(value, data_type) for value, data_type in cells):
                return jvm.create_local_relation(spark, records, schema)
    return spark.createDataFrame(rows, schema)


def _is_json_compatible(value: Any, data_type: T.DataType) -> bool:
    """Return whether JSON converts `value` to `data_type` exactly as `createDataFrame` does."""
    match value:
        case None:
            return True
        case str() if isinstance(data_type, T.StringType):
            if _SURROGATE.search(value):
                raise ValueError(f"{value!a} has a lone surrogate, which UTF-8 cannot encode.")
            return True
        case bool():
            return isinstance(data_type, T.BooleanType)
        case int() if isinstance(data_type, T.IntegralType):
            return True
        case int() | float():
            return isinstance(data_type, T.DoubleType) and math.isfinite(value)
        case list() | tuple() if isinstance(data_type, T.ArrayType):
            return all(_is_json_compatible(item, data_type.elementType) for item in value)
    return False
