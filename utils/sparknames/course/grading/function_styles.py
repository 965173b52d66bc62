"""Call a function that answers a column exercise with the arguments that its style needs.

1. A function whose signature does not accept one argument per column gets the DataFrame, or else
   no argument.
2. Any other function gets the Columns. If that raises, its first use of an argument selects the
   retry. Use as a table (`df.select`, `df.name` or `df["name"]`) selects the DataFrame. Use as text
   (`F.col(name)`, `f"{name}"`) selects the column names.
3. A function that only passed its argument on, as in `spark.sql(query, people=people)`, gets the
   DataFrame if it works with that.

The error that the learner sees is always from the style that this rule selects.
"""

import contextlib
import inspect
from collections.abc import Callable, Sequence
from typing import Any

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from sparknames.backends.columns import quote_column_name


def _accepts_arguments(function: Callable[..., Any], argument_count: int) -> bool:
    try:
        inspect.signature(function).bind(*[None] * argument_count)
    except TypeError:
        return False
    except ValueError:  # The callable has no signature.
        return True
    return True


def _build_recording_column(
    column_name: str, table_columns: Sequence[str], uses: list[str]
) -> Column:
    """Return a Column that appends "table" or "text" to `uses` whenever it is used as one."""
    column = F.col(column_name)
    column_class: Any = type(column)

    class RecordingColumn(column_class):
        def __getattribute__(self, name: str) -> Any:
            if name in table_columns or (name[0] != "_" and hasattr(DataFrame, name)):
                uses.append("table")
            return super().__getattribute__(name)

        def __getattr__(self, name: str) -> Any:
            return getattr(F.col(column_name), name)  # Column would call `__getitem__` for this.

        def __getitem__(self, key: Any) -> Any:
            if isinstance(key, str | list | Column):
                uses.append("table")
            return super().__getitem__(key)

        def __str__(self) -> str:
            uses.append("text")
            return super().__str__()

        def __radd__(self, other: Any) -> Any:
            if isinstance(other, str):
                uses.append("text")
            return super().__radd__(other)

        def __iter__(self) -> Any:
            uses.append("text")  # py4j iterates over a Column that is passed in place of a string.
            return super().__iter__()

    RecordingColumn.__name__ = column_class.__name__  # Error messages name the class.
    column.__class__ = RecordingColumn
    return column


def call_answer_function(
    function: Callable[..., Any], rows: DataFrame, to_query: Callable[[Any], DataFrame]
) -> DataFrame:
    """Return `to_query` of the result of `function`. `rows` has `id`, then the input columns."""
    names = [quote_column_name(name) for name in rows.columns[1:]]
    accepts_table = _accepts_arguments(function, 1)
    if not _accepts_arguments(function, len(names)):
        if accepts_table:
            return to_query(function(rows))
        if _accepts_arguments(function, 0):
            return to_query(function())
    uses: list[str] = []
    columns = [_build_recording_column(name, rows.columns, uses) for name in names]
    try:
        return to_query(function(*columns))
    except Exception:
        if not uses and accepts_table:
            with contextlib.suppress(Exception):
                return to_query(function(rows))
        if uses[:1] != ["text"] and not (uses[:1] == ["table"] and accepts_table):
            raise
    return to_query(function(rows) if uses[0] == "table" else function(*names))
