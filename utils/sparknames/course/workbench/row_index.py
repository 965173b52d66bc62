"""Create fingerprints of the rows of an open file, and look up a row by its fingerprint."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sparknames.course.workbench.fingerprints import (
    FileFingerprint,
    RowFingerprint,
    are_columns_similar,
    compute_sketch,
    hash_columns,
    hash_name,
)
from sparknames.course.workbench.open_file import OpenFile

# Two files that share this fraction of their names are treated as versions of one list.
_MIN_SIMILARITY = 0.25
_SAMPLE_ROWS = 20


@dataclass(frozen=True)
class RowLookup:
    """The row's `id` if the lookup is unambiguous. Otherwise None, with the cause in `problem`."""

    id: int | None
    problem: str = ""


class RowIndex:
    """Looks up rows by fingerprint. Hashes are lazy, so a file without decisions needs none."""

    def __init__(self, file: OpenFile) -> None:
        self.file = file
        self._name_columns = [file.cells[column] for column in file.name_columns]
        self._columns = hash_columns(file.cells.column_names)
        self._column_indices = {column: index for index, column in enumerate(self._columns)}
        self._lookups: dict[RowFingerprint, RowLookup] = {}

    @cached_property
    def _name_hashes(self) -> np.ndarray:
        rows = zip(*(column.to_pylist() for column in self._name_columns), strict=True)
        return np.fromiter(map(hash_name, rows), np.uint64)

    @cached_property
    def _file_fingerprint(self) -> FileFingerprint:
        sketch = compute_sketch(self._name_hashes)
        return FileFingerprint(self.file.path.name, self._columns, sketch)

    def create_fingerprint(self, row_id: int) -> RowFingerprint:
        hashes, name_hash = self.file.cell_hashes, int(self._name_hashes[row_id - 1])
        copy_ids = hashes.find_copies(row_id)
        return RowFingerprint(
            self._file_fingerprint,
            self.file.get_row_number(row_id),
            name_hash,
            cells=tuple(hashes.values[:, row_id - 1].tolist()),
            unique_cells=tuple(np.flatnonzero(hashes.is_unique[:, row_id - 1]).tolist()),
            has_unique_name=int((self._name_hashes == name_hash).sum()) == 1,
            copy_index=copy_ids.index(row_id),
            copy_count=len(copy_ids),
        )

    def look_up_row(self, row: RowFingerprint) -> RowLookup:
        if row not in self._lookups:
            self._lookups[row] = self._find_row(row)
        return self._lookups[row]

    def find_candidates(self, row: RowFingerprint) -> list[int]:
        """Return the rows that may be `row` after an edit, those with most equal cells first.

        A candidate has the same name, or a value that only `row` had.
        """
        values = self.file.cell_hashes.values
        is_candidate = self._name_hashes == row.name
        equal_counts = is_candidate.astype(int)
        for old_index, index in self._map_columns(row).items():
            is_equal = values[index] == row.cells[old_index]
            equal_counts += is_equal
            if old_index in row.unique_cells:
                is_candidate |= is_equal
        indices = np.flatnonzero(is_candidate)
        return (indices[np.argsort(-equal_counts[indices], kind="stable")] + 1).tolist()

    def score_origin(self, rows: Sequence[RowFingerprint]) -> float:
        """Score the evidence that `rows`, all from one file, came from a version of this file.

        The score is 0 for an unrelated file.
        """
        origin = rows[0].file
        resolved_fraction = sum(bool(self.look_up_row(row).id) for row in rows) / len(rows)
        similarity = self._file_fingerprint.estimate_similarity(origin)
        sample = rows[:: len(rows) // _SAMPLE_ROWS + 1]
        similar_fraction = sum(map(self._has_similar_row, sample)) / len(sample)
        if not resolved_fraction and similarity < _MIN_SIMILARITY and similar_fraction < 0.5:
            return 0
        return (
            2 * resolved_fraction
            + similarity
            + similar_fraction
            + (origin.label == self.file.path.name)
        )

    def _has_similar_row(self, row: RowFingerprint) -> bool:
        """Return whether any row has the name of `row`, or a text value that was unique to it."""
        return row.name in self._name_hashes or self._has_unique_text(row)

    def _has_unique_text(self, row: RowFingerprint) -> bool:
        # Ignore whole numbers, because they may be sequential ids that were reassigned.
        return any(
            not str(self.file.cells[index][row_id - 1].as_py()).isdecimal()
            for old_index, index in self._map_columns(row).items()
            if old_index in row.unique_cells
            for row_id in self.file.cell_hashes.find_ids({index: row.cells[old_index]})[:1]
        )

    def _map_columns(self, row: RowFingerprint) -> dict[int, int]:
        """Map the old index of each column that still exists to its current index."""
        return {
            old_index: self._column_indices[column]
            for old_index, column in enumerate(row.file.columns)
            if column in self._column_indices
        }

    def _find_row(self, row: RowFingerprint) -> RowLookup:
        columns, hashes = self._map_columns(row), self.file.cell_hashes
        ids = hashes.find_ids({index: row.cells[old_index] for old_index, index in columns.items()})
        if not ids:
            return RowLookup(None, "was edited or removed")
        if len(columns) < len(row.cells) and not self._is_identified(row, ids[0]):
            return RowLookup(None, "cannot be identified, because a column was removed or renamed")
        # Identical rows are interchangeable only while all of them remain, and remain identical.
        if len(ids) != row.copy_count or hashes.find_copies(ids[0]) != ids:
            return RowLookup(None, "cannot be told apart from an identical row")
        return RowLookup(ids[row.copy_index])

    def _is_identified(self, row: RowFingerprint, row_id: int) -> bool:
        """Return whether the remaining columns distinguish `row` from others with its name."""
        return (
            (row.has_unique_name or self._has_unique_text(row))
            and int(self._name_hashes[row_id - 1]) == row.name
            and are_columns_similar(row.file.columns, self._columns)
            and self._file_fingerprint.estimate_similarity(row.file) >= _MIN_SIMILARITY
        )
