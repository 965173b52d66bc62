"""Atomic writes: commit, rollback, locking, and the cleanup of abandoned temporary directories."""

import errno
import os
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest

from sparknames.runtime.atomic_write import (
    create_temp_directory,
    write_atomically,
    write_bytes_atomically,
)


def create_unlocked_directory(parent, *file_names):
    directory = parent / f".draft-{'0' * 32}"
    directory.mkdir()
    for file_name in file_names:
        (directory / file_name).touch()
    return directory


def test_no_target_is_written_if_one_exists_without_overwrite(tmp_path):
    targets = [tmp_path / "new.txt", tmp_path / "existing.txt"]
    targets[1].write_text("old")
    with pytest.raises(FileExistsError), write_atomically(*targets, overwrite=False) as temp_paths:
        for temp_path in temp_paths:
            temp_path.write_text("new")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"existing.txt": "old"}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no POSIX permissions")
def test_replaced_file_keeps_its_permissions(tmp_path):
    target = tmp_path / "private.txt"
    target.touch(0o600)
    write_bytes_atomically(target, b"new")
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (b"new", 0o600)


@pytest.mark.parametrize(
    ("file_names", "is_deleted"),
    [([], False), (["lock"], False), (["lock", "table"], True)],
    ids=["before the lock file exists", "before the lock is acquired", "abandoned"],
)
def test_unlocked_directory_is_deleted_only_if_abandoned(tmp_path, file_names, is_deleted):
    directory = create_unlocked_directory(tmp_path, *file_names)
    write_bytes_atomically(tmp_path / "out.txt", b"")
    assert directory.exists() != is_deleted


def test_concurrent_writes_to_one_directory_all_succeed(tmp_path):
    targets = [tmp_path / f"{index}.txt" for index in range(100)]
    with ThreadPoolExecutor(4) as executor:
        list(executor.map(lambda target: write_bytes_atomically(target, b"x"), targets))
    assert set(tmp_path.iterdir()) == set(targets)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("error_code", [errno.ENOLCK, errno.ENOSYS])
def test_write_without_lock_support_keeps_active_directories(tmp_path, monkeypatch, error_code):
    fcntl = pytest.importorskip("fcntl")
    monkeypatch.setattr(fcntl, "flock", Mock(side_effect=OSError(error_code, "No locks")))
    with create_temp_directory(tmp_path) as active_directory:
        write_bytes_atomically(tmp_path / "out.txt", b"new")
        assert active_directory.exists()
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]
