"""Test the sorting widget without a browser."""

import pytest
from pyspark.sql import Window
from pyspark.sql import functions as F

from sparknames import small_frame
from sparknames.course.widgets import sorting_table, sorting_widget
from sparknames.course.widgets.sorting_widget import (
    EXAMPLE_COLLATIONS,
    EXAMPLE_LISTS,
    compute_ranks,
)
from sparknames.errors import UserFacingError
from tests.support.text_samples import generate_random_texts
from tests.support.widgets import HTML_INJECTION_TEXTS, INJECTION_TEXTS, ParsedPanel, find_control

pytestmark = pytest.mark.usefixtures("lesson_spark")


def test_ranks_match_spark_rank_window(small_data_spark):
    names = [
        *generate_random_texts(20),
        *INJECTION_TEXTS,
        *EXAMPLE_LISTS["Case, accents and spaces"],
        "",
    ]
    collations = ["UTF8_BINARY", "sv", "UNICODE_CI_AI"]
    df = small_frame(small_data_spark, list(enumerate(names)), "id int, name string").coalesce(1)
    rank_columns = [
        F.rank().over(Window.orderBy(F.collate("name", collation))) for collation in collations
    ]
    rows = sorted(df.select("id", *rank_columns).collect())
    assert compute_ranks(names, collations) == [[row[index] for row in rows] for index in (1, 2, 3)]


def test_ties_and_rank_changes_are_marked_in_text():
    view = sorting_table(["bob", "adam", "Bob"], ["UTF8_BINARY", "UNICODE_CI"])
    assert [[cell.strip() for cell in line.split("|")] for line in view.text.splitlines()[2:5]] == [
        ["1.", "Bob", "1. ↑1", "adam"],
        ["2.", "adam", "2. tie ↓1", "Bob"],
        ["3.", "bob", "2. tie ↑1", "bob"],
    ]


def test_added_names_are_sorted_and_escaped():
    panel = sorting_widget(["Zoe"])
    find_control(panel, "Collations").value = "de, sv"
    find_control(panel, "Add names").value = rf"\u00c5berg; {HTML_INJECTION_TEXTS[0]};"
    rendered = ParsedPanel(panel)
    assert "2. Åberg2. Zoe ↑13. Zoe3. Åberg ↓1" in rendered.text
    assert HTML_INJECTION_TEXTS[0] in rendered.text and "img" not in rendered.tags
    find_control(panel, "List").value = "Only my names"
    assert "Zoe" not in ParsedPanel(panel).text


@pytest.mark.parametrize("collation", ["UTF8_BINARY", "sv", "is"])
def test_shown_code_sorts_by_the_last_collation(run_snippet, collation):
    names = ["Zoe", "adam", "\u00c5berg", *INJECTION_TEXTS]
    panel = sorting_widget(names)
    find_control(panel, "Collations").value = f"de, {collation}"
    (ranks,) = compute_ranks(names, [collation])
    expected = [name for _, name in sorted(zip(ranks, names, strict=True))]
    python_code, sql_code = ParsedPanel(panel).code
    assert [row.name for row in run_snippet(python_code).collect()] == expected
    assert [row.name for row in run_snippet(sql_code).collect()] == expected


def test_invalid_collation_shows_error_and_selecting_an_example_clears_it():
    panel = sorting_widget()
    for input_text, message in [
        ("de, sv_SE", "no collation sv_SE"),
        ("sv`<a))--", "no collation"),
        (HTML_INJECTION_TEXTS[0], "no collation <img"),
        ("", "1 to 5 collations"),
    ]:
        find_control(panel, "Collations").value = input_text
        rendered = ParsedPanel(panel)
        assert rendered.alert and message in rendered.text and "img" not in rendered.tags
    for input_text in EXAMPLE_COLLATIONS.values():
        find_control(panel, "Example").value = input_text
        assert (
            not ParsedPanel(panel).alert and input_text.replace(", ", "") in ParsedPanel(panel).text
        )


@pytest.mark.parametrize("names", ["Zoe", [], ["Zoe", None], ["Zoe"] * 41])
def test_invalid_name_list_is_rejected(names):
    with pytest.raises(UserFacingError, match="1 to 40 names"):
        sorting_table(names, ["sv"])
