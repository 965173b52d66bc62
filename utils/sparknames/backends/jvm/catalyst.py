"""Access Java classes and build Catalyst expressions through py4j."""

from collections.abc import Callable, Hashable, Sequence
from functools import wraps
from typing import Any, TypeVar

import pyspark
from pyspark.sql import Column, SparkSession

T = TypeVar("T")
Expression = Any

EXPRESSIONS_PACKAGE = "org.apache.spark.sql.catalyst.expressions."


try:
    from py4j.protocol import Py4JError
except ImportError:  # The Connect-only client has no py4j.
    Py4JError = AttributeError

# Raised if a Java class or method, or a private PySpark name, is missing or has changed.
INTERNAL_API_ERRORS = (AttributeError, ImportError, TypeError, Py4JError)


def get_spark_context_class() -> Any:
    return getattr(pyspark, "SparkContext", None)  # Absent from the Connect-only client.


def get_gateway() -> Any:
    """Return PySpark's py4j gateway, or None."""
    return getattr(get_spark_context_class(), "_gateway", None)


def cache_per_jvm(function: Callable[..., T]) -> Callable[..., T]:
    """Cache the results of `function` for the lifetime of the JVM whose objects they reference."""

    @wraps(function)
    def call_cached(*arguments: Hashable) -> T:
        results = vars(get_gateway()).setdefault("_sparknames", {})
        if (function, arguments) not in results:
            results[function, arguments] = function(*arguments)
        return results[function, arguments]

    return call_cached


def is_classic(spark: SparkSession) -> bool:
    return "_jsparkSession" in vars(spark)


@cache_per_jvm
def get_java_class(name: str) -> Any:
    return getattr(get_gateway().jvm, name)


@cache_per_jvm
def get_scala_object(name: str) -> Any:
    return getattr(get_java_class(f"{name}$"), "MODULE$")


@cache_per_jvm
def _get_object_type(name: str) -> Any:
    loaded_class = get_java_class("java.lang.Class").forName(name)
    return get_java_class("org.apache.spark.sql.types.ObjectType")(loaded_class)


def get_data_type(name: str) -> Any:
    """Return the Catalyst type for a Java class name, or for "String", "Boolean" or "Integer"."""
    if name in ("String", "Boolean", "Integer"):
        return get_scala_object(f"org.apache.spark.sql.types.{name}Type")
    return _get_object_type(name)


def to_scala_seq(items: Sequence[Any]) -> Any:
    if not items:
        return get_scala_object("scala.collection.immutable.Nil")
    return get_java_class("org.apache.spark.api.python.PythonUtils").toSeq(list(items))


def create_expression(name: str, *arguments: Any) -> Expression:
    return get_java_class(EXPRESSIONS_PACKAGE + name)(*arguments)


def to_java_column(column: Column) -> Any:
    return column._jc


def to_expression(column: Column) -> Expression:
    return get_scala_object("org.apache.spark.sql.classic.ColumnNodeToExpressionConverter").apply(
        to_java_column(column).node()
    )


def get_expression_utils() -> Any:
    return get_java_class("org.apache.spark.sql.classic.ExpressionUtils")


def to_column(expression: Expression) -> Column:
    return Column(get_expression_utils().column(expression))


def to_object_literal(value: Any, class_name: str) -> Expression:
    return create_expression("Literal", value, get_data_type(class_name))


def invoke_method(
    target: Expression,
    method: str,
    return_type: str,
    *arguments: Expression,
    nullable: bool = False,
) -> Expression:
    """Return an expression that calls `method` on `target`. It is NULL if an argument is NULL."""
    no_input_types, propagate_null, deterministic = to_scala_seq([]), True, True
    call_arguments = (
        target,
        method,
        get_data_type(return_type),
        to_scala_seq(arguments),
        no_input_types,
    )
    return create_expression(
        "objects.Invoke", *call_arguments, propagate_null, nullable, deterministic
    )


def invoke_static(
    owner_class: str,
    method: str,
    return_type: str,
    *arguments: Expression,
    input_types: Sequence[Any] = (),
    nullable: bool = False,
) -> Expression:
    """Return a static method call. The analyzer casts `arguments` to `input_types`."""
    propagate_null, deterministic, scalar_function = True, True, get_scala_object("scala.None")
    call_arguments = (
        get_data_type(owner_class).cls(),
        get_data_type(return_type),
        method,
        to_scala_seq(arguments),
        to_scala_seq(input_types),
    )
    flags = (propagate_null, nullable, deterministic)
    return create_expression("objects.StaticInvoke", *call_arguments, *flags, scalar_function)


def create_instance(name: str, *arguments: Expression) -> Expression:
    object_type = get_data_type(name)
    return get_scala_object(EXPRESSIONS_PACKAGE + "objects.NewInstance").apply(
        object_type.cls(), to_scala_seq(arguments), object_type, False
    )


def get_or_create(
    initializer: Expression, class_name: str, holder: Expression, put_method: str, *key: Expression
) -> Expression:
    """Return an expression that reads `holder`, and stores `initializer` there on first use."""
    lookup = invoke_method(holder, "get", class_name, *key, nullable=True)
    store = invoke_method(holder, put_method, class_name, *key, initializer, nullable=True)
    # `store` returns the previous value, null, so `Coalesce` continues to the second `get`. The two
    # `get` calls must differ, or subexpression elimination reuses the first, null, result.
    return create_expression(
        "Coalesce", to_scala_seq([lookup, store, invoke_method(holder, "get", class_name, *key)])
    )


def get_function_registry() -> Any:
    return get_scala_object("org.apache.spark.sql.catalyst.analysis.FunctionRegistry")
