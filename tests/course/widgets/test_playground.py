import re

import pytest

from sparknames.course.ui.display import render_visible_text
from sparknames.course.widgets import playground, playground_table
from sparknames.course.widgets.playground import FUNCTIONS
from sparknames.errors import UserFacingError
from tests.support.widgets import HTML_INJECTION_TEXTS, INJECTION_TEXTS, ParsedPanel, find_control

pytestmark = pytest.mark.usefixtures("lesson_spark")


def get_underlined_positions(panel):
    return [
        int(position)
        for position in re.findall(r'sn-marked"><small>(\d+)', ParsedPanel(panel).html)
    ]


def assert_snippets_match_result(run_snippet, panel):
    rendered = ParsedPanel(panel)
    python_result, sql_result = (run_snippet(code).collect()[0][0] for code in rendered.code)
    assert python_result == sql_result
    assert f"Result: {render_visible_text(sql_result)}" in rendered.text


@pytest.mark.slow
def test_snippets_return_the_displayed_result_for_every_function(run_snippet):
    text = " Jos\u00e9 Strau\u00df "
    panel = playground(text=text)
    for function in FUNCTIONS:
        find_control(panel, "Function").value = function
        assert_snippets_match_result(run_snippet, panel)


@pytest.mark.parametrize("needle", INJECTION_TEXTS[:6], ids=ascii)
def test_snippets_escape_special_characters_in_needle(run_snippet, needle):
    panel = playground("instr", f"..{needle}", needle=needle)
    assert "Result: 3" in ParsedPanel(panel).text
    assert_snippets_match_result(run_snippet, panel)


@pytest.mark.parametrize(
    ("function", "text", "arguments", "expected_positions"),
    [
        ("substring", "abcde", {"pos": 2, "len": 2}, [2, 3]),
        ("substring", "abcde", {"pos": 0, "len": 2}, [1, 2]),
        ("substring", "abcde", {"pos": -2, "len": 9}, [4, 5]),
        ("substring", "abcde", {"pos": -6, "len": 3}, [1, 2]),
        ("substring", "abcde", {"pos": 30}, []),
        ("instr", "\U0001f600abab", {"needle": "b"}, [3]),
        ("instr", "abc", {"needle": "B"}, []),
        ("substring_index", "a b a", {"count": -1}, [5]),
        ("trim", " \ta ", {}, [2, 3]),
        ("upper", "A\u00dfB", {}, [2]),
    ],
)
def test_ruler_underlines_expected_positions(function, text, arguments, expected_positions):
    assert get_underlined_positions(playground(function, text, **arguments)) == expected_positions


def test_slider_and_numeric_input_are_linked():
    panel = playground("substring", "abcde", len=1)
    _, position_input, slider, *_ = panel.children[3].children
    slider.value = 4
    assert (position_input.value, get_underlined_positions(panel)) == (4, [4])
    position_input.value = -150
    assert slider.value == -150


def test_spark_error_is_displayed_without_stack_trace():
    panel = playground("split", "a(b")
    find_control(panel, "pattern").value = "("
    rendered = ParsedPanel(panel)
    assert rendered.alert and "org.apache" not in rendered.text
    find_control(panel, "pattern").value = r"\("
    assert 'Result: ["a", "b"]' in ParsedPanel(panel).text


def test_markup_is_escaped_in_text_needle_and_error_message():
    assert (
        "img"
        not in ParsedPanel(
            playground("instr", HTML_INJECTION_TEXTS[0], needle=HTML_INJECTION_TEXTS[0])
        ).tags
    )
    assert (
        "img"
        not in ParsedPanel(
            playground("split", HTML_INJECTION_TEXTS[0], pattern="(" + HTML_INJECTION_TEXTS[0])
        ).tags
    )


def test_invalid_function_or_argument_error_lists_valid_ones():
    with pytest.raises(UserFacingError, match="It has: lower, upper"):
        playground("strip")
    with pytest.raises(UserFacingError, match="substring takes pos=1, len=5"):
        playground("substring", start=2)


def test_static_table_contains_spark_result():
    assert repr(playground_table("substring", "abcde", pos=2, len=3)).endswith("\nbcd")
