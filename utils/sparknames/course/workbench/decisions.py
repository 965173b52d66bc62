"""Apply the stored decisions to the open files, and record new ones. See docs/workbench.md."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from sparknames.course.workbench.fingerprints import RowFingerprint
from sparknames.course.workbench.open_file import OpenFile
from sparknames.course.workbench.row_index import RowIndex
from sparknames.course.workbench.store import DecisionRecord, DecisionStore
from sparknames.files import FileError

Pair = tuple[int, int]


@dataclass(frozen=True)
class LocatedRow:
    fingerprint: RowFingerprint
    problem: str  # Empty if the row was found.
    ids: list[int]  # The row that was found, or else its candidates, most similar first.


@dataclass(frozen=True)
class LocatedRecord:
    record: DecisionRecord
    rows: tuple[LocatedRow, LocatedRow]  # In the order of the open files.

    @property
    def is_resolved(self) -> bool:
        return not any(row.problem for row in self.rows)

    @property
    def likely_pair(self) -> Pair | None:
        left_ids, right_ids = (row.ids for row in self.rows)
        if not (left_ids and right_ids):
            return None
        if not self.record.same_list:
            return left_ids[0], right_ids[0]
        right_id = next((row_id for row_id in right_ids if row_id != left_ids[0]), None)
        return (min(left_ids[0], right_id), max(left_ids[0], right_id)) if right_id else None


class Decisions:
    """The decisions within one file or between two. `by_pair` maps two ids to "yes" or "no"."""

    def __init__(self, store: DecisionStore, files: Sequence[OpenFile]) -> None:
        if not store.is_loaded:
            raise FileError("This panel needs your saved decisions, which cannot be read.")
        self.store, self.files, self.same_list = store, files, len(files) == 1
        indexes = [RowIndex(file) for file in files]
        self._indexes = indexes[0], indexes[-1]
        self.by_pair: dict[Pair, str] = {}
        self._sequences: dict[Pair, list[int]] = defaultdict(list)
        self._unresolved: list[LocatedRecord] = []
        # For each file, the rows that may belong to a rejected pair that was not found.
        self.held_ids: tuple[set[int], set[int]] = set(), set()
        self._migrate_legacy_records()
        replaced_sequences = {
            sequence for record in store.records.values() for sequence in record.replaces
        }
        self._apply_records(
            self.locate_records(
                record
                for record in store.records.values()
                if record.sequence not in replaced_sequences
            )
        )
        self.kept_count = len(self.by_pair)

    def has_record(self, pair: Pair) -> bool:
        """Return whether `pair` was ever decided, even if that decision was withdrawn."""
        return pair in self._sequences

    def list_unresolved(self) -> list[LocatedRecord]:
        """Return the unresolved decisions that no later record supersedes, rejections first."""
        unresolved = [
            located_record
            for located_record in self._unresolved
            if not (pair := located_record.likely_pair)
            or max(self._sequences.get(pair, [0])) < located_record.record.sequence
        ]
        return sorted(unresolved, key=lambda located_record: located_record.record.decision)

    def create_record(self, pair: Pair, decision: str, sequence: int = 0) -> DecisionRecord:
        left, right = map(RowIndex.create_fingerprint, self._indexes, pair, strict=True)
        replaces = tuple(self._sequences.get(pair, ())) if sequence else ()
        return DecisionRecord(sequence, decision, self.same_list, left, right, replaces)

    def record_decisions(self, decisions: Mapping[Pair, str]) -> None:
        """Apply and store `decisions`. The decision "" withdraws an earlier one."""
        records = {
            pair: self.create_record(pair, decision, self.store.allocate_sequence())
            for pair, decision in decisions.items()
        }
        self.store.add_entries(records.values())
        for pair, record in records.items():
            self._sequences[pair].clear()
            self._set_decision(pair, record)

    def add_unresolved(self, unresolved: Sequence[LocatedRecord]) -> None:
        """Store decisions whose rows were not found, so they are listed and update `held_ids`."""
        self.store.add_entries(located_record.record for located_record in unresolved)
        self._apply_records(unresolved)

    def locate_records(self, records: Iterable[DecisionRecord]) -> list[LocatedRecord]:
        """Locate the rows of each record, in sequence order. Omit records about other files."""
        by_origin = defaultdict(list)
        for record in records:
            if record.same_list == self.same_list:
                by_origin[record.left.file, record.right.file].append(record)
        located = [
            located_record
            for group in by_origin.values()
            for located_record in self._locate_group(group)
        ]
        return sorted(located, key=lambda located_record: located_record.record.sequence)

    def _locate_group(self, records: Sequence[DecisionRecord]) -> list[LocatedRecord]:
        """Locate records that were all made on the same version of the files."""
        left_rows = [record.left for record in records]
        right_rows = [record.right for record in records]
        if self.same_list:
            if not self._indexes[0].score_origin(left_rows + right_rows):
                return []
            rows = _locate_rows(self._indexes[0], left_rows + right_rows)
            sides = rows[: len(left_rows)], rows[len(left_rows) :]
        else:
            first, second = self._indexes
            direct_score = first.score_origin(left_rows) * second.score_origin(right_rows)
            swapped_score = first.score_origin(right_rows) * second.score_origin(left_rows)
            if not (direct_score or swapped_score):
                return []
            if swapped_score > direct_score:
                left_rows, right_rows = right_rows, left_rows
            sides = _locate_rows(first, left_rows), _locate_rows(second, right_rows)
        return list(map(LocatedRecord, records, zip(*sides, strict=True), strict=True))

    def _apply_records(self, located: Iterable[LocatedRecord]) -> None:
        for located_record in located:
            if located_record.is_resolved and (pair := located_record.likely_pair):
                self._set_decision(pair, located_record.record)
            elif located_record.record.decision:
                self._unresolved.append(located_record)
                for held_ids, row in zip(self.held_ids, located_record.rows, strict=True):
                    held_ids.update(row.ids if located_record.record.decision == "no" else ())

    def _set_decision(self, pair: Pair, record: DecisionRecord) -> None:
        self._sequences[pair].append(record.sequence)
        if record.decision:
            self.by_pair[pair] = record.decision
        else:
            self.by_pair.pop(pair, None)

    def _migrate_legacy_records(self) -> None:
        """Fingerprint the format 1 records whose files are open.

        A record keeps its rowid as its sequence, so it is older than any timestamp. It is
        converted each time a file is opened, because the previous encoding may have been wrong.
        """
        if not self.store.legacy_records:
            return
        first, last = self.files[0], self.files[-1]
        identities = first.legacy_identity, "" if self.same_list else last.legacy_identity
        records = []
        for legacy_record in self.store.legacy_records:
            if (legacy_record.first, legacy_record.second) == identities:
                left_id = first.find_row_id(legacy_record.first_row)
                right_id = last.find_row_id(legacy_record.second_row)
            elif (legacy_record.second, legacy_record.first) == identities:
                left_id = first.find_row_id(legacy_record.second_row)
                right_id = last.find_row_id(legacy_record.first_row)
            else:
                continue
            if left_id and right_id:
                records.append(
                    self.create_record(
                        (left_id, right_id), legacy_record.decision, legacy_record.sequence
                    )
                )
        self.store.add_entries(
            record for record in records if self.store.records.get(record.sequence) != record
        )


def _locate_rows(index: RowIndex, rows: Sequence[RowFingerprint]) -> list[LocatedRow]:
    lookups = [index.look_up_row(row) for row in rows]
    resolved_ids = {lookup.id for lookup in lookups}
    return [
        LocatedRow(
            row,
            lookup.problem,
            [lookup.id]
            if lookup.id
            else [row_id for row_id in index.find_candidates(row) if row_id not in resolved_ids],
        )
        for row, lookup in zip(rows, lookups, strict=True)
    ]
