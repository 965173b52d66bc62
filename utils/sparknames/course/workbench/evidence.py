"""Suggest a file's evidence columns, and pair those of two files."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import pyarrow as pa

from sparknames.linking.evidence import KIND_PATTERNS

MAX_EVIDENCE_COLUMNS = 8

_SAMPLE_ROWS = 200
# An id looks like a postcode, and an order's date like a birth date, so the header must agree.
_HEADER_PATTERNS = {
    "email": "",
    "phone": "phone|tel|mobil|cell|handy|celular",
    "date": r"birth|born|\bdob\b|geb|naissance|nacimiento|nascimento",
    "postcode": r"zip|post|postal|\bplz\b|\bcp\b|\bcep\b",
}


def detect_column_kinds(cells: pa.Table) -> dict[str, str]:
    """Return the most frequent kind of evidence in the first rows of each column."""

    def classify_value(text: str) -> str:
        kinds = (kind for kind, pattern in KIND_PATTERNS.items() if re.fullmatch(pattern, text))
        return next(kinds, "text")

    kinds = {}
    for column, values in cells[:_SAMPLE_ROWS].to_pydict().items():
        texts = (str(value).strip().lower()[:200] for value in values if value is not None)
        counts = Counter(classify_value(text) for text in texts if text)
        kinds[column] = max(counts, key=counts.__getitem__, default="text")
    return kinds


def suggest_evidence_columns(kinds: Mapping[str, str]) -> list[str]:
    """Return the columns of e-mail addresses, phone numbers, birth dates and postcodes."""
    columns = [
        column
        for column, kind in kinds.items()
        if kind != "text" and re.search(_HEADER_PATTERNS[kind], column.lower().replace("_", " "))
    ]
    return columns[:MAX_EVIDENCE_COLUMNS]


def pair_evidence(
    left: Sequence[tuple[str, str]], right: Sequence[tuple[str, str]]
) -> list[tuple[str, str]]:
    """Pair columns with equal names, then those of one kind, then text in the same slot.

    Each slot is a column and its kind. An empty column name is an unused slot.

    >>> pair_evidence([("Email", "email"), ("Zip", "postcode")], [("Mail", "email")])
    [('Email', 'Mail')]
    """
    candidates = []
    for left_slot, (left_column, left_kind) in enumerate(left):
        for right_slot, (right_column, right_kind) in enumerate(right):
            same_name = left_column.casefold() == right_column.casefold()
            same_kind, same_slot = left_kind == right_kind, left_slot == right_slot
            is_plausible = (
                same_name or same_kind or (same_slot and "text" in (left_kind, right_kind))
            )
            if left_column and right_column and is_plausible:
                rank = not same_name, not same_kind, not same_slot, left_slot
                candidates.append((rank, left_column, right_column))
    pairs: dict[str, str] = {}
    for _, left_column, right_column in sorted(candidates):
        if left_column not in pairs and right_column not in pairs.values():
            pairs[left_column] = right_column
    return list(pairs.items())
