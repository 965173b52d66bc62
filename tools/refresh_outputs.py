"""Run notebooks and save their outputs: `python tools/refresh_outputs.py [NAME ...]`.

A NAME is a lesson's number, `atlas`, or the file stem of another notebook, such as `quick_start`.

The cells that come from a lesson's definitions are regenerated first. A code cell with a line
`lesson.check("key"...` becomes that exercise's starter, with its task in a Markdown cell above; one
with `lesson.predict("key")` becomes that prediction. So a new exercise needs only that one line.

A Markdown cell that starts with an image in docs/images/diagrams/ is replaced by that image with
the alt text and the caption from tools/diagrams/captions.toml.

A cell with nondeterministic output, such as a timing, is tagged `nbval-ignore-output`.
"""

import argparse
import os
import re
import sys
import tomllib
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from sparknames.cli.workspace import ATLAS_PATH, compute_cell_ids
from sparknames.course import lessons
from sparknames.course.grading import Exercise, Prediction
from sparknames.course.grading.snippets import dedent_snippet

NOTEBOOK_DIRECTORY = Path(__file__).resolve().parents[1] / "notebooks"
CAPTIONS_PATH = Path(__file__).resolve().parent / "diagrams" / "captions.toml"
DIAGRAM_PATTERN = re.compile(r"\s*!\[[^\]]*\]\((\.\./docs/images/diagrams/([^/)]+)\.svg)\)")
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"


def format_task_cell(exercise: Exercise, number: int) -> str:
    text = f"### Exercise {number}: {exercise.title}\n\n{dedent_snippet(exercise.task)}"
    if exercise.sql_solution:
        text += (
            f"\n\n*In SQL:* write {exercise.describe_sql_answer()}, "
            f"in a cell whose first line is `%%sql {exercise.key}`."
        )
    return text


def format_starter_cell(exercise: Exercise) -> str:
    starter = exercise.get_starter_code()
    ends_in_block = starter.splitlines()[-1].startswith("    ")
    separator = "\n\n\n" if ends_in_block else "\n"
    return f'{starter}{separator}lesson.check("{exercise.key}", {exercise.key})'


def format_prediction_cell(prediction: Prediction) -> str:
    return f'lesson.predict("{prediction.key}")'


def parse_key(source: str, method: str) -> str | None:
    """Return the key that `source` passes to `lesson.check` or `lesson.predict`, or None."""
    match = re.search(rf"(?m)^lesson\.{method}\(\s*[\"'](\w+)[\"']", source)
    return match.group(1) if match else None


def regenerate_defined_cells(notebook: NotebookNode, content: lessons.LessonContent) -> None:
    updated_cells = []
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if "task" in tags:
            continue
        if cell.cell_type == "code" and (key := parse_key(cell.source, "check")):
            exercise = content.exercises[key]
            task = format_task_cell(exercise, [*content.exercises].index(key) + 1)
            updated_cells.append(nbformat.v4.new_markdown_cell(task, metadata={"tags": ["task"]}))
            cell.source = format_starter_cell(exercise)
            cell.metadata.tags = sorted({*tags, "exercise"})
        elif cell.cell_type == "code" and (key := parse_key(cell.source, "predict")):
            cell.source = format_prediction_cell(content.predictions[key])
            cell.metadata.tags = sorted({*tags, "prediction"})
        updated_cells.append(cell)
    notebook.cells = updated_cells


def regenerate_diagram_cells(notebook: NotebookNode) -> None:
    captions = tomllib.loads(CAPTIONS_PATH.read_text(encoding="utf-8"))
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and (match := DIAGRAM_PATTERN.match(cell.source)):
            url, name = match.groups()
            if name not in captions:
                raise ValueError(f"Unknown diagram {name!r}; expected one of {sorted(captions)}")
            alt_text, caption = captions[name]["alt_text"], captions[name]["caption"]
            cell.source = f"![{alt_text}]({url})\n\n**Diagram:** {caption}"


def strip_run_metadata(notebook: NotebookNode) -> None:
    """Remove the ids and metadata that vary between runs or machines."""
    notebook.metadata = nbformat.from_dict(METADATA)
    notebook.nbformat_minor = 5
    ids = compute_cell_ids(cell.source for cell in notebook.cells)
    for cell, cell_id in zip(notebook.cells, ids, strict=True):
        cell.id = cell_id
        tags = cell.metadata.get("tags")
        cell.metadata = nbformat.from_dict({"tags": tags} if tags else {})
        for output in cell.get("outputs", []):
            # Without a kernel, a widget view renders as an error. The static output is kept.
            output.get("data", {}).pop(WIDGET_MIME_TYPE, None)


def execute_notebook(notebook: NotebookNode, working_directory: Path) -> None:
    # With no `kernel_dirs`, "python3" is this interpreter, even if its venv is not activated.
    spec_manager = KernelSpecManager(kernel_dirs=[])
    client = NotebookClient(
        notebook,
        timeout=900,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(working_directory)}},
    )
    client.km = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=spec_manager)
    client.execute(env={**os.environ, "SPARKNAMES_PROGRESS": "off"})


def parse_lesson_number(path: Path) -> int | None:
    """Return the two digits that start the file name of `path` as a number, or None."""
    match = re.match(r"[0-9]{2}", path.name)
    return int(match.group()) if match else None


def get_notebook_name(path: Path) -> str:
    """Return the command-line argument that selects the notebook at `path`."""
    if (lesson_number := parse_lesson_number(path)) is not None:
        return f"{lesson_number:02}"
    return "atlas" if path.name == ATLAS_PATH.name else path.stem


def refresh_notebook(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    if (lesson_number := parse_lesson_number(path)) is not None:
        regenerate_defined_cells(notebook, lessons.load_content(lesson_number))
    regenerate_diagram_cells(notebook)
    execute_notebook(notebook, path.parent)
    strip_run_metadata(notebook)
    nbformat.validate(notebook)
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


def main() -> int:
    parser = argparse.ArgumentParser(description="Run notebooks and save their outputs.")
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help="a lesson's number, atlas, quick_start or from_pandas (default: every notebook)",
    )
    paths = sorted(NOTEBOOK_DIRECTORY.glob("*.ipynb"))
    names = [name.zfill(2) for name in parser.parse_args().names]
    known_names = [get_notebook_name(path) for path in paths]
    if unknown_names := set(names) - set(known_names):
        parser.error(
            f"{min(unknown_names)} is not a notebook; expected one of {', '.join(known_names)}"
        )
    for path in paths:
        if names and get_notebook_name(path) not in names:
            continue
        try:
            refresh_notebook(path)
        except CellExecutionError as error:
            print(f"{path.name} failed, and was not modified.\n{error}", file=sys.stderr)
            return 1
        print(f"Refreshed {path.name}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
