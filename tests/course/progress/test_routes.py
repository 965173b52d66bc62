"""Progress on the three routes through the course."""

import re

import nbformat
import pytest

from sparknames.course import lessons
from sparknames.course.lessons import QUICK_START_NUMBER
from sparknames.course.progress import overview
from sparknames.course.progress.routes import CORE_LESSONS, render_routes
from sparknames.course.progress.store import Progress
from tests.support import ROOT


def read_routes(events):
    rows = [re.split(r" *\| *", line.strip()) for line in render_routes(events).text.splitlines()]
    return {name: cells for name, *cells in rows[2:]}


def test_core_is_complete_without_optional_exercises_and_other_lessons():
    events = [
        (number, "solved", key, "")
        for number in CORE_LESSONS
        for key, exercise in lessons.load_content(number).exercises.items()
        if not exercise.is_optional
    ]
    routes = read_routes(events)
    assert routes["Core"] == [f"{len(events)} of {len(events)} exercises solved", "none"]
    assert routes["Everything"][0] == f"{len(events)} of 75 exercises solved"
    assert read_routes(events[:-1])["Core"][1] == lessons.get_title(CORE_LESSONS[-1])


def test_quick_start_is_resumed_until_it_is_finished(tmp_path, monkeypatch):
    monkeypatch.delenv("SPARKNAMES_PROGRESS")
    progress = Progress(tmp_path)
    for event, expected_status, expected_lesson in [
        ("opened", "started", QUICK_START_NUMBER),
        ("finished", "finished", 0),
        ("opened", "finished", 0),
        ("started over", "not started", 0),
    ]:
        progress.add_event(QUICK_START_NUMBER, event)
        assert read_routes(progress.read_events())["Quick start"][0] == expected_status
        assert overview.get_resume_lesson(progress) == expected_lesson


@pytest.mark.parametrize("number", lessons.get_numbers())
def test_exercise_is_optional_exactly_under_an_optional_heading(number):
    optional_keys, is_optional = set(), False
    for cell in nbformat.read(ROOT / lessons.get_notebook_path(number), as_version=4).cells:
        if cell.cell_type == "markdown":
            for heading in re.findall("(?m)^## (.*)", cell.source):
                is_optional = heading.startswith("Optional")
        elif is_optional and "exercise" in cell.metadata.get("tags", []):
            optional_keys |= {*re.findall(r'lesson\.check\("(\w+)"', cell.source)}
    exercises = lessons.load_content(number).exercises
    assert {key for key, exercise in exercises.items() if exercise.is_optional} == optional_keys
