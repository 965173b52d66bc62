import sys
from types import SimpleNamespace

import pytest
from pyspark.sql import functions as F

from sparknames import small_frame
from sparknames.course.ui.panel import Output
from sparknames.course.widgets import column_widget, form_chooser
from sparknames.course.widgets.form_chooser import (
    PURPOSE_IDENTIFIER,
    PURPOSE_SEARCH,
    PURPOSE_SIGNATURE,
    PURPOSE_STORAGE,
    recommend_form,
)
from sparknames.course.widgets.form_effects import (
    MAX_COLLECTED_GROUPS,
    MAX_LISTED_GROUPS,
    FormEffect,
    SpellingGroup,
    compute_form_effects,
    render_effect,
)
from sparknames.course.widgets.forms_widget import compute_all_forms
from sparknames.errors import UserFacingError
from tests.support.widgets import HTML_INJECTION_TEXTS, ParsedPanel, find_control

NAMES = [
    "Zo\u00eb",
    "Zoe\u0308",
    "Zoe\u0308",
    "M\u00b2",
    "M2",
    "m2",
    "",
    None,
    HTML_INJECTION_TEXTS[1],
]
SPECIAL_COLUMN_NAME = "first.`name`"


@pytest.fixture(scope="module")
def names_df(spark):
    df = small_frame(spark, [(name,) for name in NAMES], "name string")
    return df.withColumn(SPECIAL_COLUMN_NAME, F.collate("name", "UTF8_LCASE"))


@pytest.mark.slow
def test_effect_counts_with_special_column_name_and_collation(names_df):
    effects = compute_form_effects(names_df, SPECIAL_COLUMN_NAME)
    zoe_group = SpellingGroup("Zo\u00eb", ["Zoe\u0308", "Zo\u00eb"])
    assert effects["NFC"] == FormEffect(9, 2, 7, 6, [zoe_group])
    assert effects["NFD"].rows_changed == 1
    markup_group = SpellingGroup("<img src=x>", [HTML_INJECTION_TEXTS[1]])
    assert effects["NFKC"] == FormEffect(
        9, 4, 7, 5, [SpellingGroup("M2", ["M2", "M\u00b2"]), zoe_group, markup_group]
    )


@pytest.mark.slow
def test_empty_table_has_zero_counts_and_missing_column_raises(names_df):
    assert compute_form_effects(names_df.limit(0), "name")["NFC"] == FormEffect(0, 0, 0, 0, [])
    with pytest.raises(UserFacingError, match="no column 'nmae'. The table has: name"):
        compute_form_effects(names_df, "nmae")


@pytest.mark.slow
def test_column_widget_updates_when_controls_change(names_df):
    panel = column_widget(names_df)
    assert "NFKC changes 4 of 9 rows and makes 2 values equal" in ParsedPanel(panel).text
    assert "<img src=x>" in ParsedPanel(panel).text and "img" not in ParsedPanel(panel).tags
    find_control(panel, "Find").value = "ZOE"
    assert ParsedPanel(panel).text.count("2 values collapse") == 1
    find_control(panel, "Form").value = "NFD"
    assert "NFD changes 1 of 9 rows and makes 1 value equal" in ParsedPanel(panel).text


@pytest.mark.slow
@pytest.mark.parametrize("count", [MAX_LISTED_GROUPS + 50, MAX_COLLECTED_GROUPS + 50])
def test_find_searches_every_changed_value(spark, count):
    values = [f"A\u00b2 {number}" for number in range(count)] + ["Z\u00b2 Strau\u00df"]
    panel = column_widget(small_frame(spark, [[value] for value in values], "name string"))
    assert "Strau" not in ParsedPanel(panel).text and "The list stops" in ParsedPanel(panel).text
    find_control(panel, "Find").value = "STRAUSS"
    rendered = ParsedPanel(panel).text
    assert "Z2 Strau\u00df" in rendered and "The list stops" not in rendered
    assert f"NFKC changes {count + 1:,} of" in rendered


@pytest.mark.parametrize("filler", ["word ", "\uae40\ubbfc "], ids=["Latin", "Hangul"])
def test_every_change_in_a_long_value_is_shown(filler):
    padding = filler * 200
    spellings = [
        f"start {padding}5 m\u00b2 {padding}10 kg {padding}",
        f"start {padding}5 m2 {padding}10 \u338f {padding}",
    ]
    effect = FormEffect(
        2, 2, 2, 1, [SpellingGroup(compute_all_forms(spellings[0])["NFKC"], spellings)]
    )
    rendered = ParsedPanel(Output(render_effect("NFKC", effect))).text
    fragments = ["start", "5 m\u00b2", "5 m2", "10 \u338f", "10 kg"]
    assert [rendered.count(fragment) for fragment in fragments] == [3, 1, 2, 1, 2]
    assert len(rendered) < 600


@pytest.mark.parametrize(
    ("purpose", "original_kept", "decomposed", "expected_form"),
    [
        (PURPOSE_STORAGE, True, False, "NFC"),
        (PURPOSE_STORAGE, False, True, "NFD"),
        (PURPOSE_SEARCH, True, False, "NFKC"),
        (PURPOSE_SEARCH, True, True, "NFKD"),
        (PURPOSE_IDENTIFIER, True, False, "NFKC"),
        (PURPOSE_SEARCH, False, False, "NFC"),
        (PURPOSE_IDENTIFIER, False, True, "NFD"),
        (PURPOSE_SIGNATURE, True, False, None),
    ],
)
def test_compatibility_form_is_recommended_only_if_original_is_kept(
    purpose, original_kept, decomposed, expected_form
):
    assert (
        recommend_form(purpose, original_kept=original_kept, decomposed=decomposed)[0]
        == expected_form
    )


@pytest.mark.slow
def test_chooser_snippet_matches_displayed_counts(names_df, run_snippet):
    panel = form_chooser(names_df, SPECIAL_COLUMN_NAME)
    find_control(panel, "What is the result for?").value = PURPOSE_SEARCH
    rendered = ParsedPanel(panel)
    assert "Use NFKC." in rendered.text and "NFKC changes 4 of 9 rows" in rendered.text
    result = run_snippet(rendered.code[0], df=names_df)
    assert sum(row[0] != row[2] for row in result.collect()) == 4
    find_control(panel, "What is the result for?").value = PURPOSE_SIGNATURE
    assert "Do not normalize." in ParsedPanel(panel).text and not ParsedPanel(panel).code


@pytest.mark.slow
@pytest.mark.parametrize("purpose", [PURPOSE_STORAGE, PURPOSE_SEARCH])
def test_chooser_snippet_uses_dataframe_variable_and_keeps_source_column(
    names_df, run_snippet, monkeypatch, purpose
):
    shell = SimpleNamespace(user_ns={"_": names_df, "other": names_df.limit(1), "people": names_df})
    monkeypatch.setattr(sys.modules[form_chooser.__module__], "get_ipython_shell", lambda: shell)
    panel = form_chooser(names_df)
    find_control(panel, "What is the result for?").value = purpose
    find_control(panel, "What becomes of the original?").value = False
    rows = run_snippet(ParsedPanel(panel).code[0], people=names_df).collect()
    assert [row.name for row in rows] == NAMES
    assert rows[1].name_nfc == "Zo\u00eb"
