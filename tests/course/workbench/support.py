"""Input files and jobs for the tests that need no Spark."""

import csv
import html
import re

import openpyxl

from sparknames.course.workbench import WorkbenchJob
from sparknames.course.workbench.directories import CourseDirectories

HEADER = ["id", "name", "email"]
PEOPLE = [
    ["1", "Anna Schmidt", "anna@example.org"],
    ["2", "Anna Schmidt", "schmidt@example.net"],
    ["3", "Zo\u00eb Marn", "zoe@example.org"],
    ["4", "Zoe Marn", ""],
    ["5", "Osk Tervo", "=osk@example.org"],
]


def write_rows(path, rows, header=HEADER):
    """Write CSV or xlsx. In xlsx, a string of digits becomes a number, as in Excel."""
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows([header, *rows])
        return path
    workbook = openpyxl.Workbook()
    for row_number, row in enumerate([header, *rows], 1):
        for column_number, text in enumerate(row, 1):
            value = int(text) if text.isdecimal() else text or None
            cell = workbook.active.cell(row_number, column_number, value)
            cell.data_type = "s" if cell.data_type == "f" else cell.data_type
    workbook.save(path)
    return path


def open_job(*paths, session=None, **options):
    """Open the files as a new kernel would, with the store in the directory of the first."""
    job = WorkbenchJob(session, CourseDirectories(paths[0].parent))
    for role, path in zip(("first", "second"), paths, strict=False):
        job.open_file(path, role, **{"header_row": 1} | options)
    return job


def open_decisions(*paths, **options):
    return open_job(*paths, **options).get_decisions()


def get_text(widget_or_html):
    markup = getattr(widget_or_html, "value", widget_or_html)
    return html.unescape(re.sub(r"<style>.*?</style>|<[^>]+>", "", markup, flags=re.DOTALL))
