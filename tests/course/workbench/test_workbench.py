"""Tests of the workbench's job, its panels without a browser, and the script that they show."""

import ast
import datetime
import errno
import html
import inspect
import os
import re
import subprocess
import sys

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from benchmarks.upload import run_upload_to_download
from sparknames.course.ui.panel import Output
from sparknames.course.workbench import Workbench, pipeline, steps, views
from sparknames.course.workbench.calls import format_script
from sparknames.course.workbench.directories import CourseDirectories, PartialUpload
from sparknames.course.workbench.encoding_previews import preview_encodings
from sparknames.course.workbench.transfer_buttons import DownloadButton
from sparknames.files import FileError, limits, read_contract
from tests.course.workbench.support import PEOPLE, get_text, write_rows
from tests.support import ROOT

FILE_CASES = ROOT / "tests" / "cases" / "files"
TWO_LIST_CASES = FILE_CASES.with_name("two-lists")
PANEL_NAMES = ["file", "second_file", "audit", "policy", "candidates", "groups", "join", "export"]


def create_workbench(job, *paths):
    """Open `paths` in a new workbench. Panels are lazy, so this runs no Spark job."""
    bench = Workbench(job)
    for role, path in zip(("first", "second"), paths, strict=False):
        job.open_file(path, role)
    return bench


def write_names(path, names, header="name"):
    lines = [f"id,{header}", *(f"{index},{name or ''}" for index, name in enumerate(names))]
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def send_action(panel, action):
    panel.handle_action(action, panel.card.pair)


def extract_script(*panels):
    code_html = "".join(panel.code_output.value for panel in panels)
    return html.unescape("\n".join(re.findall("<pre>(.*?)</pre>", code_html, re.DOTALL)))


def export_to_dict(job):
    return pq.read_table(job.export_result("parquet").path).to_pydict()


@pytest.mark.slow
def test_two_file_export_lists_pairs_and_unmatched_rows(job):
    bench = create_workbench(job, TWO_LIST_CASES / "crm.csv", TWO_LIST_CASES / "mailing.csv")
    assert job.get_file("second").name_columns == ["First Name", "Last Name"]
    assert [file.evidence_columns for file in job.files] == [["Email"], ["Email Address"]]
    bench.second_file.evidence_menus[0].value = ""
    assert set(job.get_review().proposed["review"]) == {(2, 2), (3, 3), (4, 3), (5, 4), (7, 6)}
    panel = bench.candidates
    assert "\u201cEmail\u201d of the first file is not used" in get_text(panel.summary_output)
    bench.second_file.evidence_menus[0].value = "Email Address"
    assert "compares \u201cEmail\u201d with \u201cEmail Address\u201d" in get_text(
        panel.summary_output
    )
    assert list(job.get_review().proposed["match"]) == [(4, 3)]
    card_text = get_text(panel.card.html)
    assert all(part in card_text for part in ("Email differs", "C-01", "jp@example.com"))
    send_action(panel, "yes")
    assert "Zo\u00eb M\u00fcller" in get_text(panel.card.html)
    send_action(panel, "no")
    job.get_decisions(job.files[:1]).record_decisions({(6, 9): "yes"})  # Within crm.csv.
    job.get_decisions().record_decisions({(9, 8): "yes"})
    assert export_to_dict(job)["reason"][2] == "chosen by hand"
    job.get_decisions().record_decisions({(9, 8): ""})

    actual = export_to_dict(job)
    columns = ("outcome", "Contact ID", "second_row_number")
    assert list(zip(*map(actual.get, columns), strict=True)) == [
        ("accepted", "C-01", 1),
        ("match", "C-04", 3),
        *(("only in first", f"C-0{number}", None) for number in (2, 3, 5, 6, 7, 8, 9)),
        *(("only in second", None, number) for number in (2, 4, 5, 6, 7, 8)),
    ]
    assert actual["reason"][2:5] == [None, None, "has an undecided pair"]
    assert actual["name_group"] == [1, 4, 2, 3, 5, 6, 7, 8, 6, *[None] * 6]
    bench.join.filter_menu.value = "only in second"
    assert "6Anna Kowalski" in get_text(bench.join.table_output)

    send_action(panel, "yes")
    # A paused panel hides its results, but must still show its part of the script.
    assert bench.join.results.layout.display == "none"
    assert extract_script(bench.join) == format_script(job.build_outcome_step())


@pytest.mark.slow
def test_panels_list_rows_and_record_decisions_without_spark_jobs(job, spark, tmp_path):
    names = ["Jos\u00e9", None, " JOSE\u0301", "Jose", "N/A", "N/A", "jose", "Jos\u00e9"]
    names += ["Unknown", "Unknown", "Al Ray", "Bo Lin", "Cy Fox", "CY FOX", "cy fox"]
    bench = create_workbench(job, write_names(tmp_path / "a.csv", names))
    panel, groups = bench.candidates, bench.groups
    assert "placeholder4 " in get_text(bench.audit.report_output)
    bench.audit.filter_menu.value = (0, "name", "placeholder")
    assert "64N/A75N/A108Unknown119Unknown" in get_text(bench.audit.table_output)

    spark.sparkContext.setJobGroup("deciding", "")
    same_names = dict.fromkeys([(1, 3), (1, 8), (4, 7), (13, 14), (13, 15)], "yes")
    assert panel.card.same_reason_count == len(same_names)
    send_action(panel, "no_to_all")
    assert job.get_decisions().by_pair == dict.fromkeys(same_names, "no")
    send_action(panel, "undo_all")
    assert (job.get_decisions().by_pair, panel.card.undo_count) == ({}, 0)
    send_action(panel, "yes_to_all")
    assert re.search("Row 2 is .*42.*97.*Row 5 is .*86jose", get_text(panel.card.html))
    stale_token = panel.card.pair
    send_action(panel, "yes")
    panel.filter_menu.value = "any"
    panel.row_number_boxes[0].value, panel.row_number_boxes[1].value = 13, 12
    panel.handle_action("no", stale_token)  # Input for the previous pair is ignored.
    assert job.get_review().decisions.by_pair == same_names | {(1, 4): "yes"}
    send_action(panel, "yes")
    panel.row_number_boxes[0].value, panel.row_number_boxes[1].value = 2, 4
    send_action(panel, "no")
    decided = {(1, 4): "yes", (11, 12): "yes", (1, 3): "no"}
    assert job.get_review().decisions.by_pair == same_names | decided
    assert spark.sparkContext.statusTracker().getJobIdsForGroup("deciding") == []
    assert groups.results.layout.display == "none"  # The groups are stale.

    panel.export_button.click()
    assert panel.download_button.file == "a-pairs.xlsx"
    groups.row_number_box.value = 14  # The row that links the other two in its group.
    groups.remove_button.click()
    assert panel.download_button.file == ""
    panel.export_button.click()
    sheet = openpyxl.load_workbook(tmp_path / "exports" / panel.download_button.file).active
    assert ("no", 14, 15) in [row[:3] for row in sheet.values]
    assert "3 groups" in get_text(groups.table_output)
    actual = export_to_dict(job)
    assert actual["name_group"] == [1, 2, 3, 1, 5, 6, 1, 1, 9, 10, 11, 11, 13, 14, 14]
    assert actual["row_number"] == list(range(1, 16))
    assert actual["clean_name"][1:3] == [None, "JOS\u00c9"]
    assert actual["name_key"][1:3] == [None, "jos\u00e9"]


@pytest.mark.slow
def test_displayed_script_runs_standalone_and_file_text_is_escaped(
    job, spark, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    column = "<img src=y>\u202e a.`b` \\ ${x} {0}'"
    names = ["<img src=x>$a$", "<IMG src=x>$a$", "Ann", "ANN", "\uff21nn", "\u202eAl", None, "ANN"]
    bench = create_workbench(job, write_names(tmp_path / "it's.csv", names, column))
    job.get_file().name_columns, job.policy = [column], "NFKC"
    same_spelling = [
        pair for pair, reason in job.get_review().reasons.items() if "agrees" in reason
    ]
    job.get_decisions().record_decisions(dict.fromkeys(same_spelling, "yes"))
    namespace = {"spark": spark}
    bench.export.format_menu.value = "parquet"
    panels = [getattr(bench, name) for name in PANEL_NAMES]
    assert not any("alert" in panel.error_output.value for panel in panels)
    exec(extract_script(*panels), namespace)

    script_path, panel_path = namespace["export"].path, job.export_result("parquet").path
    assert pq.read_table(script_path) == pq.read_table(panel_path)
    assert pq.read_table(panel_path)["name_group"].to_pylist() == [1, 2, 3, 4, 3, 6, 7, 4]
    assert read_contract(panel_path).policy == read_contract(script_path).policy == "NFKC"
    outputs = [bench.file.preview_output, bench.audit.report_output, bench.groups.table_output]
    markup = "".join(output.value for output in outputs) + bench.candidates.card.html
    assert "&lt;img" in markup and not re.search("(?i)<img|\u202e|\\$a", markup)


@pytest.mark.slow
def test_displayed_script_for_two_files_writes_the_same_export(job, spark, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = write_rows(tmp_path / "a.csv", PEOPLE)
    second = write_rows(tmp_path / "b.csv", [["Osk Tervo"], ['Zoe "\u202e" Marn']], ["name"])
    bench = create_workbench(job, first, second)
    job.policy = "clean_name"
    job.get_decisions().record_decisions({(3, 2): "yes", (4, 2): "no"})
    bench.export.format_menu.value = "parquet"
    script = extract_script(*(getattr(bench, name) for name in PANEL_NAMES))
    assert script.isascii()
    namespace = {"spark": spark}
    exec(script, namespace)
    assert pq.read_table(namespace["export"].path).to_pydict() == export_to_dict(job)


def test_displayed_imports_define_every_global_of_the_pipeline():
    source = inspect.getsource(pipeline)
    namespace = {}
    exec(steps.IMPORTS, namespace)
    for node in ast.parse(source, feature_version=(3, 11)).body[1:]:
        assert isinstance(node, ast.ImportFrom | ast.FunctionDef)
        for alias in getattr(node, "names", ()):
            name = alias.asname or alias.name
            assert namespace[name] is getattr(pipeline, name)


@pytest.mark.slow
def test_xlsx_keeps_cell_types_and_large_job_requires_run_button(job, tmp_path, monkeypatch):
    monkeypatch.setattr("sparknames.course.workbench.job._MAX_AUTO_RUN_ROWS", 3)
    workbook = openpyxl.Workbook()
    rows = [
        ("Zo\u00eb Marn", datetime.datetime(1990, 3, 1), 12.5, "x"),
        ("Zoe Marn", "unknown", 3, None),
        ("ZOE MARN", None, 0, None),
        (" ".join(f"word{index}" for index in range(60)), None, None, None),
    ]
    for row in [["Members"], [], ("name", "born", "paid", "name_group"), *rows]:
        workbook.active.append(row)
    workbook.save(tmp_path / "a.xlsx")
    bench = create_workbench(job, tmp_path / "a.xlsx")
    panel, progress_labels = bench.candidates, []
    assert (panel.run_button.layout.display, panel.results.layout.display) == (None, "none")
    panel.progress_bar.observe(lambda change: progress_labels.append(change.new), "description")
    panel.run_button.click()
    assert progress_labels[-1] == "Finding pairs"
    assert re.search("Row 5.*Row 6", get_text(bench.candidates.card.html))
    assert "2 pairs to review" in get_text(bench.candidates.summary_output)
    assert "1 row not fully compared" in get_text(bench.candidates.summary_output)

    bench.candidates.export_button.click()
    pairs = openpyxl.load_workbook(tmp_path / "exports" / "a-pairs.xlsx")
    pairs.active["A2"] = pairs.active["A3"] = "yes"
    pairs.save(tmp_path / "back.xlsx")
    bench.candidates.import_decisions(tmp_path / "back.xlsx")
    job.get_review().decisions.record_decisions({(1, 3): "no"})

    bench.export.export_button.click()
    bench.export.export_button.click()
    (path,) = (tmp_path / "exports").glob("*matched*")
    header, *actual_rows = openpyxl.load_workbook(path).active.values
    assert header[3:] == (
        *("name_group", "row_number", "clean_name", "name_key", "name_group_2", "name_note"),
    )
    assert [row[:4] for row in actual_rows] == rows
    assert [row[-2] for row in actual_rows] == [1, 2, 3, 4]
    assert (
        "Zo\u00eb Marn (row 4 of a.xlsx) and ZOE MARN (row 6 of a.xlsx), which"
        in actual_rows[0][-1]
    )
    assert actual_rows[3][-1] == "not fully compared"
    send_action(bench.candidates, "undecided")
    assert bench.export.download_buttons[0].file == ""


def test_read_error_hides_results_and_next_file_resets_menus(job):
    bench = Workbench(job)
    panel = bench.file
    bench.second_file.open_file(FILE_CASES / "excel-windows-1252.csv")
    assert "Open the second file" in get_text(bench.export.error_output)
    panel.open_file(FILE_CASES / "excel-windows-1252.csv")
    assert "Line 2 is not UTF-8" in get_text(panel.error_output)
    assert panel.results.layout.display == "none"

    encoding_button, cells_output = panel.encoding_buttons.children[0].children
    assert "Jos\u00e9 Pe\u00f1a" in get_text(cells_output)
    encoding_button.click()
    assert "3 rows, 3 columns" in get_text(panel.preview_output)
    assert 'encoding="cp1252"' in get_text(panel.code_output)
    panel.open_file(TWO_LIST_CASES / "mailing.csv")
    assert [
        panel.option_controls[name].index for name in ("encoding", "sheet", "separator", "quotes")
    ] == [0] * 4
    assert [menu.label for menu in panel.name_menus] == ["First Name", "Last Name", "(none)"]


def test_option_controls_resolve_ambiguous_sheet_and_header(job, tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = "Read me"
    sheet = workbook.create_sheet("List")
    for row in [(17, "Mira Voss"), (18, "MIRA VOSS")]:
        sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    panel = Workbench(job).file
    panel.open_file(tmp_path / "a.xlsx")
    assert "Set \u201cSheet\u201d to 'Sheet' or" in get_text(panel.error_output)
    panel.option_controls["sheet"].value = "List"
    assert "Set \u201cHeader row\u201d to 0" in get_text(panel.error_output)
    panel.option_controls["header_row"].value = "0"
    assert re.search(r'sheet="List",\s+header_row=0', get_text(panel.code_output))
    assert job.get_file().name_columns == ["column_2"]


def test_read_errors_name_the_row_controls(job):
    panel = Workbench(job).file
    panel.open_file(FILE_CASES / "title-rows.csv")
    assert "If it is data, set \u201cHeader row\u201d to 0." in get_text(panel.preview_output)
    panel.open_file(FILE_CASES.with_name("reports") / "three-sections.csv")
    assert "\u201cHeader row\u201d to 7, \u201cLast row\u201d to 9" in get_text(panel.error_output)
    panel.option_controls["header_row"].value = "7"
    panel.option_controls["last_row"].value = "nine"
    assert "\u201cLast row\u201d must be a whole number" in get_text(panel.error_output)
    panel.option_controls["last_row"].value = "9"
    assert re.search("8Mira Voss.*9Ren\u00e9e Valk", get_text(panel.preview_output))
    assert re.search(r"header_row=7,\s+last_row=9", get_text(panel.code_output))


@pytest.mark.slow
def test_rejected_pair_with_an_edited_row_is_not_exported_as_a_match(job, tmp_path):
    first = write_rows(tmp_path / "a.csv", PEOPLE)
    second = write_rows(tmp_path / "b.csv", [["Osk Tervo", "2"]], ["name", "seats"])
    bench = create_workbench(job, first, second)
    job.get_decisions().record_decisions({(5, 1): "no"})
    job.get_decisions(job.files[:1]).record_decisions({(1, 2): "no"})
    rows = [["1", "Anna Schmidt", ""], *PEOPLE[1:4], ["5", "Osk Tervo", ""]]
    job.open_file(write_rows(tmp_path / "a-2.csv", rows))

    columns = export_to_dict(job)
    assert columns["outcome"] == ["only in first"] * 5 + ["only in second"]
    assert columns["name_group"][:2] == [1, 2]
    assert "was not kept" in get_text(bench.candidates.card.html)
    assert "within the first file: 0 kept, 1 not kept" in get_text(bench.export.history_output)


@pytest.mark.slow
def test_column_named_star_is_one_column(job, tmp_path):
    bench = create_workbench(job, write_names(tmp_path / "a.csv", ["Al Ray", "AL RAY "], "*"))
    job.get_file().name_columns = ["*"]
    job.get_decisions().record_decisions(dict.fromkeys(job.get_review().proposed["review"], "yes"))
    columns = export_to_dict(job)
    assert (columns["name_key"], columns["name_group"]) == (["al ray"] * 2, [1, 1])
    assert "1 problem found" in get_text(bench.audit.report_output)


@pytest.mark.parametrize("error_code", [errno.ENOSPC, errno.EROFS])
def test_export_names_a_full_or_read_only_disk(tmp_path, monkeypatch, error_code):
    def fail_to_write(*_, **__):
        raise OSError(error_code, os.strerror(error_code))

    monkeypatch.setattr("pathlib.Path.open", fail_to_write)
    with (
        pytest.raises(FileError, match=os.strerror(error_code)) as raised,
        CourseDirectories(tmp_path).guard_export(tmp_path / "a.csv"),
    ):
        pytest.fail("guard_export must raise before its block if .gitignore cannot be written")
    assert "permissions" not in str(raised.value)


@pytest.mark.parametrize(
    ("message", "expected"),
    [({"file": "a.csv", "offset": 0}, "out of date"), ({"error": "<b>Denied"}, "<b>Denied")],
)
def test_transfer_displays_kernel_and_browser_errors(message, expected):
    error_output = Output()
    DownloadButton(error_output)._handle_custom_msg(message, [])
    assert 'role="alert"' in error_output.value and expected in get_text(error_output)


def test_differences_are_marked_by_grapheme():
    names = "Zo\u00eb Marn", "Zoe\u0308 Marn "
    composed_html, decomposed_html = (
        views.render_differences(*names),
        views.render_differences(*names[::-1]),
    )
    assert composed_html == "<bdi>Zo<mark>\u00eb</mark> Marn</bdi>"
    marked = [
        re.sub("<.*?>", "", mark_html)
        for mark_html in re.findall("<mark>(.*?)</mark>", decomposed_html)
    ]
    assert marked == ["e\u27e8U+0308\u27e9", "\N{OPEN BOX}"]


def test_encoding_previews_contain_distinguishing_letters():
    cells_by_encoding = preview_encodings(FILE_CASES / "excel-windows-1252.csv")
    assert "Jos\u00e9 Pe\u00f1a" in cells_by_encoding["cp1252"]
    assert "Jos\u00e9 Pe\u0144a" in cells_by_encoding["cp1250"]


def test_uploads_are_complete_uniquely_named_and_inside_upload_directory(tmp_path):
    def upload_file(name):
        upload = PartialUpload(CourseDirectories(tmp_path), name, 4)
        assert upload.append_chunk(0, b"ab") is None
        return upload.append_chunk(2, b"cd")

    paths = [upload_file(name) for name in ("a.csv", "a.csv", "../b.csv", ".gitignore")]
    assert [path.name for path in paths] == ["a.csv", "a-2.csv", "b.csv", "gitignore"]
    assert {(path.parent.name, path.read_bytes()) for path in paths} == {("uploads", b"abcd")}
    assert (tmp_path / "uploads" / ".gitignore").read_text() == "*\n"
    with pytest.raises(FileError, match="over the limit"):
        PartialUpload(CourseDirectories(tmp_path), "a.csv", limits.MAX_FILE_BYTES + 1)
    with pytest.raises(FileError, match="interrupted"):
        PartialUpload(CourseDirectories(tmp_path), "a.csv", 4).append_chunk(2, b"cd")


@pytest.mark.slow
def test_upload_to_download_accepts_parquet(job, spark, tmp_path):
    table = pa.table(
        {"id": [7, 8], "name": ["Al", "AL"], "mail": ["al@example.org"] * 2, "tags": [["x"], None]}
    )
    pq.write_table(table, tmp_path / "a.parquet")
    export = run_upload_to_download(spark, tmp_path / "a.parquet", tmp_path, "parquet")
    actual = pq.read_table(export.path, columns=[*table.column_names, "name_group"])
    assert actual.to_pydict() == table.to_pydict() | {"name_group": [1, 1]}


@pytest.mark.slow
def test_sample_files_equal_generator_output(tmp_path):
    subprocess.run([sys.executable, ROOT / "tools" / "make_samples.py", tmp_path], check=True)
    for name in ("members.csv", "signups.csv"):
        assert (tmp_path / name).read_bytes() == (ROOT / "data" / "samples" / name).read_bytes()


def test_audit_report_names_a_homoglyph(job):
    problem = {"problem": "mixed scripts in a word", "example": "P\u0430ul", "remedy": "Look."}
    problem |= {"column": "name", "count": 1, "share": 0.5}
    assert "CYRILLIC SMALL LETTER A" in views.render_audit_report(
        Workbench(job).job.get_file(), [problem]
    )
