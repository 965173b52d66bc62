"""Separate the data under a header from label rows, a footer and further tables."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise, takewhile

from sparknames.files.ambiguity import AmbiguousFileError, ArgumentSuggestion
from sparknames.files.errors import format_row_excerpt
from sparknames.files.header import SourceRow, resembles_header, suggest_header_row

_MAX_SUGGESTED_TABLES = 4


def check_label_rows(header: SourceRow, rows_below: Sequence[SourceRow], unit: str) -> None:
    """Raise if the next rows respell the first two column names, as in survey exports."""
    folded_names = [_fold_label(cell) for cell in header.cells[:2]]
    label_rows = list(
        takewhile(
            lambda row: folded_names[0] in _fold_label(row.cells[0]) and not row.has_values,
            rows_below,
        )
    )
    if len(folded_names) < 2 or not all(folded_names) or not label_rows:
        return
    first_label_row = label_rows[0]
    if (
        first_label_row.cells[:2] != header.cells[:2]
        and [*map(_fold_label, first_label_row.cells[:2])] == folded_names
    ):
        location = f"{unit} {first_label_row.number}"
        raise AmbiguousFileError(
            f"{location.capitalize()} may be data or more column names: "
            f"{format_row_excerpt(first_label_row.cells)}.",
            "first_row",
            [
                ArgumentSuggestion(
                    {"first_row": label_rows[-1].number + 1}, f"{location} has column names"
                ),
                ArgumentSuggestion({"first_row": first_label_row.number}, f"{location} is data"),
            ],
        )


def describe_unit_row(rows_below: Sequence[SourceRow], unit: str) -> list[str]:
    """Return a note if the first row has no values and starts with no text, unlike the second."""
    starts_with_text = [bool(_fold_label(row.cells[0])) for row in rows_below[:2]]
    if starts_with_text != [False, True] or rows_below[0].has_values:
        return []
    first_row, second_row = rows_below[:2]
    return [
        f"Kept {unit} {first_row.number} as data: {format_row_excerpt(first_row.cells)}. If it "
        f"has units or an underline, pass first_row={second_row.number}."
    ]


def _fold_label(text: str) -> str:
    """Return `text` case-folded, with only its letters and digits."""
    return "".join(filter(str.isalnum, text.casefold()))


class BodyScanner:
    """Yields the first table's data rows; records repeated headers, captions and later tables."""

    def __init__(self, header: SourceRow) -> None:
        self.header = header
        self.repeated_headers: list[SourceRow] = []
        self._last_row_number = header.number
        self._captions: list[
            SourceRow
        ] = []  # Buffered after a blank row; data if more data follows.
        self._later_tables: list[
            tuple[SourceRow, int]
        ] = []  # Each header, and its last row number.

    def select_data_rows(self, rows: Iterator[SourceRow]) -> Iterator[SourceRow]:
        header, later_tables = self.header, self._later_tables
        column_names = {cell for cell in header.cells if cell.strip()}
        can_have_captions = not header.is_caption
        for row, next_row in pairwise(chain(rows, [SourceRow(0, [], True)])):
            is_first_row = self._last_row_number == header.number
            self._last_row_number = row.number
            is_separated = row.follows_blank_row or bool(self._captions)
            if (
                row.cells == header.cells
                and not self._captions
                and not later_tables
                and len(column_names) > 1
            ):
                self.repeated_headers.append(row)
                continue
            if is_separated and can_have_captions and row.is_caption:
                self._captions.append(row)
                continue
            if is_separated:
                is_wider = (
                    not later_tables and any(row.cells[len(header.cells) :]) and not row.has_values
                )
                is_first_value = is_first_row and header.has_name_column
                rows_below = [] if next_row.follows_blank_row or is_first_value else [next_row]
                is_header = is_wider or resembles_header(row, rows_below)
            else:  # Concatenated files can have their columns in different orders.
                is_header = len(column_names.intersection(row.cells)) > 1 and row.has_name_column
            if is_header:
                later_tables.append((row, row.number))
            elif later_tables:
                later_tables[-1] = (later_tables[-1][0], row.number)
            else:
                yield from (*self._captions, row)
            self._captions = []

    def check_table_end(self, last_data_row: int, unit: str) -> None:
        """Raise `AmbiguousFileError` if a footer or another table may follow `last_data_row`."""
        later_tables = self._later_tables
        if not later_tables and not self._captions:
            return
        ambiguous_row = later_tables[0][0] if later_tables else self._captions[0]
        stop_choice = ArgumentSuggestion(
            {"last_row": last_data_row}, f"the table ends at {unit} {last_data_row}"
        )
        keep_all_choice = ArgumentSuggestion(
            {"last_row": self._last_row_number}, f"every later {unit} is data"
        )
        first_table_choices = [stop_choice] if last_data_row else []
        later_tables = sorted(later_tables, key=lambda table: not table[0].has_name_column)
        later_table_choices = [
            suggest_header_row(table_header, last_row=end_row)
            for table_header, end_row in later_tables
            if end_row > table_header.number
        ]
        later_table_choices = later_table_choices[:_MAX_SUGGESTED_TABLES]
        if not later_tables or (later_tables[0][0].has_name_column and self.header.has_name_column):
            choices = [*first_table_choices, *later_table_choices, keep_all_choice]
        elif later_tables[0][0].has_name_column:
            choices = [*later_table_choices, *first_table_choices, keep_all_choice]
        else:  # The second header may be a person, so the first choice keeps every row.
            choices = [keep_all_choice, *first_table_choices, *later_table_choices]
        raise AmbiguousFileError(
            f"{unit.capitalize()} {ambiguous_row.number} may be data or the start of "
            f"{'another table' if later_tables else 'a footer'}: "
            f"{format_row_excerpt(ambiguous_row.cells)}.",
            "last_row",
            choices,
        )
