"""Parsing of CSV and TSV variants, without Spark."""

import csv
import io
import random
import zipfile

import pytest

from sparknames.files import EncodingError, FileError, delimited_reader, limits
from sparknames.files.column_names import deduplicate_column_names
from sparknames.files.reading import parse_file

EXPECTED_COLUMNS = {"id": ["017", "018"], "name": [" Mira Voss", "Zo\u00eb"]}
CSV_TEXT = "id,name\n017, Mira Voss\n018,Zo\u00eb\n"
BOOLEANS = (True, False)


@pytest.fixture
def parse_content(tmp_path):
    def write_and_parse(content, file_name="list.csv", **options):
        path = tmp_path / file_name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return parse_file(path, **options)

    return write_and_parse


@pytest.mark.parametrize(
    "content",
    [
        *(CSV_TEXT.replace(",", separator) for separator in ",;\t|"),
        *(
            CSV_TEXT.replace("\n", line_ending)
            for line_ending in ("\r\n", "\r", "\n\n", "\n,\n", "\n  \n", ",\n")
        ),
        *(CSV_TEXT.encode(encoding) for encoding in ("utf-8-sig", "utf-16")),
        ("\ufeff" + CSV_TEXT).encode("utf-16-be"),
        CSV_TEXT.rstrip(),
        "sep=~\r\n" + CSV_TEXT.replace(",", "~"),
        '\ufeff"sep=;"\n' + CSV_TEXT.replace(",", ";"),
        "id,name\n017, Mira Voss,\n018,Zo\u00eb,\n",
        ",id,name\n,017, Mira Voss\n,018,Zo\u00eb\n",
    ],
)
def test_separator_line_ending_and_encoding_variants_parse_equally(parse_content, content):
    table = parse_content(content)
    assert (table.cells.to_pydict(), table.notes) == (EXPECTED_COLUMNS, [])


@pytest.mark.parametrize(
    ("title_lines", "separator"),
    [
        ("Customer export\n", ","),
        ("Customer export,\n,\n", ","),
        ("Customers, March\n\n", ";"),
        ("# Exported: 2026-03-01\n# Source: shop\n", "\t"),
    ],
)
def test_title_is_skipped_and_reported(parse_content, title_lines, separator):
    table = parse_content(title_lines + CSV_TEXT.replace(",", separator))
    assert table.cells.to_pydict() == EXPECTED_COLUMNS
    assert "Skipped line 1 as a title" in table.notes[0]


def test_label_value_pairs_above_header_are_titles(parse_content):
    table = parse_content("Exported:,2026-03-01,\nBy:,Finance,\n,,\nid,name,city\n1,Mira,Gent\n")
    assert table.cells.to_pylist() == [{"id": "1", "name": "Mira", "city": "Gent"}]
    assert len(table.notes) == 2


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("name\nVoss, Mira\nBrook, Lena\n", {"name": ["Voss, Mira", "Brook, Lena"]}),
        ("Kunde\n\nVoss, Mira\nLena\n", {"Kunde": ["Voss, Mira", "Lena"]}),
        ("name\nVoss;Mira\nLena\n", {"name": ["Voss;Mira", "Lena"]}),
        ('name\n""\n  \nMira\n', {"name": [None, "  ", "Mira"]}),
        ("Members\n\nname\nMira\n", {"name": ["Mira"]}),
        ("Guest\nName\nMira\n", {"Guest": ["Name", "Mira"]}),
        ("email\na@b.be\nc@d.be;e@f.be\n", {"email": ["a@b.be", "c@d.be;e@f.be"]}),
        (",Kunde\n0,Mira\n", {"column_1": ["0"], "Kunde": ["Mira"]}),
        ("name,\n\nMira,vip\nLena,2\n", {"name": ["Mira", "Lena"], "column_2": ["vip", "2"]}),
        ("name,2025\nMira,3\n", {"name": ["Mira"], "2025": ["3"]}),
        ("id;name\n1;Voss, Mira, Dr\n", {"id": ["1"], "name": ["Voss, Mira, Dr"]}),
        ("name;sum, EUR\nMira;1\n", {"name": ["Mira"], "sum, EUR": ["1"]}),
        ('id,name\n1,"a;b\r\nc;d\re;f"\n', {"id": ["1"], "name": ["a;b\r\nc;d\re;f"]}),
        ('id,name\n1,Mira "Mimi" Voss\n', {"id": ["1"], "name": ['Mira "Mimi" Voss']}),
        ("id,name\n1,a\u2028b\x85c\x0cd\0\n", {"id": ["1"], "name": ["a\u2028b\x85c\x0cd\0"]}),
        ('name,home\nAl,"Dam 1\nGent, BE"\n', {"name": ["Al"], "home": ["Dam 1\nGent, BE"]}),
        ("id,name\n", {"id": [], "name": []}),
    ],
)
def test_unusual_headers_and_values_are_parsed_unchanged(parse_content, content, expected):
    assert parse_content(content).cells.to_pydict() == expected


@pytest.mark.parametrize(
    ("content", "expected_message", "arguments", "expected_row_count"),
    [
        ("017,Mira\n018,Lena\n", "Line 1 may be data", {"header_row": 0}, 2),
        ("Liste,\n\nKunde,Ort\nMira,Gent\n", "Line 1 may be", {"header_row": 3}, 1),
        ("Kunde,\nMira,Kansas City\nAl,Gent\n", "Line 1 may be", {"header_row": 1}, 2),
        ("Kunde,\nMira,vip\nLena,2\n", "Line 1 may be", {"header_row": 1}, 2),
        ("Person,,Place\nid,name,city\n1,Mira,Gent\n", "Line 1 may be", {"header_row": 2}, 1),
        ("Kunde\nVoss,Mira\nBrook,Lena\n", "splits line 2", {"separator": ""}, 2),
        ("name;net,gross\nMira;1,5\n", "Both ';' and ','", {"separator": ";"}, 1),
        ('id,name\n1,"Mira\n2,Lena\n', "Line 2 opens a quote", {"quotes": False}, 2),
        ('id,name\n1,"Mira\n2,Lena\n3,"Al"\n', "Line 2 opens a quote", {"quotes": False}, 3),
        ('id,name\n1,"\n2,"\n', "Quotes join lines 2 to 3", {"quotes": False}, 2),
        ('id,name\n1,"\n2,"\n', "Quotes join lines 2 to 3", {"quotes": True}, 1),
        ('name\n"Bud Smith\nAnn Lee\nBob Ray"\nCy\n', "lines 2 to 4", {"quotes": False}, 4),
        ('id\tname\n1\t"Mimi" Voss\n', "Line 2 has text after", {"quotes": False}, 1),
        (b"id,name\r\n1,Al\r\n2,Pe\xf1a\r\n", "Line 3 is not UTF-8", {"encoding": "cp1252"}, 2),
        ("name\nMira\n".encode("utf-16-le"), "NUL bytes", {"encoding": "utf-16-le"}, 1),
    ],
)
def test_ambiguity_error_names_line_and_resolving_argument(
    parse_content, content, expected_message, arguments, expected_row_count
):
    with pytest.raises(FileError, match=expected_message) as exc_info:
        parse_content(content)
    assert f"{next(iter(arguments))}=" in str(exc_info.value)
    assert parse_content(content, **arguments).cells.num_rows == expected_row_count


@pytest.mark.parametrize(
    ("content", "expected_note", "expected_row_count"),
    [
        ("id,name,city\n1,Mira\n2,Lena,Gent\n", "Line 2 has fewer cells", 2),
        ("Ann,Boise,ID\nBob,Reno,NV\n", "Took line 1 as the column names", 1),
        ("Ann Lee,Email\nBob Ray,Phone\n", "Took line 1 as the column names", 1),
        ("Mira\nLena\n", "Took line 1 as the column names", 1),
        ("name,seats\nMira,2\nAl,1\nTotal,3\n", "Left out line 4", 2),
        ("id, name\n1, Mira\n", "A space follows each separator", 1),
        ("name,Name\na,b\n", "'Name' is called 'Name_2'", 1),
    ],
)
def test_assumption_is_reported_in_one_note(
    parse_content, content, expected_note, expected_row_count
):
    table = parse_content(content)
    assert table.cells.num_rows == expected_row_count
    assert [expected_note in note for note in table.notes] == [True]


@pytest.mark.parametrize(
    ("content", "file_name", "expected_message"),
    [
        ("", "a.csv", "empty"),
        ("\ufeff\r\n,,\r\n", "a.csv", "empty"),
        ('id,name\n1,"a\nb"\n2,Voss, Mira\n', "a.csv", "Line 4 has 3 cells, but the header has 2"),
        ("id,name,city\n1,Al,\n2,Voss, Mira,\n", "a.csv", "Line 3 has 4 cells"),
        ("id,name\n1,Mira,Gent\n2,Lena,Cork\n", "a.csv", "Line 2 has 3 cells"),
        ("id,name\n1,Al\n2," + "x" * 100_001, "a.csv", "Line 3 has a cell of more.*spark.read"),
        ('id,name\n1,"' + "2,x\n" * 50_000, "a.csv", "Line 2 has a cell of more.*unclosed quote"),
        ("name" + ",x" * 2_000, "a.csv", "2,001 columns"),
        (CSV_TEXT, "a.xlsx", "wrong extension"),
        (CSV_TEXT, "a.xml", "extension .xml"),
        ('[\n {"name": "Al"}]', "a.txt", "This is JSON"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "a.xlsx", "old Excel file .* password"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_unreadable_file_error_states_cause(parse_content, content, file_name, expected_message):
    with pytest.raises(FileError, match=expected_message):
        parse_content(content, file_name)


def test_invalid_argument_is_named_in_error(parse_content):
    with pytest.raises(EncodingError, match="no text encoding='ansi-x'"):
        parse_content(CSV_TEXT, encoding="ansi-x")
    for arguments in (
        {"header_row": 9},
        {"header_row": -1},
        {"first_row": 0},
        {"last_row": "x"},
        {"separator": ";;"},
        {"separator": True},
        {"sheet": "A"},
        *({name: value} for name in ("header_row", "first_row", "last_row") for value in BOOLEANS),
    ):
        with pytest.raises(FileError) as exc_info:
            parse_content(CSV_TEXT, **arguments)
        assert exc_info.value.argument in arguments


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("header", ["name,city", '"name","city"', "Kunde,Ort"])
@pytest.mark.parametrize("line_ending", ["\r\n", "\r\n\r\n"])
def test_concatenated_files_drop_repeated_header(parse_content, encoding, header, line_ending):
    file_contents = [
        f"{header}\r\n{row}{line_ending}".encode(encoding) for row in ("Al,Gent", "Bo,Cork")
    ]
    table = parse_content(b"".join(file_contents))
    assert table.cells.column(0).to_pylist() == ["Al", "Bo"]
    assert "as a copy of the header" in table.notes[-1]


def test_concatenated_files_with_reordered_columns_are_two_tables(parse_content):
    content = "\ufeffname,city\nAl,Gent\n\ufeffcity,name\nCork,Bo\n"
    with pytest.raises(FileError, match="header_row=3, last_row=4"):
        parse_content(content)
    assert parse_content(content, header_row=3).cells.to_pylist() == [
        {"city": "Cork", "name": "Bo"}
    ]


def test_concatenated_exports_are_unescaped_and_drop_repeated_header(parse_content):
    table = parse_content('\ufeff"name","phone"\r\n"Al","\'+49 30"\r\n' * 2)
    assert table.cells.to_pylist() == [{"name": "Al", "phone": "+49 30"}] * 2


def test_u_feff_at_the_start_of_a_value_is_kept(parse_content):
    assert parse_content("\ufeffname,city\n\ufeffAl,Gent\n").cells["name"].to_pylist() == [
        "\ufeffAl"
    ]


def test_quotes_false_is_not_suggested_if_it_fails(parse_content):
    with pytest.raises(FileError, match="Line 2 opens a quote") as exc_info:
        parse_content('id,name\n1,"Voss, Mira\n2,Al\n')
    assert "quotes=False" not in str(exc_info.value)


def test_file_over_size_limit_is_rejected_before_reading(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(FileError, match="201 MB, over the limit of 200 MB.*spark.read"):
        parse_file(tmp_path / "big.csv")


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        ("id,name\n" + "1,Al\n" * 600, "more than 1,000 cells"),
        (("id\tname\r\n" + '"1"\t"Al"\r\n' * 600).encode("utf-16"), "more than 1,000 cells"),
        ("name\n" + "Al\r" * 1_100, "more than 1,000 cells"),
        ("name\n" + "x" * 2_000_000, "cell of more than 100,000"),
        ("a," * 1_000_000, "more than 2,000 columns"),
    ],
    ids=["cells", "utf-16", "one column", "long cell", "wide line"],
)
def test_text_over_limits_is_rejected_before_parsing(
    parse_content, monkeypatch, content, expected_message
):
    monkeypatch.setattr(limits, "MAX_CELLS", 1_000)
    monkeypatch.setattr(
        delimited_reader, "_decode_text", lambda *_: pytest.fail("The file was parsed.")
    )
    with pytest.raises(FileError, match=f"{expected_message}.*spark.read"):
        parse_content(content)


def test_empty_rows_and_line_breaks_in_cells_do_not_count_towards_the_limit(
    parse_content, monkeypatch
):
    monkeypatch.setattr(limits, "MAX_CELLS", 1_000)
    content = "id,name\r\n" + '1,"a\nb\nc"\r\n,\r\n\r\n' * 500
    assert parse_content(content).cells.num_rows == 500
    assert parse_content(content * 2, last_row=4).cells.num_rows == 1


@pytest.mark.parametrize(
    ("zip_entry", "file_name"), [("content.xml", "a.ods"), ("xl/workbook.bin", "a.xlsb")]
)
def test_unsupported_spreadsheet_format_is_named_in_error(tmp_path, zip_entry, file_name):
    with zipfile.ZipFile(tmp_path / file_name, "w") as archive:
        archive.writestr(zip_entry, "")
    with pytest.raises(FileError, match=rf"{file_name[1:]}\)\. Open it .* save it as xlsx or CSV"):
        parse_file(tmp_path / file_name)


def test_generated_column_names_do_not_collide_with_original_names():
    names = ["a", "A", "a_2", "", "column_4", "a"]
    assert deduplicate_column_names(names) == ["a", "A_3", "a_2", "column_4_2", "column_4", "a_4"]


def test_random_csv_writer_output_round_trips(parse_content):
    generator = random.Random(5)
    alphabet = [*"ab ,;\t|\"\\\r\n'=", "\u0301", "\ufeff", "NULL", "\U0001f600"]
    for _ in range(300):
        rows = [
            [
                f"{number:03}",
                *("".join(generator.choices(alphabet, k=length)) for length in (0, 2, 6)),
            ]
            for number in range(generator.randint(1, 6))
        ]
        buffer = io.StringIO()
        header = ["id", "city", "name", "note"]
        csv.writer(buffer, delimiter=generator.choice(",;\t|")).writerows([header, *rows])
        actual_rows = parse_content(buffer.getvalue(), quotes=True).cells.to_pylist()
        assert [[cell or "" for cell in row.values()] for row in actual_rows] == rows
