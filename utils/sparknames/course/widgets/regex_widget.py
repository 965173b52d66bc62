"""The regex widget: highlights each match and group of a pattern, without and with (?U)."""

import re

from sparknames.course import memory
from sparknames.course.ui.controls import TextBox, create_example_picker
from sparknames.course.ui.display import (
    View,
    label_characters,
    render_html_table,
    render_labelled_html,
    render_paragraph,
    render_text_table,
)
from sparknames.course.ui.escapes import parse_input, to_python_literal, to_sql_literal
from sparknames.course.ui.markup import render_note, render_pyspark_and_sql, render_scroll_region
from sparknames.course.ui.panel import (
    Output,
    Panel,
    create_framed_panel,
    create_live_output,
    create_row,
)
from sparknames.course.ui.templating import Html, render_html
from sparknames.course.widgets import regex_sandbox

EXAMPLE_NAMES = {
    "S\u00f8ren, in Danish": "Kj\u00e6r, S\u00f8ren",
    "Sanne, four words": "van der Berg, Sanne",
    "Sean, no space": "O'Brien,Sean",
    "Tom, two commas": "Baker, Jr., Tom",
    "Gustavo, a long name": "Albuquerque dos Santos Silva, Gustavo Henrique",
    "\u00c9mile, with a combining mark": "Dubois, E\u0301mile",
    "Yoshida, past U+FFFF": "\U00020bb7\u7530, \u82b1\u5b50",
}
_HEADERS = ["part", "in the name", "position", "Spark extracts"]
_SPAN_OPEN, _SPAN_CLOSE = "\u27e6\u27e7"
_HIGHLIGHT_STYLE = "background:#2196f333;border-bottom:2px solid #2196f3"
_MAX_ROWS = 40


def regex_widget(pattern: str = r"(\w+), (\w+)", text: str = "Kj\u00e6r, S\u00f8ren") -> Panel:
    """Try a Java regular expression on a name. The search times out after one second."""
    pattern_box, name_box = TextBox("Pattern"), TextBox("Name", text, "Type or paste a name")
    pattern_box.value = pattern  # Not escaped, because its backslashes are regex syntax.

    def render_output() -> Html:
        name = parse_input(name_box.value)
        matches = render_scroll_region(regex_table(pattern_box.value, name).html, "Matches")
        return matches + _render_code(pattern_box.value, name)

    hint = Output(render_note("Type the pattern without quotes. In the name, `\\t` is a tab."))
    controls = [
        create_row(pattern_box),
        create_row(name_box, create_example_picker(name_box, EXAMPLE_NAMES)),
    ]
    return create_framed_panel(
        "Regex widget", [*controls, hint, create_live_output(render_output, pattern_box, name_box)]
    )


def regex_table(pattern: str, text: str) -> View:
    """Return each match of `pattern` in `text`, and its groups, as static tables."""
    pattern, text = (parse_input(argument, escapes=False) for argument in (pattern, text))
    patterns = [flag + pattern.removeprefix("(?U)") for flag in ("", "(?U)")]
    spark = memory.lesson_spark()
    # Run the sandbox first, so that Spark gets only patterns that terminate. It also returns the
    # positions, which `regexp_instr` cannot, because it ignores its group argument.
    spans = [regex_sandbox.find_regex_spans(variant, text) for variant in patterns]
    columns = ", ".join(
        f"transform(sequence(0, {len(groups) - 1}), "
        f"g -> regexp_extract_all(name, {to_sql_literal(variant)}, g))"
        for variant, groups in zip(patterns, spans, strict=True)
    )
    values = spark.sql(f"SELECT {columns} FROM VALUES ({to_sql_literal(text)}) t(name)").collect()[
        0
    ]
    default_view, unicode_view = (
        _render_matches(text, *result) for result in zip(spans, values, strict=True)
    )
    if spans[0] == spans[1]:
        return render_paragraph("", lead="The same without and with (?U)") + default_view
    return (
        render_paragraph("", lead="Without (?U)")
        + default_view
        + render_paragraph("", lead="With (?U)")
        + unicode_view
    )


def _format_pattern_literals(pattern: str) -> tuple[str, str]:
    """Return `pattern` as a Python and a SQL literal, which are raw if no escape is needed."""
    # Spark substitutes ${...} even in a raw literal, and Python's cannot end in a backslash.
    if re.search(r"""[^ -~]|["']|\$\{|\\$""", pattern):
        return to_python_literal(pattern), to_sql_literal(pattern)
    return f'r"{pattern}"', f"r'{pattern}'"


def _render_code(pattern: str, text: str) -> Html:
    """Render PySpark and SQL that extract every match of `pattern` in `text`, and each group."""
    python_literal, sql_literal = _format_pattern_literals(pattern)
    group_count = len(regex_sandbox.find_regex_spans(pattern, text)) - 1
    aliases = ["matches", *(f"group_{index}" for index in range(1, group_count + 1))]
    columns = [
        f'F.regexp_extract_all("name", F.lit({python_literal}), {index}).alias("{alias}")'
        for index, alias in enumerate(aliases)
    ]
    expressions = [
        f"regexp_extract_all(name, {sql_literal}, {index}) AS {alias}"
        for index, alias in enumerate(aliases)
    ]
    note = "The code uses the pattern as you typed it. It has `(?U)` only if you typed `(?U)`."
    return render_note(note) + render_pyspark_and_sql(text, columns, expressions)


def _render_matches(text: str, spans: list[list[list[int]]], values: list[list[str]]) -> View:
    index_pairs = [
        (match_index, group_index)
        for match_index in range(len(values[0]))
        for group_index in range(len(values))
    ]
    labelled_chars, html_rows, text_rows = list(label_characters(text)), [], []
    for match_index, group_index in index_pairs[:_MAX_ROWS]:
        label = f"group {group_index}" if group_index else f"match {match_index + 1}"
        highlighted, position = _highlight_span(
            text, labelled_chars, *spans[group_index][match_index]
        )
        html_rows.append([label, highlighted.html, position, values[group_index][match_index]])
        text_rows.append([label, highlighted.text, position, values[group_index][match_index]])
    view = View(render_html_table(_HEADERS, html_rows), render_text_table(_HEADERS, text_rows))
    if index_pairs[_MAX_ROWS:]:
        view += render_paragraph(f"The first {_MAX_ROWS} of {len(index_pairs):,} rows.")
    return view if index_pairs else render_paragraph("No match.")


def _highlight_span(
    text: str, labelled_chars: list[tuple[str, str | None]], start: int, end: int
) -> tuple[View, str]:
    """Return `text` with the UTF-16 span `start:end` bracketed, and its position in code points."""
    if start < 0:
        return View(text="-"), "not used"
    char_indexes = [index for index, char in enumerate(text) for _ in range(1 + (char > "\uffff"))]
    char_indexes.append(len(text))
    # After an empty match, Java advances one UTF-16 unit, which can split a surrogate pair.
    start_splits_pair, end_splits_pair = (
        offset > 0 and char_indexes[offset - 1] == char_indexes[offset] for offset in (start, end)
    )
    start_index, end_index = char_indexes[start], char_indexes[end] + end_splits_pair
    if start == end:
        position = (
            f"{'inside' if start_splits_pair else 'before'} {start_index + 1}"
            if text[start_index:]
            else "end"
        )
    else:
        position = f"{start_index + 1} to {end_index}" + (
            ", in part" if start_splits_pair or end_splits_pair else ""
        )
    before, inside, after = map(
        render_labelled_html,
        (
            labelled_chars[:start_index],
            labelled_chars[start_index:end_index],
            labelled_chars[end_index:],
        ),
    )
    html = render_html(
        t'<bdi>{before}<b style="{_HIGHLIGHT_STYLE}">{_SPAN_OPEN}{inside}{_SPAN_CLOSE}</b>'
        t"{after}</bdi>"
    )
    return View(
        html,
        f"{text[:start_index]}{_SPAN_OPEN}{text[start_index:end_index]}{_SPAN_CLOSE}{text[end_index:]}",
    ), position
