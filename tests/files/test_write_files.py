"""The xlsx, CSV and Parquet writers and the atomicity of their writes, without Spark."""

import csv
import datetime
import random
import subprocess
import sys
import zipfile
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pytest

from sparknames.course.workbench.directories import CourseDirectories, PartialUpload
from sparknames.files import FileError, limits
from sparknames.files.reading import parse_file
from sparknames.files.writing import write_arrow_table

NAMES_TABLE = pa.table({"name": ["Mira"]})
FORMULAS = ["=1+1", "+49 30", "-Al", "@Mira", "\t=1", "\r=1", "  =1", "\uff1d1+1", "{=1}"]


def test_xlsx_round_trips_random_text(tmp_path):
    generator = random.Random(3)
    alphabet = [
        *" \t\r\n\0\x1f\x85<&_=\ufffe\uffff",
        "x0041",
        "_x000D_",
        "<r>",
        "</r>",
        "\U0001f600",
    ]
    texts = ["".join(generator.choices(alphabet, k=generator.randint(1, 6))) for _ in range(3000)]
    table = pa.table({"name": [*texts, "_x0041_x0042_", "<r>a</r>", "x" * 32_767, "007"]})
    write_arrow_table(table, tmp_path / "out.xlsx", None)
    assert parse_file(tmp_path / "out.xlsx").cells == table


def test_xlsx_text_is_never_a_formula_or_a_link(tmp_path):
    write_arrow_table(
        pa.table({"=name": [*FORMULAS, "https://example.com"]}), tmp_path / "out.xlsx", None
    )
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A"]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}
    with zipfile.ZipFile(tmp_path / "out.xlsx") as archive:
        assert b"<f" not in archive.read("xl/worksheets/sheet1.xml")


def test_xlsx_stores_inexact_values_as_text(tmp_path):
    midnight = datetime.datetime(2026, 3, 1)
    cases = [
        (7, 7),
        (True, True),
        (Decimal("1.50"), 1.5),
        (midnight.date(), midnight),
        (2**60, "1152921504606846976"),
        (Decimal("0.12345678901234567"), "0.12345678901234567"),
        (0.3, 0.3),
        (0.1 + 0.2, "0.30000000000000004"),
        (5e-324, "5e-324"),
        (float("nan"), "nan"),
        (datetime.date(1850, 1, 2), "1850-01-02"),
        (midnight.replace(tzinfo=datetime.UTC), "2026-03-01 00:00:00+00:00"),
        (["Zo\u00eb", None], '["Zo\u00eb", null]'),
        (b"\xff", "ff"),
    ]
    table = pa.table({f"c{index}": [value] for index, (value, _) in enumerate(cases)})
    write_arrow_table(table, tmp_path / "out.xlsx", None)
    stored_cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [cell.value for cell in stored_cells] == [expected for _, expected in cases]


def test_csv_has_bom_and_counts_escaped_formulas(tmp_path):
    formula_texts, plain_texts = FORMULAS[:-1], ["Zo\u00eb", "-12.5", "a=b", "'Al"]
    table = pa.table({"=name": formula_texts + plain_texts, "debt": [-1] * 12})
    export = write_arrow_table(table, tmp_path / "out.csv", None)
    assert export.path.read_bytes().startswith(b'\xef\xbb\xbf"\'=name","debt"\r\n')
    with export.path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))[1:]
    assert rows == [
        [text, "-1"] for text in ["'" + formula for formula in formula_texts] + plain_texts
    ]
    assert export.guarded == 9
    assert "Guarded 9 cells" in repr(export)


@pytest.mark.parametrize(
    ("table", "file_name", "expected_message"),
    [
        (
            pa.table({"n": pa.nulls(limits.MAX_EXCEL_ROWS + 1)}),
            "a.xlsx",
            "1,048,575 rows.*spark.read",
        ),
        (pa.table({"n": ["a", "\U0001f600" * 16_384]}), "a.xlsx", "Row 2 of the column 'n'"),
        (pa.table({"n": [["x" * 40_000]]}), "a.xlsx", "Row 1 of the column 'n'"),
        (pa.table({"n": pa.array([b"\xff"]).view(pa.string())}), "a.csv", "not UTF-8"),
        (NAMES_TABLE, "a.xls", "extension must be"),
    ],
)
def test_rejected_write_keeps_existing_file(tmp_path, table, file_name, expected_message):
    (tmp_path / file_name).write_text("old")
    with pytest.raises(FileError, match=expected_message):
        write_arrow_table(table, tmp_path / file_name, None, overwrite=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("file_name", ["out.xlsx", "out.csv"])
def test_interrupted_write_leaves_no_files(tmp_path, file_name):
    def raise_interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_arrow_table(NAMES_TABLE, tmp_path / file_name, None, on_progress=raise_interrupt)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_only_temp_directory_of_killed_process_is_deleted(tmp_path):
    code = (
        "import sys, pathlib, pyarrow; from sparknames.files.writing import write_arrow_table; "
        "write_arrow_table(pyarrow.table({'a': [1]}), pathlib.Path(sys.argv[1]), None, "
        "on_progress=lambda _: (print(flush=True), input()))"
    )
    uploads_directory = CourseDirectories(tmp_path).ensure_private_directory("uploads")
    (uploads_directory / ".draft-of-my-letter").mkdir()
    command = [sys.executable, "-c", code, uploads_directory / "killed.csv"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        write_arrow_table(NAMES_TABLE, uploads_directory / "first.csv", None)
        assert len([*uploads_directory.glob(".draft-*")]) == 2
        writer.kill()
    upload = PartialUpload(CourseDirectories(tmp_path), "list.csv", 4)
    upload.append_chunk(0, b"na")
    write_arrow_table(NAMES_TABLE, uploads_directory / "second.csv", None)
    assert upload.append_chunk(2, b"me").read_text() == "name"
    assert [path.name for path in uploads_directory.glob(".draft-*")] == [".draft-of-my-letter"]


@pytest.mark.parametrize("file_name", ["out.xlsx", "out.csv", "out.parquet"])
def test_export_has_default_file_permissions(tmp_path, file_name):
    (tmp_path / "plain").touch()
    export = write_arrow_table(NAMES_TABLE, tmp_path / file_name, None)
    assert export.path.stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_exact_csv_reports_empty_row_count(tmp_path):
    table = pa.table({"id": [1, None], "name": ["Al", ""]})
    export = write_arrow_table(table, tmp_path / "out.csv", None, exact=True)
    assert (parse_file(export.path).cells.num_rows, export.empty_rows) == (1, 1)


def test_file_created_during_write_is_not_replaced(tmp_path):
    path = tmp_path / "out.csv"
    with pytest.raises(FileExistsError):
        write_arrow_table(
            NAMES_TABLE, path, None, on_progress=lambda _: path.write_text("concurrent write")
        )
    assert path.read_text() == "concurrent write"
