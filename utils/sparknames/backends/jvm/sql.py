"""Look up and register SQL functions."""

from collections.abc import Callable
from typing import Any

from pyspark.sql import Column, SparkSession
from pyspark.sql import functions as F

from sparknames.backends.jvm.calls import get_literal_text
from sparknames.backends.jvm.catalyst import (
    Expression,
    cache_per_jvm,
    get_function_registry,
    get_gateway,
    to_column,
    to_expression,
)


@cache_per_jvm
def is_built_in(name: str) -> bool:
    return bool(get_function_registry().expressions().contains(name))


class _ExpressionBuilder:
    """The callback that Spark's analyzer uses to build a SQL function's expression."""

    class Java:
        implements = ["scala.Function1"]

    def __init__(self, build_column: Callable[..., Column]) -> None:
        self.build_column = build_column

    def apply(self, arguments: Any) -> Expression:
        columns, named_arguments = [], {}
        for argument in map(arguments.apply, range(arguments.size())):
            if argument.nodeName() == "NamedArgumentExpression":
                named_arguments[argument.key().lower()] = to_column(argument.value())
            else:
                columns.append(to_column(argument))
        return to_expression(self.build_column(columns, named_arguments))


def register_function(spark: SparkSession, name: str, build_column: Callable[..., Column]) -> None:
    """Register the SQL function `name` in `spark` as `build_column(arguments, named_arguments)`."""
    from pyspark.java_gateway import ensure_callback_server_started

    get_literal_text(
        to_column(to_expression(F.lit(0)))
    )  # Detect a missing API now, not in a query.
    ensure_callback_server_started(get_gateway())
    session: Any = spark._jsparkSession
    registry = session.sessionState().functionRegistry()
    registry.createOrReplaceTempFunction(name, _ExpressionBuilder(build_column), "scala_udf")
