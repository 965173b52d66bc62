"""The saved notebooks match their definitions, and nbval compares their outputs."""

import copy
import json
import re
import runpy
import subprocess
import sys

import nbformat
import pytest

from sparknames.cli.workspace import ATLAS_PATH, REFERENCE_PATHS
from sparknames.course import lessons
from tests.support import ROOT

LESSON_PATHS = sorted((ROOT / "notebooks").glob("[0-9][0-9]_*.ipynb"))
REFRESH_TOOL = runpy.run_path(str(ROOT / "tools" / "refresh_outputs.py"))
NBVAL_SKIP_PATTERN = re.compile(
    r"(nbval|pytest_validate)[-_](skip|ignore[-_]output)", re.IGNORECASE
)
LOCAL_PATH_PATTERN = re.compile(
    r"(?<![\w.])/(work|root|tmp|home|Users|opt|var)/|site-packages|C:\\\\"
)

parametrize_lessons = pytest.mark.parametrize("path", LESSON_PATHS, ids=lambda path: path.name[:2])
parametrize_notebooks = pytest.mark.parametrize(
    "path",
    [*LESSON_PATHS, *(ROOT / path for path in REFERENCE_PATHS)],
    ids=lambda path: path.name.split("_")[0],
)


def read_notebook(path):
    return nbformat.read(path, as_version=4)


def read_code_cells(path):
    return [cell for cell in read_notebook(path).cells if cell.cell_type == "code"]


def test_each_notebook_has_a_definition_with_the_same_title():
    assert [
        ROOT / lessons.get_notebook_path(number) for number in lessons.get_numbers()
    ] == LESSON_PATHS
    for number, path in enumerate(LESSON_PATHS):
        heading = read_notebook(path).cells[0].source.splitlines()[0]
        assert heading.replace("`", "") == f"# {lessons.get_title(number)}"


@parametrize_lessons
def test_refresh_tool_leaves_a_saved_lesson_unchanged(path):
    saved = read_notebook(path)
    refreshed = copy.deepcopy(saved)
    REFRESH_TOOL["regenerate_defined_cells"](refreshed, lessons.load_content(int(path.name[:2])))
    REFRESH_TOOL["strip_run_metadata"](refreshed)
    assert saved == refreshed, f"Run: python tools/refresh_outputs.py {path.name[:2]}"


@pytest.mark.parametrize("path", REFERENCE_PATHS, ids=lambda path: path.stem)
def test_refresh_tool_leaves_other_notebooks_unchanged_and_nbval_skips_no_cell(path):
    refreshed = read_notebook(ROOT / path)
    REFRESH_TOOL["strip_run_metadata"](refreshed)
    assert read_notebook(ROOT / path) == refreshed, (
        f"Refresh {path.name} with tools/refresh_outputs.py"
    )
    for cell in read_code_cells(ROOT / path):
        assert not NBVAL_SKIP_PATTERN.search(f"{cell.source} {cell.metadata}")
        assert cell.outputs or path != ATLAS_PATH  # The atlas is read without being run.


@parametrize_lessons
def test_each_definition_has_one_tagged_cell_in_order(path):
    content = lessons.load_content(int(path.name[:2]))
    for tag, method, definitions in [
        ("exercise", "check", content.exercises),
        ("prediction", "predict", content.predictions),
    ]:
        tagged = [cell for cell in read_code_cells(path) if tag in cell.metadata.get("tags", [])]
        assert [REFRESH_TOOL["parse_key"](cell.source, method) for cell in tagged] == list(
            definitions
        )


@parametrize_lessons
def test_saved_outputs_contain_no_solved_exercise_hint_or_answer(path):
    for cell in read_code_cells(path):
        saved = json.dumps(cell.outputs)
        assert not re.search(r"Hint \d of|<b>Solution\.|Spark ran the code", saved)
        if "exercise" in cell.metadata.get("tags", []):
            assert "Not attempted." in saved
    assert "Exercises solved: 0 of" in json.dumps(read_code_cells(path)[-1].outputs)


@parametrize_notebooks
def test_cells_ran_in_order_without_stderr_or_local_paths(path):
    cells = read_code_cells(path)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert not [
        output for cell in cells for output in cell.outputs if output.get("name") == "stderr"
    ]
    assert not LOCAL_PATH_PATTERN.search(path.read_text(encoding="utf-8"))


@parametrize_lessons
def test_links_resolve_and_lead_to_the_next_lesson(path):
    texts = [cell.source for cell in read_notebook(path).cells if cell.cell_type == "markdown"]
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", "\n".join(texts))
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
        assert (path.parent / target).exists(), target
    for next_lesson in LESSON_PATHS[LESSON_PATHS.index(path) + 1 :][:1]:
        assert f"]({next_lesson.name})" in texts[-1]


def test_nbval_compares_at_least_95_percent_of_code_cells():
    cells = [cell for path in LESSON_PATHS for cell in read_code_cells(path)]
    skipped_cells = [
        cell for cell in cells if NBVAL_SKIP_PATTERN.search(f"{cell.source} {cell.metadata}")
    ]
    assert len(skipped_cells) <= 0.05 * len(cells)


def test_plain_pytest_includes_the_lessons(pytestconfig):
    assert "notebooks" in pytestconfig.getini("testpaths")


@pytest.mark.slow
def test_nbval_fails_on_a_modified_output_with_the_project_settings(tmp_path):
    path = tmp_path / "sample.ipynb"
    source = "from sparknames.course import reveal\nreveal('a')"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for _ in range(3)])
    REFRESH_TOOL["execute_notebook"](notebook, tmp_path)
    for cell, mime_type in zip(notebook.cells[1:], ["text/plain", "text/html"], strict=True):
        data = cell.outputs[0].data
        data[mime_type] = data[mime_type].replace("U+0061", "U+0062")
    nbformat.write(notebook, path)
    command = [sys.executable, "-m", "pytest", "-c", str(ROOT / "pyproject.toml"), str(path)]
    command += ["-p", "no:cacheprovider"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert "2 failed, 1 passed" in result.stdout, result.stdout
