"""Find the candidate pairs: the records that share a block.

A block is a hash of something that two records of one person are likely to share. See
https://en.wikipedia.org/wiki/Record_linkage for the idea.
"""

from functools import lru_cache

from pyspark.sql import Column, DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from sparknames.backends.columns import zip_arrays
from sparknames.linking.name_comparison import may_be_similar

# A block with more pairs of rows is skipped, so the work is linear in the number of rows.
MAX_BLOCK_PAIRS = 2500
# A rare token or value is a block by itself. A short list can afford a higher count as rare.
_RARE_COUNT_RANGE = 6, 25
_RARE_PAIR_BUDGET = 300_000
# Up to this count, a value is combined with the start of a token, and so survives a typo.
_MAX_PREFIX_BLOCK_COUNT = 50
_MIN_COMMON_NAME_ROWS = 20

# Indexes in the array of `_build_token_pair_blocks`.
_BOTH_TOKENS, _HAS_INITIAL, _IS_INITIAL = 0, 4, 5
_UNCOMPARABLE_BLOCK = 0  # The block of every name that has no tokens. It is always skipped.


def _build_substring_blocks(letters: Column) -> Column:
    """Return blocks for a name without spaces. One typo leaves two of its thirds unchanged."""
    blocks = []
    for length in (F.length(letters), F.length(letters) - 1):  # The partner may be shorter.
        third = F.greatest(F.lit(1), (length / 3).cast("int"))
        blocks += [
            F.xxhash64(F.left(letters, 2 * third), F.lit("start")),
            F.xxhash64(F.left(letters, third), F.right(letters, third)),
            F.xxhash64(F.right(letters, 2 * third), F.lit("end")),
        ]
    return F.array_distinct(F.array(*blocks))


def _build_whole_name_blocks() -> Column:
    letters, tokens = F.col("letters"), F.col("tokens")
    # Scripts with optional spaces, such as Thai and Japanese, have three bytes per letter.
    is_unspaced = (F.size(tokens) == 1) | (F.octet_length(letters) > 2 * F.length(letters))
    # The letters in any order. Without e, so that Jürgen Müller and Juergen Mueller share it.
    anagram = F.xxhash64(F.sort_array(F.split(F.replace(letters, F.lit("e")), "")))
    rare_tokens = zip_arrays(
        tokens,
        "token_counts",
        lambda token, count: F.when(count.between(2, F.col("max_rare_count")), F.xxhash64(token)),
    )
    substrings = F.when(is_unspaced, _build_substring_blocks(letters)).otherwise(F.array())
    key_block = F.when(F.col("key").isNotNull(), F.xxhash64("key"))
    return F.when(letters.isNull(), F.array(key_block, F.lit(_UNCOMPARABLE_BLOCK))).otherwise(
        F.concat(F.array(anagram), substrings, rare_tokens)
    )


def _list_token_pairs() -> Column:
    """Pair each frequent `token` with each `other` one. A pair of NULLs is the whole name."""

    def build_pair(token: Column, other: Column) -> Column:
        return F.struct(token.alias("token"), other.alias("other"))

    frequent_tokens = F.filter(
        "tokens",
        lambda token, index: (
            (F.col("token_counts")[index] > F.col("max_rare_count")) & (F.length(token) > 1)
        ),
    )
    pairs = F.transform(
        frequent_tokens,
        lambda token: F.transform(
            F.filter("tokens", lambda other: other != token), lambda other: build_pair(token, other)
        ),
    )
    null = F.lit(None).cast("string")
    return F.concat(F.array(build_pair(null, null)), F.flatten(pairs))


def _build_token_pair_blocks() -> Column:
    """Return the blocks of `token` with all of `other`, and with each part of `other`."""
    token, other, tokens, is_left = map(F.col, ("token", "other", "tokens", "is_left"))
    initial, length = F.substring(other, 1, 1), F.length(other)
    is_outer = (other == tokens[0]) | (other == F.element_at(tokens, -1))
    return F.array(
        F.when((token < other) | (length == 1), F.xxhash64(token, other, F.lit("both"))),
        F.when(length > 2, F.xxhash64(token, F.substring(other, 1, 3))),
        F.when(length > 2, F.xxhash64(token, F.substring(other, -3, 3), F.lit("end"))),
        # A typo in a short token can change both its first three letters and its last three.
        F.when(length < 7, F.xxhash64(token, initial, F.substring(other, -1, 1))),
        # Many names share a token and an initial. They are paired only with names in which that
        # initial is (nearly) the whole token, never with each other.
        F.xxhash64(token, initial, is_left),
        F.when((length < 3) & is_outer, F.xxhash64(token, initial, ~is_left)),
    )


def _build_evidence_blocks() -> Column:
    """Return the blocks of the value `value_hash`, which `count` records share."""
    value, count = F.col("value_hash"), F.col("count")

    def is_selective(other_count: Column) -> Column:
        """Return whether at most one record is expected to have both by chance."""
        return count * other_count <= F.col("record_count")

    with_tokens = zip_arrays(
        "tokens",
        "token_counts",
        lambda token, token_count: F.when(
            count <= _MAX_PREFIX_BLOCK_COUNT, F.xxhash64(value, F.substring(token, 1, 2))
        ).when(
            (token_count > F.col("max_rare_count")) & is_selective(token_count),
            F.xxhash64(value, token),
        ),
    )
    with_values = zip_arrays(
        "value_hashes",
        "value_counts",
        lambda other, other_count: F.when(
            (value < other) & (other_count > F.col("max_rare_count")) & is_selective(other_count),
            F.xxhash64(value, other),
        ),
    )
    # The blocks of a common name may be too large, so it is also combined with every value.
    is_common = F.col("key_row_count") >= _MIN_COMMON_NAME_ROWS
    with_name = F.array(F.when(is_common, F.xxhash64(value, "key", F.lit("name"))))
    return F.when(count <= F.col("max_rare_count"), F.array(value)).otherwise(
        F.array_distinct(F.concat(with_tokens, with_values, with_name))
    )


@lru_cache(maxsize=1)
def _build_steps(session: SparkSession) -> tuple[list[Column], list[Column]]:
    """Return the columns to add in turn, for name blocks and for evidence blocks."""
    token = F.col("token")
    name_blocks = F.when(token.isNull(), F.col("name_blocks")).otherwise(_build_token_pair_blocks())
    is_partial = token.isNotNull() & (F.col("index") != _BOTH_TOKENS)
    shared_values = F.filter(
        F.arrays_zip("value_hashes", "value_counts"), lambda value: value["value_counts"] > 1
    )
    # An inner explode makes Spark add a filter, which evaluates its argument a second time.
    name_steps = [
        _build_whole_name_blocks().alias("name_blocks"),
        F.inline_outer(_list_token_pairs()),
        F.posexplode_outer(name_blocks).alias("index", "block"),
        F.when(is_partial, F.col("other")).alias("partial_token"),
    ]
    evidence_steps = [
        F.inline(shared_values).alias("value_hash", "count"),
        F.explode_outer(_build_evidence_blocks()).alias("block"),
    ]
    return name_steps, evidence_steps


def _list_blocks(records: DataFrame, has_evidence: bool) -> DataFrame:
    """Return a row for each block of each record.

    `partial_token` is the token of which the block has only a part, if any. `side` is true or false
    if the record is paired only with records of the opposite side, and NULL otherwise.
    """
    name_steps, evidence_steps = _build_steps(records.sparkSession)
    lowest, highest = map(F.lit, _RARE_COUNT_RANGE)
    max_rare_count = F.greatest(lowest, F.least(_RARE_PAIR_BUDGET / F.col("record_count"), highest))
    names = values = records.withColumn("max_rare_count", max_rare_count)
    for column in name_steps:
        names = names.select("*", column)
    index = F.when(F.col("partial_token").isNotNull(), F.col("index"))
    side = F.coalesce(
        "is_left", F.when(index.isin(_HAS_INITIAL, _IS_INITIAL), index == _IS_INITIAL)
    )
    shared_columns = "block", "record_id", "is_left", "row_count"
    is_whole_name = (F.isnull("token") & ((F.col("index") == 0) | F.isnull("letters"))).alias(
        "is_whole_name"
    )
    blocks = names.select(*shared_columns, side.alias("side"), "partial_token", is_whole_name)
    if has_evidence:
        for column in evidence_steps:
            values = values.select("*", column)
        values = values.select(*shared_columns, F.col("is_left").alias("side"))
        blocks = blocks.unionByName(values, allowMissingColumns=True)
    return blocks.where(F.isnotnull("block"))


def find_candidates(records: DataFrame, has_evidence: bool, same_list: bool) -> DataFrame:
    """Return the distinct pairs `left_record`, `right_record` that share a block.

    A record whose whole name is a skipped block is also paired with NULL. With `same_list`, a
    record that stands for several rows is also paired with itself.
    """
    blocks = _list_blocks(records, has_evidence)
    side, record_id = F.col("side"), F.col("record_id")
    in_block = Window.partitionBy("block")
    # Within one list, only the first row of a record is paired with other records.
    row_count = F.lit(1) if same_list else F.col("row_count")
    left_count, right_count = (
        F.sum(F.when(F.coalesce(is_on_side, F.lit(True)), row_count)).over(in_block)
        for is_on_side in (side, ~side)
    )
    pair_count = F.when(side.isNull(), left_count * (left_count - 1) / 2).otherwise(
        left_count * right_count
    )
    is_skipped = (F.col("block") == _UNCOMPARABLE_BLOCK) | (F.col("pair_count") > MAX_BLOCK_PAIRS)
    blocks = blocks.withColumn("pair_count", pair_count).withColumn("is_skipped", is_skipped)
    is_skipped = F.col("is_skipped")
    blocks = blocks.where(
        F.when(is_skipped, F.col("is_whole_name")).otherwise(F.col("pair_count") > 0)
    )

    # Each record is paired with those that sort before it in its block.
    order = F.coalesce(side.cast("long"), record_id)
    preceding = in_block.orderBy(order).rangeBetween(Window.unboundedPreceding, -1)
    partner = F.struct(record_id.alias("partner"), F.col("partial_token").alias("partner_token"))
    blocks = blocks.withColumn(
        "partners", F.collect_list(F.when(~is_skipped, partner)).over(preceding)
    )
    pairs = blocks.select("*", F.inline_outer("partners"))
    token, partner_token, partner = map(F.col, ("partial_token", "partner_token", "partner"))
    # If the two tokens are equal, the pair also comes from the block that has both whole.
    is_similar = token.isNull() | ((token != partner_token) & may_be_similar(token, partner_token))
    pairs = pairs.where(is_skipped | ((partner != record_id) & is_similar))
    if not same_list:
        is_left = F.col("is_left")
        sides = F.when(is_left, record_id), F.when(is_left, partner).otherwise(record_id)
        return pairs.select(*sides).toDF("left_record", "right_record").distinct()
    sides = F.least(record_id, partner), F.when(~is_skipped, F.greatest(record_id, partner))
    repeated = records.where("row_count > 1").select(record_id, record_id)
    return pairs.select(*sides).union(repeated).toDF("left_record", "right_record").distinct()
