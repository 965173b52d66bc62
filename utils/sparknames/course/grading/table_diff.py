"""Show how a table differs from the expected one, in a few rows."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import Any

from sparknames.course.grading.edge_case_rows import ExerciseTable, Rows, compute_complexity
from sparknames.course.grading.exercise import MAX_FEEDBACK_ROWS
from sparknames.course.grading.results import to_comparable
from sparknames.course.ui.display import View, render_paragraph, render_table
from sparknames.keys.unicode_data import ucd


def describe_differences(
    input_tables: Mapping[str, ExerciseTable],
    curated_tables: Mapping[str, ExerciseTable],
    expected: ExerciseTable,
    rows: Rows,
) -> tuple[str, View]:
    """Return a message, and a view of the simplest differing rows and their input rows.

    `curated_tables` has the rows of `input_tables` that are not derived. They are shown first.
    """
    curated_rows = [row for table in curated_tables.values() for row in table.rows]
    curated_texts = {value for row in curated_rows for value in row if isinstance(value, str)}

    def is_curated(row: Sequence[Any]) -> bool:
        return all(value in curated_texts for value in row if isinstance(value, str))

    missing_rows, extra_rows = (
        _subtract_rows(expected.rows, rows),
        _subtract_rows(rows, expected.rows),
    )
    if not missing_rows and not extra_rows:
        return _describe_order(expected, rows, is_curated)
    curated_keys = {_compute_variant_key([text]) for text in curated_texts}

    def rank_row(row: Sequence[Any]) -> tuple[bool, bool, tuple[int, bool, int]]:
        """Return a sort key: curated rows first, then variants of one, such as its key."""
        is_derived = not is_curated(row)
        return (
            is_derived,
            is_derived and _compute_variant_key(row) not in curated_keys,
            compute_complexity(row),
        )

    input_rows_by_id = {
        (input_table.column_names[0], row[0]): row
        for input_table in input_tables.values()
        if 0 not in input_table.text_indexes or len(input_table.column_names) == 1
        for row in input_table.rows
        if row[0] is not None
    }

    def find_source_rows(row: Sequence[Any]) -> list[Sequence[Any]]:
        """Return the input rows whose id, or only value, occurs in the result `row`."""
        keys = zip(expected.column_names, to_comparable(row), strict=True)
        return [input_rows_by_id[key] for key in keys if key in input_rows_by_id]

    def get_representative_row(mismatch: tuple[str, Sequence[Any]]) -> Sequence[Any]:
        return next(iter(find_source_rows(mismatch[1])), mismatch[1])

    # Keep the feedback short: show only the simplest failing name and its variants.
    mismatches = [("missing", row) for row in missing_rows] + [
        ("not expected", row) for row in extra_rows
    ]
    mismatches.sort(
        key=lambda mismatch: (rank_row(get_representative_row(mismatch)), repr(mismatch))
    )
    shown_key, shows_derived = (
        _compute_variant_key(get_representative_row(mismatches[0])),
        not is_curated(get_representative_row(mismatches[0])),
    )

    def is_shown_variant(row: Sequence[Any]) -> bool:
        return (shows_derived or is_curated(row)) and _compute_variant_key(row) == shown_key

    mismatches = [
        mismatch for mismatch in mismatches if is_shown_variant(get_representative_row(mismatch))
    ][:MAX_FEEDBACK_ROWS]
    view = render_table(["", *expected.column_names], [(label, *row) for label, row in mismatches])
    source_rows = [source for _, row in mismatches for source in find_source_rows(row)]
    for table_name, input_table in input_tables.items():
        related_rows = [
            row for row in input_table.rows if row in source_rows or is_shown_variant(row)
        ]
        related_rows.sort(key=lambda row: (row not in source_rows, rank_row(row)))
        if related_rows:
            view += render_paragraph(f"Among the rows of `{table_name}`:")
            view += render_table(input_table.column_names, related_rows[: MAX_FEEDBACK_ROWS + 2])
    count_summary = f"Rows missing: {len(missing_rows)}. Rows not expected: {len(extra_rows)}."
    return f"{count_summary} Here is the simplest case.", view


def _describe_order(
    expected: ExerciseTable, rows: Rows, is_curated: Callable[[Sequence[Any]], bool]
) -> tuple[str, View]:
    """Return feedback with two rows that are in the wrong order, preferring curated rows."""
    orders = (expected.rows, rows)
    curated_orders = [[*filter(is_curated, order)] for order in orders]
    pairs = chain(zip(*curated_orders, strict=True), zip(*orders, strict=True))
    earlier_row, later_row = next(pair for pair in pairs if len({*to_comparable(pair)}) > 1)
    shown_rows = [("expected earlier", *earlier_row), ("expected later", *later_row)]
    message = "The rows are correct, but their order is wrong. These two are in reverse order."
    return message, render_table(["", *expected.column_names], shown_rows)


def _compute_variant_key(row: Sequence[Any]) -> str:
    """Return the letters and digits of the row's first string, in case-folded NFKD."""
    text = next((value for value in row if isinstance(value, str)), "")
    return "".join(filter(str.isalnum, ucd.normalize("NFKD", text).casefold())) or text.strip()


def _subtract_rows(rows: Rows, other_rows: Rows) -> list[Sequence[Any]]:
    """Return the multiset difference of `rows` and `other_rows`."""
    rows_by_key = {to_comparable(row): row for row in rows}
    remaining_counts = Counter(to_comparable(rows)) - Counter(to_comparable(other_rows))
    return [rows_by_key[row] for row in remaining_counts.elements()]
