import sys
import unicodedata
from types import SimpleNamespace

import pytest

from sparknames.keys import characters, unicode_data


def test_database_version_matches_committed_tables():
    assert unicode_data.ucd.unidata_version == f"{characters.UNICODE_VERSION}.0"


@pytest.mark.parametrize(
    ("standard_version", "backport_version", "uses_backport"),
    [
        ("17.0.0", None, False),
        ("17.0.0", "17.0.0", False),
        ("17.0.0", "18.0.0", False),
        ("16.0.0", "17.0.0", True),
        ("16.0.0", "18.0.0", False),
        ("16.0.0", None, False),
        ("18.0.0", "17.0.0", True),
    ],
)
def test_only_version_17_of_the_backport_is_used(
    monkeypatch, standard_version, backport_version, uses_backport
):
    backport = backport_version and SimpleNamespace(unidata_version=backport_version)
    monkeypatch.setattr(unicodedata, "unidata_version", standard_version)
    monkeypatch.setitem(sys.modules, "unicodedata2", backport)
    assert unicode_data.load_database() is (backport if uses_backport else unicodedata)
