"""The column widget: the rows that each normalization form changes, and the values it merges."""

from pyspark.sql import DataFrame

from sparknames import FORMS
from sparknames.course.ui.controls import Dropdown, TextBox
from sparknames.course.ui.display import View, render_table
from sparknames.course.ui.escapes import parse_input
from sparknames.course.ui.panel import Panel, create_framed_panel, create_live_output, create_row
from sparknames.course.ui.templating import Html
from sparknames.course.widgets.form_effects import (
    MAX_COLLECTED_GROUPS,
    FormEffect,
    compute_form_effects,
    render_effect,
)


def column_widget(df: DataFrame, column: str = "name", *more_columns: str) -> Panel:
    """Show the effect of each normalization form on `column` and on `more_columns`."""
    effects_by_column = {name: compute_form_effects(df, name) for name in (column, *more_columns)}
    column_dropdown = Dropdown(options=list(effects_by_column), description="Column")
    form_dropdown = Dropdown(options=FORMS, value="NFKC", description="Form")
    search_box = TextBox("Find", placeholder="Part of a value")

    def render_effects() -> Html:
        effects, search_text = (
            effects_by_column[column_dropdown.value],
            parse_input(search_box.value),
        )
        if search_text and len(effects[form_dropdown.value].examples) == MAX_COLLECTED_GROUPS:
            effects = compute_form_effects(df, column_dropdown.value, search_text)
        return _render_summary(effects).html + render_effect(
            form_dropdown.value, effects[form_dropdown.value], search_text
        )

    return create_framed_panel(
        "Column widget",
        [
            create_row(column_dropdown, form_dropdown, search_box),
            create_live_output(render_effects, column_dropdown, form_dropdown, search_box),
        ],
    )


def column_table(df: DataFrame, column: str = "name") -> View:
    """Return, per form, how many rows of `column` change and how many values become duplicates.

    >>> column_table(small_frame(spark, [("M2",), ("M²",)], "name string"))
    form | rows changed | distinct before | distinct after | values collapsed
    ...
    NFKD | 1            | 2               | 1              | 1
    """
    return _render_summary(compute_form_effects(df, column))


def _render_summary(effects: dict[str, FormEffect]) -> View:
    rows = []
    for form, effect in effects.items():
        distinct_before, distinct_after = effect.values_before, effect.values_after
        rows.append(
            (
                form,
                effect.rows_changed,
                distinct_before,
                distinct_after,
                distinct_before - distinct_after,
            )
        )
    headers = ["form", "rows changed", "distinct before", "distinct after", "values collapsed"]
    return render_table(headers, rows)
