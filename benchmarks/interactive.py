"""Kernel-side latency from a widget event to its updated view, and of an exercise check."""

import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from statistics import median
from typing import Any

import ipywidgets

from benchmarks import inputs, report
from sparknames.course import lessons, load, start_lesson, widgets
from sparknames.course.grading import VerdictStatus

LATENCY_COLUMNS = "What", "Events", "Median", "9 in 10 within", "Goal"


def _find_controls(widget: Any, widget_type: type) -> Iterator[Any]:
    if isinstance(widget, widget_type):
        yield widget
    for child in getattr(widget, "children", ()):
        yield from _find_controls(child, widget_type)


def print_latency_row(label: str, events: Iterable[Callable[[], object]], goal_ms: int) -> None:
    latencies_ms = []
    for event in events:
        start = time.perf_counter()
        event()
        latencies_ms.append(1000 * (time.perf_counter() - start))
    median_ms, p90_ms = median(latencies_ms), sorted(latencies_ms)[len(latencies_ms) * 9 // 10]
    report.print_row(
        label,
        len(latencies_ms),
        round(median_ms),
        round(p90_ms),
        report.format_maximum_goal(median_ms, goal_ms),
    )


def _make_typing_events(panel: Any, texts: Iterable[str]) -> list[Callable[[], None]]:
    text_box = next(_find_controls(panel, ipywidgets.Text))
    return [partial(setattr, text_box, "value", text) for text in texts]


def _make_selection_events(panel: Any) -> list[Callable[[], None]]:
    menus = _find_controls(panel, ipywidgets.widget_selection._Selection)
    return [
        partial(setattr, menu, "index", index)
        for menu in menus
        for index in [*range(1, len(menu.options)), 0]
    ]


def run_benchmark(quick: bool) -> None:
    spark, _ = start_lesson(8)
    names = inputs.generate_name_pool()[:: 10_000 if quick else 1000]
    report.print_heading("In the kernel (ms)", *LATENCY_COLUMNS)
    print_latency_row(
        "Forms widget, a name", _make_typing_events(widgets.forms_widget(), names), 30
    )
    long_texts = [(name * 100)[:150] for name in names]
    print_latency_row(
        "Forms widget, 150 characters", _make_typing_events(widgets.forms_widget(), long_texts), 30
    )
    print_latency_row("Playground", _make_typing_events(widgets.playground(), names), 200)
    print_latency_row(
        "Regex widget",
        _make_typing_events(
            widgets.regex_widget(), [rf"(\w{{{length}}})," for length in range(40)]
        ),
        200,
    )
    print_latency_row(
        "Sorting widget", _make_typing_events(widgets.sorting_widget(names[:6]), names), 200
    )
    print_latency_row(
        "Forms over a column", _make_selection_events(widgets.column_widget(load("customers"))), 200
    )
    print_latency_row(
        "Form chooser", _make_selection_events(widgets.form_chooser(load("customers"))), 200
    )
    checkboxes = list(_find_controls(widgets.key_builder(), ipywidgets.Checkbox))
    toggle_events = [
        partial(setattr, checkbox, "value", checked)
        for checked in (True, False)
        for checkbox in checkboxes
    ]
    print_latency_row("Key builder", toggle_events, 200)

    lesson_numbers = [1] if quick else range(15)
    exercises = [
        exercise
        for number in lesson_numbers
        for exercise in lessons.load_content(number).exercises.values()
    ]
    for label, status in [("right", VerdictStatus.CORRECT), ("wrong", VerdictStatus.INCORRECT)]:
        checks = []
        for exercise in exercises:
            code = (
                exercise.solution if status is VerdictStatus.CORRECT else exercise.mistakes[-1].code
            )
            checks.append(
                partial(exercise.grade_answer, spark, exercise.evaluate_answer(spark, code))
            )
            if checks[-1]().status is not status:
                raise AssertionError(f"{exercise.key}: expected {status} for the {label} answer.")
        print_latency_row(f"Exercise check, {label} answer", checks, 300)
