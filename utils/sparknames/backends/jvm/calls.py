"""Make a Column expression behave like a built-in Spark function."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from pyspark.sql import Column, SparkSession
from pyspark.sql import functions as F

from sparknames.backends.jvm.catalyst import (
    Expression,
    cache_per_jvm,
    create_expression,
    get_data_type,
    get_expression_utils,
    get_function_registry,
    get_java_class,
    get_or_create,
    invoke_method,
    invoke_static,
    to_column,
    to_expression,
    to_java_column,
    to_object_literal,
    to_scala_seq,
)


def to_uncollated_string(column: Column) -> Column:
    """Return `column` as an uncollated string. Unlike a cast, this rejects an array."""
    any_string_type = get_java_class("org.apache.spark.sql.internal.types.StringTypeWithCollation")(
        True, True, True
    )
    type_checked = invoke_static(
        "java.util.Objects",
        "requireNonNull",
        "String",
        to_expression(column),
        input_types=[any_string_type],
        nullable=True,
    )
    return to_column(type_checked)


def is_attribute(column: Column) -> bool:
    expression = to_expression(column)
    # ORDER BY and HAVING wrap attributes in this.
    if expression.nodeName() == "TempResolvedColumn":
        expression = expression.child()
    return expression.nodeName() in ("UnresolvedAttribute", "AttributeReference")


def set_display_name(result: Column, name: str, *arguments: Column) -> Column:
    """Return `result`, displayed as `name(arguments)` in column names and error messages.

    An alias applies only to a whole column, not to the inner call of `length(normalize(name))`.
    `ZeroIfNull` only displays its first argument, and the optimizer replaces it with its second.
    """
    argument_names = ", ".join(
        get_expression_utils().generateAlias(to_expression(argument)) for argument in arguments
    )
    label = create_expression("PrettyAttribute", argument_names, get_data_type("String"))
    # Generating a column name requires the data type, which a cast provides before analysis.
    wrapper = create_expression("ZeroIfNull", label, to_expression(result.cast("string")))
    wrapper.setTagValue(get_function_registry().FUNC_ALIAS(), name)
    return to_column(wrapper)


def get_literal_text(column: Column) -> str | None:
    """Return the value of a literal, or of a sparknames call on a literal, as text; else None."""
    expression = to_expression(column)
    if expression.nodeName() == "ZeroIfNull" and expression.input().nodeName() == "PrettyAttribute":
        expression = expression.replacement().child()  # See `set_display_name`.
    # A timestamp's text depends on the time zone of the session that runs the query.
    is_literal = expression.nodeName() == "Literal"
    return (
        expression.toString()
        if is_literal and "Timestamp" not in _get_type_name(expression)
        else None
    )


def _get_type_name(expression: Expression) -> str:
    return expression.dataType().toString()


@cache_per_jvm
def _get_variable_counter() -> Iterator[int]:
    return count(1)


def build_lambda_function(body: Callable[..., Column], arity: int = 1) -> Callable[..., Column]:
    """Build `body` once, and return a function that evaluates each of its arguments once.

    The plan holds one copy of an argument however often `body` uses it, so nested calls grow the
    plan linearly, not exponentially. The generated expression is `transform(array(x), body)[0]`.
    """
    # Variable names are unique, so that an inner lambda can reference an outer one's argument.
    names = [f"text{next(_get_variable_counter())}" for _ in range(arity)]
    variables = [
        create_expression("UnresolvedNamedLambdaVariable", to_scala_seq([name])) for name in names
    ]
    body_expression = to_expression(body(*map(to_column, variables)))
    function = create_expression("LambdaFunction", body_expression, to_scala_seq(variables), False)

    def apply_lambda(*arguments: Column) -> Column:
        arrays = [
            create_expression("CreateArray", to_scala_seq([to_expression(argument)]), False)
            for argument in arguments
        ]
        mapped = create_expression("ArrayTransform" if arity == 1 else "ZipWith", *arrays, function)
        return to_column(mapped)[0]

    return apply_lambda


@cache_per_jvm
def _get_internal_session(context: object) -> Any:
    """Return a session for internal queries, since the user's analyzer may hold its lock."""
    session: Any = SparkSession.active()._jsparkSession
    return session.newSession()


def evaluate_column(column: Column, text: str = "") -> str:
    """Evaluate `column` on a single row whose column "text" has the value `text`."""
    row = _get_internal_session(SparkSession.active().sparkContext).sql("VALUES (0)")
    row = row.select(to_scala_seq([to_java_column(F.lit(text).alias("text"))]))
    return row.select(to_scala_seq([to_java_column(column)])).collectAsList().get(0).getString(0)


def compile_function(
    body: Callable[[Column], Column], return_type: str = "String", input_type: str = "String"
) -> Callable[[Column], Column]:
    """Compile `body`, a function of one string, into a single call to separately generated code.

    Inlined into a query's loop, two keys would exceed the JIT compiler's method size limit and run
    ten times slower. A single call also keeps the plan short, and `body` is analyzed only once.
    """
    argument = to_column(create_expression("BoundReference", 0, get_data_type(input_type), True))
    single_row = _get_internal_session(SparkSession.active().sparkContext).range(1)
    query = single_row.select(to_scala_seq([to_java_column(body(argument).alias("result"))]))
    optimized_expression = query.queryExecution().optimizedPlan().projectList().head()
    # Despite its name, this class is a general serializable function from a row to a value.
    function_class = "org.apache.spark.sql.catalyst.encoders.ExpressionEncoder$Deserializer"
    original = to_object_literal(
        get_java_class(function_class)(to_scala_seq([optimized_expression])), function_class
    )
    clone = invoke_static(
        "org.apache.commons.lang3.SerializationUtils", "clone", function_class, original
    )
    # The function is not thread-safe, so each thread caches a clone. The cache is serialized empty,
    # so each task fills its own.
    cache_class = "com.fasterxml.jackson.databind.util.LRUMap"
    thread = invoke_static("java.lang.Thread", "currentThread", "java.lang.Thread")
    function = get_or_create(
        clone,
        function_class,
        to_object_literal(get_java_class(cache_class)(1, 256), cache_class),
        "put",
        thread,
    )

    def call_compiled(text: Column) -> Column:
        row = create_expression(
            "CreateNamedStruct", to_scala_seq([to_expression(F.lit("text")), to_expression(text)])
        )
        return to_column(invoke_method(function, "apply", return_type, row, nullable=True))

    return call_compiled
