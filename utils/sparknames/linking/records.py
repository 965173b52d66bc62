"""Prepare the rows of the input tables, and weigh their tokens and values by frequency.

A record stands for all rows of one table that have the same key and the same evidence. Only
records are counted, blocked and compared.
"""

from collections.abc import Sequence

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from sparknames.auditing.placeholders import is_placeholder
from sparknames.backends.columns import resolve_column, split_codegen_method
from sparknames.linking.evidence import (
    Evidence,
    build_key,
    format_value,
    hash_value,
    normalize_value,
    remove_dummy,
)
from sparknames.linking.names import NAME_FIELDS, parse_names

ColumnOrName = Column | str

# More records than this share an e-mail address or a phone number only if it is a default value,
# or belongs to an office.
_MAX_CONTACT_FREQUENCY = 20
_RECORD_FIELDS = ("record_id", "is_left", "key", "row_count", "key_row_count", "has_namesake")


def get_value_column(index: int) -> str:
    return f"value_{index}"


def get_sides(field: str) -> tuple[Column, Column]:
    """Return the columns of a pair that hold `field` of its left and of its right record."""
    return F.col(f"left_{field}"), F.col(f"right_{field}")


def select_keys(
    table: DataFrame,
    name: ColumnOrName | Sequence[ColumnOrName],
    id: ColumnOrName,
    evidence_columns: Sequence[str],
) -> DataFrame:
    """Return `id`, `name`, the name's `key`, and the match key of each evidence column."""
    parts = [name] if isinstance(name, str) or not isinstance(name, Sequence) else name
    if not parts:
        raise ValueError("name must have at least one column.")
    text = F.concat_ws(" ", *(resolve_column(table, part).cast("string") for part in parts))
    values = {
        get_value_column(index): build_key(format_value(table, column))
        for index, column in enumerate(evidence_columns)
    }
    rows = table.select(
        resolve_column(table, id).alias("id"),
        text.alias("name"),
        *(value.alias(column) for column, value in values.items()),
    )
    return rows.withColumn("key", split_codegen_method(build_key(F.col("name"))))


def prepare_rows(keys: DataFrame, evidence: Sequence[Evidence]) -> DataFrame:
    """Return each distinct row of `keys` with its parsed name, its `values` and its `record_id`.

    `keys` has the columns of `select_keys`, and `is_left`. A placeholder's key becomes NULL.
    """
    key, row_id = F.col("key"), F.col("id")
    no_id = F.raise_error(F.lit("A row's id is NULL, and link needs an id for every row."))
    # A spreadsheet's continuation row has neither an id nor a name.
    rows = keys.withColumn(
        "id",
        F.explode(F.when(row_id.isNotNull() | key.isNotNull(), F.array(F.coalesce(row_id, no_id)))),
    )
    values = []
    for index, item in enumerate(evidence):
        column = get_value_column(index)
        value = normalize_value(F.col(column), item.kind)
        rows = rows.withColumn(column, split_codegen_method(value))
        values.append(remove_dummy(F.col(column), item.kind))
    rows = rows.select(
        "is_left",
        "id",
        "name",
        F.when(~is_placeholder(key), key).alias("key"),
        F.array(*values).cast("array<string>").alias("values"),
    )
    # Rows without a key are partitioned by their values, to avoid skew.
    rows = rows.withColumn("key_hash", F.xxhash64(key, F.when(key.isNull(), F.col("values"))))
    same_key = Window.partitionBy("key_hash", "is_left", "key")
    same_record = Window.partitionBy("key_hash", "is_left", "key", "values")
    rows = rows.repartition("key_hash")  # One shuffle serves the aggregate and all windows.
    rows = rows.groupBy("key_hash", "is_left", "key", "values", "id").agg(
        F.min("name").alias("name")
    )
    rows = rows.withColumn("row_id", F.monotonically_increasing_id()).withColumns(
        {
            "record_id": F.min("row_id").over(same_record),
            "row_count": F.count("*").over(same_record),
            "is_first": row_id == F.min(row_id).over(same_record),
            "key_row_count": F.count("*").over(same_key),
            "has_namesake": F.min(row_id).over(same_key) != F.max(row_id).over(same_key),
        }
    )
    return parse_names(rows.drop("key_hash", "row_id"))


def count_frequencies(rows: DataFrame, evidence: Sequence[Evidence]) -> DataFrame:
    """Return a row for each record, with `token_counts`, `value_hashes` and `value_counts`.

    A count is the number of records, in both tables, that have the token or the value.
    """
    value_hashes = F.array(
        *(
            hash_value(F.col("values")[index], item.kind, index)
            for index, item in enumerate(evidence)
        )
    ).cast("array<long>")
    records = rows.where("is_first").withColumn("value_hashes", value_hashes)
    hashes = F.concat("value_hashes", F.transform("tokens", lambda token: F.xxhash64(token)))
    record = F.struct(*_RECORD_FIELDS, *NAME_FIELDS, "values", "value_hashes")
    features = records.select(
        "record_id", record.alias("record"), F.posexplode_outer(hashes).alias("position", "hash")
    )
    counts = features.dropna(subset="hash").groupBy("hash").count().where("count > 1")
    # Only one of a record's features carries the record through the shuffles.
    is_carrier = F.coalesce("position", F.lit(0)) == 0
    features = features.withColumn("record", F.when(is_carrier, F.col("record")))
    count = F.struct("position", F.coalesce("count", F.lit(1)).alias("count"))
    records = (
        features.join(counts, "hash", "left")
        .groupBy("record_id")
        .agg(
            F.first("record", ignorenulls=True).alias("record"),
            F.sort_array(F.collect_list(count))["count"].alias("counts"),
        )
        .select("record.*", "counts")
    )
    values, value_counts = [], []
    for index, item in enumerate(evidence):
        value, value_count = F.col("values")[index], F.col("counts")[index]
        if item.kind in ("email", "phone"):
            is_personal = value_count <= _MAX_CONTACT_FREQUENCY
            value = F.when(is_personal, value)
            value_count = F.when(is_personal, value_count).otherwise(1)
        values.append(value)
        value_counts.append(value_count)
    return records.withColumns(
        {
            "token_counts": F.slice("counts", len(evidence) + 1, F.size("tokens")),
            "values": F.array(*values).cast("array<string>"),
            "value_counts": F.array(*value_counts).cast("array<long>"),
        }
    ).drop("counts")
