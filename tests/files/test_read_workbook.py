"""Parsing of workbooks written by openpyxl and XlsxWriter, some with patched XML."""

import datetime
import re
import zipfile

import openpyxl
import pyarrow as pa
import pytest
import xlsxwriter

from sparknames.files import FileError, limits, read_table, workbook_reader
from sparknames.files.format_writers import write_xlsx
from sparknames.files.reading import parse_file
from sparknames.files.workbook_reader import read_sheet_names

SAMPLE_ROWS = [("id", "name"), ("017", " Mira ")]
EXPECTED_COLUMNS = {"id": ["017"], "name": [" Mira "]}


@pytest.fixture
def save_workbook(tmp_path):
    def write_workbook(edit_workbook=lambda workbook: None, **sheets):
        workbook = openpyxl.Workbook()
        workbook.remove(workbook.active)
        for sheet_name, rows in sheets.items():
            sheet = workbook.create_sheet(sheet_name)
            for row in rows:
                sheet.append(row)
        edit_workbook(workbook)
        workbook.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return write_workbook


def patch_zip_entry(path, transform, part_path="xl/worksheets/sheet1.xml"):
    with zipfile.ZipFile(path) as archive:
        parts = {part: archive.read(part) for part in archive.namelist()}
    parts[part_path] = transform(parts[part_path])
    with zipfile.ZipFile(path, "w") as archive:
        for part, content in parts.items():
            archive.writestr(part, content)


CELL_CASES = [
    (17, "General", "17"),
    (17, "00000", "00017"),
    (1234567, "00000", "1234567"),
    (12345678, r"00000\-0000", "01234-5678"),
    (42, '"ID-"0000', "ID-0042"),
    (501, "00000_)", "00501"),
    (501, "[Blue]00000;[Red]-00000;@", "00501"),
    (-501, "00000", "-00501"),
    (-501, r"00000_);\(00000\)", "(00501)"),
    (2134, "[<=99999]00000;00000-0000", "02134"),
    (21345678, "[<=99999]00000;00000-0000", "02134-5678"),
    (123, '0#" "##', "01 23"),
    (612345678, '0#" "##" "##" "##" "##', "06 12 34 56 78"),
    (5550100, r"[<=9999999]###\-####;\(###\)\ ###\-####", "555-0100"),
    (2085550100, r"[<=9999999]###\-####;\(###\)\ ###\-####", "(208) 555-0100"),
    (42, '[$-409]"a;b "000', "a;b 042"),
    (1234, r'#\ ##0" kr"', "1234"),
    (1234, "#,##0_);(#,##0)", "1234"),
    (3, "00%", "3"),
    (46082, "\u0e27/\u0e14/\u0e1b\u0e1b\u0e1b\u0e1b", "2026-03-01"),
    (46082, "[$-107041E]d mmm bbbb;@", "2026-03-01"),
    (46082, '0" \u0e1a\u0e32\u0e17"', "46082"),
    *(
        (1200, code, "1200")
        for code in ("#,##0 \u0e1a\u0e32\u0e17", "0.00 Dhs", "0 days", "General m", "#,##0 USD;0")
    ),
    (0.5, "hh:mm:ss.000", "12:00:00"),
    (1.5, "[ss].00", "36:00:00"),
    (1.5, "00000", "1.5"),
    (0.1 + 0.2, "0.00", "0.3"),
    (0.00001, "General", "0.00001"),
    (123456789012345, "General", "123456789012345"),
    (True, "General", "TRUE"),
    (datetime.date(2026, 3, 1), "dd/mm/yyyy", "2026-03-01"),
    (datetime.datetime(2026, 3, 1, 9, 30), "yyyy-mm-dd hh:mm", "2026-03-01 09:30:00"),
    (datetime.time(9, 30), "hh:mm", "09:30:00"),
    (datetime.timedelta(hours=26), "[h]:mm", "26:00:00"),
    (4915112345678, "dd/mm/yyyy", "4915112345678"),
    ("_xD83D__xDE00_", "General", "\U0001f600"),
    ("#N/A", "General", "#N/A"),
    ("NULL", "General", "NULL"),
    ("a_x000D_\nb", "General", "a\r\nb"),
    ("   ", "General", "   "),
]


@pytest.mark.parametrize("top_left", [(1, 1), (4, 3)])
def test_cell_text_follows_number_format(save_workbook, top_left):
    def fill_sheet(workbook):
        top, left = top_left
        workbook["A"].cell(top, left, "name")
        for row, (value, number_format, _) in enumerate(CELL_CASES, start=top + 1):
            workbook["A"].cell(row, left, value).number_format = number_format

    assert parse_file(save_workbook(fill_sheet, A=[])).cells.to_pydict() == {
        "name": [text for *_, text in CELL_CASES]
    }


@pytest.mark.parametrize(
    ("format_id", "expected"),
    [*((format_id, "2026-03-01") for format_id in (27, 31, 36, 50, 58, 71, 81)), (59, "46082")],
)
def test_regional_date_formats_are_resolved_by_id(tmp_path, format_id, expected):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write("A1", "name")
        sheet.write("A2", 46082, workbook.add_format({"num_format": 14}))
    format_attribute = b'numFmtId="%d"' % format_id
    patch_zip_entry(
        workbook.filename,
        lambda xml: xml.replace(b'numFmtId="14"', format_attribute),
        "xl/styles.xml",
    )
    assert parse_file(workbook.filename).cells.to_pydict() == {"name": [expected]}


def test_title_is_skipped_and_unnamed_column_is_numbered(save_workbook):
    rows = [("Members",), (), ("id", None, "name"), (1, None, "Al"), (), (2, None, None, "vip")]
    table = parse_file(save_workbook(A=rows))
    assert table.cells.to_pydict() == {
        "id": ["1", "2"],
        "name": ["Al", None],
        "column_3": [None, "vip"],
    }
    assert "Skipped row 1 as a title: 'Members'" in table.notes[0]


def test_default_sheet_skips_hidden_and_empty_sheets(save_workbook):
    def hide_sheet(workbook):
        workbook["Old"].sheet_state = "hidden"

    path = save_workbook(hide_sheet, Old=[("name",), ("Al",)], Blank=[], New=SAMPLE_ROWS)
    table = parse_file(path)
    assert table.cells.to_pydict() == EXPECTED_COLUMNS
    assert table.notes == ["Read the sheet 'New'. To read one of ['Old'], pass its name as sheet."]
    assert parse_file(path, sheet="Old").cells.to_pydict() == {"name": ["Al"]}
    assert parse_file(path, sheet=2).cells.to_pydict() == EXPECTED_COLUMNS
    with pytest.raises(FileError, match=r"no sheet='X'.*\['Old', 'Blank', 'New'\]"):
        parse_file(path, sheet="X")
    assert parse_file(path, sheet="Old").notes == [
        "The sheet 'Old' is hidden. An export shows its data."
    ]
    with pytest.raises(FileError, match="no sheet=True"):
        parse_file(path, sheet=True)
    with pytest.raises(FileError, match="'Blank' is empty"):
        parse_file(path, sheet="Blank")


def test_hidden_rows_and_columns_are_read_and_reported(save_workbook):
    def hide_ranges(workbook):
        sheet = workbook["A"]
        sheet.row_dimensions[3].hidden = sheet.row_dimensions[9].hidden = True  # Row 9 is empty.
        sheet.column_dimensions.group("C", "F", hidden=True)  # Columns E and F are empty.

    rows = [("name", "city", "salary", "note")] + [
        (name, "Gent", 9, "x") for name in ("Al", "Bo", "Cy")
    ]
    path = save_workbook(hide_ranges, A=rows)
    patch_zip_entry(path, lambda xml: xml.replace(b'<row r="4"', b'<row r="4" ht="0"'))
    table = parse_file(path)
    assert table.cells.shape == (3, 4)
    assert [note.partition(". ")[0] for note in table.notes] == [
        "Hidden rows were read, and an export shows them: 3, 4",
        "Hidden columns were read, and an export shows them: C, D",
    ]
    assert parse_file(path, last_row=2).notes == table.notes[1:]


def test_notes_sheet_before_table_requires_sheet_argument(save_workbook):
    with pytest.raises(FileError, match="sheet='Notes' or sheet='List'"):
        parse_file(save_workbook(Notes=[("Read me",), ("Kept by the office",)], List=SAMPLE_ROWS))


def test_formula_returns_cached_result_or_raises(save_workbook, tmp_path):
    path = save_workbook(A=[("id", "name"), (1, "Al"), (2, "=B2")])
    with pytest.raises(FileError, match="Cell B3 .* no saved result.*formulas_as_text=True"):
        parse_file(path)
    assert parse_file(path, formulas_as_text=True).cells["name"].to_pylist() == ["Al", "=B2"]

    def save_with_cached_result(*result):
        with xlsxwriter.Workbook(tmp_path / "other.xlsx") as workbook:
            sheet = workbook.add_worksheet()
            sheet.write("A1", "name")
            sheet.write_formula("A2", '="A"&"l"', None, *result)
        return tmp_path / "other.xlsx"

    assert parse_file(save_with_cached_result("Al")).cells.to_pydict() == {"name": ["Al"]}
    with pytest.raises(FileError, match="Cell A2"):
        parse_file(save_with_cached_result())  # XlsxWriter stores 0 as a placeholder result.


@pytest.mark.parametrize(
    ("cell_xml", "expected"),
    [
        (b'<c r="A2"><f>1-1</f><v>0</v></c>', "0"),
        (b'<c r="A2" t="str"><f>""</f><v></v></c>', None),
        (b'<c r="A2"><f t="array" ref="A2">SUM(C1:C2)</f><v>7</v></c>', "7"),
    ],
)
def test_result_calculated_by_excel_is_used(save_workbook, cell_xml, expected):
    path = save_workbook(A=[("id", "name"), ("=1", "Al")])
    patch_zip_entry(path, lambda xml: re.sub(rb'<c r="A2".*?</c>', cell_xml, xml))
    patch_zip_entry(path, lambda xml: xml.replace(b'fullCalcOnLoad="1"', b""), "xl/workbook.xml")
    assert parse_file(path).cells.to_pylist() == [{"id": expected, "name": "Al"}]


def test_shared_strings_resembling_escapes_are_preserved(tmp_path):
    texts = ["_x0041_", "ax005F_b", "a\rb"]
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as workbook:
        workbook.add_worksheet().write_column("A1", ["name", *texts])
    assert parse_file(tmp_path / "book.xlsx").cells["name"].to_pylist() == texts


@pytest.mark.parametrize("dimension", [b"A1", b"B2:B2", b"A1:XFD1048576"])
def test_incorrect_dimension_is_ignored(save_workbook, dimension):
    path = save_workbook(A=SAMPLE_ROWS)
    patch_zip_entry(path, lambda xml: xml.replace(b"A1:B2", dimension))
    assert parse_file(path).cells.to_pydict() == EXPECTED_COLUMNS


ROWS_WITH_TOTAL = pa.table({"name": ["Al", "Bo", "Total"], "seats": ["1", "2", "3"]})


def test_export_saved_by_another_program_is_searched_for_totals(tmp_path):
    path = tmp_path / "export.xlsx"
    write_xlsx(ROWS_WITH_TOTAL, path, "{}", lambda _: None)
    assert parse_file(path).cells == ROWS_WITH_TOTAL
    openpyxl.load_workbook(path).save(path)
    assert openpyxl.load_workbook(path).custom_doc_props.names == [workbook_reader.EXPORT_PROPERTY]
    assert parse_file(path).cells["name"].to_pylist() == ["Al", "Bo"]


@pytest.mark.parametrize("contract_json", ["{}", None])
def test_export_without_property_is_read_whole(tmp_path, contract_json):
    path = tmp_path / "export.xlsx"
    write_xlsx(ROWS_WITH_TOTAL, path, contract_json, lambda _: None)
    patch_zip_entry(path, lambda _: b"", "docProps/custom.xml")
    assert parse_file(path).cells == ROWS_WITH_TOTAL


def test_chart_sheet_is_ignored(save_workbook):
    path = save_workbook(lambda workbook: workbook.create_chartsheet("Chart", 0), A=SAMPLE_ROWS)
    assert read_sheet_names(path) == ["A"]
    assert parse_file(path).cells.to_pydict() == EXPECTED_COLUMNS


def test_strict_open_xml_is_named_in_error(save_workbook):
    path = save_workbook(A=SAMPLE_ROWS)
    transitional_namespace = b"schemas.openxmlformats.org/officeDocument/2006"
    strict_namespace = b"purl.oclc.org/ooxml/officeDocument"
    patch_zip_entry(
        path, lambda xml: xml.replace(transitional_namespace, strict_namespace), "xl/workbook.xml"
    )
    with pytest.raises(FileError, match="Strict Open XML"):
        parse_file(path)


@pytest.mark.parametrize("dimension", [b"A1:B51", b"A1"])
def test_sheet_over_cell_limit_is_rejected_before_parsing(save_workbook, monkeypatch, dimension):
    monkeypatch.setattr(limits, "MAX_CELLS", 100)
    path = save_workbook(A=[("a", "b")] * 51)
    patch_zip_entry(path, lambda xml: xml.replace(b"A1:B51", dimension))
    patch_zip_entry(
        path, lambda xml: xml.replace(b'<row r="2"', b"<")
    )  # Parsing would fail on this.
    with pytest.raises(FileError, match="more than 100 cells"):
        parse_file(path, sheet="A")


@pytest.mark.parametrize("dimension", [b"A1:T60", b"A1"])
def test_half_filled_sheet_over_cell_limit_is_rejected_before_parsing(
    save_workbook, monkeypatch, dimension
):
    monkeypatch.setattr(limits, "MAX_CELLS", 1_000)
    monkeypatch.setattr(
        workbook_reader, "_MIN_CELL_XML_BYTES", 1_000
    )  # Too few bytes to trust <dimension>.
    monkeypatch.setattr(
        workbook_reader._WorkbookReader,
        "iter_rows",
        lambda *_: pytest.fail("The sheet was parsed."),
    )
    path = save_workbook(A=[(1, None) * 10, (None, 1) * 10] * 30)
    patch_zip_entry(path, lambda xml: xml.replace(b"A1:T60", dimension))
    with pytest.raises(FileError, match="more than 1,000 cells"):
        parse_file(path)


def test_formatted_empty_cells_do_not_count_towards_the_limit(save_workbook, monkeypatch):
    def format_empty_cells(workbook):
        for row in range(1, 61):
            for column in range(3, 21):
                workbook["A"].cell(row, column).number_format = "00000"

    monkeypatch.setattr(limits, "MAX_CELLS", 1_000)
    monkeypatch.setattr(workbook_reader, "_MIN_CELL_XML_BYTES", 1_000)
    path = save_workbook(format_empty_cells, A=SAMPLE_ROWS)
    patch_zip_entry(
        path, lambda xml: re.sub(rb'(t="n")></c>', rb"\1/>", xml)
    )  # As Excel saves them.
    assert parse_file(path).cells.to_pydict() == EXPECTED_COLUMNS


def test_memory_error_becomes_a_file_error(save_workbook, monkeypatch):
    def raise_memory_error(*_):
        raise MemoryError

    monkeypatch.setattr(workbook_reader, "_read_sheet", raise_memory_error)
    with pytest.raises(FileError, match="book.xlsx: Python has too little memory"):
        read_table(None, save_workbook(A=SAMPLE_ROWS))


def test_oversized_cell_is_rejected_before_parsing(save_workbook, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 1_000)
    path = save_workbook(A=SAMPLE_ROWS)
    patch_zip_entry(
        path, lambda xml: xml[: xml.index(b"</row>")] + b"<c><is><t>" + b"a" * 5_000_000
    )
    with pytest.raises(FileError, match="cell of more than 100,000 characters"):
        parse_file(path)


def test_shared_string_counts_towards_limit_once_per_cell(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNCOMPRESSED_BYTES", 1_000_000)
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as workbook:
        workbook.add_worksheet().write_column("A1", ["name", *["x" * 30_000] * 40])
    with pytest.raises(FileError, match="The uncompressed text"):
        parse_file(tmp_path / "book.xlsx")


def test_distant_cell_is_read_or_named_in_error(save_workbook):
    table = parse_file(
        save_workbook(lambda workbook: workbook["A"].cell(20_000, 30, "x"), A=SAMPLE_ROWS),
        last_row=20_000,
    )
    assert table.cells["column_3"].to_pylist() == [None, "x"]
    with pytest.raises(FileError, match="as far as XFD1048576"):
        parse_file(
            save_workbook(
                lambda workbook: workbook["A"].cell(1_048_576, 16_384, "x"), A=SAMPLE_ROWS
            )
        )

    def format_last_cell(workbook):
        workbook["A"]["XFD1048576"].number_format = "00000"

    assert (
        parse_file(save_workbook(format_last_cell, A=SAMPLE_ROWS)).cells.to_pydict()
        == EXPECTED_COLUMNS
    )


def test_xml_without_references_or_with_namespace_prefix_is_parsed(save_workbook):
    path = save_workbook(A=SAMPLE_ROWS)
    patch_zip_entry(path, lambda xml: re.sub(rb' (r|xml:space)="\w+"', b"", xml))
    assert parse_file(path).cells.to_pydict() == EXPECTED_COLUMNS
    patch_zip_entry(
        path, lambda xml: re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x=")
    )
    assert parse_file(path).cells.to_pydict() == EXPECTED_COLUMNS


def test_workbook_with_csv_extension_is_detected(save_workbook, tmp_path):
    assert (
        parse_file(save_workbook(A=SAMPLE_ROWS).rename(tmp_path / "book.csv")).cells.to_pydict()
        == EXPECTED_COLUMNS
    )


def test_corrupt_or_empty_workbook_raises_file_error(save_workbook, tmp_path):
    path = save_workbook(A=SAMPLE_ROWS)
    patch_zip_entry(path, lambda xml: xml[: xml.index(b'<row r="2"')])
    with pytest.raises(FileError, match="damaged"):
        parse_file(path)
    path.write_bytes(save_workbook(A=SAMPLE_ROWS).read_bytes()[:-200])
    with pytest.raises(FileError, match="damaged"):
        parse_file(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("list.csv", "name")
    with pytest.raises(FileError, match="zip archive, but not an xlsx"):
        parse_file(path)
    with pytest.raises(FileError, match="workbook is empty"):
        parse_file(save_workbook(A=[]))


def test_workbook_over_uncompressed_size_limit_is_rejected(save_workbook, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNCOMPRESSED_BYTES", 1_000)
    with pytest.raises(FileError, match="The uncompressed workbook .* spark.read"):
        parse_file(save_workbook(A=SAMPLE_ROWS))
