"""Derive seeded rows from an exercise's examples: edited text, repeats and boundary groups."""

import random
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from itertools import count, cycle, islice, product
from typing import Any

from sparknames.course.grading.edge_case_rows import ExerciseTable, Rows
from sparknames.course.grading.text_variants import (
    edit_characters,
    edit_structure,
    get_respellings,
    insert_every_character,
    replace_delimiters,
)

type RowValues = tuple[Any, ...]

# Java's $ also matches before a final line terminator, which would fail correct answers.
_LINE_TERMINATORS = ("\n", "\r", "\u2028")
_FIRST_ID = 10_000
_GROUP_SCALE = 25  # Adding or removing one row then changes a ratio by less than 0.01.
_JOIN_GROUP_SIZES: list[tuple[int, ...]] = [*product(range(4), repeat=2), (4, 1), (1, 4), (6, 2)]
_GROUP_NAMES = ["".join(letters) for letters in product("bdgkmprstv", "aou", "lnr", "\u00e9")]


def _sample_rows(rows: Sequence[RowValues], limit: int) -> list[RowValues]:
    unique_rows = [*dict.fromkeys(rows)]
    return random.Random(0).sample(unique_rows, min(limit, len(unique_rows)))


def derive_text_rows(
    examples: Rows,
    column_indexes: Sequence[int],
    excluded_kinds: Collection[str],
    limit: int,
    labels: Sequence[Hashable] = (),
    is_pair: bool = False,
) -> list[RowValues]:
    """Return up to `limit` copies of `examples`, each with one of `column_indexes` edited.

    Examples with different `labels`, such as true and false, are edited separately, so that both
    sides of a condition get every edit. With `is_pair`, the two columns are compared with each
    other, so each variant is also paired with a respelling of itself.
    """
    groups = defaultdict(list)
    for row, label in zip(examples, labels or [None] * len(examples), strict=True):
        groups[label].append(row)
    respellings = cycle(get_respellings(excluded_kinds))
    structure_rows: list[RowValues] = []
    delimiter_rows: list[RowValues] = []
    character_rows: list[RowValues] = []
    for group, index in product(groups.values(), column_indexes):
        row_by_text = {row[index]: row for row in group if row[index]}
        texts = [*row_by_text]
        character_edits = edit_characters(texts, excluded_kinds)
        if texts:
            character_edits |= insert_every_character(texts[0], excluded_kinds)
        for rows, edits in [
            (structure_rows, edit_structure(texts, excluded_kinds)),
            (delimiter_rows, replace_delimiters(texts, excluded_kinds)),
            (character_rows, character_edits),
        ]:
            for variant, text in edits.items():
                if variant.endswith(_LINE_TERMINATORS):
                    continue
                row = [*row_by_text[text]]
                row[index] = variant
                rows.append(tuple(row))
                if is_pair:
                    (other_index,) = {*column_indexes} - {index}
                    row[other_index] = next(respellings)(variant)
                    rows.append(tuple(row))
    rows = _sample_rows(structure_rows, limit // 3) + _sample_rows(delimiter_rows, limit // 6)
    rows += _sample_rows(character_rows, limit - len(rows))
    if "blank" in excluded_kinds:
        return [row for row in rows if all((row[index] or "").strip() for index in column_indexes)]
    return rows


def _build_row(table: ExerciseTable, text: str, unique_id: int, repeatable_id: int) -> RowValues:
    values = dict.fromkeys(table.text_indexes, text)
    ids = dict.fromkeys(table.repeatable_indexes, repeatable_id)
    return tuple((values | ids).get(index, unique_id) for index in range(len(table.columns)))


def _derive_repeated_rows(
    tables: Sequence[ExerciseTable], excluded_kinds: Collection[str], ids: Iterator[int]
) -> list[list[RowValues]]:
    """Return rows for each table, in which a name occurs with every combination of small counts.

    The rows of a name are identical but for their ids, share a repeatable id, or are respelled.
    """
    derived: list[list[RowValues]] = [[] for _ in tables]
    names, respellings = iter(_GROUP_NAMES), cycle(get_respellings(excluded_kinds))
    modes = ["identical", "respelled"]
    modes += ["shared id"] if any(table.repeatable_indexes for table in tables) else []
    all_sizes = _JOIN_GROUP_SIZES if tables[1:] else [(size,) for size in range(1, 7)]
    for sizes, mode in product(all_sizes, modes):
        name = next(names)
        for table, size, rows in zip(tables, sizes, derived, strict=True):
            group_id = next(ids)
            for row_id in islice(ids, size):
                text = next(respellings)(name) if mode == "respelled" else name
                shared_id = group_id if mode == "shared id" else row_id
                rows.append(_build_row(table, text, row_id, shared_id))
    return derived


def _derive_boundary_groups(table: ExerciseTable) -> Iterator[RowValues]:
    """Yield each example group scaled up, then without its first row, then without its last.

    A ratio exactly on a threshold, such as 3 rows of 4, thus gets a test case on each side.
    """
    text_index, *_ = table.text_indexes
    groups = defaultdict(list)
    for row in table.rows:
        groups[row[text_index]].append(tuple(row))
    names = reversed(_GROUP_NAMES)
    for group in (group for group in groups.values() if len({*group}) > 1):
        scaled = group * _GROUP_SCALE
        for rows in (scaled, scaled[1:], scaled[:-1]):
            name = next(names)
            yield from ((*row[:text_index], name, *row[text_index + 1 :]) for row in rows)


def _derive_single_table(
    table: ExerciseTable, excluded_kinds: Collection[str], limit: int, ids: Iterator[int]
) -> list[RowValues]:
    indexes, repeatable_indexes = table.text_indexes, table.repeatable_indexes
    rows = derive_text_rows(table.rows, indexes, excluded_kinds, limit, is_pair=len(indexes) == 2)
    if repeatable_indexes and "repeats" not in excluded_kinds:
        rows += _derive_boundary_groups(table)
    kept_indexes = {*indexes, *repeatable_indexes}
    return [
        tuple(value if index in kept_indexes else next(ids) for index, value in enumerate(row))
        for row in rows
    ]


def derive_table_rows(
    tables: Mapping[str, ExerciseTable],
    excluded_kinds: Collection[str],
    limit: int,
    encoded_columns: Collection[str],
) -> dict[str, list[RowValues]]:
    """Return derived rows for one table, or for the two sides of a join on their text column.

    The examples in `encoded_columns`, such as hashes, are not edited.
    """
    ids, examples = count(_FIRST_ID), [*tables.values()]
    if len(examples) == 1:
        derived = [_derive_single_table(examples[0], excluded_kinds, limit, ids)]
    else:
        texts = [
            row[index]
            for table in examples
            for index in table.text_indexes
            if table.column_names[index] not in encoded_columns
            for row in table.rows
        ]
        pairs = derive_text_rows(
            [(text, text) for text in texts], [0, 1], excluded_kinds, limit, is_pair=True
        )
        # Exclude the examples' own texts, which would add join matches to the examples.
        sides = [[pair[side] for pair in pairs if pair[side] not in texts] for side in (0, 1)]
        derived = [
            [
                _build_row(table, text, row_id, row_id)
                for text, row_id in zip(side, ids, strict=False)
            ]
            for table, side in zip(examples, sides, strict=True)
        ]
    if "repeats" not in excluded_kinds:
        for rows, repeated_rows in zip(
            derived, _derive_repeated_rows(examples, excluded_kinds, ids), strict=True
        ):
            rows += repeated_rows
    for rows in derived:
        random.Random(0).shuffle(rows)  # Row order must not correlate with the ids.
    return dict(zip(tables, derived, strict=True))
