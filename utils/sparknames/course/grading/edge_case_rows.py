"""Arrange the edge-case values as rows for an exercise's columns."""

import random
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

from sparknames.course.grading.edge_cases import EDGE_CASES_BY_COLUMN, NAMES

Rows = Sequence[Sequence[Any]]
EDGE_CASE_KINDS = {kind for values in EDGE_CASES_BY_COLUMN.values() for kind in values}


@dataclass(frozen=True)
class ExerciseTable:
    """Rows with a schema such as "id int, name string". An expected table needs no types."""

    schema: str
    rows: Rows

    @cached_property
    def columns(self) -> list[list[str]]:
        """Each column's name, and its type if it has one."""
        return [column.split() for column in re.sub(r"<.*?>|\(.*?\)|`", "", self.schema).split(",")]

    @property
    def column_names(self) -> list[str]:
        return [column[0] for column in self.columns]

    @cached_property
    def text_indexes(self) -> list[int]:
        return [index for index, column in enumerate(self.columns) if column[1:] == ["string"]]

    @cached_property
    def repeatable_indexes(self) -> list[int]:
        """The indexes of numeric columns with a duplicate or NULL. Others are unique ids."""
        return [
            index
            for index, values in enumerate(zip(*self.rows, strict=True))
            if index not in self.text_indexes and len({*values} - {None}) < len(values)
        ]


def compute_complexity(row: Sequence[Any]) -> tuple[int, bool, int]:
    """Return a sort key: printable ASCII first, then at least three letters, then shortest."""
    text = "".join(value for value in row if isinstance(value, str))
    unusual_count = sum(not " " <= char <= "~" for char in text)
    return unusual_count, sum(map(str.isalpha, text)) < 3, len(text)


def _split_join_group(group: Sequence[str | None], side: int) -> Sequence[str | None]:
    """Return the spellings in `group` for one `side` of a join, or all of them if it is 0.

    With every spelling on both sides, each would have an exact match. So side 1 gets the first
    spelling and side 2 the rest. Each side also gets the other's spellings, prefixed with "Dr ", to
    test the opposite direction.
    """
    if not side:
        return group
    own_spellings, other_spellings = (group[:1], group[1:]) if side == 1 else (group[1:], group[:1])
    prefixable_spellings = [
        text for text in other_spellings if text and any(map(str.isalnum, text))
    ]
    return [*own_spellings, *(re.sub(r"\b", "Dr ", text, count=1) for text in prefixable_spellings)]


def build_edge_case_rows(
    table: ExerciseTable,
    edge_case_set: str,
    excluded_kinds: Collection[str],
    side: int = 0,
    first_id: int = 0,
) -> Rows:
    """Return edge-case rows for the columns of `table`, as `side` 1 or 2 of a join if given.

    Non-string columns get sequential numbers from `first_id`.

    >>> ("Ana", "Diana") in build_edge_case_rows(ExerciseTable("a string, b string", []), "", [])
    True
    """
    value_sets = [
        EDGE_CASES_BY_COLUMN.get(edge_case_set or name, NAMES)
        for name, data_type in table.columns
        if data_type == "string"
    ]
    groups = [
        [
            _split_join_group(group, side)
            for kind in value_set
            if kind not in excluded_kinds
            for group in value_set[kind]
        ]
        for value_set in value_sets
    ]
    if all(value_set is value_sets[0] for value_set in value_sets):
        texts = [row for group in groups[0] for row in product(group, repeat=len(value_sets))]
    else:
        # The full product is too slow, so combine each value with a sample of the other columns.
        values = [[value for group in column for value in group] for column in groups]
        samples = [column[:: len(column) // 20] if column[40:] else column[:5] for column in values]
        texts = [
            row
            for index, column in enumerate(values)
            for row in product(*samples[:index], column, *samples[index + 1 :])
        ]
    rows = [
        tuple(next(text) if data_type == "string" else row_id for _, data_type in table.columns)
        for row_id, text in enumerate(map(iter, texts), start=first_id)
    ]
    # Otherwise the first row of a group would always have its lowest id.
    random.Random(0).shuffle(rows)
    return rows
