"""Describe how two compared names differ, for the reviewer and for the match rules."""

from functools import lru_cache

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from sparknames.backends.columns import split_codegen_method
from sparknames.linking.name_comparison import RANKS, get_level_field
from sparknames.linking.records import get_sides

_ACCENTED_LATIN_LETTER = "[\u00c0-\u024f\u1e00-\u1eff]"
# A spelling that is 16 times rarer than its neighbour is a typo, not a relative's similar name.
_MIN_TYPO_WEIGHT_GAP = 4
_MIN_RARE_TOKEN_WEIGHT = 15  # For a spelling this rare, twice as rare is enough.


def _describe_differences() -> Column:
    comparison = F.col("comparison")
    bare_keys = [F.regexp_replace(key, r"[^\p{L}\p{M}\p{N}]", "") for key in get_sides("key")]
    has_other_affixes = F.col("left_affixes") != F.col("right_affixes")
    is_reordered = F.col("left_is_reordered") != F.col("right_is_reordered")
    spelling = (
        F.when(has_other_affixes | is_reordered, None)
        .when(bare_keys[0] == bare_keys[1], "spaces or punctuation")
        .when(F.length(F.col("left_letters")) == F.octet_length(F.col("left_letters")), "accents")
        .otherwise("variant letters or marks")
    )
    has_same_token_count = F.size(F.col("left_tokens")) == F.size(F.col("right_tokens"))
    by_tokens = F.concat(
        F.transform(F.col("alignments")["rank"], lambda rank: get_level_field("reason", rank)),
        F.array(
            F.when(F.col("middle_count") > 0, "a middle name"),
            F.when(
                (F.col("outer_count") > 0) & ~(has_same_token_count & F.col("has_different_token")),
                "an extra name",
            ),
            F.when(F.col("is_permuted") & ~F.col("has_different_token"), "word order"),
        ),
    )
    respaced_edit = F.when(has_same_token_count, "one letter").otherwise("one letter, and spaces")
    differences = F.concat(
        F.when(comparison == "same_letters", F.array(spelling))
        .when(comparison == "rotation", F.array(F.lit("word order")))
        .when(comparison == "respaced_edit", F.array(respaced_edit))
        .otherwise(by_tokens),
        F.array(F.when(is_reordered, "word order"), F.when(has_other_affixes, "a title or suffix")),
    )
    return (
        F.when(F.col("left_key") == F.col("right_key"), "the same name")
        .when(comparison.isNull(), "a name cannot be compared")
        .otherwise(
            F.regexp_replace(
                F.array_join(F.array_distinct(differences), ", "),
                "^$",
                "a particle or a repeated word",
            )
        )
    )


def _build_classification_steps() -> list[dict[str, Column]]:
    comparison = F.col("comparison")
    alignments, ranks = F.col("alignments"), F.col("alignments")["rank"]

    def classify_token(alignment: Column, index: Column) -> Column:
        """Return 0 for the same word, 1 for a compatible word, and 2 for another word."""
        rank, other_index = alignment["rank"], alignment["index"]
        token, other = F.col("shorter_tokens")[index], F.col("longer_tokens")[other_index]
        weights = F.col("shorter_weights")[index], F.col("longer_weights")[other_index]
        is_rare = F.greatest(*weights) >= _MIN_RARE_TOKEN_WEIGHT
        is_misspelling = F.abs(weights[0] - weights[1]) >= F.when(is_rare, 0.9).otherwise(
            _MIN_TYPO_WEIGHT_GAP
        )
        # Siblings' names often differ at one end only: Daniel and Daniela, Jayden and Kayden.
        is_inner_edit = (
            (F.length(token) > 5)
            & (F.substring(token, 1, 1) == F.substring(other, 1, 1))
            & (F.substring(token, -1, 1) == F.substring(other, -1, 1))
        )
        is_one_edit = rank <= RANKS["transposition"]
        is_middle = index.between(1, F.size(alignments) - 2)
        return (
            F.when(rank <= RANKS["umlaut"], 0)
            .when(is_one_edit & (is_misspelling | (is_inner_edit & (index > 0))), 0)
            .when((rank == RANKS["initial"]) & is_middle, 0)
            .when(rank == RANKS["initial"], 1)
            .when((rank == RANKS["prefix"]) & (F.abs(F.length(token) - F.length(other)) > 2), 1)
            .otherwise(2)
        )

    token_class = F.greatest(F.array_max("token_classes"), F.least("outer_count", F.lit(1)))
    by_tokens = F.when(
        F.array_min(ranks) <= RANKS["umlaut"],
        F.array(*map(F.lit, ("variant", "compatible", "overlapping")))[token_class],
    )
    tokens = get_sides("tokens")
    # A keyboard can omit an accent, but another accent can mean another name: Hà and Hạ.
    accented = [
        F.regexp_extract_all(key, F.lit(_ACCENTED_LATIN_LETTER), 0) for key in get_sides("key")
    ]
    has_other_accents = (
        F.least(F.size(F.array_except(*accented)), F.size(F.array_except(*reversed(accented)))) > 0
    )
    name_class = (
        F.when(comparison == "same_letters", F.when(~has_other_accents, "equal"))
        .when((comparison == "rotation") & (F.size(F.array_intersect(*tokens)) > 1), "variant")
        .when((comparison == "respaced_edit") & (F.size(F.col("longer_tokens")) > 1), "compatible")
        .when(comparison == "tokens", by_tokens)
    )
    unshared_tokens = F.concat(F.array_except(*tokens), F.array_except(*reversed(tokens)))
    return [
        {"token_classes": split_codegen_method(F.transform(alignments, classify_token))},
        {"name_class": split_codegen_method(name_class)},
        {"unshared_tokens": split_codegen_method(unshared_tokens)},
    ]


@lru_cache(maxsize=1)
def _build_description_steps(session: SparkSession) -> list[dict[str, Column]]:
    reason = split_codegen_method(_describe_differences())
    return [{"name_reason": reason}, *_build_classification_steps()]


def describe_names(weighed_pairs: DataFrame) -> DataFrame:
    """Add `name_reason`, `name_class` and `unshared_tokens` to the result of `weigh_names`.

    The class is "equal" for the same letters, "variant" for a typo, a middle name or another word
    order, "compatible" for an initial or an extra name, "overlapping" if a token is equal and
    another is not, and otherwise NULL.
    """
    for columns in _build_description_steps(weighed_pairs.sparkSession):
        weighed_pairs = weighed_pairs.withColumns(columns)
    return weighed_pairs
