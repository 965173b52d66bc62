"""Create a DataFrame whose rows are stored in the query plan."""

import json
from collections.abc import Sequence
from typing import Any

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from sparknames.backends.jvm.catalyst import get_java_class, to_java_column, to_scala_seq


def parse_schema(schema: str) -> StructType:
    return StructType.fromJson(json.loads(_parse_ddl(schema).json()))


def _parse_ddl(schema: str) -> Any:
    return get_java_class("org.apache.spark.sql.types.StructType").fromDDL(schema)


def create_local_relation(
    spark: SparkSession, rows: Sequence[dict[str, Any]], schema: str
) -> DataFrame:
    struct, rows_json = _parse_ddl(schema), json.dumps(rows)
    # One JSON string needs one py4j round trip, whereas each row would need several.
    parsed = get_java_class("org.apache.spark.sql.functions").from_json(
        to_java_column(F.lit(rows_json)),
        get_java_class("org.apache.spark.sql.types.DataTypes").createArrayType(struct),
        {"mode": "FAILFAST"},
    )
    session: Any = spark._jsparkSession
    single_row = session.createDataFrame(
        [get_java_class("org.apache.spark.sql.Row").empty()],
        get_java_class("org.apache.spark.sql.types.StructType")(),
    )
    java_rows = single_row.select(to_scala_seq([parsed])).collectAsList().get(0).getList(0)
    return DataFrame(session.createDataFrame(java_rows, struct), spark)
