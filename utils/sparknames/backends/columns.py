"""Column and DataFrame helpers that the functions, `audit` and `link` share."""

import sys
from collections.abc import Callable

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F


def is_pandas_data(value: object) -> bool:
    """Return whether `value` is a pandas DataFrame or Series, without importing pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def require_spark_dataframe(value: object, parameter_name: str) -> None:
    """Raise TypeError unless `value` is a Spark DataFrame. For pandas, give the conversion."""
    # In PySpark 3.5, Spark Connect's DataFrame is not a subclass of `DataFrame`.
    if hasattr(type(value), "sparkSession"):
        return
    type_name = type(value).__name__
    if not is_pandas_data(value):
        raise TypeError(f"`{parameter_name}` must be a Spark DataFrame, not {type_name}.")
    argument = parameter_name if hasattr(type(value), "columns") else f"{parameter_name}.to_frame()"
    raise TypeError(
        f"`{parameter_name}` must be a Spark DataFrame, not a pandas {type_name}. "
        f"Convert it with `spark.createDataFrame({argument})`. Unless the setting "
        'spark.sql.execution.arrow.pyspark.enabled is true, NaN can become the text "nan".'
    )


def as_column(col: Column | str) -> Column:
    if isinstance(col, str):
        return F.col(col)
    if not isinstance(col, Column):
        raise TypeError(f"Expected a column's name or a Column, not {type(col).__name__}.")
    return col


def resolve_column(table: DataFrame, col: Column | str) -> Column:
    """Return `col` as a Column, treating a dot literally if `table` has a column of that name."""
    return as_column(
        quote_column_name(col) if isinstance(col, str) and col in table.columns else col
    )


def quote_column_name(name: str) -> str:
    """Quote `name` for `F.col`, which parses a dot as struct access and * as all columns.

    >>> quote_column_name("name"), quote_column_name("member.name")
    ('name', '`member.name`')
    """
    needs_quotes = name == "*" or "." in name or "`" in name
    return "`" + name.replace("`", "``") + "`" if needs_quotes else name


def filter_without_pushdown(table: DataFrame, condition: Column) -> DataFrame:
    """Filter `table` without predicate pushdown, which would evaluate each input column twice."""
    return table.withColumn("kept", F.explode(F.when(condition, F.array(F.lit(1))))).drop("kept")


def split_codegen_method(column: Column) -> Column:
    """Return the same value, but end the method that whole-stage code generation is building.

    The JVM does not compile a method of more than 8,000 bytes, and interprets it instead.
    """
    return F.explode_outer(F.array(column))


def zip_arrays(
    left: Column | str, right: Column | str, combine: Callable[[Column, Column], Column]
) -> Column:
    """Like `F.zip_with` for arrays of equal length, but Spark can generate code for it."""
    return F.transform(left, lambda element, index: combine(element, as_column(right)[index]))
