"""The key builder: toggle the steps of a key, and see its missed matches and wrong merges."""

from collections.abc import Iterable
from functools import lru_cache

import ipywidgets

from sparknames.course import memory
from sparknames.course.grading.snippets import evaluate_snippets
from sparknames.course.matching import KEY_STEPS, Score, score
from sparknames.course.ui.display import View, render_table
from sparknames.course.ui.markup import render_copyable_code
from sparknames.course.ui.panel import Panel, create_framed_panel, create_live_output, create_row
from sparknames.course.ui.templating import Html, render_html
from sparknames.errors import UserFacingError


def _sort_steps(steps: Iterable[str]) -> tuple[str, ...]:
    selected_steps = list(steps)
    if any(step not in list(KEY_STEPS) for step in selected_steps):
        raise UserFacingError(f"Name the steps in quotes, out of: {', '.join(KEY_STEPS)}.")
    return tuple(step for step in KEY_STEPS if step in selected_steps)


def build_key_code(steps: Iterable[str]) -> str:
    lines = [f"key = {KEY_STEPS[step].code}" for step in _sort_steps(steps)]
    return "\n".join(['key = F.col("name")', *lines])


@lru_cache(maxsize=64)  # The most common action is to undo the previous toggle.
def _score_steps(steps: tuple[str, ...]) -> Score:
    return score(evaluate_snippets(memory.lesson_spark(), build_key_code(steps), "key"))


def key_builder(*steps: str) -> Panel:
    """Show a key builder for the capstone lists, with `steps` initially enabled."""
    initial_steps = _sort_steps(steps)
    checkboxes = {
        name: ipywidgets.Checkbox(
            name in initial_steps, description=step.label, indent=False, layout={"width": "auto"}
        )
        for name, step in KEY_STEPS.items()
    }
    previous_steps = initial_steps

    def render_selection() -> Html:
        nonlocal previous_steps
        selected_steps = tuple(name for name, checkbox in checkboxes.items() if checkbox.value)
        html = _render_score(
            _score_steps(selected_steps), _render_score_change(previous_steps, selected_steps)
        )
        previous_steps = selected_steps
        return html + render_copyable_code("PySpark", build_key_code(selected_steps))

    def create_column(title: str, lossy: bool) -> ipywidgets.VBox:
        column_checkboxes = [
            checkbox for name, checkbox in checkboxes.items() if KEY_STEPS[name].lossy == lossy
        ]
        return ipywidgets.VBox(
            [ipywidgets.HTML(render_html(t"<b>{title}</b>")), *column_checkboxes]
        )

    columns = [
        create_column("Steps that keep the spelling", False),
        create_column("Steps that change it", True),
    ]
    return create_framed_panel(
        "Key builder",
        [create_row(*columns), create_live_output(render_selection, *checkboxes.values())],
    )


def _render_score_change(previous_steps: tuple[str, ...], current_steps: tuple[str, ...]) -> Html:
    """Describe how toggling one step changed the score, with the old and new counts."""
    toggled_steps = set(previous_steps) ^ set(current_steps)
    if len(toggled_steps) != 1:
        return Html("Switch a step to see what it changes.")
    (name,) = toggled_steps
    old_score, new_score = _score_steps(previous_steps), _score_steps(current_steps)
    return render_html(
        t"<b>{KEY_STEPS[name].label}, {'on' if name in current_steps else 'off'}:</b> "
        t"missed matches {_describe_count_change(old_score.missed, new_score.missed)}, "
        t"wrong merges {_describe_count_change(old_score.wrong, new_score.wrong)}."
    )


def _describe_count_change(old_count: int, new_count: int) -> str:
    if old_count == new_count:
        return f"stay at {new_count:,}"
    return f"{'rise' if new_count > old_count else 'fall'} from {old_count:,} to {new_count:,}"


def _render_score(result: Score, change_html: Html) -> Html:
    columns = [
        t'<div style="flex:{flex_grow} 1 {flex_grow * 130}px;min-width:0">{view.html}</div>'
        for flex_grow, view in [(3, result.missed_view()), (2, result.wrong_view())]
    ]
    return render_html(
        t'<p class="sn-verdict" role="status">{change_html}</p>'
        t'<div style="display:flex;flex-wrap:wrap;gap:0 18px">{columns}</div>'
        t'<div class="sn-note">{result.apart_view().html}</div>'
    )


def key_builder_table(*steps: str) -> View:
    """Return a static table of the score as each of `steps` is enabled in turn.

    >>> key_builder_table("case")
    key               | missed matches | wrong merges
    ...
    + Ignore case     | ...
    """
    scores = [_score_steps(_sort_steps(steps[:count])) for count in range(len(steps) + 1)]
    labels = ["The name as typed", *(f"+ {KEY_STEPS[step].label}" for step in steps)]
    rows = [
        (label, result.missed, result.wrong) for label, result in zip(labels, scores, strict=True)
    ]
    return render_table(["key", "missed matches", "wrong merges"], rows)
