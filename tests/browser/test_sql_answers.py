"""Lessons 01, 04 and 08 can be completed in SQL alone."""

import pytest
from playwright.sync_api import expect

from sparknames.course import lessons
from sparknames.course.grading.snippets import dedent_snippet


@pytest.mark.parametrize("number", [1, 4, 8])
def test_every_exercise_is_solved_in_a_sql_cell(open_lesson, number):
    notebook = open_lesson(f"{number:02}")
    notebook.run_cell(f"start_lesson({number})")
    exercises = lessons.load_content(number).exercises
    for key, exercise in exercises.items():
        output = notebook.run_new_cell(f"%%sql {key}\n{dedent_snippet(exercise.sql_solution)}")
        expect(output).to_contain_text("Correct.")
    score = notebook.run_new_cell("lesson.finish()")
    expect(score).to_contain_text(f"Exercises solved: {len(exercises)} of {len(exercises)}")
    assert notebook.find_unexpected_output() == []
