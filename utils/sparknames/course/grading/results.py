"""Represent an answer's rows or error as values that compare equal for equal behaviour."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Number
from typing import Any

from pyspark.sql import DataFrame

from sparknames.course.grading.edge_case_rows import Rows
from sparknames.course.grading.tips import get_error_tip
from sparknames.course.grading.verdict import InvalidAnswerError, UngradableAnswerError
from sparknames.course.measuring import has_python_udf
from sparknames.course.ui.short_errors import get_error_name, summarize_error

_TYPE_DESCRIPTIONS = {
    bool: "true or false",
    int: "a number",
    float: "a number",
    str: "text",
    list: "an array",
}


@dataclass(frozen=True)
class AnswerResult:
    """An answer's rows, or its `error`. Only `comparison_key` and `error` affect equality.

    `reads_other_tables` is true if the answer read a table that the grader did not supply.
    """

    comparison_key: object = None
    rows: Rows = field(default=(), compare=False)
    error: str = ""
    reads_other_tables: bool = field(default=False, compare=False)
    query: DataFrame | None = field(default=None, compare=False)


def to_comparable(value: Any) -> Any:
    """Return a hashable form of a Spark value, in which True differs from 1 and 1 equals 1.0."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, list | tuple):
        return tuple(map(to_comparable, value))
    if isinstance(value, dict):
        return frozenset(map(to_comparable, value.items()))
    if isinstance(value, bool):
        return (bool, value)
    if isinstance(value, Number):
        return round(complex(value).real, 6)  # type: ignore[call-overload]
    return bytes(value) if isinstance(value, bytearray) else value


def describe_type(answer: Any) -> str:
    """Return the type of `answer` with its article, such as "a string", for feedback."""
    if answer is None:
        return "None"
    name = "string" if isinstance(answer, str) else type(answer).__name__
    return f"{'an' if name[0].lower() in 'aeiou' else 'a'} {name}"


def describe_type_mismatch(
    expected: Iterable[Any], actual: Iterable[Any], query: DataFrame | None = None
) -> str:
    """Return feedback if the types of `expected` and `actual` differ, else the empty string.

    A feedback table cannot show this: it displays the string "true" like the boolean.
    """
    expected_type, actual_type = (
        next((_TYPE_DESCRIPTIONS.get(type(value)) for value in values if value is not None), None)
        for values in (expected, actual)
    )
    if not expected_type or not actual_type or expected_type == actual_type:
        return ""
    message = f"The task asks for {expected_type}, and your answer gives {actual_type}."
    if actual_type == "text" and query is not None and has_python_udf(query):
        return_type = "boolean" if expected_type == _TYPE_DESCRIPTIONS[bool] else "int"
        udf_example = f'`F.udf(function, "{return_type}")`'
        message += f" A UDF gives text unless you name its type, as in {udf_example}."
    return message


def _is_spark_unavailable(error: BaseException) -> bool:
    kind = get_error_name(error)
    has_no_reply = kind == "Py4JError" and "Trace:" not in str(error)
    is_disconnected = isinstance(error, ConnectionError) or "Target Object ID does not" in str(
        error
    )
    return has_no_reply or is_disconnected or kind in ("Py4JNetworkError", "SPARK_JOB_CANCELLED")


def build_error_result(error: Exception) -> AnswerResult:
    """Return the result of an answer that raised `error`. Raise if the error is not gradable."""
    # py4j wraps a KeyboardInterrupt or a JVM exit in its own error, so inspect the chain.
    causes: list[BaseException] = [error]
    while cause := causes[-1].__context__:
        if isinstance(cause, KeyboardInterrupt):
            raise cause
        causes.append(cause)
    if any(map(_is_spark_unavailable, causes)):
        raise UngradableAnswerError(
            "Spark was interrupted, or has restarted. Run the cells that your answer uses again, "
            "and then this one."
        )
    if isinstance(error, UngradableAnswerError):
        raise error
    if get_error_name(error).startswith(("MISSING_ATTRIBUTES", "CANNOT_RESOLVE_DATAFRAME_COLUMN")):
        raise UngradableAnswerError(
            "Your answer takes a column from one DataFrame and uses it on another, which lacks "
            'it. Write `F.col("name")`, or take the column from your function\'s own argument.'
        )
    if isinstance(error, InvalidAnswerError):
        return AnswerResult(error=str(error))
    message = f"Running your answer gave an error. {summarize_error(error)} {get_error_tip(error)}"
    return AnswerResult(error=message.strip())
