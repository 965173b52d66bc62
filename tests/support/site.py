"""Load the site builder, and create a minimal course as its input."""

import re
import runpy
import shutil

import nbformat
import pytest

from tests.support import ROOT


def load_site_builder():
    """Return the globals of tools/build_site.py, whose imports need tools/ on sys.path."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "tools")
        return runpy.run_path(str(ROOT / "tools/build_site.py"))


def create_minimal_course(root, notebooks):
    """Write `notebooks` ({path: notebook}) to `root`, without their links to other pages."""
    for directory in ("data", "docs", "notebooks"):
        (root / directory).mkdir(parents=True)
    shutil.copytree(ROOT / "docs/images", root / "docs/images")
    for name in ("README.md", "data/README.md"):
        (root / name).write_text("# Title\n")
    for path, notebook in notebooks.items():
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = re.sub(r"\]\([\w./]+\.(ipynb|md)[^)]*\)", "]", cell.source)
        nbformat.write(notebook, root / path)
    return root


def read_saved_notebook(path):
    return nbformat.read(ROOT / path, as_version=4)
