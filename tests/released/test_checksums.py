"""The files of release 0.2.0 must keep their bytes. Never edit them or 0.2.0.sha256.

decisions.sqlite and pairs.xlsx contain hashes of first.csv and second.xlsx, so even a line ending
conversion invalidates them.
"""

import hashlib
from pathlib import Path


def test_stored_files_match_their_checksums(release_directory):
    lines = Path(__file__).with_name("0.2.0.sha256").read_text(encoding="ascii").splitlines()
    expected = {file_name: digest for digest, file_name in map(str.split, lines)}
    actual = {
        path.name: hashlib.sha256(path.read_bytes()).hexdigest()
        for path in release_directory.glob("[!.]*")
    }
    assert actual == expected
