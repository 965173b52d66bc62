"""Test the learner's copy, created from a git checkout and from a ZIP download."""

import json
import shutil
import subprocess

import pytest

from sparknames import cli
from sparknames.cli import lab, workspace
from sparknames.course import lessons
from sparknames.course.progress import progress_file
from sparknames.course.progress.store import Progress
from tests.support import ROOT

LESSON_PATH = lessons.get_notebook_path(1)
GIT_COMMAND = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]


def commit_all(directory):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Course"]):
        subprocess.run([*GIT_COMMAND, *command], cwd=directory, check=True, capture_output=True)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    (tmp_path / "utils/sparknames").mkdir(parents=True)
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    shutil.copy(ROOT / ".gitignore", tmp_path)
    monkeypatch.setattr(workspace, "get_course_root", lambda: tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SPARKNAMES_PROGRESS")
    return tmp_path


@pytest.fixture
def learner_copy(checkout):
    assert cli.main(["lab", "--copy-only"]) == 0
    return checkout / "sparknames-course"


@pytest.fixture
def opened_lessons(monkeypatch):
    numbers = []
    monkeypatch.setattr(lab, "open_lab", lambda _, number, **__: numbers.append(number))
    monkeypatch.setattr(cli, "build_spark_environment", dict)
    monkeypatch.setattr(cli, "_build_startup_cache", dict)
    return numbers


def edit_notebook(path, text=b"My notes"):
    path.write_bytes(path.read_bytes().replace(b"Key points", text))
    return path.read_bytes()


def publish_update(path, text):
    """Modify the notebook at `path` and recompute its cell ids, as a new release would."""
    notebook = json.loads(path.read_bytes())
    notebook["cells"][0]["source"] = [text]
    ids = workspace.compute_cell_ids("".join(cell["source"]) for cell in notebook["cells"])
    for cell, cell_id in zip(notebook["cells"], ids, strict=True):
        cell["id"] = cell_id
    path.write_text(json.dumps(notebook))


def test_copy_has_no_outputs_and_is_ignored_by_git(checkout):
    commit_all(checkout)
    for arguments in ([], ["."]):
        cli.main(["lab", "--copy-only", *arguments])
    for lesson in map(lessons.get_notebook_path, lessons.get_numbers()):
        source_cells, copied_cells = (
            json.loads((directory / lesson).read_bytes())["cells"]
            for directory in (checkout, checkout / "sparknames-course")
        )
        assert [cell["source"] for cell in copied_cells] == [
            cell["source"] for cell in source_cells
        ]
        assert not any(cell.get("outputs") or cell.get("execution_count") for cell in copied_cells)
    assert subprocess.check_output(["git", "status", "--porcelain"]) == b""


@pytest.mark.parametrize("scenario", ["edited", "deleted", "renamed", "committed", "not JSON"])
def test_fresh_restores_lesson_without_git(learner_copy, scenario):
    original_content, edited_content = (
        (learner_copy / LESSON_PATH).read_bytes(),
        edit_notebook(learner_copy / LESSON_PATH),
    )
    if scenario == "deleted":
        (learner_copy / LESSON_PATH).unlink()
    elif scenario == "renamed":
        (learner_copy / LESSON_PATH).rename(learner_copy / "notebooks/01_a.ipynb")
    elif scenario == "committed":
        commit_all(learner_copy)
    elif scenario == "not JSON":
        (learner_copy / LESSON_PATH).write_bytes(edited_content := b"<<<<<<<")
    assert cli.main(["lab", "--copy-only", "--fresh", "1"]) == 0
    assert (learner_copy / LESSON_PATH).read_bytes() == original_content
    backups = [
        path.read_bytes()
        for path in learner_copy.glob("notebooks/01_*")
        if path != learner_copy / LESSON_PATH
    ]
    assert backups == ([] if scenario == "deleted" else [edited_content])


def test_each_fresh_run_creates_a_separate_backup(learner_copy, capsys):
    edits = []
    for text in (b"First go", b"Second go"):
        edits.append(edit_notebook(learner_copy / LESSON_PATH, text))
        cli.main(["lab", "--copy-only", "--fresh", "01"])
    assert [
        path.read_bytes() for path in sorted(learner_copy.glob("notebooks/*.edited-*"))
    ] == edits
    assert cli.main(["lab", "--fresh", "77"]) == 1
    assert "no lesson 77" in capsys.readouterr().err


def test_new_release_updates_only_unedited_notebooks(checkout, learner_copy):
    edited_content = edit_notebook(learner_copy / lessons.get_notebook_path(2))
    for number in (1, 2):
        publish_update(checkout / lessons.get_notebook_path(number), "What to remember")
    cli.main(["lab", "--copy-only"])
    assert b"What to remember" in (learner_copy / LESSON_PATH).read_bytes()
    assert (learner_copy / lessons.get_notebook_path(2)).read_bytes() == edited_content


def test_atlas_keeps_outputs_and_is_updated_while_unedited(checkout, learner_copy):
    source_path, copied_path = checkout / workspace.ATLAS_PATH, learner_copy / workspace.ATLAS_PATH
    publish_update(source_path, "Second edition")
    cli.main(["lab", "--copy-only"])
    saved_notebook = json.loads(copied_path.read_bytes())
    assert (
        saved_notebook == json.loads(source_path.read_bytes())
        and saved_notebook["cells"][-2]["outputs"]
    )
    # Jupyter adds the Python version when it saves a notebook.
    saved_notebook["metadata"]["language_info"]["version"] = "3.12"
    copied_path.write_text(json.dumps(saved_notebook))
    cli.main(["lab", "--copy-only"])
    assert json.loads(copied_path.read_bytes()) == saved_notebook
    publish_update(source_path, "Third edition")
    cli.main(["lab", "--copy-only"])
    assert b"Third edition" in copied_path.read_bytes()


@pytest.mark.parametrize("has_git", [True, False])
def test_lesson_edited_in_checkout_is_migrated_to_copy(checkout, has_git, capsys):
    if has_git:
        commit_all(checkout)
    edited_content, copied = (
        edit_notebook(checkout / LESSON_PATH),
        checkout / "sparknames-course" / LESSON_PATH,
    )
    cli.main(["lab", "--copy-only"])
    assert copied.read_bytes() == edited_content
    status = cli.main(["lab", "--copy-only", "--fresh", "1"])
    cli.main(["lab", "--copy-only"])
    assert (status, b"My notes" in copied.read_bytes()) == ((0, False) if has_git else (1, True))
    assert has_git or "was itself edited" in capsys.readouterr().err
    assert (checkout / LESSON_PATH).read_bytes() == edited_content


def test_instructor_edits_are_copied_to_external_directory(checkout):
    edit_notebook(checkout / LESSON_PATH)
    cli.main(["lab", "--copy-only", "far/away"])
    copied = (checkout / "far/away" / LESSON_PATH).read_text(encoding="utf-8")
    assert "My notes" in copied and "output_type" not in copied


def test_lab_opens_despite_extra_and_missing_notebooks(checkout, learner_copy, opened_lessons):
    for directory in (checkout, learner_copy):
        (directory / "notebooks/00_notes.ipynb").write_text("{}")
    (learner_copy / lessons.get_notebook_path(0)).unlink()
    cli.main(["lab"])
    assert opened_lessons == [0] and (learner_copy / lessons.get_notebook_path(0)).is_file()


def test_lab_resumes_last_lesson_until_progress_is_reset(learner_copy, opened_lessons, capsys):
    Progress(learner_copy).add_event(1, "solved", "quiet_name")
    edited_content = edit_notebook(learner_copy / LESSON_PATH)
    cli.main(["lab"])
    cli.main(["progress"])
    assert "1 of 5" in capsys.readouterr().out
    cli.main(["progress", "--start-over"])
    assert "1 of 5" not in capsys.readouterr().out
    assert [path.read_bytes() for path in learner_copy.glob("notebooks/*.edited-*")] == [
        edited_content
    ]
    cli.main(["lab"])
    assert opened_lessons == [1, 0]


@pytest.mark.parametrize("port", ["99999", "-1", "http"])
def test_invalid_port_is_rejected(port, capsys):
    with pytest.raises(SystemExit):
        cli.main(["lab", f"--port={port}"])
    assert "up to 65535" in capsys.readouterr().err


def test_update_replaces_only_unmodified_files(checkout):
    names = ["data/kept.csv", "data/samples/renewed.csv", "docs/renewed.md"]
    for version in ("first", "second", "third"):
        for name in names:
            (checkout / name).parent.mkdir(parents=True, exist_ok=True)
            (checkout / name).write_text(f"{version} {name}")
        cli.main(["lab", "--copy-only"])
        if version == "first":
            (checkout / "sparknames-course/data/kept.csv").write_text("mine")
    contents = [(checkout / "sparknames-course" / name).read_text() for name in names]
    assert contents == ["mine", f"third {names[1]}", f"third {names[2]}"]


def test_copy_from_release_0_2_0_is_updated_without_manifest(checkout):
    result = subprocess.run(["git", "show", "9ceaec8:docs/files.md"], cwd=ROOT, capture_output=True)
    if result.returncode:
        pytest.skip("git does not have commit 9ceaec8 here")
    published, copied = checkout / "docs/files.md", checkout / "sparknames-course/docs/files.md"
    for path, content in [(published, b"new"), (copied, result.stdout)]:
        path.parent.mkdir(parents=True)
        path.write_bytes(content)
    cli.main(["lab", "--copy-only"])
    assert copied.read_bytes() == b"new"


def test_a_notebook_with_a_deleted_cell_counts_as_changed(checkout, learner_copy):
    notebook = json.loads((learner_copy / LESSON_PATH).read_bytes())
    notebook["metadata"]["language_info"]["version"] = "3.15"
    del notebook["cells"][3]
    (learner_copy / LESSON_PATH).write_text(json.dumps(notebook))
    publish_update(checkout / LESSON_PATH, "Second edition")
    cli.main(["lab", "--copy-only"])
    assert json.loads((learner_copy / LESSON_PATH).read_bytes()) == notebook


@pytest.mark.parametrize(("lesson_numbers", "names"), [([], ["", ""]), (["1"], ["Ada", "Bo"])])
def test_two_learners_on_one_computer_each_get_a_row(learner_copy, tmp_path, lesson_numbers, names):
    (submissions := tmp_path / "submissions").mkdir()
    for index, name in enumerate(names):
        progress = Progress(learner_copy)
        progress.add_event(1, "solved", "quiet_name")
        progress.add_event(None, "name", value=name)
        (submissions / f"{index}.json").write_bytes(progress_file.export_progress(progress)[1])
        assert cli.main(["progress", "--start-over", *lesson_numbers]) == 0
    assert cli.main(["report", str(submissions)]) == 0
    assert len((submissions / "report.csv").read_text("utf-8-sig").splitlines()) == 3
