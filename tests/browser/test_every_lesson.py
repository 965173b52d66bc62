"""Run All in every notebook, in a browser, where the JVM's output would be visible too."""

import pytest

from tests.support import ROOT

# These lessons have a test module of their own, which makes the same assertion after Run All.
SEPARATELY_TESTED = ("01", "05", "06", "08")
NOTEBOOKS = sorted(
    path.stem for path in ROOT.glob("notebooks/*.ipynb") if path.name[:2] not in SEPARATELY_TESTED
)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_run_all_shows_no_warning_log_or_local_path(open_lesson, name):
    notebook = open_lesson(name)
    notebook.run_all()
    assert notebook.find_unexpected_output() == []
