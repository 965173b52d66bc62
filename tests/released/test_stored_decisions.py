"""Every later release must read the decisions store and the review workbook of release 0.2.0.

A pair is two 1-based row positions. The store and the workbook contain spreadsheet row numbers,
which also count the header row.
"""

import contextlib
import shutil
import sqlite3

import openpyxl
import pytest

from sparknames import read_table
from sparknames.course.workbench import Workbench, WorkbenchJob
from sparknames.course.workbench.directories import CourseDirectories
from sparknames.course.workbench.review_workbook import import_workbook
from tests.course.workbench.support import get_text

INPUT_FILES = ("first.csv", "second.xlsx")
TWO_FILE_DECISIONS = {(3, 2): "yes", (4, 3): "no"}
CORRECTED_DECISIONS = {(4, 2): "yes", (3, 3): "no"}


class WorkbenchDriver:
    """All calls to the workbench API. When that API changes, edit this class and not the tests."""

    def __init__(self, get_session, course_directory, file_names, **options):
        self._job = WorkbenchJob(get_session, CourseDirectories(course_directory))
        for role, file_name in zip(("first", "second"), file_names, strict=False):
            self._job.open_file(course_directory / file_name, role, **options)

    def get_sheet_names(self):
        return [file.table.sheet for file in self._job.files]

    def get_row_numbers(self):
        """Return, for each input file, the row number of each position."""
        return [
            [file.get_row_number(position) for position in range(1, file.cells.num_rows + 1)]
            for file in self._job.files
        ]

    def get_decisions(self):
        return dict(self._job.get_decisions().by_pair)

    def record_decisions(self, decisions):
        self._job.get_decisions().record_decisions(decisions)

    def import_review_workbook(self, path):
        """Return the workbook row numbers of the conflicts."""
        result = import_workbook(self._job.get_decisions(), path)
        return [conflict.row_number for conflict in result.conflicts]

    def get_file_panel_history(self):
        return get_text(Workbench(self._job).file.history_output)

    def export_workbook(self):
        return self._job.export_result("xlsx").path


@pytest.fixture
def open_workbench(request, release_directory):
    """A factory that opens the named input files, as a new kernel would."""

    def open_files(*file_names, **options):
        return WorkbenchDriver(
            lambda: request.getfixturevalue("small_data_spark"),
            release_directory,
            file_names,
            **options,
        )

    return open_files


@pytest.fixture
def corrected_files(release_directory):
    """The first input with its rows reversed, and the second only saved again."""
    header, *rows = (release_directory / "first.csv").read_text(encoding="utf-8").splitlines()
    (release_directory / "a.csv").write_text("\n".join([header, *rows[::-1]]), encoding="utf-8")
    openpyxl.load_workbook(release_directory / "second.xlsx").save(release_directory / "b.xlsx")
    return "a.csv", "b.xlsx"


@pytest.fixture
def released_store(release_directory):
    """Copy the store to the path where 0.2.0 wrote it."""
    (release_directory / ".sparknames").mkdir()
    shutil.copy(release_directory / "decisions.sqlite", release_directory / ".sparknames")


def test_input_row_number_is_position_plus_1(open_workbench):
    workbench = open_workbench(*INPUT_FILES)
    assert workbench.get_row_numbers() == [[2, 3, 4, 5, 6, 7], [2, 3, 4, 5, 6]]
    assert workbench.get_sheet_names()[1] == "Guests"


def test_store_has_schema_version_1_and_5_rows(release_directory):
    """No reader exposes the schema version or superseded rows, so this test queries SQLite."""
    query = "SELECT second != '', first_row, second_row, decision FROM decisions ORDER BY rowid"
    with contextlib.closing(sqlite3.connect(release_directory / "decisions.sqlite")) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)
        assert database.execute(query).fetchall() == [
            (False, 3, 7, "yes"),
            (True, 6, 5, "yes"),
            (True, 4, 3, "yes"),
            (True, 5, 4, "no"),
            (True, 6, 5, ""),
        ]


@pytest.mark.usefixtures("released_store")
@pytest.mark.parametrize(
    ("file_names", "expected"),
    [(INPUT_FILES[:1], {(2, 6): "yes"}), (INPUT_FILES, TWO_FILE_DECISIONS)],
    ids=["one_file", "two_files"],
)
def test_store_returns_decisions_by_position(open_workbench, file_names, expected):
    assert open_workbench(*file_names).get_decisions() == expected


@pytest.mark.usefixtures("released_store")
def test_reading_the_store_writes_nothing(open_workbench, release_directory):
    open_workbench("second.xlsx").get_decisions()
    (path,) = (release_directory / ".sparknames").iterdir()
    assert path.read_bytes() == (release_directory / "decisions.sqlite").read_bytes()


@pytest.mark.usefixtures("released_store")
def test_new_decision_is_added_to_stored_decisions(open_workbench):
    open_workbench(*INPUT_FILES).record_decisions({(5, 4): "no"})
    assert open_workbench(*INPUT_FILES).get_decisions() == TWO_FILE_DECISIONS | {(5, 4): "no"}


@pytest.mark.usefixtures("released_store")
def test_decisions_migrate_when_originals_are_opened_and_then_apply_to_corrected_files(
    open_workbench, corrected_files
):
    workbench = open_workbench(*corrected_files)
    assert "0.2.0 saved 3 decisions for files that are not" in workbench.get_file_panel_history()
    workbench.record_decisions({(4, 2): "no"})

    assert open_workbench(*INPUT_FILES[::-1]).get_decisions() == {(2, 3): "no", (3, 4): "no"}
    assert open_workbench(*corrected_files).get_decisions() == CORRECTED_DECISIONS | {(4, 2): "no"}
    assert "1 kept, 0 not kept" in open_workbench("first.csv").get_file_panel_history()
    workbench = open_workbench("a.csv")
    assert workbench.get_decisions() == {(1, 5): "yes"}
    assert "0.2.0" not in workbench.get_file_panel_history()


@pytest.mark.usefixtures("released_store")
def test_opening_with_wrong_options_loses_no_decision(open_workbench):
    assert open_workbench("first.csv", last_row=4).get_decisions() == {}
    open_workbench("first.csv", header_row=0).get_decisions()
    assert open_workbench("first.csv").get_decisions() == {(2, 6): "yes"}


@pytest.mark.parametrize("is_swapped", [False, True])
def test_review_workbook_applies_to_corrected_files(
    open_workbench, corrected_files, release_directory, is_swapped
):
    step = -1 if is_swapped else 1
    workbench = open_workbench(*corrected_files[::step])
    workbench.import_review_workbook(release_directory / "pairs.xlsx")
    expected = {pair[::step]: decision for pair, decision in CORRECTED_DECISIONS.items()}
    assert workbench.get_decisions() == expected


def test_review_workbook_does_not_replace_a_different_decision(open_workbench, release_directory):
    workbench = open_workbench(*INPUT_FILES)
    workbench.record_decisions({(3, 2): "no"})
    assert workbench.import_review_workbook(release_directory / "pairs.xlsx") == [2]
    assert workbench.get_decisions() == {(3, 2): "no", (4, 3): "no"}


def test_review_workbook_sets_two_decisions_and_clears_one(open_workbench, release_directory):
    workbench = open_workbench(*INPUT_FILES)
    # The workbook's "undecided" for (5, 4) is observable only if that pair has a decision.
    workbench.record_decisions({(5, 4): "yes"})
    assert workbench.get_decisions() == {(5, 4): "yes"}
    workbench.import_review_workbook(release_directory / "pairs.xlsx")
    assert workbench.get_decisions() == TWO_FILE_DECISIONS


@pytest.mark.slow
@pytest.mark.usefixtures("released_store")
def test_stored_decisions_reproduce_released_export(spark, open_workbench, release_directory):
    columns = ["outcome", "row_number", "second_row_number", "name_group"]
    actual = read_table(spark, open_workbench(*INPUT_FILES).export_workbook())
    expected = read_table(spark, release_directory / "matched.xlsx")
    assert actual.select(columns).collect() == expected.select(columns).collect()
