"""Measure in Spark how each normalization form changes a column, and render the result as HTML."""

from dataclasses import dataclass
from itertools import accumulate, groupby
from string.templatelib import Template

import regex
from pyspark.sql import DataFrame, Row, Window
from pyspark.sql import functions as F

from sparknames import FORMS, normalize
from sparknames.backends.columns import quote_column_name
from sparknames.course.ui.display import get_character_name, render_html_table
from sparknames.course.ui.markup import (
    MAX_VALUE_LENGTH,
    format_count,
    render_note,
    render_scroll_region,
    render_status,
    render_truncated,
)
from sparknames.course.ui.templating import Html
from sparknames.errors import UserFacingError
from sparknames.keys.unicode_data import ucd

LOSSY_LABEL = "replaced (lossy)"
MAX_COLLECTED_GROUPS = 2000  # Per form. The counts still cover every row.
MAX_LISTED_GROUPS = 100
CONTEXT_LENGTH = 15  # Code points shown on each side of a change in a long value.


@dataclass(frozen=True)
class SpellingGroup:
    """A normalized value, and the distinct stored values that normalize to it."""

    result: str
    spellings: list[str]


@dataclass(frozen=True)
class FormEffect:
    row_count: int
    rows_changed: int
    values_before: int
    values_after: int
    examples: list[SpellingGroup]  # Groups with the most spellings come first.


def compute_form_effects(
    df: DataFrame, column: str, search_text: str = ""
) -> dict[str, FormEffect]:
    """Return the effect of each form on `column`.

    If there are more than `MAX_COLLECTED_GROUPS` groups, those containing `search_text` come first.
    """
    if not hasattr(df, "sparkSession"):
        raise UserFacingError(f"The first argument is a Spark DataFrame, not {type(df).__name__}.")
    if column not in df.columns:
        raise UserFacingError(
            f"There is no column {column!r}. The table has: {', '.join(df.columns)}."
        )
    # The cast removes any collation, under which different spellings would compare equal.
    value = F.col(quote_column_name(column)).cast("string").alias("value")
    form = F.explode(F.array(*map(F.lit, FORMS))).alias("form")
    groups = (
        df.groupBy(value)
        .count()
        .select("*", form)
        .withColumn("result", normalize("value", F.col("form")))
        .groupBy("form", "result")
        .agg(
            F.sum("count").alias("rows"),
            F.sum(F.when(F.col("value") != F.col("result"), F.col("count"))).alias("changed"),
            F.sort_array(F.collect_list("value")).alias("spellings"),
        )
    )
    # Window totals let one query return both the top groups and the totals of each form.
    form_window = Window.partitionBy("form")
    is_match = F.upper(normalize("result", "NFKD")).contains(_fold_for_search(search_text))
    relevance = (is_match & F.col("changed").isNotNull()).desc()
    ranking_window = form_window.orderBy(relevance, F.size("spellings").desc(), "result")
    totals = F.sum("rows"), F.sum("changed"), F.sum(F.size("spellings")), F.count("result")
    collected_groups = (
        groups.withColumn("totals", F.array(*(total.over(form_window) for total in totals)))
        .withColumn("rank", F.row_number().over(ranking_window))
        .where(F.col("rank") <= MAX_COLLECTED_GROUPS)
        .collect()
    )
    collected_groups.sort(key=lambda group: group.rank)
    return {
        name: _build_effect([group for group in collected_groups if group.form == name])
        for name in FORMS
    }


def _build_effect(groups: list[Row]) -> FormEffect:
    row_count, changed_count, distinct_before, distinct_after = (
        groups[0].totals if groups else (0, 0, 0, 0)
    )
    examples = [SpellingGroup(group.result, group.spellings) for group in groups if group.changed]
    return FormEffect(row_count, changed_count or 0, distinct_before, distinct_after, examples)


def split_segments(text: str) -> list[str]:
    """Split `text` into short segments that can be normalized independently under every form."""
    result: list[str] = []
    for grapheme in regex.findall(r"\X", text):
        # NFKC can compose across a grapheme boundary, as with Hangul compatibility jamo.
        if result and not grapheme.isascii() and _is_unsafe_boundary(result[-1], grapheme):
            result[-1] += grapheme
        else:
            result.append(grapheme)
    return result


def _is_unsafe_boundary(left: str, right: str) -> bool:
    """Return whether, in any form, normalizing `left + right` differs from normalizing each."""
    return any(
        ucd.normalize(form, left + right) != ucd.normalize(form, left) + ucd.normalize(form, right)
        for form in FORMS
    )


def describe_change(before: str, after: str) -> str:
    """Return a short label for the change from `before` to `after`, or "" if they are equal."""
    if before == after:
        return ""
    if ucd.normalize("NFD", before) != ucd.normalize("NFD", after):
        return LOSSY_LABEL
    if sorted(before) == sorted(after):
        return "reordered"
    if len(before) == len(after):
        return "swapped for its equivalent"
    return "composed" if len(after) < len(before) else "decomposed"


def render_effect(form: str, effect: FormEffect, search_text: str = "") -> Html:
    """Render a summary of `effect`, and a table of changed values that contain `search_text`."""
    collapsed_text = format_count(effect.values_before - effect.values_after, "value")
    changed_text = (
        f"{form} changes {effect.rows_changed:,} of {format_count(effect.row_count, 'row')}"
    )
    html = render_status(changed_text, f"and makes {collapsed_text} equal to another.")
    folded_search = _fold_for_search(search_text)
    matches = [
        group for group in effect.examples if folded_search in _fold_for_search(group.result)
    ]
    if matches:
        rows = [_render_group_row(form, group) for group in matches[:MAX_LISTED_GROUPS]]
        table_html = render_html_table(["stored as", f"after {form}", "what happens"], rows)
        html += t'<div class="sn-short">{render_scroll_region(table_html, "Changed values")}</div>'
    elif effect.examples:
        html += render_note("No changed value holds that text.")
    if len(matches) > MAX_LISTED_GROUPS:
        html += render_note(
            f"The list stops at {MAX_LISTED_GROUPS} values. The counts cover every row."
        )
    return html


def _fold_for_search(text: str) -> str:
    return ucd.normalize("NFKD", text).upper()  # Spark has no casefold.


def _excerpt_changes(form: str, texts: list[str]) -> list[str]:
    """Shorten each of `texts` to its start and the context around every change in any of them."""
    indexed_segments, kept_offsets = [], set(range(CONTEXT_LENGTH))
    for text_segments in map(split_segments, texts):
        results = [ucd.normalize(form, segment) for segment in text_segments]
        # Use offsets in the normalized value, because all of `texts` share it.
        offsets = [0, *accumulate(map(len, results))]
        indexed_segments.append(zip(offsets, text_segments, strict=False))
        for offset, segment, result in zip(offsets, text_segments, results, strict=False):
            kept_offsets.update(
                range(offset - CONTEXT_LENGTH, offset + CONTEXT_LENGTH) if segment != result else ()
            )
    runs = (groupby(pairs, lambda pair: pair[0] in kept_offsets) for pairs in indexed_segments)
    return [
        "".join(
            "".join(segment for _, segment in run) if is_kept else "…" for is_kept, run in text_runs
        )
        for text_runs in runs
    ]


def _render_group_row(form: str, group: SpellingGroup) -> tuple[Html, Html, Html]:
    descriptions: list[str | Template] = []
    if len(group.spellings) > 1:
        descriptions.append(t"<b>{len(group.spellings):,} values collapse into one</b>")
    if all(describe_change(spelling, group.result) != LOSSY_LABEL for spelling in group.spellings):
        descriptions.append("same text, other code points")
    else:
        # A ligature looks like its letters, so name what was replaced.
        distinct_chars = dict.fromkeys("".join(group.spellings))
        replaced_chars = [
            char
            for char in distinct_chars
            if describe_change(char, ucd.normalize("NFKD", char)) == LOSSY_LABEL
        ]
        suffix = f" and {len(replaced_chars) - 1} more" if len(replaced_chars) > 1 else ""
        descriptions.append(
            t"{LOSSY_LABEL}: <small>{get_character_name(replaced_chars[0])}{suffix}</small>"
        )
    texts = [*group.spellings[:MAX_LISTED_GROUPS], group.result]
    if max(map(len, texts)) > MAX_VALUE_LENGTH:
        texts = _excerpt_changes(form, texts)
    *stored_cells, result_cell = (render_truncated(text, 5 * MAX_VALUE_LENGTH) for text in texts)
    return Html("<br>").join(stored_cells), result_cell, Html("<br>").join(descriptions)
