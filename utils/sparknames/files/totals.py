"""Find the rows of a table whose numbers are the sums of the rows above them."""

import math
import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_TOTAL_LABEL_REGEX = r"(?i)^[^\pL\pN]*(grand |sub-?)?totals?[^\pL\pN]*$"  # In RE2 syntax.
_NUMBER_PATTERN = re.compile(r"\W*\d[\W\d]*")
_FOOTER_SAMPLE_ROWS = 20


class TotalFinder:
    """Finds total rows. A label is required: among the ids 1, 2, 3, the last is also a sum."""

    def __init__(self, cells: pa.Table) -> None:
        self._cells = cells
        self._prefix_sums: dict[tuple[int, str], np.ndarray] = {}
        is_labelled = pc.match_substring_regex(pc.coalesce(*cells.columns), _TOTAL_LABEL_REGEX)
        self.labelled_indexes: list[int] = np.flatnonzero(is_labelled.fill_null(False)).tolist()

    def get_cells(self, index: int) -> list[str]:
        return [column[index].as_py() or "" for column in self._cells.columns]

    def find_totals(self) -> list[int]:
        """Return the rows labelled Total that sum all rows, or those since the previous label."""
        indexes = self.labelled_indexes
        return [
            index
            for label_count, (previous_index, index) in enumerate(
                zip([-1, *indexes], indexes, strict=False)
            )
            if (index - previous_index > 2 and self._equals_sums(previous_index + 1, index))
            or (label_count and index - label_count >= 2 and self._equals_sums(0, index))
        ]

    def find_possible_footer(self) -> int | None:
        """Return the index of a last row of sums, or of last rows that fill only column 1."""
        row_count = self._cells.num_rows
        if row_count > 3 and self._equals_sums(0, row_count - 1):
            return row_count - 1
        sample_indexes = range(max(0, row_count - _FOOTER_SAMPLE_ROWS), row_count)
        single_cell_indexes = [
            index for index in sample_indexes if not any(self.get_cells(index)[1:])
        ]
        is_footer = 0 < len(single_cell_indexes) < len(sample_indexes) and single_cell_indexes[
            0
        ] == row_count - len(single_cell_indexes)
        return single_cell_indexes[0] if is_footer else None

    def _equals_sums(self, start: int, index: int) -> bool:
        """Whether row `index` is at most one label plus the column sums from row `start` onward."""
        filled_cells = {
            column_index: text
            for column_index, text in enumerate(self.get_cells(index))
            if text.strip()
        }
        numeric_cells = {
            column_index: text
            for column_index, text in filled_cells.items()
            if _NUMBER_PATTERN.fullmatch(text)
        }
        if len(filled_cells) > len(numeric_cells) + 1 or not re.search(
            "[1-9]", "".join(numeric_cells.values())
        ):
            return False
        return all(
            any(
                self._equals_sum(column_index, text, decimal_separator, start, index)
                for decimal_separator in ".,"
            )
            for column_index, text in numeric_cells.items()
        )

    def _equals_sum(
        self, column_index: int, text: str, decimal_separator: str, start: int, end: int
    ) -> bool:
        if (column_index, decimal_separator) not in self._prefix_sums:
            numbers = np.nan_to_num(
                _parse_numbers(self._cells.column(column_index), decimal_separator)
            )
            numbers[self.labelled_indexes] = 0
            self._prefix_sums[column_index, decimal_separator] = np.concatenate(
                [[0], numbers.cumsum()]
            )
        prefix_sums = self._prefix_sums[column_index, decimal_separator]
        (number,) = _parse_numbers(pa.chunked_array([[text]]), decimal_separator)
        return math.isclose(
            number, prefix_sums[end] - prefix_sums[start], rel_tol=1e-11, abs_tol=1e-6
        )


def _parse_numbers(texts: pa.ChunkedArray, decimal_separator: str) -> np.ndarray:
    """Parse amounts that use `decimal_separator`. Any other text becomes NaN."""
    digits = pc.replace_substring_regex(texts, rf"[^\pL0-9{decimal_separator}-]", "")
    is_number = pc.match_substring_regex(
        digits, rf"^-?[0-9]{{1,30}}([{decimal_separator}][0-9]+)?$"
    )
    numbers = pc.if_else(is_number, pc.replace_substring(digits, decimal_separator, "."), None)
    return numbers.cast(pa.float64()).to_numpy()
