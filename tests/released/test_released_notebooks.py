"""Learners keep the notebooks of release 0.2.0, so those must run on the current package."""

import io
import subprocess
import tarfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tests.support import ROOT
from tools.refresh_outputs import execute_notebook

pytestmark = pytest.mark.slow

RELEASE_COMMIT = "9ceaec8"
ATLAS_PREFIX = "string_functions"
# Notebooks with the same Spark configuration share a kernel, to avoid a JVM start for each.
PREFIXES_BY_KERNEL = {
    "small_data": [*(f"{number:02}" for number in [*range(9), *range(11, 16)]), ATLAS_PREFIX],
    "bulk_data": ["09", "10"],
}

# A widget catches its exceptions and renders them as an alert, so its cell does not fail.
WIDGET_CHECK_SOURCE = """\
import ipywidgets

models = ipywidgets.Widget.get_manager_state()["state"].values()
values = [str(model["state"].get("value")) for model in models]
alerts = [value for value in values if 'role="alert"' in value]
assert not alerts, f"Widgets display errors: {alerts}"
"""
RESET_NAMESPACE_SOURCE = "%reset_selective -f ^[^_]"


@pytest.fixture(scope="module")
def notebook_directory(tmp_path_factory):
    command = ["git", "archive", RELEASE_COMMIT, "notebooks", "data"]
    try:
        archive = subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        pytest.skip(f"git archive cannot read commit {RELEASE_COMMIT} in this checkout")
    course_directory = tmp_path_factory.mktemp("released")
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(course_directory, filter="data")
    return course_directory / "notebooks"


def find_notebooks(directory, prefixes):
    return [path for prefix in prefixes for path in directory.glob(f"{prefix}*.ipynb")]


def read_code_cells(path):
    """Return the code cells without saved outputs, which could otherwise satisfy an assertion."""
    return [
        new_code_cell(cell.source, metadata=cell.metadata)
        for cell in nbformat.read(path, as_version=4).cells
        if cell.cell_type == "code"
    ]


def get_output_text(cell):
    return "".join(output.get("data", {}).get("text/plain", "") for output in cell.outputs)


def find_output_failures(cells, is_lesson):
    """Describe each executed cell whose output shows a failure that raised no exception."""
    failures = []
    for cell in cells:
        text = get_output_text(cell)
        # IPython reports an exception in a display formatter as an output of a successful cell.
        if errors := [output.evalue for output in cell.outputs if output.output_type == "error"]:
            failures.append(f"{cell.source!r} displayed errors: {errors}")
        if "exercise" in cell.metadata.get("tags", []) and "Not attempted" not in text:
            failures.append(f"{cell.source!r}: expected the verdict 'Not attempted', got {text!r}")
    expected_text = "Exercises solved: 0 of" if is_lesson else "try_to_number"
    if expected_text not in (text := get_output_text(cells[-1])):
        failures.append(f"last cell: expected {expected_text!r}, got {text!r}")
    return failures


def test_each_released_notebook_is_assigned_to_one_kernel(notebook_directory):
    assigned_paths = [
        path
        for prefixes in PREFIXES_BY_KERNEL.values()
        for path in find_notebooks(notebook_directory, prefixes)
    ]
    assert sorted(assigned_paths) == sorted(notebook_directory.glob("*.ipynb"))
    assert len(assigned_paths) == 17


@pytest.mark.parametrize("kernel_name", PREFIXES_BY_KERNEL)
def test_released_notebooks_run_without_errors(notebook_directory, kernel_name):
    paths = find_notebooks(notebook_directory, PREFIXES_BY_KERNEL[kernel_name])
    cells_by_name = {path.name: read_code_cells(path) for path in paths}
    notebook = new_notebook()
    for name, cells in cells_by_name.items():
        # CellExecutionError quotes the cell's source, so this comment identifies the notebook.
        widget_check = new_code_cell(f"# {name}\n{WIDGET_CHECK_SOURCE}")
        notebook.cells += [*cells, widget_check, new_code_cell(RESET_NAMESPACE_SOURCE)]

    execute_notebook(
        notebook, notebook_directory
    )  # Raises CellExecutionError at the first failing cell.

    failures = [
        f"{name}: {failure}"
        for name, cells in cells_by_name.items()
        for failure in find_output_failures(cells, is_lesson=not name.startswith(ATLAS_PREFIX))
    ]
    assert failures == []
