"""`link`: from one table or two to pairs of rows, each with a verdict, a reason and a score."""

from collections.abc import Mapping, Sequence

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from sparknames.backends.columns import require_spark_dataframe
from sparknames.linking.agreements import Agreements
from sparknames.linking.blocks import find_candidates
from sparknames.linking.checkpoints import create_checkpoint
from sparknames.linking.evidence import KINDS, Evidence, detect_kinds
from sparknames.linking.ranking import select_best_pairs
from sparknames.linking.records import (
    ColumnOrName,
    count_frequencies,
    prepare_rows,
    select_keys,
)
from sparknames.linking.scoring import score_pairs

# Frequencies in a shorter list say little, so it is weighed as a sample of this many records.
_MIN_RECORD_COUNT = 1000
_PAIR_COLUMNS = ("left_id", "right_id", "left_name", "right_name", "verdict", "reason", "score")


def link(
    left: DataFrame,
    right: DataFrame | None = None,
    *,
    name: ColumnOrName | Sequence[ColumnOrName] = "name",
    id: ColumnOrName = "id",
    also: Sequence[str | tuple[str, str]] = (),
    right_name: ColumnOrName | Sequence[ColumnOrName] | None = None,
    right_id: ColumnOrName | None = None,
    kinds: Mapping[str, str] | None = None,
) -> DataFrame:
    """Return the pairs of rows that may be one person, across two tables or within `left`.

    `name` may be several columns. `also` lists evidence columns, each as one name or as
    (left name, right name). `kinds` maps a left name to "email", "phone", "date", "postcode" or
    "text"; other columns' kinds are detected. Only the verdict `match` needs no review. A row that
    was not compared in full has a result row with NULL for its partner. The call reads the tables.

    >>> shop = small_frame(spark, [(1, "Ann Lee"), (2, "Mira T. Voss")], "id int, name string")
    >>> club = small_frame(spark, [(7, "ANN LEE"), (8, "Voss, Mira")], "id int, name string")
    >>> link(shop, club).orderBy("left_id").select("right_id", "verdict", "reason").collect()
    [Row(right_id=7, verdict='match', reason='the same name'), \
Row(right_id=8, verdict='review', reason='a middle name, word order')]
    """
    require_spark_dataframe(left, "left")
    if right is not None:
        require_spark_dataframe(right, "right")
    column_pairs = [*map(_parse_column_pair, [also] if isinstance(also, str) else also)]
    labels = [left_column for left_column, _ in column_pairs]
    right_columns = [right_column for _, right_column in column_pairs]
    _validate_evidence(labels, kinds or {})
    same_list = right is None
    keys = select_keys(left, name, id, labels).withColumn("is_left", F.lit(None).cast("boolean"))
    sources = [(left, labels)]
    if right is not None:
        sources.append((right, right_columns))
        name, id = name if right_name is None else right_name, id if right_id is None else right_id
        right_keys = select_keys(right, name, id, right_columns)
        keys = _union_sides(keys, right_keys)
    elif right_name is not None or right_id is not None or labels != right_columns:
        raise ValueError("Columns of a right-hand list are named, but there is no such list.")

    detected_kinds = detect_kinds(sources) if labels else []
    evidence = [
        Evidence(label, (kinds or {}).get(label, kind))
        for label, kind in zip(labels, detected_kinds, strict=True)
    ]
    rows = create_checkpoint(prepare_rows(keys, evidence))
    record_count = max(rows.where("is_first").count(), _MIN_RECORD_COUNT)
    records = count_frequencies(rows, evidence).withColumn("record_count", F.lit(record_count))
    records = create_checkpoint(records)
    candidates = find_candidates(records, bool(evidence), same_list)
    agreements = Agreements(evidence)
    scored = score_pairs(candidates, records, agreements, record_count)
    pairs = select_best_pairs(scored, rows, same_list)
    if not same_list:
        pairs = pairs.withColumns(
            {f"{side}_id": F.col(f"{side}_id.{side}") for side in ("left", "right")}
        )
    agreement_names = (f"{label}_agreement" for label in labels)
    return pairs.select(*_PAIR_COLUMNS, *agreements.columns).toDF(*_PAIR_COLUMNS, *agreement_names)


def _parse_column_pair(column: str | tuple[str, str]) -> tuple[str, str]:
    match column:
        case str():
            return column, column
        case (str(left_column), str(right_column)):
            return left_column, right_column
    raise TypeError(f"Each of `also` is a column's name, or a pair of names, not {column!r}.")


def _validate_evidence(labels: Sequence[str], kinds: Mapping[str, str]) -> None:
    for label, kind in kinds.items():
        if label not in labels:
            raise ValueError(f"kinds has the column {label!r}, which is not in also={labels}.")
        if kind not in KINDS:
            raise ValueError(f"kinds[{label!r}] must be one of {', '.join(KINDS)}; got {kind!r}.")


def _union_sides(left: DataFrame, right: DataFrame) -> DataFrame:
    """Return the rows of both tables. `id` becomes a struct, since the two id types may differ."""
    id_types = {"left": left.schema["id"].dataType, "right": right.schema["id"].dataType}

    def tag_side(keys: DataFrame, side: str) -> DataFrame:
        fields = [
            (F.col("id") if name == side else F.lit(None).cast(id_type)).alias(name)
            for name, id_type in id_types.items()
        ]
        row_id = F.when(F.isnotnull("id"), F.struct(*fields))
        return keys.withColumns({"id": row_id, "is_left": F.lit(side == "left")})

    return tag_side(left, "left").unionByName(tag_side(right, "right"))
