"""The PySpark functions that the workbench runs.

The panels show each function's source for learners to copy. So a function may use only its own
parameters and the names that `steps.IMPORTS` defines, and must be valid in Python 3.11.
"""

from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from sparknames import clean_name, match_key, normalize, problems, small_frame


def add_row_numbers(df: DataFrame, id_column: str) -> DataFrame:
    """Number the rows from 1. The checkpoint keeps the numbers from changing later."""
    position = F.row_number().over(Window.orderBy(F.monotonically_increasing_id()))
    return df.withColumn(id_column, position.cast("long")).localCheckpoint()


def find_affected_rows(df: DataFrame, column: str, problem: str, id_column: str) -> DataFrame:
    """Return the ids of the rows in which `column` has `problem`."""
    return df.where(F.array_contains(problems(column), problem)).select(id_column)


def add_keys(
    df: DataFrame, name_columns: list[str], policy: str, clean_column: str, key_column: str
) -> DataFrame:
    """Add the clean name and the key. A name with no letter or digit gets a NULL key."""
    name = F.concat_ws(" ", *name_columns)
    key = match_key(name)
    if policy != "match_key":
        strict_key = clean_name(name) if policy == "clean_name" else normalize(name, policy)
        key = F.when(key.isNotNull(), strict_key)
    return df.withColumns({clean_column: clean_name(name), key_column: key})


def count_keys(df: DataFrame, name_columns: list[str], key_column: str) -> DataFrame:
    """Count the rows that have a key, their distinct spellings and their distinct keys."""
    name = F.concat_ws(" ", *name_columns)
    keyed = df.where(F.col(key_column).isNotNull())
    return keyed.select(F.count("*"), F.count_distinct(name), F.count_distinct(key_column))


def add_key_hash(df: DataFrame, key_column: str, hash_column: str) -> DataFrame:
    """Add a hash of the key as evidence, so that pairs whose keys differ go to review."""
    # link compares evidence by its match_key, which would make the keys themselves equal again.
    return df.withColumn(hash_column, F.sha2(key_column, 256))


def checkpoint_pairs(pairs: DataFrame) -> DataFrame:
    """Compute the pairs once, without the names, because every later step reads them."""
    return pairs.drop("left_name", "right_name").localCheckpoint()


def hold_matches(pairs: DataFrame, left_ids: list[int], right_ids: list[int]) -> DataFrame:
    """Change the verdict from match to review for each pair that has one of these ids."""
    has_id = F.col("left_id").isin(left_ids) | F.col("right_id").isin(right_ids)
    is_held = (F.col("verdict") == "match") & has_id
    held_reason = "an earlier no for this row or a similar row was not kept"
    reason = F.concat_ws("; ", "reason", F.when(is_held, held_reason))
    verdict = F.when(is_held, "review").otherwise(F.col("verdict"))
    return pairs.withColumns({"reason": reason, "verdict": verdict})


def sort_by_score(pairs: DataFrame) -> DataFrame:
    return pairs.orderBy(F.desc("score"), "left_id", "right_id")


def add_decisions(
    spark: SparkSession, pairs: DataFrame, decisions: list[tuple[int, int, str]]
) -> DataFrame:
    """Add the column `decision`. The full join also keeps a pair that link did not propose."""
    schema = "left_id long, right_id long, decision string"
    return pairs.join(small_frame(spark, decisions, schema), ["left_id", "right_id"], "full")


def describe_conflicts(
    spark: SparkSession, groups: DataFrame, rejected_pairs: list[tuple[str, str]]
) -> DataFrame:
    """Replace the two ids in `conflict` with the names and row numbers of that rejected pair."""
    rejected = small_frame(spark, rejected_pairs, "ids string, names string")
    ids = F.array_join(F.regexp_extract_all("conflict", F.lit("([0-9]+)")), " ")
    text = F.concat(F.lit("A chain of pairs joins "), "names", F.lit(", which you rejected."))
    joined = groups.withColumn("ids", ids).join(rejected, "ids", "left")
    return joined.select("side", "id", "group", F.coalesce(text, "conflict").alias("conflict"))


def list_groups(groups: DataFrame) -> DataFrame:
    """Return one row for each group, with an array of its members."""
    members = F.sort_array(F.collect_list(F.struct("side", "id")))
    return groups.groupBy("group", "conflict").agg(members.alias("rows")).orderBy("group")


def build_notes(decided: DataFrame, groups: DataFrame, same_list: bool) -> DataFrame:
    """Return `groups` plus a `note` for each row that still needs a review."""
    undecided = decided.where("verdict = 'review' AND decision IS NULL")
    is_unpaired = F.col("left_id").isNull() | F.col("right_id").isNull()
    note = F.when(is_unpaired, "not fully compared").otherwise("has an undecided pair")
    right_side = F.lit("left" if same_list else "right")
    both_rows = F.stack(F.lit(2), F.lit("left"), "left_id", right_side, "right_id")
    notes = undecided.select(both_rows.alias("side", "id"), note.alias("note"))
    notes = notes.groupBy("side", "id").agg(F.max("note").alias("note"))
    return groups.join(notes, ["side", "id"], "full")


def join_files(
    first: DataFrame, second: DataFrame, decided: DataFrame, first_id: str, second_id: str
) -> DataFrame:
    """Return the matches and accepted pairs, and each file's rows that have no partner."""
    kept = decided.where("coalesce(decision = 'yes', verdict = 'match')")
    joined = first.select(F.col(first_id).alias("left_id")).join(kept, "left_id", "left")
    joined = joined.join(second.select(F.col(second_id).alias("right_id")), "right_id", "full")
    side = F.when(F.col("left_id").isNull(), "right").otherwise("left")
    return joined.withColumns({"side": side, "id": F.coalesce("left_id", "right_id")})


def build_outcomes(joined: DataFrame, notes: DataFrame, manual_reason: str) -> DataFrame:
    """Give each row of `joined` an outcome, a reason and its position in the export."""
    outcome = (
        F.when(F.col("right_id").isNull(), "only in first")
        .when(F.col("left_id").isNull(), "only in second")
        .when(F.col("conflict").isNotNull(), "conflict")
        .when(F.col("decision") == "yes", "accepted")
        .otherwise("match")
    )
    is_unpaired = F.col("left_id").isNull() | F.col("right_id").isNull()
    pair_reason = F.coalesce("conflict", "reason", F.lit(manual_reason))
    reason = F.when(is_unpaired, F.col("note")).otherwise(pair_reason)
    outcomes = joined.join(notes, ["side", "id"], "left").select(
        "left_id", "right_id", outcome.alias("outcome"), reason.alias("reason")
    )
    pairs_first = Window.orderBy(is_unpaired, F.asc_nulls_last("left_id"), "right_id")
    return outcomes.withColumn("position", F.row_number().over(pairs_first)).localCheckpoint()


def build_one_file_export(
    first: DataFrame, notes: DataFrame, id_column: str, column_names: list[str]
) -> DataFrame:
    """Return every row and column of the file, with the row's group and note."""
    row_id = F.col(f"a.{id_column}")
    rows = first.alias("a").join(notes.alias("n"), F.col("n.id") == row_id, "left")
    group, note = F.coalesce("n.group", row_id), F.coalesce("n.conflict", "n.note")
    return rows.orderBy(row_id).select("a.*", group, note).toDF(*column_names)


def build_two_file_export(
    first: DataFrame,
    second: DataFrame,
    outcomes: DataFrame,
    groups: DataFrame,
    first_id: str,
    second_id: str,
    column_names: list[str],
) -> DataFrame:
    """Return each outcome with all columns of both files, and the first file's group."""
    left_id, right_id = F.col("o.left_id"), F.col("o.right_id")
    rows = (
        outcomes.alias("o")
        .join(first.alias("a"), left_id == F.col(f"a.{first_id}"), "left")
        .join(groups.alias("g"), left_id == F.col("g.id"), "left")
        .join(second.alias("b"), right_id == F.col(f"b.{second_id}"), "left")
        .orderBy("o.position")
    )
    group = F.coalesce("g.group", left_id)
    return rows.select("o.outcome", "o.reason", "a.*", group, "b.*").toDF(*column_names)
