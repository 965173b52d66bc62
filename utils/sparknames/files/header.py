"""Find the row that holds the column names. docs/files.md states the rule."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sparknames.files.ambiguity import AmbiguousFileError, ArgumentSuggestion
from sparknames.files.errors import format_row_excerpt

_MAX_TITLE_ROWS = 20
_SAMPLE_ROWS = 10
_NAME_LABEL_PATTERN = re.compile(
    r"(?i)((first|last|full|given|family|sur|vor|nach|customer|client|member|contact)[ _.-]?|\w+_)?"
    r"(name|nom|nombre|nome|naam|имя|фио|氏名|姓名|이름)( \(.*\))?"
)
# A number, date or e-mail address.
_VALUE_PATTERN = re.compile(r"\W*\d[\W\dT]*|\s*[^\s@]+@[^\s@]+\.\w+\s*")
# A match only suppresses an ambiguity error. It never causes a row to be dropped.
_COMMON_LABEL_PATTERN = re.compile(
    r"(?i)\b(names?|e-?mail|phone|address|city|country|date|amount)\b"
)


class SourceRow(NamedTuple):
    number: int  # The line of a text file, or the row of a sheet, where it starts.
    cells: Sequence[str]
    follows_blank_row: bool = False

    @property
    def filled_count(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)

    @property
    def has_values(self) -> bool:
        return any(map(_VALUE_PATTERN.fullmatch, self.cells))

    @property
    def has_name_column(self) -> bool:
        # Labels in other languages can be data: Nome is a town, and Naam is a surname.
        return any("name" in cell.lower() and is_name_label(cell) for cell in self.cells)

    @property
    def is_caption(self) -> bool:
        """Whether it is one cell, a sentence that was split at its commas, or `Label:,value`."""
        first_cell, *other_cells = [cell for cell in self.cells if cell.strip()] or [""]
        is_sentence = all(cell.startswith(" ") for cell in other_cells)
        return is_sentence or (
            len(other_cells) == 1 and first_cell[-1] == ":" != other_cells[0][-1]
        )


def is_name_label(label: str) -> bool:
    """Whether `label` is the header of a column of personal names.

    >>> is_name_label("Last Name"), is_name_label("Nachname"), is_name_label("filename")
    (True, True, False)
    """
    return bool(_NAME_LABEL_PATTERN.fullmatch(label.strip()))


def resembles_header(row: SourceRow, rows_below: Sequence[SourceRow]) -> bool:
    """Whether `row` has a name column, or only words, one of them above a column of values."""
    if row.has_name_column:
        return True
    if row.has_values or row.filled_count < 2 or not rows_below:
        return False
    value_counts = (
        sum(
            bool(_VALUE_PATTERN.fullmatch("".join(row_below.cells[index : index + 1])))
            for row_below in rows_below
        )
        for index, cell in enumerate(row.cells)
        if cell.strip()
    )
    return 2 * max(value_counts) >= len(rows_below)


def _resembles_person(row: SourceRow, rows_below: Sequence[SourceRow]) -> bool:
    """Whether `row` has no common label, and has a full name above a column of full names."""

    def has_full_name(cells: Sequence[str], index: int) -> bool:
        words = "".join(cells[index : index + 1]).split()
        return len(words) > 1 and all(word[0].isupper() for word in (words[0], words[-1]))

    return not any(map(_COMMON_LABEL_PATTERN.search, row.cells)) and any(
        2 * sum(has_full_name(row_below.cells, index) for row_below in rows_below)
        >= len(rows_below)
        > 0
        for index in range(len(row.cells))
        if has_full_name(row.cells, index)
    )


def find_header(rows: Sequence[SourceRow], unit: str) -> int:
    """Return the header's index in the first non-empty `rows`. `unit` is "line" or "row".

    >>> rows = [SourceRow(1, ["Members"]), SourceRow(2, ["id", "name"]), SourceRow(3, ["7", "Al"])]
    >>> find_header(rows, "line")
    1
    """
    first_row = rows[0]
    if first_row.has_name_column:
        return 0
    leading_rows = rows[: _MAX_TITLE_ROWS + 1]
    candidates = [
        row
        for index, row in enumerate(leading_rows)
        if index and resembles_header(row, rows[index + 1 : index + 1 + _SAMPLE_ROWS])
    ]
    row_after_captions = next(
        (row for row in leading_rows if row.has_name_column or not row.is_caption), first_row
    )
    title_count = leading_rows.index(row_after_captions)
    if row_after_captions in candidates and _are_titles(
        leading_rows[:title_count], row_after_captions
    ):
        return title_count

    is_pandas_header = (
        len(first_row.cells) == 2 and not first_row.cells[0]
    )  # An unnamed index column.
    is_single_cell = first_row.filled_count == 1 < max(row.filled_count for row in rows)
    wider_candidates = [
        row
        for row in candidates
        if all(
            row.filled_count > row_above.filled_count
            for row_above in leading_rows[: leading_rows.index(row)]
        )
    ]
    may_be_data = first_row.has_values or _resembles_person(first_row, rows[1 : 1 + _SAMPLE_ROWS])
    if not (may_be_data or wider_candidates or (is_single_cell and not is_pandas_header)):
        return 0
    named_candidates = [row for row in candidates if row.has_name_column]
    unnamed_candidates = wider_candidates or [row_after_captions] * (
        title_count > 0 and not row_after_captions.has_values
    )
    choices = [ArgumentSuggestion({"header_row": 0}, "the file has no header")]
    if best_candidate := next(iter(named_candidates or unnamed_candidates), None):
        choices.insert(0 if named_candidates else 1, suggest_header_row(best_candidate))
    elif not (first_row.has_values or is_single_cell):
        choices.append(suggest_header_row(first_row))
    raise AmbiguousFileError(
        f"{unit.capitalize()} {first_row.number} may be data, a title or the column names: "
        f"{format_row_excerpt(first_row.cells)}.",
        "header_row",
        choices,
        f"Otherwise, set header_row to the number of the {unit} that has the column names.",
    )


def suggest_header_row(row: SourceRow, **arguments: int) -> ArgumentSuggestion:
    """Return the choice that selects `row` as the header, with any further `arguments`."""
    condition = f"the column names are {format_row_excerpt(row.cells)}"
    return ArgumentSuggestion({"header_row": row.number, **arguments}, condition)


def _are_titles(captions: Sequence[SourceRow], header: SourceRow) -> bool:
    if header.filled_count == 1:  # In a table of one column, every row is a caption.
        return len(captions) == 1 and header.follows_blank_row
    return (
        header.has_name_column
        or any(row.follows_blank_row for row in (*captions[1:], header))
        or all(len(row.cells) == 1 for row in captions)
    )
