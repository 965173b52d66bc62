"""Load the ACL Anthology's variants of authors' names, or skip the test if they are absent."""

import csv

import pytest

from tests.support import EXTERNAL_DATA_DIRECTORY


def load_real_lists():
    """Return the left and right rows. A right row's `partner` is the id of its match, if any."""
    paths = [
        EXTERNAL_DATA_DIRECTORY / "real-names" / f"acl-{side}.csv" for side in ("left", "right")
    ]
    if not all(path.is_file() for path in paths):
        pytest.skip("the ACL Anthology's names are not in ../shared/real-names")
    return [list(csv.DictReader(path.read_text(encoding="utf-8").splitlines())) for path in paths]


def load_real_variants():
    """Return pairs of spellings of one person's name."""
    left, right = load_real_lists()
    names = {row["id"]: row["name"] for row in left}
    return [(names[row["partner"]], row["name"]) for row in right if row["partner"]]
