"""Test the threshold widget without a browser."""

import pytest
from pyspark.sql import functions as F

from sparknames import small_frame
from sparknames.course.widgets import threshold_table, threshold_widget
from sparknames.errors import UserFacingError
from tests.support.widgets import HTML_INJECTION_TEXTS, ParsedPanel, find_control

TRUE_PAIR_COUNT = 5  # Includes one true pair that is not among the candidates.


@pytest.fixture(scope="module")
def scored_pairs(spark):
    rows = [
        ("Ann Lee", "Ann M. Lee", 1.0, True, True),
        ("Tim Ray", "Tom Ray", 0.95, False, False),
        ("Eva Berg", "Eva Burg", 0.9, None, True),
        ("Bo Ek", "Ek Bo", 0.85, False, True),
        (HTML_INJECTION_TEXTS[0], None, 0.6, None, False),
        ("Al Wu", "Al Fox", 0.4, True, True),
        (None, "Una", None, True, False),
    ]
    schema = "shop string, club string, score double, same_year boolean, same_person boolean"
    return small_frame(spark, rows, schema)


def test_threshold_and_year_filter_change_missed_and_review_counts(scored_pairs):
    panel = threshold_widget(scored_pairs, TRUE_PAIR_COUNT)
    for percent, use_year, review_count, missed_count in [
        (100, False, 1, 4),
        (90, False, 3, 3),
        (90, True, 2, 3),
        (85, False, 4, 2),
        (85, True, 2, 3),
        (50, False, 5, 2),
    ]:
        find_control(panel, "Threshold, %").value = percent
        find_control(panel, "Drop a pair if its years differ").value = use_year
        assert (
            f"miss {missed_count} of 5 true pairs, and review {review_count} pairs"
            in ParsedPanel(panel).text
        )
    assert (
        HTML_INJECTION_TEXTS[0] in ParsedPanel(panel).text and "img" not in ParsedPanel(panel).tags
    )


def test_threshold_input_is_converted_to_percent_and_clamped(scored_pairs):
    box = find_control(threshold_widget(scored_pairs, TRUE_PAIR_COUNT), "Threshold, %")
    for input_value, expected in [
        (0.85, 85),
        (1, 100),
        (20, 50),
        (0.57, 57),
        (250, 100),
        (85.4, 85),
    ]:
        box.set_state({"value": input_value})
        assert box.value == expected


def test_examples_show_false_negatives_and_false_positives(scored_pairs):
    missed_text, reviewed_text = ParsedPanel(
        threshold_widget(scored_pairs, TRUE_PAIR_COUNT)
    ).text.split("just above the threshold")
    assert "Bo Ek" in missed_text and "Tim Ray" in reviewed_text
    assert "Eva Berg" not in missed_text + reviewed_text


def test_true_pair_dropped_by_year_filter_is_shown(scored_pairs):
    panel = threshold_widget(scored_pairs, TRUE_PAIR_COUNT)
    find_control(panel, "Threshold, %").value = 85
    assert "Bo Ek" not in ParsedPanel(panel).text
    find_control(panel, "Drop a pair if its years differ").value = True
    assert "Bo Ek" in ParsedPanel(panel).text.split("mistyped year")[1]


def test_static_table_matches_widget_counts(scored_pairs):
    lines = threshold_table(scored_pairs, TRUE_PAIR_COUNT).text.splitlines()
    rows = [[cell.strip() for cell in line.split("|")] for line in lines]
    assert ["0.85", "name", "2", "4", "1"] in rows
    assert ["0.85", "name and year", "3", "2", "0"] in rows


def test_edit_distance_is_rejected_as_score(scored_pairs):
    with pytest.raises(UserFacingError, match="from 0 to 1"):
        threshold_widget(
            scored_pairs.withColumn("score", F.levenshtein("shop", "club")), TRUE_PAIR_COUNT
        )
