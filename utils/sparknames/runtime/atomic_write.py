"""Write files atomically: to a temporary directory beside the target, followed by a rename."""

import contextlib
import os
import shutil
import uuid
from collections.abc import Iterator, Mapping
from pathlib import Path

TEMP_DIRECTORY_PATTERN = ".draft-" + "[0-9a-f]" * 32
_LOCK_FILE_NAME = "lock"


def write_bytes_atomically(target: Path, content: bytes) -> None:
    """Create or replace `target`, so that no reader sees a part of `content`."""
    with write_atomically(target) as [temp_path]:
        temp_path.write_bytes(content)


@contextlib.contextmanager
def write_atomically(*targets: Path, overwrite: bool = True) -> Iterator[list[Path]]:
    """Yield a temporary path for each target, and commit them if the block raises no exception.

    Missing parent directories are created. A target that is a symbolic link is replaced; pass
    `resolve_symlink(target)` to write through the link.
    """
    with contextlib.ExitStack() as stack:
        temp_paths = []
        for target in targets:
            target.parent.mkdir(parents=True, exist_ok=True)
            # A rename is atomic only within one file system.
            temp_directory = stack.enter_context(create_temp_directory(target.parent))
            temp_paths.append(temp_directory / target.name)
        yield temp_paths
        commit_files(dict(zip(temp_paths, targets, strict=True)), overwrite=overwrite)


def commit_files(targets_by_temp_path: Mapping[Path, Path], *, overwrite: bool) -> None:
    """Rename each temporary file to its target. A replaced target keeps its permissions.

    With `overwrite=False`, raise `FileExistsError` and rename nothing if any target exists.
    """
    with contextlib.ExitStack() as rollback:
        for temp_path, target in targets_by_temp_path.items():
            if not overwrite:
                target.touch(exist_ok=False)  # Reserves the name against concurrent writers.
                rollback.callback(target.unlink)
            elif target.exists():
                shutil.copymode(target, temp_path)
        for temp_path, target in targets_by_temp_path.items():
            temp_path.replace(target)
        rollback.pop_all()


def resolve_symlink(path: Path) -> Path:
    """Return the final target of `path` if it is a symbolic link, and otherwise `path`."""
    return Path(os.path.realpath(path)) if path.is_symlink() else path


@contextlib.contextmanager
def create_temp_directory(parent: Path) -> Iterator[Path]:
    """Yield an empty, private directory below `parent`, and delete it on exit.

    The directory is locked while it is in use. The operating system releases the lock of a killed
    process, so the next call for the same `parent` can identify and delete its directory.
    """
    for candidate in parent.glob(TEMP_DIRECTORY_PATTERN):
        # The directory is locked or belongs to another user, or the file system has no locks.
        with contextlib.suppress(OSError):
            _delete_if_abandoned(candidate)
    root = parent / f".draft-{uuid.uuid4().hex}"
    # Not `tempfile`: on Windows, a file keeps that directory's private ACL after a rename.
    root.mkdir()
    with contextlib.ExitStack() as stack:
        stack.callback(shutil.rmtree, root, ignore_errors=True)
        with contextlib.suppress(OSError):
            root.chmod(0o700)  # No effect on Windows.
        with contextlib.suppress(OSError):  # The write must succeed on a file system with no locks.
            stack.enter_context(_lock_directory(root))
        (root / "files").mkdir()
        yield root / "files"


def _delete_if_abandoned(root: Path) -> None:
    """Delete `root` if no process uses it. Raise `OSError` if its lock cannot be acquired."""
    # The owner creates other entries only after it has acquired the lock.
    if any(entry.name != _LOCK_FILE_NAME for entry in root.iterdir()):
        with _lock_directory(root):
            pass  # Windows cannot delete the lock file while it is held.
        shutil.rmtree(root)


def _lock_directory(root: Path) -> contextlib.AbstractContextManager[object]:
    from filelock import FileLock  # Imported here to keep `import sparknames` fast.

    # The soft-lock fallback would emit a warning on every write. An upload is released by
    # whichever thread handles its last message.
    return FileLock(
        root / _LOCK_FILE_NAME, blocking=False, fallback_to_soft=False, thread_local=False
    )
