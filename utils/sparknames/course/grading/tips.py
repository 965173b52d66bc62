"""Tips that are added to a verdict when the answer or its error shows that they apply."""

import re
from collections.abc import Iterator
from types import CodeType
from typing import Any

from sparknames.course.grading.sql import find_lost_escape
from sparknames.course.pandas_tips import get_pandas_tip

_PATTERN_ERROR = re.compile(r"PatternSyntaxException: (.+?)(?: near index \d+)?$", re.MULTILINE)
_SQL_PATTERN_FUNCTION = re.compile(r"(?i)\b(rlike|regexp\w*|split)\b")


def _explain_invalid_pattern(description: str) -> str:
    """Return Java's `description` of a syntax error, with the remedy if there is a common one."""
    reason = f"The pattern is not valid: {description}."
    if match := re.match(r"Dangling meta character '(.)'", description):
        return (
            f"{reason} `{match[1]}` repeats what is before it. To match it, write `[{match[1]}]`."
        )
    if description.startswith("Illegal character range"):
        return f"{reason} Inside `[...]`, write a hyphen last."
    return reason


def get_error_tip(error: Exception) -> str:
    """Return a tip for an error that an answer raised, or the empty string."""
    if match := _PATTERN_ERROR.search(f"{error}\n{getattr(error, '_stackTrace', '')}"):
        return _explain_invalid_pattern(match[1])
    if type(error).__name__ == "PythonException":
        return "The check also tries NULL, and empty and blank text."
    return get_pandas_tip(error)


def _iter_string_constants(code: CodeType) -> Iterator[str]:
    for constant in code.co_consts:
        if isinstance(constant, str):
            yield constant
        elif isinstance(constant, CodeType):
            yield from _iter_string_constants(constant)


def get_backslash_tip(answer: Any) -> str:
    """Return a tip if SQL in `answer` has a pattern that loses a backslash, or the empty string.

    SQL can be the whole answer, a string in a function, or the text of `F.expr` in a Column.
    """
    code = getattr(answer, "__code__", None)
    texts = _iter_string_constants(code) if code else [str(answer).removeprefix("Column<'")]
    for text in filter(_SQL_PATTERN_FUNCTION.search, texts):
        if escape := find_lost_escape(text):
            return (
                f"SQL removes a backslash inside `'...'`, so the pattern does not get `{escape}`. "
                "Write the pattern as `r'...'` inside the SQL, or double each backslash."
            )
    return ""
