"""Give each scored pair its verdict, and keep each row's matches or its best proposals."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

_MAX_PROPOSALS = 3  # For each row. Ties with the last one are kept too.
_SIDES = ("left", "right"), ("right", "left")
_SIDE_FIELDS = ("id", "name", "key", "date")


def _join_rows(pairs: DataFrame, rows: DataFrame, same_list: bool) -> DataFrame:
    """Add the id and the name of each row that a record stands for.

    Within one list, a record's first row is paired with its other rows, and with other records.
    """
    is_paired_with_itself = F.col("left_record").eqNullSafe(F.col("right_record"))
    within_list = {
        "left": F.col("left_is_first") | F.isnull("right_record"),
        "right": F.col("right_is_first") != is_paired_with_itself,
    }
    for side, _ in _SIDES:
        fields = "record_id", "id", "name", "is_first"
        side_rows = rows.select(*(F.col(field).alias(f"{side}_{field}") for field in fields))
        condition = F.col(f"{side}_record") == F.col(f"{side}_record_id")
        pairs = pairs.join(
            side_rows, condition & (within_list[side] | F.lit(not same_list)), "left"
        )
        pairs = pairs.drop(f"{side}_record_id", f"{side}_is_first")
    return pairs.drop("left_record", "right_record")


def _add_mirrored_pairs(pairs: DataFrame) -> DataFrame:
    """Return each pair of different ids in both orders, so that both of its rows rank it."""
    names = [f"{side}_{field}" for side, _ in _SIDES for field in _SIDE_FIELDS]
    mirrored_names = [f"{other}_{field}" for _, other in _SIDES for field in _SIDE_FIELDS]
    both_orders = F.stack(F.lit(2), *names, *mirrored_names).alias(*names)
    pairs = pairs.where(~F.col("left_id").eqNullSafe(F.col("right_id")))
    return pairs.select(both_orders, *(name for name in pairs.columns if name not in names))


def _get_partition(side: str) -> list[Column]:
    # Unpaired rows of the other side are partitioned by their own id, to avoid skew on NULL.
    return [F.col(f"{side}_id"), F.col(f"{side}_salt")]


def _add_ranks(pairs: DataFrame, side: str, other: str) -> DataFrame:
    """Add how the row on `side` ranks the pair among all of its pairs."""
    same_row = Window.partitionBy(*_get_partition(side))
    same_name = Window.partitionBy(*_get_partition(side), f"{side}_key")
    # A row without a date may fit both a parent and a child, and must not join the two.
    partner_date = F.when(F.col("is_safe") & F.isnull(f"{side}_date"), F.col(f"{other}_date"))
    is_ambiguous = F.min(partner_date).over(same_row) != F.max(partner_date).over(same_row)
    return pairs.withColumns(
        {
            f"{side}_rank": F.rank().over(same_row.orderBy(F.desc("score"))),
            # The default frame includes ties.
            f"{side}_has_rival": F.count("*").over(same_name.orderBy(F.desc("score"))) > 1,
            f"{side}_is_ambiguous": F.coalesce(is_ambiguous, F.lit(False)),
        }
    )


def select_best_pairs(scored: DataFrame, rows: DataFrame, same_list: bool) -> DataFrame:
    """Return the pairs of rows to report, with `verdict`. A pair of ids occurs once."""
    pairs = _join_rows(scored, rows, same_list)
    if same_list:
        pairs = _add_mirrored_pairs(pairs)
    pairs = pairs.withColumns(
        {
            f"{side}_salt": F.when(F.isnull(f"{side}_id"), F.col(f"{other}_id"))
            for side, other in _SIDES
        }
    )
    # An id may have several names or values. One shuffle serves this window and the next ones.
    pairs = pairs.repartition(*_get_partition("left"))
    names = F.least("left_name", "right_name"), F.greatest("left_name", "right_name")
    best_first = Window.partitionBy(*_get_partition("left"), "right_id").orderBy(
        F.desc("is_safe"), F.desc("score"), "reason", *names, "left_name"
    )
    pairs = pairs.withColumn("position", F.row_number().over(best_first)).where("position = 1")
    for side, other in _SIDES:
        pairs = _add_ranks(pairs, side, other)

    is_equal_name = F.col("is_equal_name")
    has_rival = F.col("left_has_rival") | F.col("right_has_rival") | ~F.col("is_distinctive")
    is_match = F.col("is_safe") & ~F.col("left_is_ambiguous") & ~F.col("right_is_ambiguous")
    if not same_list:
        is_match |= is_equal_name & ~has_rival
    pairs = pairs.withColumn("is_match", is_match)
    is_match = F.col("is_match")
    for side, _ in reversed(_SIDES):
        same_row = Window.partitionBy(*_get_partition(side))
        pairs = pairs.withColumn(f"{side}_is_matched", F.max(is_match).over(same_row))

    def is_proposed_for(side: str) -> Column:
        is_among_best = (F.col(f"{side}_rank") <= _MAX_PROPOSALS) | F.isnull("score")
        return F.isnotnull(f"{side}_id") & ~F.col(f"{side}_is_matched") & is_among_best

    is_ruled_out = F.col("has_difference") & (F.col("left_is_matched") | F.col("right_is_matched"))
    pairs = pairs.where(
        is_match | ((is_proposed_for("left") | is_proposed_for("right")) & ~is_ruled_out)
    )
    if same_list:
        pairs = pairs.where(F.coalesce(F.col("left_id") < F.col("right_id"), F.isnull("right_id")))
    rival_note = F.when(
        is_equal_name & ~is_match & F.lit(not same_list), "another row has this name too"
    )
    return pairs.withColumns(
        {
            "verdict": F.when(is_match, "match").otherwise("review"),
            "reason": F.concat_ws("; ", "reason", rival_note),
        }
    )
