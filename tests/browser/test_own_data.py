"""Lesson 10 in a browser: uploads, decisions, a new kernel, a corrected file and the download."""

import json
import random
import re

import openpyxl
import pytest
from playwright.sync_api import expect

from sparknames.files import limits, read_contract
from tests.course.workbench.support import PEOPLE, write_rows
from tests.support.lab import launch_lab_for_browser

# The input, the clean_name and the match_key of each name.
CLUB_NAMES = [
    ("Jos\u00e9 Pe\u00f1a ", "Jos\u00e9 Pe\u00f1a", "jos\u00e9 pe\u00f1a"),
    ("Zo\u00eb M\u00fcller", "Zo\u00eb M\u00fcller", "zo\u00eb m\u00fcller"),
    ("Mira T. Voss", "Mira T. Voss", "mira t. voss"),
    ("<b>Al</b>", "<b>Al</b>", "<b>al</b>"),
    (None, None, None),
]
GUESTS = [("JOS\u00c9", "PE\u00d1A", 2), ("Zoe", "Muller", 1), ("Mira", "Voss", 4)]
DOWNLOAD_BUTTON_SOURCE = """\
from sparknames.course.workbench.transfer_buttons import DownloadButton, Output
download_button = DownloadButton(Output())
download_button.set_file(bench.job.directories.root / "uploads" / "big.pdf")
download_button"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A server under a URL prefix, as on Binder."""
    server_directory = tmp_path_factory.mktemp("prefixed")
    (server_directory / "jupyter_config_dir").mkdir()
    settings = json.dumps({"ServerApp": {"base_url": "/user/learner/"}})
    (server_directory / "jupyter_config_dir" / "jupyter_server_config.json").write_text(settings)
    with launch_lab_for_browser(server_directory) as server:
        assert server.url.endswith("/user/learner/")
        yield server


def write_club_file(path):
    rows = [
        (f"{index:05}", name_forms[0], f"={index}+1") for index, name_forms in enumerate(CLUB_NAMES)
    ]
    lines = [
        "Club export;;",
        "id;full.name;token",
        *(f"{row_id};{full_name or ''};{token}" for row_id, full_name, token in rows),
    ]
    path.write_text("\r\n".join(lines), encoding="cp1252", newline="")
    return rows


def write_guest_file(path):
    workbook = openpyxl.Workbook()
    for row in [("First Name", "Last Name", "Seats"), *GUESTS]:
        workbook.active.append(row)
    workbook.save(path)


def upload_file(panel, path):
    with panel.page.expect_file_chooser() as chooser:
        panel.get_by_role("button", name="Upload the").press("Enter")
    chooser.value.set_files(path)


def download_file(panel, output_directory):
    with panel.page.expect_download() as download_info:
        panel.get_by_role("button", name="Download").press("Enter")
    download_info.value.save_as(path := output_directory / download_info.value.suggested_filename)
    return path


def test_two_files_from_upload_to_download(open_lesson, lab, tmp_path):
    rows = write_club_file(tmp_path / "club [1].csv")
    write_guest_file(tmp_path / "guests.xlsx")
    with (tmp_path / "huge.csv").open("wb") as stream:
        stream.truncate(limits.MAX_FILE_BYTES + 1)
    notebook = open_lesson("10")
    notebook.run_cell("start_lesson(10)")

    panel = notebook.run_cell("bench.file")
    expect(panel).to_contain_text("members.csv: 120 rows")
    upload_file(panel, tmp_path / "huge.csv")
    expect(panel.get_by_role("alert")).to_contain_text("over the limit of 200 MB")
    large_path = tmp_path / "big.pdf"  # Exceeds Jupyter's 10 MiB limit for one message.
    large_path.write_bytes(b"%PDF-" + random.Random(1).randbytes(11 * 2**20))
    upload_file(panel, large_path)
    expect(panel).to_contain_text("This is a PDF document")
    download_output = notebook.run_new_cell(DOWNLOAD_BUTTON_SOURCE)
    assert (
        download_file(download_output, tmp_path / "downloads").read_bytes()
        == large_path.read_bytes()
    )
    panel = notebook.get_output("bench.file")
    upload_file(panel, tmp_path / "club [1].csv")
    expect(panel).to_contain_text("Jos\u00e9 Pe\u0144a")
    panel.get_by_role("button", name="cp1252").press("Enter")
    expect(panel).to_contain_text("5 rows, 3 columns")
    expect(panel.get_by_label("Name", exact=True)).to_have_value("full.name")
    panel = notebook.run_cell("bench.second_file")
    upload_file(panel, tmp_path / "guests.xlsx")
    expect(panel.get_by_label("then", exact=True)).to_have_value("Last Name")
    expect(panel.get_by_label("Sheet")).to_have_value("Automatic")

    notebook.page.set_viewport_size({"width": 900, "height": 1400})
    review = notebook.run_cell("bench.candidates")
    expect(review).to_contain_text("1 of 2: undecided. Reason: accents")
    expect(review).to_contain_text("First file, row 4")
    expect(review.locator(".sn-glyph").last).to_be_in_viewport(ratio=1)
    review.get_by_text("Second file, row 3").click()
    notebook.page.keyboard.press("y")
    expect(review).to_contain_text("2 of 2: undecided. Reason: a middle name")
    notebook.page.keyboard.press("n")
    expect(review).to_contain_text("2 pairs to review, 2 decided.")
    assert notebook.find_unexpected_output() == []

    session_expression = "window.jupyterapp.shell.currentWidget.sessionContext"
    notebook.page.evaluate(f"async () => {{ await {session_expression}.restartKernel(); }}")
    expect(review.get_by_text("no longer connected")).to_be_visible()
    expect(review.locator("[inert]")).to_contain_text("2 of 2")
    expect(notebook.run_new_cell("'bench' in globals()")).to_have_text(re.compile("False"))
    notebook.run_cell("start_lesson(10)")
    for cell, name in [("bench.file", "club _1_.csv"), ("bench.second_file", "guests.xlsx")]:
        panel = notebook.run_cell(cell)
        panel.get_by_label("Or a path").fill(f"uploads/{name}")
        panel.get_by_label("Or a path").press("Enter")
        if name.endswith(".csv"):
            panel.get_by_role("button", name="cp1252").press("Enter")
        expect(panel.get_by_role("status")).to_contain_text(name)
    review = notebook.run_cell("bench.candidates")
    expect(review).to_contain_text("2 pairs to review, 2 decided.")
    expect(review).to_contain_text("1 of 2: yes.")
    review.get_by_role("group").press("ArrowRight")
    expect(review).to_contain_text("2 of 2: no.")

    export = notebook.run_cell("bench.export")
    export.get_by_role("button", name="Export", exact=True).dblclick()
    downloaded_path = download_file(export, tmp_path / "downloads")
    assert notebook.find_unexpected_output() == []

    (server_path,) = (lab.root / "exports").glob("*.xlsx")
    assert downloaded_path.read_bytes() == server_path.read_bytes()
    club_rows = [
        (*row, index + 1, *CLUB_NAMES[index][1:], index + 1) for index, row in enumerate(rows)
    ]
    guest_rows = [
        (given, family, seats, index, f"{given} {family}", f"{given} {family}".lower())
        for index, (given, family, seats) in enumerate(GUESTS, 1)
    ]
    added_columns, empty_cells = ("row_number", "clean_name", "name_key"), (None,) * 6
    second_columns = (
        f"second_{name}" for name in ("First Name", "Last Name", "Seats", *added_columns)
    )
    assert list(openpyxl.load_workbook(downloaded_path).active.values) == [
        (
            "outcome",
            "reason",
            "id",
            "full.name",
            "token",
            *added_columns,
            "name_group",
            *second_columns,
        ),
        ("match", "the same name", *club_rows[0], *guest_rows[0]),
        ("accepted", "accents", *club_rows[1], *guest_rows[1]),
        *(("only in first", None, *row, *empty_cells) for row in club_rows[2:4]),
        ("only in first", "not fully compared", *club_rows[4], *empty_cells),
        ("only in second", None, *empty_cells, None, *guest_rows[2]),
    ]
    assert read_contract(downloaded_path).policy == "match_key"


def test_decisions_apply_to_the_export_of_a_corrected_file(open_lesson, tmp_path):
    original = [*PEOPLE[:4], ["6", "Osk Tervo", ""], ["7", "OSK TERVO", ""]]
    original += [["9", "Ilka Brandt", ""], ["10", "ILKA BRANDT", ""]]
    notebook = open_lesson("10")
    notebook.run_cell("start_lesson(10)")
    panel = notebook.run_cell("bench.file")
    upload_file(panel, write_rows(tmp_path / "people.csv", original))
    expect(panel).to_contain_text("people.csv: 8 rows")
    expect(panel.get_by_label("Evidence 1")).to_have_value("email")
    expect(panel.get_by_label("Evidence 3")).to_be_hidden()
    review = notebook.run_cell("bench.candidates")
    expect(review).to_contain_text("Reason: the same name")
    review.get_by_role("button", name="Yes to all 2 with this reason").click()
    expect(review).to_contain_text("4 pairs to review, 2 decided.")
    notebook.page.keyboard.press("z")
    expect(review).to_contain_text("4 pairs to review, 0 decided.")
    review.get_by_label("Show").select_option("Any two rows")
    for left, right, key in [(4, 5, "y"), (6, 7, "n"), (8, 9, "n")]:
        for label, number in [("and row", right), ("Row", left)]:
            review.get_by_label(label, exact=True).fill(str(number))
            review.get_by_label(label, exact=True).press("Enter")
        expect(review.locator(".sn-card")).to_contain_text(re.compile(f"Row {left}.*Row {right}"))
        review.get_by_role("group", name="The pair").press(key)
        expect(review).to_contain_text(f"1 of 1: {'yes' if key == 'y' else 'no'}.")

    # The corrected file is xlsx, with a new row, the rows reversed and one row edited.
    corrected = [["11", "Al Ray", ""], ["10", "Ilka Brandt", ""], *original[-2::-1]]
    panel = notebook.get_output("bench.file")
    upload_file(panel, write_rows(tmp_path / "corrected.xlsx", corrected))
    expect(panel).to_contain_text("Earlier decisions: 2 kept, 1 not kept.")
    expect(panel.get_by_label("Evidence 1")).to_have_value("email")
    panel.get_by_text("The decisions that were not kept").press("Enter")
    expect(panel.get_by_text("Row 9 of people.csv was edited or removed.")).to_be_visible()

    export = notebook.run_cell("bench.export")
    export.get_by_role("button", name="Export", exact=True).click()
    header, *rows = openpyxl.load_workbook(
        download_file(export, tmp_path / "downloads")
    ).active.values
    assert header[-2:] == ("name_group", "name_note")
    assert [(row[0], *row[-2:]) for row in rows] == [
        (11, 1, None),
        (10, 2, "has an undecided pair"),  # Its rejection was not kept.
        (9, 3, "has an undecided pair"),
        (7, 4, None),  # Rejected.
        (6, 5, None),
        (4, 6, None),  # Accepted.
        (3, 6, None),
        (2, 8, "has an undecided pair"),  # The restored evidence differs.
        (1, 9, "has an undecided pair"),
    ]
    assert notebook.find_unexpected_output() == []
