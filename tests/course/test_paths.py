"""Test which directory a lesson writes to, for any working directory of its kernel."""

import sys

import pytest

from sparknames.course.paths import (
    export_file,
    find_learner_directory,
    get_course_root,
    sample_file,
)

LESSON_PATH = "repo/copy/notebooks/10_your_own_data.ipynb"


@pytest.mark.parametrize("frontend", ["Jupyter", "VS Code"])
@pytest.mark.parametrize(
    ("working_directory", "notebook_path", "expected"),
    [
        ("repo/copy/notebooks", "", "repo/copy"),
        ("repo/copy/notebooks/done/week 1", "", "repo/copy"),
        ("repo/copy", "", "repo/copy"),
        ("repo", LESSON_PATH, "repo/copy"),
        ("other", LESSON_PATH, "repo/copy"),
        ("other", "repo/copy/mine/moved.ipynb", "repo/copy"),
        ("repo/copy", "other/downloaded.ipynb", "repo/copy"),
        ("other", "downloads/downloaded.ipynb", "other"),
        ("other/notebooks", "", "other/notebooks"),
    ],
)
def test_learner_directory_resolution(
    tmp_path, monkeypatch, frontend, working_directory, notebook_path, expected
):
    for course_directory in ("repo", "repo/copy"):
        (tmp_path / course_directory / "notebooks").mkdir(parents=True)
        (tmp_path / course_directory / "notebooks/00_start_here.ipynb").touch()
    (tmp_path / working_directory).mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(tmp_path / working_directory)
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    if notebook_path and frontend == "Jupyter":
        monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / notebook_path))
    elif notebook_path:
        main_globals = vars(sys.modules["__main__"])
        monkeypatch.setitem(main_globals, "__vsc_ipynb_file__", str(tmp_path / notebook_path))
    assert find_learner_directory() == tmp_path / expected
    assert export_file("a.csv") == str(tmp_path / expected / "exports/a.csv")
    assert sample_file("members.csv") == str(get_course_root() / "data/samples/members.csv")
