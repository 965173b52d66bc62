"""The three routes through the course, and the learner's progress on each."""

from collections.abc import Sequence

from sparknames.course import lessons
from sparknames.course.lessons import QUICK_START_NUMBER
from sparknames.course.progress.store import LessonEvent, LessonState
from sparknames.course.ui.display import View, render_table

CORE_LESSONS = (0, 1, 4, 5, 7, 8)


def _describe_quick_start(events: list[LessonEvent]) -> tuple[str, str]:
    if LessonState.from_events(QUICK_START_NUMBER, events).finished:
        return "finished", ""
    event_types = [event for number, event, *_ in events if number == QUICK_START_NUMBER]
    is_started = event_types[-1:] == ["opened"]
    return "started" if is_started else "not started", "Quick start"


def _describe_route(
    numbers: Sequence[int], events: list[LessonEvent], with_optional: bool
) -> tuple[str, str]:
    """Return the count of solved exercises, and the first lesson that has an unsolved one."""
    results = []
    for number in numbers:
        solved_keys = LessonState.from_events(number, events).solved
        results += [
            (number, key in solved_keys)
            for key, exercise in lessons.load_content(number).exercises.items()
            if with_optional or not exercise.is_optional
        ]
    unsolved_numbers = [number for number, is_solved in results if not is_solved]
    summary = f"{len(results) - len(unsolved_numbers)} of {len(results)} exercises solved"
    return summary, lessons.get_title(unsolved_numbers[0]) if unsolved_numbers else ""


def render_routes(events: list[LessonEvent]) -> View:
    rows = [
        ("Quick start", *_describe_quick_start(events)),
        ("Core", *_describe_route(CORE_LESSONS, events, with_optional=False)),
        ("Everything", *_describe_route(lessons.get_numbers(), events, with_optional=True)),
    ]
    return render_table(
        ["route", "progress", "next notebook"],
        [(name, summary, next_title or "none") for name, summary, next_title in rows],
    )
