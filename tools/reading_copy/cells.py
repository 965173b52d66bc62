"""Convert a notebook's cells for the static site, which has no kernel."""

import re
from collections.abc import Iterator

import nbformat

from reading_copy.figures import get_widget_title, render_figure
from reading_copy.questions import render_question_form
from sparknames.course import lessons
from sparknames.course.grading import Exercise, Prediction
from sparknames.course.lessons.answers import load_saved_outcome
from sparknames.course.ui.display import View, render_code_block, render_paragraph
from sparknames.course.ui.templating import Html, render_html

WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"
LESSON_CALL = re.compile(
    r"""\blesson\.(check|predict|quiz|finish|progress)\(\s*(?:["'](\w+)["'])?"""
)


def render_collapsible(summary: str, view: View) -> Html:
    return render_html(
        t'<details class="collapsible"><summary>{summary}</summary>{view._repr_html_()}</details>'
    )


def render_exercise_help(exercise: Exercise) -> Html:
    hints = [
        render_collapsible(f"Hint {number}", render_paragraph(hint))
        for number, hint in enumerate(exercise.hints, start=1)
    ]
    solution = render_code_block(exercise.to_statements(exercise.solution))
    if exercise.sql_solution:
        solution += render_paragraph("", lead="In SQL.")
        solution += render_code_block(exercise.format_sql_cell())
    solution += render_paragraph(exercise.explanation)
    return Html().join(hints) + render_collapsible("Solution", solution)


def make_html_output(html: Html) -> nbformat.NotebookNode:
    return nbformat.v4.new_output("display_data", {"text/html": html})


def strip_widget_views(outputs: list[nbformat.NotebookNode]) -> Iterator[nbformat.NotebookNode]:
    """Keep each widget's static HTML. Drop a widget that has none, since only its repr remains."""
    for output in outputs:
        data = output.get("data", {})
        if data.pop(WIDGET_MIME_TYPE, None) is None or "text/html" in data:
            yield output


def make_question_output(lesson_number: int, prediction: Prediction) -> nbformat.NotebookNode:
    return make_html_output(
        render_question_form(prediction, load_saved_outcome(lesson_number, prediction))
    )


def parse_notebook(notebook_json: str) -> nbformat.NotebookNode:
    """Parse a notebook, and select the IPython lexer, since `%%sql` is not valid Python."""
    notebook: nbformat.NotebookNode = nbformat.reads(notebook_json, as_version=4)
    notebook.metadata.pop("widgets", None)
    notebook.metadata["language_info"] = {"name": "python", "pygments_lexer": "ipython3"}
    return notebook


def convert_reference_notebook(notebook_json: str) -> str:
    """Return the JSON of a notebook that is not a lesson, without the quick start's progress."""
    notebook = parse_notebook(notebook_json)
    for cell in [cell for cell in notebook.cells if cell.cell_type == "code"]:
        if "start_quick_start()" in cell.source:
            cell.outputs = []
        elif "finish_quick_start()" in cell.source:
            cell.metadata["tags"] = ["remove-cell"]
    return str(nbformat.writes(notebook))


def convert_notebook(notebook_json: str, lesson_number: int) -> str:
    """Return the JSON of a lesson's notebook, converted for the static site.

    Questions become forms, widgets become screenshots, hints and solutions are collapsed, and the
    score is removed.
    """
    content = lessons.load_content(lesson_number)
    notebook = parse_notebook(notebook_json)
    for cell in [cell for cell in notebook.cells if cell.cell_type == "code"]:
        cell.outputs = list(strip_widget_views(cell.outputs))
        method, key = call.groups() if (call := LESSON_CALL.search(cell.source)) else ("", "")
        if method == "check":
            cell.outputs = [make_html_output(render_exercise_help(content.exercises[key]))]
        elif method in ("predict", "quiz"):
            questions = [content.predictions[key]] if key else [*content.quiz.values()]
            cell.outputs = [make_question_output(lesson_number, question) for question in questions]
            cell.metadata["tags"] = ["remove-input"]
        elif "start_lesson(" in cell.source:
            cell.outputs = []
        elif method in ("finish", "progress"):
            cell.metadata["tags"] = ["remove-cell"]
        elif title := get_widget_title(cell):
            cell.outputs[-1] = make_html_output(render_figure(lesson_number, title))
    return str(nbformat.writes(notebook))
