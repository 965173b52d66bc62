"""Compute the match weight of each candidate pair, and keep the pairs that are worth a review.

All weights are in bits. The weight of a pair is the sum of the weights of its tokens and values.
"""

import math
from collections.abc import Sequence

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from sparknames.backends.columns import filter_without_pushdown, split_codegen_method
from sparknames.linking.agreements import Agreements
from sparknames.linking.evidence import AGREES, DIFFERS, NEAR, Evidence
from sparknames.linking.match_rules import add_match_flags, has_different_suffix
from sparknames.linking.name_comparison import compute_name_weight, weigh_names
from sparknames.linking.name_differences import describe_names
from sparknames.linking.names import NAME_FIELDS
from sparknames.linking.records import get_sides

_DIFFERENT_SUFFIX_WEIGHT = -3.0
# Equal keys rank above names that differ only in accents, punctuation or titles.
_DIFFERENT_KEY_WEIGHT = -0.25
# Where evidence agrees, a different token is more often a nickname or a new surname.
_CHANGED_NAME_WEIGHT = 3.0
_MIN_THRESHOLD = 6.0
# Above this, a long list would get no proposal for a variant of a common name.
_MAX_THRESHOLD_WITHOUT_EVIDENCE = 13.5
_SIDES = ("left", "right")


def compute_threshold(record_count: int, evidence: Sequence[Evidence]) -> float:
    """Return the lowest weight of a proposal.

    At log2(record_count), about one other record is expected to fit as well by chance. The
    threshold is lower for a short list, which is cheap to review, and lower with personal
    evidence, which rules out most chance pairs.
    """
    prior_weight = math.log2(record_count)
    has_personal_evidence = any(item.kind != "text" for item in evidence)
    threshold = 1.7 * prior_weight - 11.4 - 2.8 * has_personal_evidence
    max_threshold = prior_weight if has_personal_evidence else _MAX_THRESHOLD_WITHOUT_EVIDENCE
    return min(max(threshold, _MIN_THRESHOLD), max_threshold)


def _select_side(records: DataFrame, side: str) -> DataFrame:
    """Return `{side}_record`, and each field as `{side}_{field}`. Counts become weights."""

    def compute_weights(counts: str) -> Column:
        return F.transform(counts, lambda count: F.log2(F.col("record_count") / count))

    records = records.withColumns(
        {f"{name}_weights": compute_weights(f"{name}_counts") for name in ("token", "value")}
    )
    name_weight = compute_name_weight(*map(F.col, ("tokens", "token_weights", "letters")))
    fields = "key", "has_namesake", *NAME_FIELDS, "token_weights", "values", "value_weights"
    return records.select(
        F.col("record_id").alias(f"{side}_record"),
        name_weight.alias(f"{side}_name_weight"),
        *(F.col(field).alias(f"{side}_{field}") for field in fields),
    )


def _compute_weight(agreements: Agreements) -> Column:
    has_other_date = agreements.has([DIFFERS], "date")
    # If a token differs, the two may be relatives, for whom a shared household says nothing.
    may_be_relatives = F.col("has_different_token") & (
        has_other_date | ~agreements.has([AGREES, NEAR], "email", "date", "text")
    )
    shared_weight = F.col("household_weight") + F.when(
        has_other_date, F.col("email_weight")
    ).otherwise(0.0)
    has_changed_name = (
        F.col("has_unrelated_token") & agreements.has([AGREES, NEAR]) & ~has_other_date
    )
    return (
        F.col("name_weight")
        + F.col("evidence_weight")
        - F.when(may_be_relatives, F.greatest(shared_weight, F.lit(0.0))).otherwise(0.0)
        + F.when(has_changed_name, _CHANGED_NAME_WEIGHT).otherwise(0.0)
        + F.when(has_different_suffix(), _DIFFERENT_SUFFIX_WEIGHT).otherwise(0.0)
        + F.when(F.col("has_same_key"), 0.0).otherwise(_DIFFERENT_KEY_WEIGHT)
    )


def _describe_unpaired_record() -> Column:
    key, letters = (F.coalesce(*get_sides(field)) for field in ("key", "letters"))
    cause = (
        F.when(key.isNull(), "the name is blank or a placeholder")
        .when(letters.isNull(), "the name is too long, or is only a title")
        .otherwise("too many rows have a name like this")
    )
    return F.concat(F.lit("not compared in full: "), cause)


def score_pairs(
    candidates: DataFrame, records: DataFrame, agreements: Agreements, record_count: int
) -> DataFrame:
    """Return the `candidates` to propose, and those that have only one record.

    The result has the two record ids, `reason`, `score`, the agreement columns, and the columns
    of `add_match_flags`.
    """
    pairs = candidates
    for side in _SIDES:
        pairs = pairs.join(_select_side(records, side), f"{side}_record", "left")
    is_unpaired = F.isnull("left_record") | F.isnull("right_record")
    has_same_key = F.coalesce(F.col("left_key") == F.col("right_key"), F.lit(False))
    pairs = agreements.add_columns(pairs).withColumns(
        {
            "evidence_weight": agreements.sum_weights(),
            "household_weight": agreements.sum_weights("phone", "postcode"),
            "email_weight": agreements.sum_weights("email"),
            "has_same_key": has_same_key,
            "is_always_kept": is_unpaired
            | (has_same_key & ~agreements.has([NEAR, DIFFERS]))
            | (agreements.has([AGREES], "email") & ~agreements.has([DIFFERS], "date")),
        }
    )
    threshold = compute_threshold(record_count, agreements.evidence)

    def keep_pairs(pairs: DataFrame, weight: Column) -> DataFrame:
        return filter_without_pushdown(pairs, F.col("is_always_kept") | (weight >= threshold))

    # This upper bound removes most candidates before the names are compared.
    max_weight = F.least(*get_sides("name_weight")) + F.col("evidence_weight")
    pairs = weigh_names(keep_pairs(pairs, max_weight))
    pairs = pairs.withColumn("weight", split_codegen_method(_compute_weight(agreements)))
    pairs = describe_names(keep_pairs(pairs, F.col("weight")))
    reason = F.concat_ws("; ", "name_reason", *agreements.describe_columns())
    weight = F.greatest("weight", F.lit(1.0))
    pairs = pairs.withColumns(
        {
            "reason": F.when(is_unpaired, _describe_unpaired_record()).otherwise(reason),
            "score": F.when(~is_unpaired, F.round(weight / (weight + threshold), 4)),
        }
    )
    kept_columns = "left_record", "right_record", "reason", "score", *agreements.columns
    return add_match_flags(pairs, agreements, math.log2(record_count), kept_columns)
