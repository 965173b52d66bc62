"""Test the progress file that a learner submits, and the report on a directory of such files."""

import csv
import getpass
import json
import random
import shutil
import tempfile
from pathlib import Path

import pytest
from pyspark.sql import functions as F

from sparknames.cli import main
from sparknames.course import lessons
from sparknames.course.lesson import Lesson
from sparknames.course.progress import progress_file
from sparknames.course.progress.download_button import create_download_button
from sparknames.course.progress.instructor_report import _load_cohort
from sparknames.course.progress.store import Progress
from sparknames.errors import UserFacingError
from tests.support import ROOT
from tests.support.widgets import HTML_INJECTION_TEXTS, INJECTION_TEXTS

RELEASED_FILE = ROOT / "tests/released/progress-1.json"
MISTAKE_FEEDBACK = lessons.load_content(1).exercises["quiet_name"].mistakes[0].feedback


def click_download(panel, text=None):
    """Click the download button, and return the (file name, bytes) sent to the browser."""
    form, responses = panel.children[1], []
    form.send = lambda content, buffers: responses.append((content["file"], buffers[0]))
    form._handle_custom_msg({"text": form.text if text is None else text}, [])
    return responses[0]


@pytest.fixture
def submit_progress(tmp_path):
    def write_submission(relative_path, name, *events, progress=None):
        progress = progress or Progress(tmp_path)
        for event in events:
            progress.add_event(*event)
        (tmp_path / relative_path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / relative_path).write_bytes(
            click_download(create_download_button(progress), name)[1]
        )
        return progress

    return write_submission


@pytest.fixture
def run_report(tmp_path, capsys):
    def run_command(stem="report"):
        assert main(["report", str(tmp_path)]) == 0
        with (tmp_path / f"{stem}.csv").open(encoding="utf-8-sig", newline="") as stream:
            rows = list(csv.DictReader(stream))
        return rows, (tmp_path / f"{stem}.html").read_text("utf-8"), capsys.readouterr().out

    return run_command


def test_format_1_progress_file_is_readable(tmp_path, run_report):
    """Every later release must read this fixture file. Never edit it."""
    shutil.copy(RELEASED_FILE, tmp_path)
    (row,), _, stdout = run_report()
    assert [*row.values()][:4] == ["Tom\u00e1s Pe\u00f1a", lessons.get_title(1), "exercise 3", "2"]
    assert len(stdout.splitlines()) == 1


def test_download_is_generated_on_click_and_persists_the_name(tmp_path, monkeypatch):
    monkeypatch.delenv("SPARKNAMES_PROGRESS")
    (tmp_path / ".sparknames").mkdir()
    shutil.copy(ROOT / "tests/released/progress-1.sqlite", Progress(tmp_path).path)
    initial_events = Progress(tmp_path).read_events()
    first_panel, second_panel = (create_download_button(Progress(tmp_path)) for _ in range(2))
    file_name, _ = click_download(first_panel, " Mira ")
    assert Progress(tmp_path).read_events() == initial_events
    Progress(tmp_path).add_event(2, "solved", "serial")
    second_file_name, content = click_download(second_panel)
    assert (second_file_name, json.loads(content)["name"]) == (file_name, "Mira")
    assert json.loads(content)["events"] == [
        *map(list, initial_events),
        [2, "solved", "serial", ""],
    ]
    assert create_download_button(Progress(tmp_path)).children[1].text == "Mira"
    assert json.loads(click_download(second_panel, "")[1])["name"] == ""


@pytest.mark.slow
def test_progress_file_contains_no_learner_code_paths_or_username(
    small_data_spark, lesson_spark, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    secret, lesson = "Zyxwv", Lesson(10)
    lesson.check("dotted_key", F.col(f"{tmp_path}/{secret}"))
    exercise = lesson.content.exercises["dotted_key"]
    lesson.check(
        "dotted_key",
        exercise.evaluate_answer(small_data_spark, exercise.mistakes[1].code).alias(secret),
    )
    challenge = Lesson(15)
    challenge._progress = lesson._progress
    challenge.check("pairs", lambda shop, club: shop.select(secret))
    assert secret in capsys.readouterr().out  # Only the displayed verdicts contain it.
    (tmp_path / "file").write_bytes(
        content := click_download(create_download_button(lesson._progress))[1]
    )
    cohort, notes = _load_cohort(tmp_path)
    assert not notes  # No notes means that every key and value is defined by the course.
    assert {10, 15} == {
        event[0] for event in cohort.files[0].events
    } and cohort.build_mistake_table()[1:]
    assert [*json.loads(content)] == ["format", "version", "id", "name", "saved", "events"]
    for private_text in (secret, tmp_path.name, tempfile.gettempdir(), f'"{getpass.getuser()}"'):
        assert private_text not in content.decode()


def test_report_tables_count_stuck_learners_mistakes_and_votes(tmp_path, submit_progress):
    mistake_event = (1, "not yet", "quiet_name", MISTAKE_FEEDBACK)
    options = [*map(str, lessons.load_content(1).predictions["order"].options)]
    vote, other_vote = ((1, "predicted wrong", "order", option) for option in options[:2])
    submit_progress(
        "a", "A", mistake_event, mistake_event, (1, "hint", "quiet_name"), vote, other_vote
    )
    submit_progress(
        "b", "B", mistake_event, (1, "solution", "quiet_name"), (1, "solved", "quiet_name"), vote
    )
    submit_progress("c", "C", (1, "hint", "is_british"), mistake_event, (2, "opened"))
    submit_progress("d", "D", mistake_event, vote, (1, "started over"))
    cohort, _ = _load_cohort(tmp_path)
    assert [(row[1][:2], *row[2:4]) for row in cohort.build_learner_table()[1:]] == [
        ("01", "exercise 1", 0), ("01", "", 1), ("02", "", 0), ("01", "", 0)
    ]  # fmt: skip
    assert [row[1:] for row in cohort.build_stuck_table()[1:]] == [[2, 1, 1, 1], [1, 0, 1, 0]]
    assert [row[1:] for row in cohort.build_mistake_table()[1:]] == [[3, MISTAKE_FEEDBACK]]
    ((_, _, counts, correct_options),) = cohort.iterate_votes()
    assert [*counts.values()][:2] == [2, 0] and correct_options == {
        "true: both give the same string"
    }


def test_each_question_has_one_correct_option_even_without_correct_votes(tmp_path, submit_progress):
    contents = enumerate(map(lessons.load_content, lessons.get_numbers()))
    questions = [
        (number, question)
        for number, content in contents
        for question in (content.predictions | content.quiz).values()
    ]
    submit_progress(
        "a",
        "",
        *(
            (number, "predicted wrong", question.key, str(question.options[0]))
            for number, question in questions
        ),
    )
    assert [
        len(correct_options) for *_, correct_options in _load_cohort(tmp_path)[0].iterate_votes()
    ] == [1] * len(questions)


def test_only_superseded_files_of_the_same_learner_are_skipped(
    tmp_path, submit_progress, run_report
):
    mira_progress = submit_progress("progress (1).json", "", (1, "opened"))
    submit_progress(
        "a/b/progress.json.txt", "Mira", (1, "solved", "quiet_name"), progress=mira_progress
    )
    shutil.copy(tmp_path / "a/b/progress.json.txt", tmp_path / "twice.json")
    for file_name, name in [("namesake", "Mira"), ("nameless", ""), ("nameless too", "")]:
        submit_progress(file_name, name, (1, "opened"))
    copied_document = json.loads((tmp_path / "nameless").read_bytes())
    (tmp_path / "copied").write_text(
        json.dumps(copied_document | {"events": [[2, "opened", "", ""]]})
    )
    rows, _, stdout = run_report()
    assert sorted((row["name"], row["solved in all"]) for row in rows) == [
        *[("(no name)", "0")] * 3, ("Mira", "0"), ("Mira", "1")
    ]  # fmt: skip
    assert "Skipped progress (1).json" in stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_reformatted_and_reencoded_file_parses_identically(tmp_path, encoding):
    text = json.dumps(json.loads(RELEASED_FILE.read_bytes()), indent=2, sort_keys=True)
    (tmp_path / "a").write_text(text, encoding, newline="\r\n")
    assert progress_file.read_progress_file(tmp_path / "a", "") == progress_file.read_progress_file(
        RELEASED_FILE, ""
    )


def test_invalid_files_are_reported_and_skipped(tmp_path, submit_progress, run_report):
    valid_content = RELEASED_FILE.read_bytes()
    invalid_files = {
        "short.json": (valid_content[:300], "it is damaged"),
        "later.json": (valid_content.replace(b'"version": 1', b'"version": 2'), "a later release"),
        "huge.json": (valid_content + b" " * progress_file.MAX_BYTES, "it is too large"),
        "deep.json": (b"[" * 100_000, "it is not"),
        "empty.json": (b"", "it is not"),
        "photo.png": (b"\x89PNG\xff", "it is not"),
        "all.zip": (b"PK", "it is an archive"),
    }
    for name, (content, _) in invalid_files.items():
        (tmp_path / name).write_bytes(content)
    submit_progress(
        "new.json", "A", (1, "solved", "quiet_name"), (1, "solved", "new"), (99, "opened")
    )
    (row,), page, stdout = run_report()
    assert (row["solved in all"], row["now in"]) == ("1", lessons.get_title(1))
    assert "new.json has 2 results that this release lacks" in stdout
    for name, (_, reason) in invalid_files.items():
        assert f"Skipped {name}: {reason}" in stdout and name in page


def test_fuzzed_fields_are_parsed_or_rejected(tmp_path):
    generator, valid_document = random.Random(1), json.loads(RELEASED_FILE.read_bytes())
    values = [None, True, -1, 1e99, "", "0001-01-01T00:00+23:00", [], [1], [[1] * 4], {}, ["abcd"]]
    for _ in range(200):
        mutated_document = valid_document | {
            generator.choice([*valid_document]): generator.choice(values)
        }
        (tmp_path / "a").write_text(json.dumps(mutated_document))
        try:
            file = progress_file.read_progress_file(tmp_path / "a", "a")
        except UserFacingError as error:
            assert str(error).startswith("it is")
        else:
            assert file.events in ([], [*map(tuple, valid_document["events"])])


def test_names_are_escaped_in_html_csv_and_stdout(tmp_path, run_report):
    names = [
        *HTML_INJECTION_TEXTS,
        *INJECTION_TEXTS,
        "=1+1",
        " @SUM(A1)",
        "\x1b[2J\x9b",
        "\ud800",
        "x" * 9999,
    ]
    for index, name in enumerate(names):
        document = json.loads(RELEASED_FILE.read_bytes()) | {"id": str(index), "name": name}
        (tmp_path / f"={index}\u202e.json").write_text(json.dumps(document))
    (tmp_path / "\u202egnp.json").touch()
    rows, page, stdout = run_report()
    assert len(rows) == len(names) and {"'=1+1", "'@SUM(A1)"} < {row["name"] for row in rows}
    assert all(row["file"].startswith("'=") for row in rows)
    assert "&lt;img src=x onerror" in page and "<img" not in page and "<script" not in page
    cells = "".join(cell for row in rows for cell in row.values())
    assert not set("\x00\x1b\x9b\u202e\u2066") & set(cells + page + stdout)


def test_only_unmodified_generated_reports_are_overwritten(tmp_path, submit_progress, run_report):
    submit_progress("a", "A")
    (tmp_path / "report.html").write_text("user content")
    run_report("report-2")
    submit_progress("b", "B")
    rows, _, stdout = run_report("report-2")
    assert len(rows) == 2 and "Skipped report-2" not in stdout
    with (tmp_path / "report-2.csv").open("a") as stream:
        stream.write("user grades")
    run_report("report-3")
    assert (tmp_path / "report.html").read_text() == "user content"
    assert (tmp_path / "report-2.csv").read_bytes().endswith(b"user grades")


@pytest.mark.parametrize(
    ("name", "expected_error"), [("", "no progress file"), ("missing", "not a folder")]
)
def test_empty_or_missing_directory_fails_without_writing(tmp_path, capsys, name, expected_error):
    assert main(["report", str(Path(tmp_path, name))]) == 1
    assert expected_error in capsys.readouterr().err and not any(tmp_path.iterdir())
