"""Each part ends with a quiz that covers several of its lessons and has valid section links."""

import nbformat
import pytest

from sparknames.course import lessons
from tests.support import ROOT


def read_cells(name):
    return nbformat.read(ROOT / "notebooks" / name, as_version=4).cells


@pytest.mark.parametrize("last_lesson", [3, 7, 11, 15])
def test_a_part_ends_with_its_quiz(last_lesson):
    code_sources = [
        cell.source
        for cell in read_cells(lessons.get_notebook_path(last_lesson).name)
        if cell.cell_type == "code"
    ]
    assert code_sources[-2:] == ["lesson.quiz()", "lesson.finish()"]

    content = lessons.load_content(last_lesson)
    # Quiz and prediction keys share one namespace in the saved progress.
    assert not content.quiz.keys() & content.predictions.keys()
    covered_lessons = {int(question.notebook[:2]) for question in content.quiz.values()}
    assert len(covered_lessons) >= 3 and covered_lessons <= set(
        range(last_lesson - 3, last_lesson + 1)
    )
    for question in content.quiz.values():
        name, cell_id = question.find_section_url().split("#cell-id=")
        (source,) = (cell.source for cell in read_cells(name) if cell.id == cell_id)
        assert f"## {question.section}" in source.splitlines()
