"""Decide which pairs are safe to merge without a review."""

from collections.abc import Sequence

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from sparknames.backends.columns import split_codegen_method
from sparknames.linking.agreements import Agreements, any_of
from sparknames.linking.evidence import AGREES, DIFFERS, NEAR, hash_value
from sparknames.linking.names import has_both_gender_titles
from sparknames.linking.records import get_sides

# With this many bits more than log2(record_count), a pair fits by chance once in 64 records.
_MATCH_MARGIN = 6.0
# A more frequent date, such as a default value, does not identify a person.
_MIN_IDENTIFYING_DATE_WEIGHT = 7.5


def has_different_suffix() -> Column:
    """Return whether both names have a generational suffix, and the two differ."""
    suffixes = get_sides("suffix")
    return (suffixes[0] != suffixes[1]) & (F.least(*suffixes) != "")


def _has_identifying_date(agreements: Agreements) -> Column:
    return any_of(
        (F.col(agreements.columns[index]) == AGREES)
        & (agreements.get_value_weight(index) >= _MIN_IDENTIFYING_DATE_WEIGHT)
        & (F.length(F.col("left_values")[index]) > len("yyyy"))
        for index in agreements.list_indexes("date")
    )


def _has_own_email(agreements: Agreements) -> Column:
    """Return whether an agreeing e-mail address contains a token that only one name has.

    Such an address belongs to one of the two people, so it is not a parent's or a family's.
    """

    def contains_token(index: int) -> Column:
        local_part = F.substring_index(F.col("left_values")[index], "@", 1)
        return F.exists(
            "unshared_tokens", lambda token: (F.length(token) > 2) & local_part.contains(token)
        )

    return any_of(
        (F.col(agreements.columns[index]) == AGREES) & contains_token(index)
        for index in agreements.list_indexes("email")
    )


def _has_enough_evidence(agreements: Agreements) -> Column:
    """Return whether the evidence excludes a relative. The less the names agree, the more it takes.

    Relatives share a postcode and a phone number, twins also a birth date, and children may use a
    parent's e-mail address.
    """
    has_email, has_date, name_class = map(F.col, ("has_email", "has_date", "name_class"))
    is_full = F.col("left_is_full") & F.col("right_is_full")
    has_phone, has_own_email = agreements.has([AGREES], "phone"), F.col("has_own_email")
    return (
        F.when(name_class.isin("equal", "variant") & is_full, has_email | has_date | has_phone)
        .when(name_class == "equal", has_email)
        .when(name_class == "variant", has_email & has_date)
        .when(name_class == "compatible", has_own_email | (has_date & (has_email | has_phone)))
        .when(name_class == "overlapping", has_date & has_own_email)
    )


def _is_contradicted(agreements: Agreements) -> Column:
    has_email, has_date = F.col("has_email"), F.col("has_date")
    affixes = get_sides("affixes")
    return (
        agreements.has([DIFFERS], "date")
        | agreements.has([NEAR, DIFFERS], "text")
        # A parent and a child with one name and one landline have different e-mail addresses.
        | (agreements.has([NEAR, DIFFERS], "email", "phone") & ~has_email & ~has_date)
        | has_different_suffix()
        | ((F.col("left_suffix") != F.col("right_suffix")) & ~has_date)
        | ((affixes[0] != affixes[1]) & has_both_gender_titles(F.concat_ws(" ", *affixes)))
    )


def add_match_flags(
    pairs: DataFrame, agreements: Agreements, prior_weight: float, kept_columns: Sequence[str]
) -> DataFrame:
    """Return `kept_columns` and what `ranking` needs for the verdict.

    - `is_safe`: evidence identifies the person, so the pair is a match in one list or two.
    - `is_equal_name`: the keys are the same full name, and no evidence differs.
    - `is_distinctive`: no other row of either list has that name, or evidence singles the pair out.
    - `has_difference`: some evidence is not equal.
    - `left_key`, `right_key`, and in `left_date` and `right_date` a hash of the first date.
    """
    pairs = pairs.withColumns(
        {
            "has_email": agreements.has([AGREES], "email"),
            "has_date": _has_identifying_date(agreements),
            "has_difference": agreements.has([NEAR, DIFFERS]),
            "is_strong": (F.col("weight") >= prior_weight + _MATCH_MARGIN)
            # Two strangers do not share an e-mail address by chance, however common their name.
            | agreements.has([AGREES], "email"),
        }
    )
    for name, build_condition in {
        "has_own_email": _has_own_email,
        "has_enough_evidence": _has_enough_evidence,
        "is_contradicted": _is_contradicted,
    }.items():
        pairs = pairs.withColumn(name, split_codegen_method(build_condition(agreements)))
    is_strong = F.col("is_strong")
    is_unique = ~F.col("left_has_namesake") & ~F.col("right_has_namesake")
    flags = {
        "is_safe": is_strong & F.col("has_enough_evidence") & ~F.col("is_contradicted"),
        "is_equal_name": F.col("has_same_key") & F.col("left_is_full") & ~F.col("has_difference"),
        "is_distinctive": is_unique | (is_strong & agreements.has([AGREES])),
    }
    side_columns = []
    for side in ("left", "right"):
        dates = [F.col(f"{side}_values")[index] for index in agreements.list_indexes("date")]
        date_hash = hash_value(dates[0], "date", 0) if dates else F.lit(None).cast("long")
        side_columns += [F.col(f"{side}_key"), date_hash.alias(f"{side}_date")]
    return pairs.select(
        *kept_columns,
        *side_columns,
        "has_difference",
        *(any_of([flag]).alias(name) for name, flag in flags.items()),
    )
