"""Bar charts in plain HTML and text: they follow the theme, and need no plotting library."""

from collections.abc import Mapping
from dataclasses import dataclass

from sparknames.course.ui.display import View
from sparknames.course.ui.templating import Html, render_html

# Legible on light and dark themes. Bars are also labelled, so nothing depends on colour alone.
_SERIES_COLOURS = ("#2f7fd1", "#d9730d", "#3a9a5c", "#a05fd0")
_MAX_TEXT_BAR_WIDTH = 30


@dataclass(frozen=True)
class _Bar:
    label: str
    series: str
    formatted_value: str
    fraction: float
    colour: str


def _format_value(value: float, unit: str) -> str:
    return f"{value:,} {unit}".strip() if isinstance(value, int) else f"{value:,.2f} {unit}".strip()


def _render_row(bar: _Bar, has_series: bool) -> Html:
    # Bar widths are percentages of one grid track, which shrinks on a narrow screen. Where styles
    # are stripped, as on GitHub, the block characters inside the element form the bar.
    bar_html = (
        t'<div aria-hidden="true" style="display:grid;grid-template-columns:minmax(3em,20em)">'
        t'<div style="width:{bar.fraction:.1%};height:1em;overflow:hidden;'
        t'background:{bar.colour};color:{bar.colour}">{_render_text_bar(bar.fraction)}</div></div>'
    )
    series_cell = t"<td>{bar.series}</td>" if has_series else ""
    return render_html(
        t"<tr><td>{bar.label}</td>{series_cell}<td>{bar.formatted_value}</td><td>{bar_html}</td></tr>"
    )


def _render_text_bar(fraction: float) -> str:
    return "\N{FULL BLOCK}" * max(round(fraction * _MAX_TEXT_BAR_WIDTH), 1) if fraction > 0 else ""


def bar_chart(
    values: Mapping[str, float] | Mapping[str, Mapping[str, float]], title: str, unit: str = ""
) -> View:
    """Return a chart with one bar per label, or per series of each label, on one scale from zero.

    >>> bar_chart({"NFC": 1, "NFD": 10}, title="Rows")
    Rows
    NFC  ███ 1
    NFD  ██████████████████████████████ 10
    """
    groups = {
        label: value if isinstance(value, Mapping) else {"": value}
        for label, value in values.items()
    }
    max_value = max((value for group in groups.values() for value in group.values()), default=0)
    bars = [
        _Bar(
            label="" if index else str(label),
            series=series,
            formatted_value=_format_value(value, unit),
            fraction=value / max_value if max_value else 0,
            colour=_SERIES_COLOURS[index % len(_SERIES_COLOURS)],
        )
        for label, group in groups.items()
        for index, (series, value) in enumerate(group.items())
    ]
    has_series = any(bar.series for bar in bars)
    rows = [_render_row(bar, has_series) for bar in bars]
    html = render_html(t'<div class="sn"><p><b>{title}</b></p><table>{rows}</table></div>')
    row_labels = [f"{bar.label}  {bar.series}".rstrip() for bar in bars]
    label_width = max(map(len, row_labels), default=0)
    lines = (
        f"{row_label.strip():>{label_width}}  "
        f"{_render_text_bar(bar.fraction)} {bar.formatted_value}"
        for row_label, bar in zip(row_labels, bars, strict=True)
    )
    return View(html, "\n".join([title, *lines]))
