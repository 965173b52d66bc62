"""The form chooser: recommends a normalization form from three answers, and previews its effect."""

from pyspark.sql import DataFrame

from sparknames.backends.columns import quote_column_name
from sparknames.course.ui.controls import RadioButtons
from sparknames.course.ui.display import View, get_ipython_shell, render_table
from sparknames.course.ui.escapes import to_python_literal
from sparknames.course.ui.markup import render_copyable_code, render_status
from sparknames.course.ui.panel import Panel, create_framed_panel, create_live_output, create_row
from sparknames.course.ui.templating import Html, render_html
from sparknames.course.widgets.form_effects import compute_form_effects, render_effect

PURPOSE_STORAGE, PURPOSE_SEARCH = "Storing and showing", "Searching and matching"
PURPOSE_IDENTIFIER, PURPOSE_SIGNATURE = (
    "User names and other identifiers",
    "Checking a signature or a hash",
)
_REASONS = {
    PURPOSE_STORAGE: "A canonical form changes the code points and keeps what the text says.",
    PURPOSE_SEARCH: "A search should find a name whatever its width or ligatures.",
    PURPOSE_IDENTIFIER: (
        "Two identifiers that differ only in width or ligatures should not both exist."
    ),
}


def recommend_form(
    purpose: str, *, original_kept: bool, decomposed: bool
) -> tuple[str | None, str]:
    """Return the recommended form, or None if the text must not be normalized, and the reason."""
    if purpose == PURPOSE_SIGNATURE:
        return None, "A signature or hash covers exact bytes, and every form can change those."
    use_compatibility_form = purpose != PURPOSE_STORAGE and original_kept
    reason = _REASONS[purpose]
    if purpose != PURPOSE_STORAGE and not original_kept:
        reason = (
            "A compatibility form would match more, but it erases distinctions forever. "
            "It is safe only beside the original."
        )
    if not original_kept:
        reason += " No form can be undone, so this code adds a column: compare before you replace."
    if decomposed:
        reason += " The next step gets each letter and its marks separately."
    return "NF" + ("K" if use_compatibility_form else "") + ("D" if decomposed else "C"), reason


def form_chooser(df: DataFrame, column: str = "name") -> Panel:
    """Ask what `column` is for, recommend a form, and show what that form would change."""
    effects = compute_form_effects(df, column)
    user_namespace = getattr(get_ipython_shell(), "user_ns", {})
    variable_names = [
        name for name, value in user_namespace.items() if value is df and name[0] != "_"
    ]
    dataframe_name = variable_names[0] if variable_names else "# Call your DataFrame df first.\ndf"
    purpose_radio = RadioButtons(
        options=[PURPOSE_STORAGE, PURPOSE_SEARCH, PURPOSE_IDENTIFIER, PURPOSE_SIGNATURE],
        description="What is the result for?",
    )
    keep_original_radio = RadioButtons(
        options=[("The original is kept", True), ("The original is replaced", False)],
        description="What becomes of the original?",
    )
    decomposed_radio = RadioButtons(
        options=[("Composed text, or it does not say", False), ("Letters, then marks", True)],
        description="What does the next step expect?",
    )

    def render_recommendation() -> Html:
        form, reason = recommend_form(
            purpose_radio.value,
            original_kept=keep_original_radio.value,
            decomposed=decomposed_radio.value,
        )
        lead = f"Use {form}." if form else "Do not normalize."
        html = render_html(t'<div class="sn-verdict">{render_status(lead, reason)}</div>')
        if form is None:
            return html
        target_literal, source_literal = (
            to_python_literal(f"{column}_{form.lower()}"),
            to_python_literal(quote_column_name(column)),
        )
        code = (
            f"{dataframe_name}.withColumn(\n"
            f'    {target_literal}, normalize({source_literal}, F.lit("{form}"))\n).show(5)'
        )
        return html + render_copyable_code("PySpark", code) + render_effect(form, effects[form])

    controls = purpose_radio, keep_original_radio, decomposed_radio
    return create_framed_panel(
        "Form chooser",
        [create_row(*controls), create_live_output(render_recommendation, *controls)],
    )


def chooser_table() -> View:
    """Return the recommended forms for each purpose, assuming that the original is kept.

    >>> chooser_table()
    the result is for ...
    Searching and matching ... | NFKC | NFKD ...
    """
    rows = []
    for purpose in (PURPOSE_STORAGE, PURPOSE_SEARCH, PURPOSE_IDENTIFIER, PURPOSE_SIGNATURE):
        form, reason = recommend_form(purpose, original_kept=True, decomposed=False)
        decomposed_form, _ = recommend_form(purpose, original_kept=True, decomposed=True)
        rows.append((purpose, form or "none", decomposed_form or "none", reason))
    return render_table(["the result is for", "form", "with separate marks", "why"], rows)
