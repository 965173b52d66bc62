"""Test that scores agree with a Spark join, and that the recipes behave as the lesson states."""

import pytest
from pyspark.sql import functions as F

from sparknames import loose_key, match_key, small_frame
from sparknames.course import load
from sparknames.course.matching import UNFINDABLE_VARIANTS, compare, recipes, score
from sparknames.errors import UserFacingError

pytestmark = pytest.mark.usefixtures("lesson_spark")
UNMATCHED_VARIANTS = {"German spelling", "look-alike letter", "mojibake"}
LOOSE_KEY_VARIANTS = {
    *("accents left off", "Greek capitals", "Turkish capitals", "cedilla for comma", "yo as ye"),
    *("vowel marks", "Arabic keyboard", "hyphen as space", "apostrophe left out"),
    "full stop left out",
}


@pytest.mark.parametrize("recipe", ["NFKD, drop the marks", "UNICODE_CI_AI"])
@pytest.mark.slow
def test_score_matches_spark_join(spark, recipe):
    key = recipes()[recipe]
    shop, club = (load(f"capstone_{name}").withColumn("key", key) for name in ("shop", "club"))
    joined_pairs = {
        *map(tuple, shop.join(club, shop.key == club.key).select(shop.id, club.id).collect())
    }
    rows_by_id = {row.id: row for row in shop.collect() + club.collect()}
    true_pairs = {*map(tuple, shop.join(club, "person_id").select(shop.id, club.id).collect())}
    unfindable_pairs = {
        pair
        for pair in true_pairs
        if any(rows_by_id[row_id].variant in UNFINDABLE_VARIANTS for row_id in pair)
    }
    namesakes = {
        (shop_id, club_id)
        for shop_id, club_id in joined_pairs - true_pairs
        if rows_by_id[shop_id].name_id == (rows_by_id[club_id].name_id or 0)
    }

    result = score(key)
    assert {
        (left.id, right.id) for left, right in result.missed_pairs
    } == true_pairs - unfindable_pairs - joined_pairs
    assert result.wrong == len(joined_pairs - true_pairs - namesakes) > 0
    assert (result.missed_anyway, result.namesakes) == (
        len(unfindable_pairs - joined_pairs),
        len(namesakes),
    )
    assert {
        (left.id, right.id) for left, right in result.wrong_examples
    } <= joined_pairs - true_pairs - namesakes


@pytest.mark.parametrize("data_type", ["string", "string collate unicode", "array<string>"])
def test_null_keys_join_no_pairs(spark, data_type):
    result = score(F.lit(None).cast(data_type))
    assert (result.missed, result.wrong, result.namesakes) == (result.findable, 0, 0)


def test_constant_key_has_no_false_negatives_and_joins_all_pairs(spark):
    result = score("'x'")
    assert (result.missed, result.missed_anyway) == (0, 0)
    assert result.wrong > 1_000_000


def test_match_key_has_no_false_positives_and_misses_only_spelling_variants(spark):
    result = score(match_key)
    assert result.wrong == 0
    for left, right in result.missed_pairs:
        # Locale-independent case mapping confuses Turkish dotted and dotless i.
        is_turkish_case_change = left.country_code == "TR" and {left.variant, right.variant} & {
            "capitals",
            "small letters",
        }
        assert is_turkish_case_change or {left.variant, right.variant} & (
            LOOSE_KEY_VARIANTS | UNMATCHED_VARIANTS
        ), (left, right)


def test_loose_key_matches_spelling_variants_and_has_false_positives(spark):
    result = score(loose_key)
    assert all(
        {left.variant, right.variant} & UNMATCHED_VARIANTS for left, right in result.missed_pairs
    )
    assert min(result.wrong, result.missed_anyway, result.namesakes) > 0


@pytest.mark.slow
def test_only_accent_insensitive_recipes_have_false_positives(spark):
    loose_key_misses = score(loose_key).missed
    for label, key in recipes().items():
        result = score(key)
        assert (result.wrong > 0) == (label != "lower(trim())"), label
        assert result.missed > loose_key_misses, label


def test_every_recipe_returns_null_for_blank_names(spark):
    blank_names = small_frame(spark, [[""], ["  "], ["-"], ["???"], ["\u00a0"]], "name string")
    assert {key for row in blank_names.select(*recipes().values()).collect() for key in row} == {
        None
    }


def test_fingerprint_sorts_distinct_words_without_diacritics(spark):
    expected_keys = {
        " Weiß,\tJörg ": "jorg weiss",
        "Li Li": "li",
        "O'Shea-Łuk": "oshealuk",
        None: None,
    }
    df = small_frame(spark, [[name] for name in expected_keys], "name string")
    assert dict(df.select("name", recipes()["fingerprint"]).collect()) == expected_keys


def test_compare_shows_both_error_counts_and_escapes_labels(spark):
    chart, result = compare({"<i>": "name"}), score("name")
    assert f" {result.missed:,}\n" in chart.text and chart.text.endswith(f" {result.wrong}")
    assert "<i>" not in chart.html


@pytest.mark.parametrize("key", [None, 3, ..., lambda name: None])
def test_invalid_key_raises_user_facing_error(spark, key):
    with pytest.raises(UserFacingError, match="A key is a Column"):
        score(key)
