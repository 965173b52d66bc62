"""Fixtures for the files that earlier releases stored."""

import shutil
from pathlib import Path

import pytest


@pytest.fixture
def release_directory(tmp_path):
    """A copy of the files of release 0.2.0, because a reader may migrate a file in place."""
    return shutil.copytree(Path(__file__).with_name("0.2.0"), tmp_path / "0.2.0")
