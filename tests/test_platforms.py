"""Test the Python version configuration, and the tags of cells that cannot run on Windows."""

import json
import re

import nbformat

from tests.support import ROOT


def test_dev_container_and_workflow_use_the_python_version_file():
    version = (ROOT / ".python-version").read_text().strip()
    container = json.loads((ROOT / ".devcontainer/devcontainer.json").read_text())
    assert container["image"].startswith(f"python:{version}-")
    workflow = (ROOT / ".github/workflows/ci.yml").read_text()
    assert set(re.findall("python-version.*", workflow)) == {"python-version-file: .python-version"}


def test_only_cells_that_write_with_spark_are_skipped_on_windows():
    notebooks = [nbformat.read(path, as_version=4) for path in ROOT.glob("notebooks/*.ipynb")]
    cells = [cell for notebook in notebooks for cell in notebook.cells if cell.cell_type == "code"]
    tagged = [cell for cell in cells if "needs_winutils" in cell.metadata.get("tags", [])]
    assert tagged == [cell for cell in cells if ".write." in cell.source]
