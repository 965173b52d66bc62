"""Render the workbench's tables and charts as HTML, escaping all text from a file."""

from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import Any

import regex
from pyspark.sql import DataFrame

from sparknames.course.charts import bar_chart
from sparknames.course.ui.display import (
    View,
    get_character_name,
    label_characters,
    render_html_table,
    render_labelled_html,
    render_paragraph,
)
from sparknames.course.ui.markup import (
    MAX_VALUE_LENGTH,
    format_count,
    get_ellipsis,
    render_note,
    render_scroll_region,
    render_truncated,
)
from sparknames.course.ui.templating import Html, render_html
from sparknames.course.workbench.open_file import OpenFile
from sparknames.course.workbench.review import RowReference

_MAX_ROWS = 50


def render_differences(text: str, other: str) -> Html:
    """Render `text`, highlighting each grapheme that differs in `other` or is missing there."""
    graphemes = regex.findall(r"\X", text[:MAX_VALUE_LENGTH])
    matcher = SequenceMatcher(
        None, graphemes, regex.findall(r"\X", other[:MAX_VALUE_LENGTH]), False
    )
    equal_indices = {
        index + offset for index, _, size in matcher.get_matching_blocks() for offset in range(size)
    }
    is_different = [
        index not in equal_indices for index, grapheme in enumerate(graphemes) for _ in grapheme
    ]
    # A label depends on the adjacent characters, so compute the labels before splitting into runs.
    flagged_pieces = zip(is_different, label_characters(text[:MAX_VALUE_LENGTH]), strict=True)
    html = Html()
    for is_marked, run in groupby(flagged_pieces, key=lambda item: item[0]):
        run_html = render_labelled_html(piece for _, piece in run)
        html += t"<mark>{run_html}</mark>" if is_marked else run_html
    return render_html(t"<bdi>{html}</bdi>{get_ellipsis(text)}")


def render_message(text: str) -> Html:
    """Render `text`, which may quote a file, with a label for each invisible character."""
    return render_labelled_html(
        (char, None if char == " " else label) for char, label in label_characters(text)
    )


def _render_cell(value: object) -> Html:
    return Html() if value is None else render_truncated(value)


def render_rows(files: Sequence[OpenFile], row_references: Sequence[RowReference]) -> Html:
    """Render the referenced rows with their row numbers, in one table per file."""
    html = Html()
    for side, file in enumerate(files):
        row_ids = [row_id for row_side, row_id in row_references if row_side == side]
        body = [
            [str(file.get_row_number(row_id)), *map(_render_cell, file.get_row(row_id).values())]
            for row_id in row_ids[:_MAX_ROWS]
        ]
        label = f"{file.role} file, row" if files[1:] else "row"
        html += (
            render_html_table([label, *map(render_truncated, file.cells.column_names)], body)
            if row_ids
            else ""
        )
        html += render_note(f"and {len(row_ids) - _MAX_ROWS:,} more") if row_ids[_MAX_ROWS:] else ""
    return html and render_html(t'<div class="sn-short">{render_scroll_region(html, "Rows")}</div>')


def render_preview(file: OpenFile, notes: Sequence[str]) -> Html:
    shape = f"{format_count(file.cells.num_rows, 'row')}, "
    shape += f"{format_count(file.cells.num_columns, 'column')}."
    html = render_html(
        t'<p role="status"><b><bdi>{render_message(file.path.name)}</bdi></b>: {shape}</p>'
    )
    html += Html().join(t'<p class="sn-remark">{render_message(notice)}</p>' for notice in notes)
    return html + render_rows(
        [file], [(0, index + 1) for index in range(min(5, file.cells.num_rows))]
    )


def audit_chart(problems: DataFrame | Sequence[Any]) -> View:
    """Return a bar chart of the result of `audit`.

    >>> audit_chart([{"problem": "empty", "count": 2}])
    Rows with each problem
    empty  ██████████████████████████████ 2
    """
    rows = problems.collect() if isinstance(problems, DataFrame) else problems
    counts = {row["problem"]: row["count"] for row in rows}
    return bar_chart(counts, title="Rows with each problem")


def _render_homoglyph_names(problem: Mapping[str, Any]) -> Html:
    """Render the names of the letters in the example's rarest script, to reveal homoglyphs."""
    if problem["problem"] != "mixed scripts in a word":
        return Html()
    names = [get_character_name(char) for char in problem["example"][:200] if char.isalpha()]
    scripts = Counter(name.split()[0] for name in names)
    rare_names = [name for name in names if scripts[name.split()[0]] == min(scripts.values())]
    return render_note(", ".join(list(dict.fromkeys(rare_names))[:3]))


def render_audit_report(file: OpenFile, problems: Sequence[Mapping[str, Any]]) -> Html:
    body = [
        (
            render_truncated(row["column"]),
            row["problem"],
            f"{row['count']:,} ({row['share']:.1%})",
            render_truncated(row["example"]) + _render_homoglyph_names(row),
            render_paragraph(row["remedy"]).html,
        )
        for row in problems
    ]
    headers = ["column", "problem", "rows", "example", "remedy"]
    summary = f"{format_count(len(problems), 'problem')} found."
    html = render_html(
        t'<p role="status"><b><bdi>{render_message(file.path.name)}</bdi></b>: {summary}</p>'
    )
    return html + (render_html_table(headers, body) if body else "")


def render_pair_card(
    files: Sequence[OpenFile],
    row_references: Sequence[RowReference],
    connected_rows: Sequence[Sequence[RowReference]],
) -> Html:
    """Render two rows side by side, and below them the `connected_rows` of each."""
    names = [files[side].get_name(row_id) for side, row_id in row_references]
    pair_html = connected_html = Html()
    for index, (side, row_id) in enumerate(row_references):
        file = files[side]
        label = f"{file.role.capitalize()} file, row" if files[1:] else "Row"
        cells = [
            (render_truncated(name), _render_cell(value))
            for name, value in file.get_row(row_id).items()
        ]
        heading = (
            t'<div class="sn-glyph">{render_differences(names[index], names[1 - index])}</div>'
        )
        row_table = render_html_table([f"{label} {file.get_row_number(row_id)}", ""], cells)
        pair_html += t"<div>{heading}{row_table}</div>"
        if connected_rows[index]:
            connected_html += render_note(
                f"{label} {file.get_row_number(row_id)} is already in a group with:"
            )
            connected_html += render_rows(files, connected_rows[index])
    return render_html(t'<div class="sn-card">{pair_html}</div>{connected_html}')


def render_outcomes(files: Sequence[OpenFile], outcomes: Sequence[Mapping[str, Any]]) -> Html:
    body = []
    for outcome in outcomes:
        cells: list[str] = []
        for file, row_id in zip(files, (outcome["left_id"], outcome["right_id"]), strict=True):
            cells += (
                [str(file.get_row_number(row_id)), _render_cell(file.get_name(row_id) or None)]
                if row_id
                else [Html()] * 2
            )
        body.append([*cells, render_message(outcome["reason"] or "")])
    return (
        render_html_table(["row", "first file", "row", "second file", "reason"], body)
        if body
        else Html()
    )
