from functools import reduce

import pytest
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from sparknames import FORMS, normalize, small_frame
from sparknames.course.widgets import forms_table, forms_widget
from sparknames.course.widgets.form_effects import LOSSY_LABEL, describe_change, split_segments
from sparknames.course.widgets.forms_widget import EXAMPLES, compute_all_forms, measure_text
from sparknames.keys.unicode_data import ucd
from tests.support.text_samples import generate_random_texts
from tests.support.widgets import HTML_INJECTION_TEXTS, INJECTION_TEXTS, ParsedPanel, find_control


@pytest.mark.slow
def test_normalized_values_and_sizes_match_spark(spark):
    texts = [*EXAMPLES.values(), *INJECTION_TEXTS, *generate_random_texts(300)]
    results = [normalize("text", form) for form in FORMS]
    df = small_frame(spark, [(text,) for text in texts], "text string").select(
        "text",
        F.array(
            *(F.struct(result, F.length(result), F.octet_length(result)) for result in results)
        ),
    )
    rows = df.collect()
    assert len(rows) == len(texts)
    for text, by_form in rows:
        expected_values = [compute_all_forms(text)[form] for form in FORMS]
        assert [tuple(struct) for struct in by_form] == [
            (value, measure_text(value).code_points, measure_text(value).bytes)
            for value in expected_values
        ]


@pytest.mark.slow
def test_snippets_return_the_displayed_values(run_snippet):
    dataframes, expected = [], []
    for text in [*INJECTION_TEXTS, "'\"\\", EXAMPLES["A ligature and a mark"]]:
        dataframes += map(run_snippet, ParsedPanel(forms_widget(text)).code)
        expected += [tuple(compute_all_forms(text)[form] for form in FORMS)] * 2
    assert [tuple(row) for row in reduce(DataFrame.union, dataframes).collect()] == expected


def test_sql_snippet_preserves_apostrophe_in_non_raw_string(run_snippet):
    python_code, sql_code = ParsedPanel(forms_widget("O'Brien")).code
    assert run_snippet(sql_code.replace('r"""', '"""')).first()[0] == "O'Brien"
    assert 'F.lit("NFKC")' in python_code


def test_concatenated_normalized_segments_equal_normalized_text():
    for text in generate_random_texts(5000):
        for form in FORMS:
            parts = [ucd.normalize(form, part) for part in split_segments(text)]
            assert "".join(parts) == ucd.normalize(form, text), ascii(text)


@pytest.mark.parametrize(
    ("before", "form", "expected"),
    [
        ("e\u0301", "NFC", "composed"),
        ("\u00e9", "NFD", "decomposed"),
        ("q\u0307\u0323", "NFC", "reordered"),
        ("\u212b", "NFC", "swapped for its equivalent"),
        ("\ufb01", "NFKC", LOSSY_LABEL),
        ("\ufb01", "NFC", ""),
    ],
)
def test_each_kind_of_change_has_a_label(before, form, expected):
    assert describe_change(before, compute_all_forms(before)[form]) == expected


def test_input_shows_character_names_counts_and_equal_forms():
    panel = forms_widget()
    find_control(panel, "Text").value = r"e\u0301"
    rendered = ParsedPanel(panel)
    assert "U+0301COMBINING ACUTE ACCENT" in rendered.text
    assert "U+00E9LATIN SMALL LETTER E WITH ACUTEcomposed" in rendered.text
    assert "1 grapheme2 code points3 bytessame as NFD, NFKD" in rendered.text
    assert rendered.html.count('class="sn-changed"') == 2
    assert find_control(panel, "Example").label == "Your own text"


def test_example_populates_input_with_escapes_disabled():
    panel = forms_widget("a")
    find_control(panel, "Read escapes").value = False
    find_control(panel, "Text").value = "a\\b"
    assert "REVERSE SOLIDUS" in ParsedPanel(panel).text
    find_control(panel, "Example").label = "The angstrom sign"
    assert "U+212BANGSTROM SIGN" in ParsedPanel(panel).text
    assert find_control(panel, "Read escapes").value is False


@pytest.mark.parametrize(
    ("input_text", "example"),
    [("Jos\u00e9", "A precomposed letter"), (r"Jose\u0301", "Your own text")],
)
def test_typing_an_example_keeps_escapes_disabled(input_text, example):
    panel = forms_widget("a")
    find_control(panel, "Read escapes").value = False
    find_control(panel, "Text").value = input_text
    assert find_control(panel, "Read escapes").value is False
    assert (find_control(panel, "Text").value, find_control(panel, "Example").label) == (
        input_text,
        example,
    )


@pytest.mark.parametrize(
    ("left", "right", "verdict", "equal_form_count"),
    [
        ("a", "a", "Identical.", 5),
        ("\u00e9", "e\u0301", "Equal under all four forms.", 4),
        ("\ufb01", "fi", "Equal under NFKC and NFKD only.", 2),
        ("a", "ab", "differ at position 2the end against U+0062", 0),
    ],
)
def test_two_strings_are_compared(left, right, verdict, equal_form_count):
    rendered = ParsedPanel(forms_widget(left, compare=right))
    assert verdict in rendered.text
    assert rendered.html.count("<b>equal</b>") == equal_form_count


@pytest.mark.parametrize(
    ("right", "expected"),
    [
        ("\u0410lex", "U+0410CYRILLIC CAPITAL LETTER ACyrillic"),
        ("\u0410lex", "Explained: Latin against Cyrillic"),
        ("ALEX", "They are equal under match_key."),
        ("Ale", "Compare withthe end"),
    ],
)
def test_the_comparison_is_explained(right, expected):
    assert expected in ParsedPanel(forms_widget("Alex", compare=right)).text


@pytest.mark.parametrize("text", HTML_INJECTION_TEXTS)
def test_markup_is_escaped(text):
    assert "img" not in ParsedPanel(forms_widget(text, compare=f"<{text}")).tags
    assert "img" not in ParsedPanel(forms_widget(text, compare=text)).tags
    assert "<img" not in forms_table(text).html


def test_bidi_controls_are_absent_from_html():
    bidi_controls = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\u200f\u061c"
    assert not set(bidi_controls) & set(
        ParsedPanel(forms_widget(bidi_controls, compare=bidi_controls)).html
    )


@pytest.mark.parametrize("label", ["Text", "Compare with"])
@pytest.mark.parametrize(
    "input_text", [r"\u03", "\ud800", "a" * 201], ids=["escape", "surrogate", "long"]
)
def test_invalid_input_shows_one_alert_until_corrected(label, input_text):
    panel = forms_widget()
    find_control(panel, label).value = input_text
    assert ParsedPanel(panel).html.count('role="alert"') == 1
    assert "\ud800" not in find_control(panel, label).get_state()["value"]
    find_control(panel, label).value = "a"
    assert not ParsedPanel(panel).alert


def test_plain_text_representations_are_stable():
    plain_text = forms_widget("a")._repr_mimebundle_()["text/plain"]
    assert plain_text == "Forms widget: run this cell to use it."
    nfkc_row = [cell.strip() for cell in repr(forms_table("\ufb01")).splitlines()[5].split("|")]
    assert nfkc_row == ["NFKC", "fi", "2", "2", "2", "NFKD"]
