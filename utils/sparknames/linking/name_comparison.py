"""Compare two names token by token, and compute their match weight.

Each token of the shorter name is aligned with the most similar token of the longer name. An equal
token weighs log2(record_count / frequency) bits, and a similar one less.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from sparknames.backends.columns import split_codegen_method, zip_arrays
from sparknames.linking.records import get_sides


class _Level(NamedTuple):
    """A comparison level. Its weight is the token's less `penalty`, and at least `minimum`."""

    reason: str | None
    penalty: float
    minimum: float


_FIXED = 99  # A penalty that leaves only the minimum.
# From the most similar level to the least similar one.
_LEVELS = {
    "equal": _Level(None, 0, 0),
    "umlaut": _Level("ue for ü, oe for ö or ae for ä", 1, 2),
    "one_edit": _Level("one letter", 3, 2),
    "transposition": _Level("two letters swapped", 3, 2),
    "prefix": _Level("a short form", 3, 2.5),
    "initial": _Level("an initial", _FIXED, 2),
    "short_prefix": _Level("a short form", _FIXED, 2),
    "two_edits": _Level("two letters", 7.5, 0.5),
    "short_one_edit": _Level("one letter", _FIXED, -1),
    "same_start": _Level("another name", _FIXED, 0.5),
    "same_initial": _Level("another name", _FIXED, -2),
    "different": _Level("another name", _FIXED, -6),
}
RANKS = {name: rank for rank, name in enumerate(_LEVELS)}

_MIDDLE_TOKEN_PENALTY = 0.5
_OUTER_TOKEN_PENALTY = 1.5
_ORDER_PENALTY = 1.0
_RESPACED_EDIT_PENALTY = 4.0
# A long name without spaces is one token, but says as much as a given name and a family name.
_UNSPACED_NAME_FACTOR = 1.6


def _count_edits(left: Column, right: Column) -> Column:
    """Return the edit distance, or -1 if it exceeds 2."""
    return F.levenshtein(left, right, 2)


def may_be_similar(left: Column, right: Column) -> Column:
    """Return a cheap condition that holds for all tokens at a level above "same_start"."""
    lengths = F.length(left), F.length(right)
    allows_two_edits = (F.greatest(*lengths) > 5) | (lengths[0] == lengths[1])
    has_few_edits = _count_edits(left, right).between(1, F.when(allows_two_edits, 2).otherwise(1))
    return left.startswith(right) | right.startswith(left) | has_few_edits


def _measure_edits(shorter: Column, longer: Column) -> Column:
    """Return a matrix of `count` and `kind` of the edits between unshared tokens, else NULL."""

    def measure_pair(token: Column, other: Column) -> Column:
        def is_equal_after(transform: Callable[[Column], Column]) -> Column:
            return transform(token) == transform(other)

        # In both tests, the cheap condition lets most tokens skip the expensive one.
        is_umlaut = is_equal_after(lambda text: F.replace(text, F.lit("e")))
        is_umlaut &= is_equal_after(lambda text: F.regexp_replace(text, "(?<=[aou])e", ""))
        is_anagram = is_equal_after(F.length)
        is_anagram &= is_equal_after(lambda text: F.sort_array(F.split(text, "")))
        kind = F.when(is_umlaut, RANKS["umlaut"]).when(is_anagram, RANKS["transposition"])
        is_unshared = ~F.array_contains(longer, token) & ~F.array_contains(shorter, other)
        edits = F.struct(_count_edits(token, other).alias("count"), kind.alias("kind"))
        return F.when(is_unshared, edits)

    return F.transform(
        shorter, lambda token: F.transform(longer, lambda other: measure_pair(token, other))
    )


def _rank_tokens(token: Column, other: Column, edits: Column, is_family_name: Column) -> Column:
    """Return the rank of the comparison level of two unequal tokens."""
    lengths = F.length(token), F.length(other)
    min_length, max_length = F.least(*lengths), F.greatest(*lengths)
    is_prefix = token.startswith(other) | other.startswith(token)
    count, kind = edits["count"], edits["kind"]
    is_transposition = (count == 2) & (max_length > 3) & (kind == RANKS["transposition"])
    return (
        F.when(min_length == 1, F.when(is_prefix, RANKS["initial"]).otherwise(RANKS["different"]))
        .when(~is_prefix & (count > 0) & (kind == RANKS["umlaut"]), RANKS["umlaut"])
        .when((count == 1) & (max_length > 3), RANKS["one_edit"])
        .when(is_prefix, F.when(min_length > 2, RANKS["prefix"]).otherwise(RANKS["short_prefix"]))
        .when(count == 1, RANKS["short_one_edit"])
        .when(is_transposition, RANKS["transposition"])
        .when((count == 2) & (max_length > 5), RANKS["two_edits"])
        # Only a given name has nicknames: Dave for David, Mike for Michael.
        .when(is_family_name, RANKS["different"])
        .when(token.startswith(F.substring(other, 1, 2)), RANKS["same_start"])
        .when(token.startswith(F.substring(other, 1, 1)), RANKS["same_initial"])
        .otherwise(RANKS["different"])
    )


def _align_tokens(shorter: Column, longer: Column, edit_matrix: Column) -> Column:
    """Return the `rank` and the `index` in `longer` of the best partner of each `shorter` token."""

    def align_token(token: Column, edit_row: Column) -> Column:
        def build_option(other: Column, index: Column) -> Column:
            edits, is_last = edit_row[index], index == F.size(longer) - 1
            rank = F.when(token == other, RANKS["equal"]).when(
                edits.isNotNull(), _rank_tokens(token, other, edits, is_last)
            )
            return F.struct(rank.alias("rank"), index.alias("index"))

        options = F.transform(longer, build_option)
        return F.array_min(F.filter(options, lambda option: option["rank"].isNotNull()))

    return F.when(edit_matrix.isNotNull(), zip_arrays(shorter, edit_matrix, align_token))


def _sum_array(numbers: Column) -> Column:
    return F.aggregate(numbers, F.lit(0.0), lambda total, number: total + number)


def get_level_field(field: str, rank: Column) -> Column:
    values = [getattr(level, field) for level in _LEVELS.values()]
    return F.array(*(F.lit(value) for value in values))[rank]


def compute_name_weight(tokens: Column, token_weights: Column, letters: Column) -> Column:
    """Return the match weight of a name with itself."""
    is_unspaced = (F.size(tokens) == 1) & (F.octet_length(letters) > 8)
    return _sum_array(token_weights) * F.when(is_unspaced, _UNSPACED_NAME_FACTOR).otherwise(1)


@lru_cache(maxsize=1)
def _build_weight_steps(session: SparkSession) -> list[dict[str, Column]]:
    """Return the columns to add in turn. Building them takes longer than a small job runs."""
    alignments, indexes = F.col("alignments"), F.col("alignments")["index"]
    letters = get_sides("letters")
    # The tokens break a tie, so that the result does not depend on which name is on the left.
    sort_keys = [
        F.struct(F.size(tokens).alias("size"), tokens.alias("tokens"))
        for tokens in get_sides("tokens")
    ]
    is_left_shorter = F.col("is_left_shorter")
    ordered_columns = {}
    for name, field in (("tokens", "tokens"), ("weights", "token_weights")):
        left, right = get_sides(field)
        ordered_columns[f"shorter_{name}"] = F.when(is_left_shorter, left).otherwise(right)
        ordered_columns[f"longer_{name}"] = F.when(is_left_shorter, right).otherwise(left)
    token_lists = F.col("shorter_tokens"), F.col("longer_tokens")
    token_counts = [*map(F.size, token_lists)]

    def weigh_alignment(alignment: Column, weight: Column) -> Column:
        # The more frequent spelling counts, because a typo is rare without being informative.
        weight = F.least(weight, F.col("longer_weights")[alignment["index"]])
        return F.greatest(
            weight - get_level_field("penalty", alignment["rank"]),
            get_level_field("minimum", alignment["rank"]),
        )

    outer_count, middle_count = F.col("outer_count"), F.col("middle_count")
    aligned_count = F.size(F.array_distinct(indexes))
    unaligned_outer_count = (~F.array_contains(indexes, 0)).cast("int") + (
        ~F.array_contains(indexes, token_counts[1] - 1)
    ).cast("int")
    token_weight = (
        _sum_array(zip_arrays(alignments, F.col("shorter_weights"), weigh_alignment))
        - _MIDDLE_TOKEN_PENALTY * middle_count
        - _OUTER_TOKEN_PENALTY * outer_count
        - _ORDER_PENALTY * F.col("is_permuted").cast("int")
        # Two tokens cannot both be variants of one token.
        + _LEVELS["different"].minimum * (token_counts[0] - aligned_count)
    )
    # These comparisons need no spaces, which Chinese, Japanese, Korean and Thai names often lack.
    is_rotation = (F.length(letters[0]) == F.length(letters[1])) & F.concat(
        letters[0], letters[0]
    ).contains(letters[1])
    is_respaced_edit = (
        ((token_counts[0] < token_counts[1]) | (token_counts[0] == 1))
        & (F.length(letters[0]) + F.length(letters[1]) > 6)
        & (F.levenshtein(*letters, 1) == 1)
    )
    whole_weight = F.least(*get_sides("name_weight"))
    comparison, by_tokens = F.col("comparison"), F.col("token_weight")
    return [
        {"is_left_shorter": sort_keys[0] <= sort_keys[1]},
        ordered_columns,
        {
            "edits": split_codegen_method(
                F.when(letters[0] != letters[1], _measure_edits(*token_lists))
            )
        },
        {"alignments": split_codegen_method(_align_tokens(*token_lists, F.col("edits")))},
        {"outer_count": unaligned_outer_count, "is_permuted": F.sort_array(indexes) != indexes},
        {"middle_count": F.greatest(token_counts[1] - aligned_count - outer_count, F.lit(0))},
        {"token_weight": split_codegen_method(token_weight)},
        {
            "comparison": F.when(letters[0] == letters[1], "same_letters")
            .when(is_rotation, "rotation")
            .when(
                (whole_weight - _RESPACED_EDIT_PENALTY > by_tokens) & is_respaced_edit,
                "respaced_edit",
            )
            .when(alignments.isNotNull(), "tokens")
        },
        {
            "name_weight": split_codegen_method(
                F.when(comparison == "same_letters", whole_weight)
                .when(comparison == "rotation", whole_weight - _ORDER_PENALTY)
                .when(comparison == "respaced_edit", whole_weight - _RESPACED_EDIT_PENALTY)
                .otherwise(F.coalesce(by_tokens, F.lit(0.0)))
            ),
        },
        {
            "has_different_token": (comparison == "tokens")
            & (F.array_max(alignments["rank"]) >= RANKS["same_start"]),
            "has_unrelated_token": (comparison == "tokens")
            & F.array_contains(alignments["rank"], RANKS["different"]),
        },
    ]


def weigh_names(pairs: DataFrame) -> DataFrame:
    """Add `name_weight` and `has_different_token` for the two records of each pair."""
    for columns in _build_weight_steps(pairs.sparkSession):
        pairs = pairs.withColumns(columns)
    return pairs
