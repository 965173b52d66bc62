"""The threshold widget: shows how the review threshold trades missed matches for review load."""

import ipywidgets
from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as F

from sparknames.course.ui.controls import PercentBox, Slider
from sparknames.course.ui.display import View, render_html_table, render_table
from sparknames.course.ui.markup import render_status
from sparknames.course.ui.panel import Panel, create_framed_panel, create_live_output, create_row
from sparknames.course.ui.templating import Html, render_html
from sparknames.errors import UserFacingError

_MIN_THRESHOLD_PERCENT = 50


def _collect_pairs(scored: DataFrame) -> list[Row]:
    """Collect the pairs by descending score, once, so that moving the slider runs no Spark job."""
    pairs = scored.select("shop", "club", "score", "same_year", "same_person")
    eligible_pairs = pairs.filter(F.col("score") >= _MIN_THRESHOLD_PERCENT / 100)
    rows = eligible_pairs.orderBy(F.desc("score"), "shop", "club").collect()
    if rows and rows[0].score > 1:
        raise UserFacingError(
            f"A score runs from 0 to 1, and 1 is best. One of these is {rows[0].score}."
        )
    return rows


def _select_review_pairs(pairs: list[Row], percent: int, use_year: bool) -> list[Row]:
    above_threshold = (pair for pair in pairs if pair.score >= percent / 100)
    return [pair for pair in above_threshold if not (use_year and pair.same_year is False)]


def _count_outcomes(review_pairs: list[Row], true_pairs: int) -> tuple[int, int, int]:
    """Return the counts of missed true pairs, pairs to review, and false positives among those."""
    true_positive_count = sum(pair.same_person for pair in review_pairs)
    return (
        true_pairs - true_positive_count,
        len(review_pairs),
        len(review_pairs) - true_positive_count,
    )


def _render_bar(label: str, count: int, total: int) -> Html:
    """Render `count` as a bar on the fixed scale `total`, so that its length tracks the value."""
    style = f"width:{count / max(total, 1):.1%};height:1em;background:#2f7fd1"
    bar = t'<div style="background:#8883"><div style="{style}"></div></div>'
    return render_html(t"<p>{label}: <b>{count:,}</b></p>{bar}")


def _render_examples(caption: str, pairs: list[Row]) -> Html:
    rows = [(pair.shop, pair.club, f"{pair.score:.3f}") for pair in pairs[:4]]
    table_html = render_html_table(["shop", "club", "score"], rows, caption)
    return (
        render_html(t'<div style="flex:1 1 300px;min-width:0">{table_html}</div>')
        if rows
        else Html()
    )


def threshold_widget(scored: DataFrame, true_pairs: int) -> Panel:
    """Show the errors at an adjustable score threshold.

    `scored` must have the columns `shop`, `club`, `score`, `same_year` and `same_person`.
    """
    pairs = _collect_pairs(scored)
    threshold_box = PercentBox(90, _MIN_THRESHOLD_PERCENT, "Threshold, %")
    year_checkbox = ipywidgets.Checkbox(description="Drop a pair if its years differ", indent=False)

    def render_output() -> Html:
        review_pairs = _select_review_pairs(pairs, threshold_box.value, year_checkbox.value)
        missed_count, review_count, false_positive_count = _count_outcomes(review_pairs, true_pairs)
        false_negatives = [
            pair for pair in pairs if pair.same_person and pair.score < threshold_box.value / 100
        ]
        above_threshold = (
            _select_review_pairs(pairs, threshold_box.value, use_year=False)
            if year_checkbox.value
            else []
        )
        dropped_by_year = [
            pair for pair in above_threshold if pair.same_person and pair.same_year is False
        ]
        false_positives = [pair for pair in reversed(review_pairs) if not pair.same_person]
        summary = f"you miss {missed_count:,} of {true_pairs:,} true pairs, "
        summary += f"and review {review_count:,} pairs. "
        summary += f"False positives among those: {false_positive_count:,}."
        examples = [
            _render_examples("True pairs just below the threshold", false_negatives),
            _render_examples("False positives at or just above the threshold", false_positives),
            _render_examples("True pairs dropped for a mistyped year", dropped_by_year),
        ]
        return (
            render_status(f"From a score of {threshold_box.value / 100:.2f},", summary)
            + _render_bar("Missed matches", missed_count, true_pairs)
            + _render_bar("Pairs to review", review_count, len(pairs))
            + t'<div style="display:flex;flex-wrap:wrap;gap:0 18px">{examples}</div>'
        )

    controls = create_row(
        threshold_box.add_class("sn-number"),
        Slider(threshold_box, _MIN_THRESHOLD_PERCENT, 100),
        year_checkbox,
    )
    return create_framed_panel(
        "Threshold widget",
        [controls, create_live_output(render_output, threshold_box, year_checkbox)],
    )


def threshold_table(scored: DataFrame, true_pairs: int) -> View:
    """Return the widget's counts at several thresholds as a static table."""
    pairs = _collect_pairs(scored)
    rows = [
        (
            f"{percent / 100:.2f}",
            evidence,
            *_count_outcomes(_select_review_pairs(pairs, percent, use_year), true_pairs),
        )
        for evidence, use_year in [("name", False), ("name and year", True)]
        for percent in (100, 95, 90, 85, 80)
    ]
    headers = ["threshold", "evidence", "missed matches", "pairs to review", "false positives"]
    return render_table(headers, rows)
