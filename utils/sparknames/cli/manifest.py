"""Record what was written to a learner's copy, to detect the files that the learner changed."""

import contextlib
import hashlib
import json
from importlib.resources import files
from pathlib import Path

FORMAT_VERSION = 1
# Releases before 0.3.0 wrote no manifest, so these are the digests of all the files that they had.
_RELEASED_DIGESTS = frozenset(files(__package__).joinpath("released.sha256").read_text().split())


def compute_digest(path: Path, content: bytes) -> str:
    """Return the SHA-256 of `content`. For a notebook, hash only the cell types and sources.

    Running a notebook therefore does not change its digest.
    """
    if path.suffix == ".ipynb":
        with contextlib.suppress(ValueError, KeyError, TypeError):
            cells = json.loads(content)["cells"]
            sources = [(cell["cell_type"], "".join(cell["source"])) for cell in cells]
            content = json.dumps(sources).encode()
    return hashlib.sha256(content).hexdigest()


class Manifest:
    def __init__(self, course_directory: Path) -> None:
        self.path = course_directory / ".sparknames" / "files.json"
        self._digests: dict[str, str] = {}
        # Without a readable manifest, the files count as changed and so are kept.
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            stored = json.loads(self.path.read_bytes())
            if stored["format_version"] == FORMAT_VERSION:
                self._digests = dict(stored["digests"])

    def is_unchanged(self, relative_path: Path, digest: str) -> bool:
        return digest == self._digests.get(relative_path.as_posix()) or digest in _RELEASED_DIGESTS

    def record(self, relative_path: Path, digest: str) -> None:
        self._digests[relative_path.as_posix()] = digest

    def to_json(self) -> bytes:
        return json.dumps({"format_version": FORMAT_VERSION, "digests": self._digests}).encode()
