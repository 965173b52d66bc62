"""Hashes that identify a row by its content, without storing its text."""

import hashlib
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa

from sparknames.files.column_names import deduplicate_column_names
from sparknames.files.format_writers import to_cell_text
from sparknames.keys.unicode_data import ucd

_SKETCH_BYTES = 32
_PUNCTUATION_OR_MARK = re.compile(r"[^\w\s]")


def hash_text(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())


def hash_cell(value: object) -> int:
    """Hash a value as the text that `read_table` returns for it from CSV or xlsx."""
    if isinstance(value, bool):
        value = str(value).upper()
    elif isinstance(value, float) and value.is_integer():
        value = int(value)
    return hash_text(to_cell_text(value).replace("\r\n", "\n"))


def hash_name(parts: Iterable[str | None]) -> int:
    """Hash the words of a name, ignoring their order, case, accents and punctuation."""
    text = ucd.normalize("NFKD", " ".join(filter(None, parts))).casefold()
    return hash_text(" ".join(sorted(_PUNCTUATION_OR_MARK.sub("", text).split())))


def hash_columns(names: Sequence[str]) -> tuple[int, ...]:
    """Return a distinct hash for each column name, ignoring case and surrounding spaces."""
    stripped = deduplicate_column_names([name.strip() for name in names])
    return tuple(hash_text(name.casefold()) for name in stripped)


def are_columns_similar(left: Collection[int], right: Collection[int]) -> bool:
    """Return whether one column set contains the other, or they share half of their union."""
    shared_count = len({*left} & {*right})
    return shared_count == min(len(left), len(right)) or 2 * shared_count >= len({*left, *right})


def compute_sketch(name_hashes: np.ndarray) -> str:
    """Return a MinHash sketch with one byte per hash function, too few bits to identify a name.

    See Li and König, "b-Bit Minwise Hashing" (2010).
    """
    if not len(name_hashes):
        return ""
    multipliers = (np.uint64(hash_text(str(seed)) | 1) for seed in range(_SKETCH_BYTES))
    minimums = (int((name_hashes * multiplier).min()) for multiplier in multipliers)
    return bytes(minimum >> 24 & 0xFF for minimum in minimums).hex()


@dataclass(frozen=True)
class FileFingerprint:
    label: str  # The file's name, for messages.
    columns: tuple[int, ...]
    sketch: str = ""

    def estimate_similarity(self, other: Self) -> float:
        """Estimate the Jaccard similarity of the names in two files. 0 without a sketch."""
        pairs = zip(bytes.fromhex(self.sketch), bytes.fromhex(other.sketch), strict=False)
        return sum(left == right for left, right in pairs) / _SKETCH_BYTES


@dataclass(frozen=True)
class RowFingerprint:
    file: FileFingerprint
    number: int  # The row number that a spreadsheet or an editor showed.
    name: int
    cells: tuple[int, ...]  # In the order of `file.columns`.
    unique_cells: tuple[int, ...] = ()  # Indices of the non-empty values that no other row had.
    has_unique_name: bool = False
    copy_index: int = 0  # The row's index among the `copy_count` rows identical to it.
    copy_count: int = 1

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> Self:
        """Invert `dataclasses.asdict` followed by a round trip through JSON."""
        file = FileFingerprint(**fields["file"] | {"columns": tuple(fields["file"]["columns"])})
        tuples = {name: tuple(fields[name]) for name in ("cells", "unique_cells")}
        arguments: dict[str, Any] = {**fields, **tuples, "file": file}
        return cls(**arguments)


class CellHashes:
    """The hash of every cell in `values`, and its uniqueness in `is_unique`, by [column, row]."""

    def __init__(self, table: pa.Table) -> None:
        shape = table.num_columns, table.num_rows
        self.values, self.is_unique = np.empty(shape, np.uint64), np.empty(shape, bool)
        for index, column in enumerate(table.columns):
            hashes = np.fromiter(map(hash_cell, column.to_pylist()), np.uint64, len(column))
            _, inverse, counts = np.unique(hashes, return_inverse=True, return_counts=True)
            self.values[index] = hashes
            self.is_unique[index] = (counts[inverse] == 1) & (hashes != hash_cell(None))

    def find_ids(self, hash_by_column: dict[int, int]) -> list[int]:
        """Return the 1-based ids of the rows that have all these hashes, or [] for no hashes."""
        if not hash_by_column:
            return []
        (column, value), *other_hashes = hash_by_column.items()
        indices = np.flatnonzero(self.values[column] == value)
        for column, value in other_hashes:
            indices = indices[self.values[column, indices] == value]
        return (indices + 1).tolist()

    def find_copies(self, row_id: int) -> list[int]:
        """Return the ids of the rows that are identical to row `row_id`, including itself."""
        return self.find_ids(dict(enumerate(self.values[:, row_id - 1].tolist())))
