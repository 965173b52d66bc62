"""A parsed table records the source row numbers and the types of Excel cells."""

import datetime

import openpyxl
import pytest
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from sparknames.files import table_builder
from sparknames.files.reading import parse_file
from sparknames.files.writing import write_arrow_table

CELL_CASES = [
    ("n/a", "General"),
    ("007", "General"),
    (17, "00000"),
    (0, "General"),
    (1234.5, '#,##0.00 "EUR"'),
    (datetime.datetime(2026, 3, 1, 9, 30), "dd/mm/yyyy hh:mm"),
    (datetime.time(9, 30), "hh:mm"),
    (datetime.timedelta(hours=30), "[h]:mm:ss"),
    (False, "General"),
    (None, "General"),
]


@pytest.mark.parametrize("epoch", [WINDOWS_EPOCH, MAC_EPOCH])
def test_mixed_column_round_trips_types_and_number_formats(tmp_path, monkeypatch, epoch):
    monkeypatch.setattr(table_builder, "_BATCH_CELLS", 4)  # The first batch holds only text.
    workbook = openpyxl.Workbook()
    workbook.epoch = epoch
    workbook.active.append([None, "name", "value"])
    for value, number_format in CELL_CASES:
        workbook.active.append([None, "Al", value])
        workbook.active.cell(workbook.active.max_row, 3).number_format = number_format
    workbook.save(tmp_path / "in.xlsx")

    table = parse_file(tmp_path / "in.xlsx", header_row=1, first_row=2)
    assert list(table.typed_columns) == ["value"]
    write_arrow_table(
        table.cells.set_column(1, "value", table.typed_columns["value"]),
        tmp_path / "out.xlsx",
        None,
    )
    written_cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active["B"][1:]
    actual = [(type(cell.value), cell.value, cell.number_format) for cell in written_cells]
    assert actual == [(type(value), value, number_format) for value, number_format in CELL_CASES]


def test_row_numbers_are_source_line_numbers(tmp_path):
    text = 'Members\n\nname,seats\n"Al\nLee",1\n\nBo,2\nTotal,3\nCy,4\n'
    (tmp_path / "a.csv").write_text(text, newline="")
    assert list(parse_file(tmp_path / "a.csv").row_numbers) == [4, 7, 9]
