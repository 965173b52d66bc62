"""The suggested name and evidence columns, and the pairing of evidence columns."""

import pyarrow as pa
import pytest

from sparknames.course.workbench.evidence import (
    detect_column_kinds,
    pair_evidence,
    suggest_evidence_columns,
)
from sparknames.course.workbench.name_columns import suggest_name_columns


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        ("id,Surname,Middle Name,given_name", "1,Ray,B.,Al", "given_name,Middle Name,Surname"),
        ("id,Name,Vorname,Ort", "1,Ray,Al,Bad Ems", "Vorname,Name"),
        ("Contact_First_Name,Contact_Last_Name", "Al,Ray", "Contact_First_Name,Contact_Last_Name"),
        ("id,First Name,Full Name", "1,Al,Al Ray", "Full Name"),
        ("id,First,Last,email", "1,Al,Ray,al@example.org", "First,Last"),
        ("Name,First name,Email", "Maria Santos,Maria,m@example.org", "Name"),
        ("Name,First name", "Thomas,Thomas", "First name,Name"),
        ("First,Last,who", "2026-01-01,2026-02-01,Al Ray", "who"),
        ("id,email,who", "1,al@example.org,Al", "who"),
    ],
)
def test_name_columns_are_suggested(header, row, expected):
    table = pa.table([[value] for value in row.split(",")], header.split(","))
    assert suggest_name_columns(table) == expected.split(",")


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        (["Email", ""], ["", "Mail"], [("Email", "Mail")]),
        (["Email", "City"], ["city", "Mail"], [("City", "city"), ("Email", "Mail")]),
        (["Email", "Phone"], ["", "Tel"], [("Phone", "Tel")]),
        (["Email", "Email"], ["Email", "Email"], [("Email", "Email")]),
        (["Email", ""], ["", ""], []),
        (["Email:email", "Tel:phone"], ["Mobile:phone", "Born:date"], [("Tel", "Mobile")]),
        (["Zip:postcode"], ["Code"], [("Zip", "Code")]),
    ],
)
def test_evidence_is_paired_by_name_then_kind_then_slot(left, right, expected):
    slots = ([(*f"{slot}:text".split(":"),)[:2] for slot in side] for side in (left, right))
    assert pair_evidence(*slots) == expected


def test_personal_columns_are_suggested_as_evidence_but_ids_and_other_dates_are_not():
    row = {
        **{"member_no": "00417", "name": "Al Ray", "contact": "al@example.org", "city": "Cork"},
        **{"Mobile": "+353 21 555 0143", "date_of_birth": "27/03/1984", "joined": "2026-01-05"},
        **{"ZIP": "03301", "phone type": "home"},
    }
    kinds = detect_column_kinds(pa.Table.from_pylist([row]))
    assert suggest_evidence_columns(kinds) == ["contact", "Mobile", "date_of_birth", "ZIP"]
