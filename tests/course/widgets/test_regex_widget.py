import random
import re
import signal

import psutil
import pytest

from sparknames.course.ui.display import render_visible_text
from sparknames.course.widgets import regex_sandbox, regex_table, regex_widget
from tests.support.scripts import run_script
from tests.support.widgets import HTML_INJECTION_TEXTS, INJECTION_TEXTS, ParsedPanel, find_control

pytestmark = pytest.mark.usefixtures("lesson_spark", "small_data_spark")
SUPPLEMENTARY_CHAR = "\U00020bb7"


def get_table_rows(pattern, text):
    """Return (highlighted name, position, value) per row, with < and > as the span brackets."""
    table_text = str(regex_table(pattern, text)).replace("\u27e6", "<").replace("\u27e7", ">")
    lines = [line for line in table_text.splitlines() if line.startswith(("match", "group"))]
    return [tuple(cell.strip() for cell in line.split(" | ")[1:]) for line in lines]


def test_table_shows_matches_without_and_with_unicode_flag():
    expected = [("<S>\u00f8", "1 to 1", "S"), ("<S\u00f8>", "1 to 2", "S\u00f8")]
    assert get_table_rows(r"\w+", "S\u00f8") == get_table_rows(r"(?U)\w+", "S\u00f8") == expected


def test_positions_of_nested_optional_repeated_and_lookbehind_groups():
    assert get_table_rows("(?<=(a))(x)?((.)+)", f"{SUPPLEMENTARY_CHAR}aaa") == [
        (f"{SUPPLEMENTARY_CHAR}a<aa>", "3 to 4", "aa"),
        (f"{SUPPLEMENTARY_CHAR}<a>aa", "2 to 2", "a"),
        ("-", "not used", render_visible_text("")),
        (f"{SUPPLEMENTARY_CHAR}a<aa>", "3 to 4", "aa"),
        (f"{SUPPLEMENTARY_CHAR}aa<a>", "4 to 4", "a"),
    ]


def test_positions_of_empty_matches_inside_surrogate_pair():
    assert [row[:2] for row in get_table_rows("x*", SUPPLEMENTARY_CHAR)] == [
        (f"<>{SUPPLEMENTARY_CHAR}", "before 1"),
        (f"<{SUPPLEMENTARY_CHAR}>", "inside 1"),
        (f"{SUPPLEMENTARY_CHAR}<>", "end"),
    ]


def test_positions_match_python_re():
    generator = random.Random(12)
    for pattern in ["(a+)(b|([^a]))", "(?=([^b]{2}))a", "(?:(a)|(b))+", "([^a])(a*)"]:
        text = "".join(generator.choices(f"aab{SUPPLEMENTARY_CHAR}", k=10))
        matches = re.finditer(pattern, text)
        spans = [
            match.span(group_index)
            for match in matches
            for group_index in range(match.re.groups + 1)
        ]
        expected = [
            f"{text[:start]}<{text[start:end]}>{text[end:]}" if start >= 0 else "-"
            for start, end in spans
        ]
        assert [row[0] for row in get_table_rows(pattern, text)] == expected != []


def test_special_characters_and_markup_are_escaped():
    text = "".join([*INJECTION_TEXTS[:5], HTML_INJECTION_TEXTS[0]])
    panel = regex_widget(rf"\Q{text}\E", text)
    assert f"1 to {len(text)}{render_visible_text(text)}" in ParsedPanel(panel).text
    assert "img" not in ParsedPanel(panel).tags


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        (r"(\w+) (\w+)$", "Kj\u00e6r Bo", [["r Bo"], ["r"], ["Bo"]]),
        (r"(?U)\w+", "Kj\u00e6r Bo", [["Kj\u00e6r", "Bo"]]),
        (r"\u00e6{1}", "Kj\u00e6r", [["\u00e6"]]),
        (r"a\\", "a\\", [["a\\"]]),
        ("x", "a", [[]]),
        *((rf"\Q{text}\E", text, [[text]]) for text in INJECTION_TEXTS[:7]),
    ],
    ids=ascii,
)
def test_shown_code_extracts_each_match_and_group(run_snippet, pattern, text, expected):
    python_code, sql_code = ParsedPanel(regex_widget(pattern, text)).code
    assert list(run_snippet(python_code).first()) == expected
    assert list(run_snippet(sql_code).first()) == expected


def test_shown_code_follows_the_pattern_and_uses_raw_literals():
    panel = regex_widget()
    find_control(panel, "Pattern").value = r"\s+$"
    python_code, sql_code = ParsedPanel(panel).code
    assert 'r"\\s+$"' in python_code
    assert "r'\\s+$'" in sql_code


def test_long_result_is_truncated_with_notice():
    assert "The first 40 of 200 rows." in str(regex_table(".", "a" * 200))


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("(a", "Unclosed group"),
        (r"\p{<img>}", "Unknown character property name {<img>}"),
        ("(" * 60 + "a|b" + ")" * 60 + "*", "StackOverflowError"),
    ],
    ids=["bracket", "markup", "stack"],
)
def test_failing_pattern_shows_error_and_widget_recovers(pattern, message):
    panel = regex_widget(pattern, "a" * 200)
    assert ParsedPanel(panel).alert
    assert message in ParsedPanel(panel).text
    find_control(panel, "Pattern").value = "a+"
    assert "1 to 200" in ParsedPanel(panel).text


@pytest.mark.slow
def test_backtracking_search_times_out_without_reading_input():
    panel = regex_widget("b", "a")
    assert "No match." in ParsedPanel(panel).text
    sandbox_process = psutil.Process(regex_sandbox._get_process().pid)
    find_control(panel, "Pattern").value = "^?" * 60 + "(?!)"
    assert "catastrophic backtracking" in ParsedPanel(panel).text
    assert not sandbox_process.is_running()
    find_control(panel, "Pattern").value = "a"
    assert "1 to 1" in ParsedPanel(panel).text


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal")
def test_interrupt_kills_sandbox_and_leaves_no_stale_reply():
    sandbox_process = psutil.Process(regex_sandbox._get_process().pid)
    original_handler = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        with pytest.raises(KeyboardInterrupt):
            regex_sandbox.find_regex_spans("(.*){40}!", "a" * 60)
    finally:
        signal.signal(signal.SIGALRM, original_handler)
    assert not sandbox_process.is_running()
    assert regex_sandbox.find_regex_spans("b", "ab") == [[[1, 2]]]


def test_sandbox_runs_without_classic_session():
    """A Spark Connect client has no py4j gateway, so the sandbox must not depend on one."""
    code = """
        from sparknames.course.widgets import regex_sandbox
        print(regex_sandbox.find_regex_spans("b", "ab"))
    """
    assert run_script(code) == "[[[1, 2]]]"
