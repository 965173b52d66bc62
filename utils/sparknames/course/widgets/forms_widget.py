"""The forms widget: shows text next to its NFC, NFD, NFKC and NFKD, code point by code point.

Normalization runs in Python rather than Spark, so that the widget can update on each keystroke.
"""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import ipywidgets
import regex

from sparknames import FORMS
from sparknames.auditing.explanation import explain
from sparknames.course.ui.controls import TextBox, create_example_picker
from sparknames.course.ui.display import (
    View,
    format_code_point,
    get_character_name,
    render_html_table,
    render_paragraph,
    render_table,
    render_visible_html,
)
from sparknames.course.ui.escapes import (
    MAX_CODE_POINTS,
    InvalidInputError,
    parse_input,
)
from sparknames.course.ui.markup import (
    format_count,
    render_glyph,
    render_note,
    render_pyspark_and_sql,
    render_scroll_region,
    render_status,
)
from sparknames.course.ui.panel import (
    Output,
    Panel,
    create_framed_panel,
    create_live_output,
    create_row,
)
from sparknames.course.ui.templating import Html, render_html
from sparknames.course.widgets.form_effects import LOSSY_LABEL, describe_change, split_segments
from sparknames.keys.rules import KEYS
from sparknames.keys.unicode_data import ucd

INPUT_LABEL = "Input"
EXAMPLES = {
    "A ligature and a mark": "So\ufb01e\u0301",
    "A precomposed letter": "Jos\u00e9",
    "A combining mark": "Jose\u0301",
    "Two marks, out of order": "Le\u0302\u0323",
    "Hangul": "\uae40\ubbfc\uc900",
    "The angstrom sign": "\u212bberg",
    "Full width": "\uff2b\uff45\uff4e",
    "Half-width kana": "\uff94\uff8f\uff80\uff9e",
    "A superscript": "Studio M\u00b2",
    "An accent as apostrophe": "D\u00b4Arcy",
    "Arabic presentation forms": "\ufecb\ufee0\ufef2",
    "Devanagari, which NFC splits": "\u095b\u094b\u092f\u093e",
    "No form changes this": "\u0141ukasz\u200b",
}
_FORM_DESCRIPTIONS = {
    INPUT_LABEL: "as typed",
    "NFC": "canonical, composed",
    "NFD": "canonical, decomposed",
    "NFKC": "compatibility, composed",
    "NFKD": "compatibility, decomposed",
}


class TextSize(NamedTuple):
    graphemes: int
    code_points: int
    bytes: int


def measure_text(text: str) -> TextSize:
    return TextSize(len(regex.findall(r"\X", text)), len(text), len(text.encode()))


def compute_all_forms(text: str) -> dict[str, str]:
    """Return `text` under `INPUT_LABEL`, followed by its normalization under each form."""
    return {INPUT_LABEL: text, **{form: ucd.normalize(form, text) for form in FORMS}}


def forms_widget(text: str = EXAMPLES["A ligature and a mark"], compare: str = "") -> Panel:
    """Show `text` in all four forms as it is typed, and under which forms it equals `compare`."""
    text_box = TextBox("Text", text, "Type or paste a name")
    compare_box = TextBox("Compare with", compare, "A second spelling")
    escapes_checkbox = ipywidgets.Checkbox(True, description="Read escapes", indent=False)

    def read_input(box: TextBox) -> str:
        return parse_input(box.value, escapes=escapes_checkbox.value)

    def render_verdict() -> Html:
        try:
            left = read_input(text_box)
        except InvalidInputError:
            return Html()  # The forms table's output already shows the error.
        return _render_comparison(left, read_input(compare_box)) if compare_box.value else Html()

    def render_code() -> Html:
        columns = [f'normalize("name", F.lit("{form}"))' for form in FORMS]
        expressions = [f"normalize(name, '{form}')" for form in FORMS]
        try:
            return render_pyspark_and_sql(read_input(text_box), columns, expressions)
        except InvalidInputError:
            return Html()

    hint = (
        f"Up to {MAX_CODE_POINTS} code points. Escapes: `\\u0301`, `\\N{{EN DASH}}`, `\\t`, `\\\\`."
    )
    return create_framed_panel(
        "Forms widget",
        [
            create_row(
                text_box,
                create_example_picker(text_box, EXAMPLES, escapes_checkbox),
                escapes_checkbox,
            ),
            Output(render_note(hint)),
            create_live_output(
                lambda: _render_forms(read_input(text_box)), text_box, escapes_checkbox
            ),
            create_row(compare_box),
            create_live_output(render_verdict, text_box, compare_box, escapes_checkbox),
            create_live_output(render_code, text_box, escapes_checkbox),
        ],
    )


def forms_table(text: str) -> View:
    r"""Return the forms widget's data for `text` as a static table.

    >>> forms_table("\N{LATIN SMALL LIGATURE FI}")
    form ...
    NFKD  | fi ... | NFKC
    """
    text_by_form = compute_all_forms(parse_input(text, escapes=False))
    rows = [
        (
            name,
            value,
            *measure_text(value),
            ", ".join(_find_equal_forms(name, text_by_form)) or "none",
        )
        for name, value in text_by_form.items()
    ]
    return render_table(["form", "text", "graphemes", "code points", "bytes", "same as"], rows)


def _find_equal_forms(name: str, text_by_form: dict[str, str]) -> list[str]:
    return [
        other
        for other, value in text_by_form.items()
        if other != name and value == text_by_form[name]
    ]


def _render_forms(text: str) -> Html:
    if not text:
        return render_note("Type a name, or pick an example.")
    text_by_form = compute_all_forms(text)
    header_cells = [
        t'<th scope="col">{name}<small>{_FORM_DESCRIPTIONS[name]}</small></th>'
        for name in text_by_form
    ]
    text_cells = [t"<td>{render_visible_html(value)}</td>" for value in text_by_form.values()]
    count_cells = [t"<td>{_render_counts(name, text_by_form)}</td>" for name in text_by_form]
    html = render_html(
        t'<table class="sn-forms"><thead><tr>{header_cells}</tr></thead><tbody>'
        t'<tr class="sn-whole">{text_cells}</tr><tr class="sn-counts">{count_cells}</tr>'
        t"{_render_segment_rows(text)}</tbody></table>"
    )
    return render_scroll_region(html, "The text in each form")


def _render_counts(name: str, text_by_form: dict[str, str]) -> Html:
    text_size, equal_forms = measure_text(text_by_form[name]), _find_equal_forms(name, text_by_form)
    if len(equal_forms) == len(text_by_form) - 1:
        equal_forms = ["all the others"]
    comparison = t"<b>same as {', '.join(equal_forms)}</b>" if equal_forms else "unlike the others"
    return render_html(
        t"{format_count(text_size.graphemes, 'grapheme')}<br>"
        t"{format_count(text_size.code_points, 'code point')}<br>"
        t"{format_count(text_size.bytes, 'byte')}<br>"
        t"{comparison}"
    )


def _render_segment_rows(text: str) -> Html:
    """Render one row per segment that some form changes, and one per run of unchanged segments."""
    html = Html()
    for is_unchanged, run in groupby(
        map(compute_all_forms, split_segments(text)),
        lambda text_by_form: len({*text_by_form.values()}) == 1,
    ):
        if is_unchanged:
            code_points_html = _render_code_points(
                "".join(text_by_form[INPUT_LABEL] for text_by_form in run)
            )
            code_points_html += t'<div class="sn-how">same in every form</div>'
            html += t'<tr><td colspan="5"><div class="sn-same">{code_points_html}</div></td></tr>'
            continue
        for text_by_form in run:
            original = text_by_form[INPUT_LABEL]
            cells = [_render_segment_cell(original, value) for value in text_by_form.values()]
            html += t"<tr>{cells}</tr>"
    return html


def _render_segment_cell(before: str, after: str) -> Html:
    change_label = describe_change(before, after)
    if not change_label:
        return render_html(t"<td>{_render_code_points(after)}</td>")
    css_class = "sn-changed sn-lossy" if change_label == LOSSY_LABEL else "sn-changed"
    return render_html(
        t'<td class="{css_class}">{_render_code_points(after)}'
        t'<div class="sn-how">{change_label}</div></td>'
    )


def _render_code_points(text: str) -> Html:
    return Html().join(map(_render_code_point, text))


@lru_cache(maxsize=4096)
def _render_code_point(char: str) -> Html:
    return render_html(
        t'<div class="sn-point">{render_glyph(char, labelled=False)}'
        t"<small><b>{format_code_point(char)}</b>{get_character_name(char)}</small></div>"
    )


def _render_comparison(left: str, right: str) -> Html:
    left_by_form, right_by_form = compute_all_forms(left), compute_all_forms(right)
    equal_forms = [name for name in left_by_form if left_by_form[name] == right_by_form[name]]
    if INPUT_LABEL in equal_forms:
        summary = render_status(
            "Identical.", "The code points are the same, so they are equal in every form."
        )
    elif "NFC" in equal_forms:
        summary = render_status("Equal under all four forms.", "They are canonically equivalent.")
    elif equal_forms:
        summary = render_status(
            "Equal under NFKC and NFKD only.", "They are compatibility equivalents."
        )
    else:
        summary = render_status("Equal under no form.", "Normalization alone will not match them.")
    cells = [
        _render_first_difference(left_by_form[name], right_by_form[name]) for name in left_by_form
    ]
    table_html = render_html_table(list(left_by_form), [cells], css_class="sn-forms")
    return summary + table_html + _render_explanation(left, right)


def _render_explanation(left: str, right: str) -> Html:
    explanation = explain(left, right)
    if explanation.position is None:
        return Html()
    sides = [("Text", left, explanation.left), ("Compare with", right, explanation.right)]
    rows = [
        (
            label,
            render_glyph(text[explanation.position - 1]),
            character.code_point,
            character.name,
            character.script or Html(),
        )
        if character
        else (label, "the end", Html(), Html(), Html())
        for label, text, character in sides
    ]
    headers = ["", f"at position {explanation.position}", "code point", "name", "script"]
    lesson_reference = " Lesson 08 teaches the keys." if explanation.equal_under in KEYS else ""
    return render_paragraph(
        explanation.format_conclusion() + lesson_reference, "Explained:"
    ).html + render_html_table(headers, rows)


def _render_first_difference(left: str, right: str) -> Html:
    explanation = explain(left, right)
    if explanation.position is None:
        return Html("<b>equal</b>")
    left_code_point, right_code_point = (
        character.code_point if character else "the end"
        for character in (explanation.left, explanation.right)
    )
    return render_html(
        t"differ at position {explanation.position}"
        t"<small>{left_code_point} against {right_code_point}</small>"
    )
