"""The lessons' data equals its script's output, and matches data/README.md."""

import csv
import subprocess
import sys
from collections import defaultdict

import pytest

from sparknames.course.paths import get_course_root
from sparknames.keys.unicode_data import ucd

DATA_DIRECTORY = get_course_root() / "data"


@pytest.mark.slow
def test_script_reproduces_the_committed_files(tmp_path):
    subprocess.run([sys.executable, get_course_root() / "tools/make_data.py", tmp_path], check=True)
    generated = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    names = ["first_customers.csv", "customers.csv", "orders.csv"]
    assert generated == {name: (DATA_DIRECTORY / name).read_bytes() for name in names}


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("NFC", [[6, 21], [28, 29], [30, 31]]),
        ("NFKC", [[6, 21], [15, 22], [16, 23], [26, 27], [28, 29], [30, 31], [33, 34]]),
    ],
)
def test_documented_customers_are_equal_after_normalization(form, expected):
    groups = defaultdict(list)
    with (DATA_DIRECTORY / "customers.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if row["name"]:
                groups[ucd.normalize(form, row["name"])].append(int(row["id"]))
    assert [ids for ids in groups.values() if len(ids) > 1] == expected
