"""Tests of the export and import of the review workbook. They need no Spark."""

import openpyxl
import pytest

from sparknames.course.workbench.decision_views import render_import
from sparknames.course.workbench.review_workbook import build_workbook, import_workbook
from sparknames.files import FileError
from sparknames.files.writing import write_arrow_table
from tests.course.workbench.support import PEOPLE, get_text, open_decisions, write_rows

PAIRS = [(1, 2), (3, 4), (4, 5)]


@pytest.fixture
def decisions(tmp_path):
    return open_decisions(write_rows(tmp_path / "a.csv", PEOPLE))


@pytest.fixture
def save_edited_workbook(decisions, tmp_path):
    """A function that saves the workbook of `PAIRS` with edits. "K2" or "K3" copies that cell."""

    def save_with_edits(**cells):
        path = tmp_path / "pairs.xlsx"
        write_arrow_table(
            build_workbook(decisions, dict.fromkeys(PAIRS, "why")), path, None, overwrite=True
        )
        workbook = openpyxl.load_workbook(path)
        assert (workbook.active["J4"].value, workbook.active["J4"].data_type) == (
            "=osk@example.org",
            "s",
        )
        assert workbook.active["K2"].value.startswith("v2-")
        for address, value in cells.items():
            workbook.active[address] = (
                workbook.active[value].value if value in ("K2", "K3") else value
            )
        workbook.save(path)
        return path

    return save_with_edits


def test_workbook_is_accepted_for_a_corrected_file(save_edited_workbook, tmp_path):
    path = save_edited_workbook(A2=" No", A3="y", L1="comment", L2="Phoned her")
    corrected = write_rows(tmp_path / "b.xlsx", [["9", "Al Ray", ""], *PEOPLE[::-1]])
    import_workbook(open_decisions(corrected), path)
    assert open_decisions(corrected).by_pair == {(5, 6): "no", (3, 4): "yes"}


def test_only_edited_cells_are_imported_and_a_conflict_is_reported(decisions, save_edited_workbook):
    decisions.record_decisions({(1, 2): "yes", (4, 5): "yes"})
    path = save_edited_workbook(A3="yes", A4="undecided")
    decisions.record_decisions({(1, 2): "no", (3, 4): "no"})
    text = get_text(render_import(decisions, import_workbook(decisions, path)))
    assert decisions.by_pair == {(1, 2): "no", (3, 4): "no"}
    assert "Took 1 decision." in text and "1 conflict" in text
    assert "3Zo\u00eb Marn (row 4)Zoe Marn (row 5)yesno" in text


def test_unedited_cell_restores_a_backup_but_not_a_withdrawn_decision(
    decisions, save_edited_workbook, tmp_path
):
    decisions.record_decisions({(1, 2): "no"})
    path = save_edited_workbook()
    decisions.record_decisions({(1, 2): ""})
    assert import_workbook(decisions, path).imported == {}
    decisions.store.path.unlink()
    assert import_workbook(open_decisions(tmp_path / "a.csv"), path).imported == {(1, 2): "no"}


def test_rejection_of_an_edited_row_is_reported_held_and_stored_once(
    save_edited_workbook, tmp_path
):
    path = save_edited_workbook(A2="no", A3="yes")
    corrected = write_rows(tmp_path / "b.csv", [["1", "Anna Schmidt", ""], *PEOPLE[1:]])
    decisions = open_decisions(corrected)
    for _ in range(2):
        result = import_workbook(decisions, path)
    assert "has changed: workbook row 2." in get_text(render_import(decisions, result))
    for instance in (decisions, open_decisions(corrected)):
        assert (instance.by_pair, instance.held_ids) == ({(3, 4): "yes"}, ({1}, {2}))
        assert len(instance.list_unresolved()) == 1


def test_workbook_saved_as_cp1252_csv_is_imported(decisions, save_edited_workbook, tmp_path):
    rows = openpyxl.load_workbook(save_edited_workbook(A3="no")).active.values
    lines = (";".join(str(cell or "") for cell in row) for row in rows)
    (tmp_path / "back.csv").write_text("\r\n".join(lines), encoding="cp1252", newline="")
    assert import_workbook(decisions, tmp_path / "back.csv").imported == {(3, 4): "no"}


def test_workbook_with_another_first_sheet_is_rejected(decisions, save_edited_workbook):
    workbook = openpyxl.load_workbook(path := save_edited_workbook(A2="yes"))
    workbook.create_sheet("Notes", 0).append(["comment", "author"])
    workbook["Notes"].append(["Phoned her", "Al"])
    workbook.save(path)
    with pytest.raises(FileError, match="at the top of the first sheet"):
        import_workbook(decisions, path)


def test_workbook_for_unrelated_files_is_rejected(save_edited_workbook, tmp_path):
    unrelated_path = write_rows(
        tmp_path / "b.csv", [[str(row_id), f"Person {row_id}", ""] for row_id in range(1, 6)]
    )
    with pytest.raises(FileError, match="from other files"):
        import_workbook(open_decisions(unrelated_path), save_edited_workbook(A2="yes"))


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"A3": "maybe"}, "Row 3 says 'maybe'"),
        ({"B2": 5}, "Row 2 has a changed"),
        ({"K2": "K3"}, "Row 2 has a changed"),
        ({"K2": "v2-abcd"}, "Row 2 has a changed"),
        ({"K2": "v3-abcd"}, "later release"),
        ({"A5": "n", "B5": 2, "C5": 3, "K5": "K2"}, "Row 5 contradicts row 2"),
        ({"A1": "verdict"}, "no column 'decision'"),
    ],
)
def test_invalid_workbook_is_rejected_without_importing_any_decision(
    decisions, save_edited_workbook, cells, message
):
    with pytest.raises(FileError, match=message):
        import_workbook(decisions, save_edited_workbook(A2="yes", **cells))
    assert decisions.by_pair == {}
