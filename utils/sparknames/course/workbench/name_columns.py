"""Suggest the columns that hold a person's name."""

import re

import pyarrow as pa

from sparknames.files.header import is_name_label

_SAMPLE_ROWS = 100
_GIVEN_NAME_HEADER = re.compile(
    r"(?i)(\b|_)(first|given|fore|vor)[ _.-]?name"
    r"|^\s*(first|given|fname|pr[eé]nom|voornaam|nombre)\s*$"
)
_MIDDLE_NAME_HEADER = re.compile(r"(?i)middle[ _.-]?(name|initial)|^\s*middle\s*$")
_FAMILY_NAME_HEADER = re.compile(
    r"(?i)(\b|_)(last|family|sur|nach)[ _.-]?name"
    r"|^\s*(last|family|lname|nom|achternaam|apellidos?)\s*$"
)


def suggest_name_columns(text_columns: pa.Table) -> list[str]:
    """Return the given, middle and family name columns, or else the most name-like column."""
    sample = {
        column: [value or "" for value in values]
        for column, values in text_columns[:_SAMPLE_ROWS].to_pydict().items()
    }
    # A column "First" or "Last" may hold dates instead.
    columns = [column for column, values in sample.items() if not _is_mostly_codes(values)]
    given, middle, family = (
        [*filter(pattern.search, columns)][:1]
        for pattern in (_GIVEN_NAME_HEADER, _MIDDLE_NAME_HEADER, _FAMILY_NAME_HEADER)
    )
    # Beside a given name, the column "Name" holds either the family name or the full name.
    family = family or [column for column in columns if column.strip().lower() == "name"]
    if given and family and given != family:
        is_full_name = _contains_given_names(sample[family[0]], sample[given[0]])
        return family if is_full_name else given + middle + family

    def rank_column(column: str) -> tuple[bool, bool, int]:
        phrases = (value for value in sample[column] if " " in value and not _is_code(value))
        return is_name_label(column), column in columns, len(list(phrases))

    return [max(sample, key=rank_column)]


def _is_code(value: str) -> bool:
    return "@" in value or any(map(str.isdigit, value))


def _is_mostly_codes(values: list[str]) -> bool:
    return 2 * sum(map(_is_code, values)) > sum(map(bool, values))


def _contains_given_names(names: list[str], given_names: list[str]) -> bool:
    """Return whether most `names` contain the words of their given name and at least one more."""
    results = [
        {*re.findall(r"\w+", given.casefold())} < {*re.findall(r"\w+", name.casefold())}
        for name, given in zip(names, given_names, strict=True)
        if name and given
    ]
    return 2 * sum(results) > len(results)
