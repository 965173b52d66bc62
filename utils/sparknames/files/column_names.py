"""Make column names non-blank and unique under Spark's case-insensitive resolution."""

from collections.abc import Sequence


def deduplicate_column_names(names: Sequence[str]) -> list[str]:
    """Return `names`, with column_3 for a blank third name and name_2 for a duplicate.

    Spark resolves names case-insensitively, so Name after name is a duplicate too.

    >>> deduplicate_column_names(["name", "Name", ""])
    ['name', 'Name_2', 'column_3']
    """
    original_names = {name.casefold() for name in names}
    used_names: set[str] = set()
    new_names = []
    for position, name in enumerate(names, 1):
        candidate = stem = name if name.strip() else f"column_{position}"
        suffix = 1
        while candidate.casefold() in used_names or (
            candidate != name and candidate.casefold() in original_names
        ):
            suffix += 1
            candidate = f"{stem}_{suffix}"
        used_names.add(candidate.casefold())
        new_names.append(candidate)
    return new_names


def describe_renamed_columns(names: Sequence[str], new_names: Sequence[str]) -> list[str]:
    """Return a note for each non-blank name in `names` that differs in `new_names`."""
    return [
        f"Spark needs distinct column names, so a repeat of {old_name!r} is called {new_name!r}."
        for old_name, new_name in zip(names, new_names, strict=True)
        if old_name != new_name and old_name.strip()
    ]
