"""Build the review workbook for an external reviewer, and import it. See docs/workbench.md."""

import base64
import hashlib
import sys
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow as pa

from sparknames.course.workbench.decisions import Decisions, LocatedRecord, Pair
from sparknames.course.workbench.fingerprints import (
    FileFingerprint,
    RowFingerprint,
    hash_cell,
    hash_columns,
    hash_name,
)
from sparknames.course.workbench.open_file import OpenFile
from sparknames.course.workbench.store import DecisionRecord
from sparknames.files import EncodingError, FileError
from sparknames.files.column_names import deduplicate_column_names
from sparknames.files.errors import prefix_errors_with_path
from sparknames.files.reading import parse_file
from sparknames.files.table_builder import ParsedTable

FORMAT_VERSION = 2

_REQUIRED_COLUMNS = ("decision", "first_row", "second_row", "check")
_PREFIXES = ("first: ", "second: ")
_DECISION_BY_CELL_TEXT = {"yes": "yes", "y": "yes", "no": "no", "n": "no", "undecided": "", "u": ""}
_MAX_CHECK_BYTES = 2**20  # After decompression.
_NOTHING_IMPORTED_MESSAGE = "No decision was taken from the file."
_LAYOUT_MESSAGE = (
    "Keep one row of column names at the top of the first sheet, and the pairs below it."
)
_ALTERED_MESSAGE = "has a changed `first_row`, `second_row` or `check`"


@dataclass(frozen=True)
class ImportConflict:
    row_number: int  # In the workbook.
    pair: Pair
    decision: str  # The workbook's decision, which was not applied.


@dataclass
class ImportResult:
    imported: dict[Pair, str] = field(default_factory=dict)
    conflicts: list[ImportConflict] = field(default_factory=list)
    unresolved_row_numbers: list[int] = field(default_factory=list)


def build_workbook(decisions: Decisions, reasons: Mapping[Pair, str]) -> pa.Table:
    """Return one row for each pair in `reasons`, with all the cells of both of its rows."""
    records = [decisions.create_record(pair, decisions.by_pair.get(pair, "")) for pair in reasons]
    names = [*_REQUIRED_COLUMNS[:3], "reason"]
    columns: list[Sequence[object]] = [
        [record.decision or None for record in records],
        [record.left.number for record in records],
        [record.right.number for record in records],
        list(reasons.values()),
    ]
    for side, file in enumerate((decisions.files[0], decisions.files[-1])):
        rows = file.cells.take(pa.array([pair[side] - 1 for pair in reasons], pa.int64()))
        names += [_PREFIXES[side] + name for name in rows.column_names]
        columns += rows.columns
    checks = [_encode_check(record) for record in records]
    return pa.table([*columns, checks], deduplicate_column_names([*names, "check"]))


def import_workbook(decisions: Decisions, path: Path) -> ImportResult:
    """Record the workbook's decisions, or none and raise `FileError` if any row is invalid."""
    with prefix_errors_with_path(path):
        rows = list(_read_rows(decisions, path))
        answers = {record.sequence: decision for record, decision in rows}
        located = decisions.locate_records(record for record, _ in rows)
        if rows and not located:
            raise FileError(
                f"Its pairs are from other files than the open ones. {_NOTHING_IMPORTED_MESSAGE}"
            )
        result, unresolved = ImportResult(), []
        for located_record in _drop_duplicate_pairs(located, answers):
            row_number, baseline = located_record.record.sequence, located_record.record.decision
            answer = answers[row_number]
            if not (located_record.is_resolved and (pair := located_record.likely_pair)):
                unresolved += [located_record] if answer else []
            elif answer == (current := decisions.by_pair.get(pair, "")):
                continue
            # Without a record, import even an unedited cell, so a workbook serves as a backup.
            elif current == baseline or not decisions.has_record(pair):
                result.imported[pair] = answer
            elif answer != baseline:
                result.conflicts.append(ImportConflict(row_number, pair, answer))
    decisions.record_decisions(result.imported)
    located_numbers = {located_record.record.sequence for located_record in located}
    result.unresolved_row_numbers = sorted(
        {located_record.record.sequence for located_record in unresolved}
        | (answers.keys() - located_numbers)
    )
    _store_unresolved(decisions, unresolved, answers)
    return result


def _store_unresolved(
    decisions: Decisions, unresolved: Sequence[LocatedRecord], answers: Mapping[int, str]
) -> None:
    stored_by_rows = {
        (record.left, record.right): record for _, record in sorted(decisions.store.records.items())
    }
    added = []
    for located_record in unresolved:
        answer = answers[located_record.record.sequence]
        earlier = stored_by_rows.get((located_record.record.left, located_record.record.right))
        if not earlier or answer not in (earlier.decision, located_record.record.decision):
            sequence = decisions.store.allocate_sequence()
            record = replace(located_record.record, sequence=sequence, decision=answer)
            added.append(replace(located_record, record=record))
    decisions.add_unresolved(added)


def _drop_duplicate_pairs(
    located: Sequence[LocatedRecord], answers: Mapping[int, str]
) -> list[LocatedRecord]:
    records_by_pair: dict[object, LocatedRecord] = {}
    for located_record in located:
        key = (
            located_record.likely_pair
            if located_record.is_resolved
            else (located_record.record.left, located_record.record.right)
        )
        first_row_number = records_by_pair.setdefault(key, located_record).record.sequence
        row_number = located_record.record.sequence
        if answers[first_row_number] != answers[row_number]:
            raise FileError(
                f"Row {row_number} contradicts row {first_row_number}, about the same pair. "
                f"{_NOTHING_IMPORTED_MESSAGE}"
            )
    return list(records_by_pair.values())


def _read_rows(decisions: Decisions, path: Path) -> Iterator[tuple[DecisionRecord, str]]:
    """Yield a record and the typed decision for each row that has one.

    The record's `decision` is the value at export, and its `sequence` is the workbook's row number.
    """
    table = _parse_table(path)
    columns = {name.strip().lower(): name for name in table.cells.column_names}
    if missing := [name for name in _REQUIRED_COLUMNS if name not in columns]:
        raise FileError(f"It has no column {missing[0]!r}. {_LAYOUT_MESSAGE}")
    for row_number, cells in zip(table.row_numbers, table.cells.to_pylist(), strict=True):
        decision_text, left_number, right_number, check = (
            (cells[columns[name]] or "").strip() for name in _REQUIRED_COLUMNS
        )
        if not decision_text:
            continue
        try:
            if (decision := _DECISION_BY_CELL_TEXT.get(decision_text.lower())) is None:
                raise FileError(f"says {decision_text[:40]!r}, and not yes, no or undecided")
            if not (left_number.isdecimal() and right_number.isdecimal()):
                raise FileError(_ALTERED_MESSAGE)
            row_numbers = int(left_number), int(right_number)
            if check.lower().startswith("v1-"):
                record = _convert_legacy_row(decisions, cells, row_numbers, check.lower(), decision)
            else:
                record = _decode_check(check, row_numbers)
        except FileError as error:
            raise FileError(f"Row {row_number} {error}. {_NOTHING_IMPORTED_MESSAGE}") from None
        yield replace(record, sequence=row_number), decision


def _parse_table(path: Path) -> ParsedTable:
    try:
        try:
            return parse_file(path, formulas_as_text=True, last_row=sys.maxsize)
        except EncodingError:  # The required columns are ASCII in any usual encoding.
            return parse_file(path, "latin-1", formulas_as_text=True, last_row=sys.maxsize)
    except FileError as error:
        raise FileError(_LAYOUT_MESSAGE) if error.argument else error from None


def _encode_check(record: DecisionRecord) -> str:
    payload = base64.b64encode(zlib.compress(record.to_json().encode()))
    return f"v{FORMAT_VERSION}-{payload.decode()}"


def _decode_check(check: str, row_numbers: Pair) -> DecisionRecord:
    version, _, payload = check.removeprefix("v").partition("-")
    if version.isdecimal() and int(version) > FORMAT_VERSION:
        raise FileError("was written by a later release: upgrade sparknames")
    try:
        decompressor = zlib.decompressobj()
        record = DecisionRecord.from_json(
            decompressor.decompress(base64.b64decode(payload), _MAX_CHECK_BYTES)
        )
    except ValueError, LookupError, TypeError, zlib.error:
        raise FileError(_ALTERED_MESSAGE) from None
    # The numbers differ if the user sorted some of the columns without the others.
    if not decompressor.eof or (record.left.number, record.right.number) != row_numbers:
        raise FileError(_ALTERED_MESSAGE)
    return record


def _convert_legacy_row(
    decisions: Decisions,
    cells: Mapping[str, str | None],
    row_numbers: Pair,
    check: str,
    decision: str,
) -> DecisionRecord:
    """Convert a row of format 1, whose `check` is a hash of the files' bytes and `row_numbers`."""
    first, last = decisions.files[0], decisions.files[-1]
    identities = first.legacy_identity, "" if decisions.same_list else last.legacy_identity
    digest = hashlib.sha256(repr((*identities, *map(str, row_numbers))).encode()).hexdigest()
    left_id, right_id = first.find_row_id(row_numbers[0]), last.find_row_id(row_numbers[1])
    if check == f"v1-{digest[:12]}" and left_id and right_id:
        # Format 1 has no baseline, but it never wrote "undecided", so that word is an edit.
        baseline = "" if decision else decisions.by_pair.get((left_id, right_id), "")
        return decisions.create_record((left_id, right_id), baseline)
    left_row, right_row = (
        _fingerprint_cells(decisions.files, cells, prefix, number)
        for prefix, number in zip(_PREFIXES, row_numbers, strict=True)
    )
    same_list = decisions.same_list and left_row.file.columns == right_row.file.columns
    return DecisionRecord(0, "", same_list, left_row, right_row)


def _fingerprint_cells(
    files: Sequence[OpenFile], cells: Mapping[str, str | None], prefix: str, row_number: int
) -> RowFingerprint:
    """Fingerprint the copy of a row that the workbook shows in the columns named with `prefix`."""
    row = {name[len(prefix) :]: value for name, value in cells.items() if name.startswith(prefix)}
    if not row:
        raise FileError(_ALTERED_MESSAGE)
    name_columns = next(
        (file.name_columns for file in files if row.keys() >= {*file.name_columns}), []
    )
    file = FileFingerprint(f"the earlier {prefix.rstrip(': ')} file", hash_columns(list(row)))
    name = hash_name(row[column] for column in name_columns)
    return RowFingerprint(file, row_number, name, tuple(map(hash_cell, row.values())))
