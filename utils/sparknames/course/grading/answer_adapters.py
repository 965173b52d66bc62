"""Convert each style of answer to a column exercise into a query for `id` and one value."""

import re
from functools import partial
from typing import Any

from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from sparknames.backends.columns import quote_column_name
from sparknames.course.grading import lineage, sql
from sparknames.course.grading.exercise import MAX_RESULT_ROWS, OTHER_TABLES_MESSAGE
from sparknames.course.grading.function_styles import call_answer_function
from sparknames.course.grading.results import describe_type
from sparknames.course.grading.verdict import InvalidAnswerError, UngradableAnswerError


def build_answer_query(answer: Any, rows: DataFrame, key: str, is_condition: bool) -> DataFrame:
    """Return the query for `answer` on `rows`, which has `id`, then the exercise's columns."""
    if isinstance(answer, Column):
        return _select_column(answer, rows)
    if isinstance(answer, str):
        return _convert_sql(answer, rows, key, is_condition)
    if callable(answer):
        to_query = partial(_convert_return_value, rows=rows, key=key, is_condition=is_condition)
        return call_answer_function(answer, rows, to_query)
    raise UngradableAnswerError(
        f"The check has rows of its own, so it needs the Column itself: what you would put inside "
        f"`select(...)`. `{key}` is {describe_type(answer)}."
    )


def _require_unchanged(column: Column, rows: DataFrame, remedy: str) -> list[lineage.BoundColumn]:
    """Return the bound columns in `column`, or raise if an earlier step computed one of them."""
    bound_columns = lineage.find_bound_columns(column, rows)
    if changed_names := [bound.name for bound in bound_columns if not bound.is_unchanged]:
        input_name = changed_names[0] if changed_names[0] in rows.columns else rows.columns[1]
        raise UngradableAnswerError(
            f"Your answer takes `{changed_names[0]}` from a table in which an earlier step may "
            f"have changed it, and the check cannot see that step. {remedy.format(input_name)}, "
            "and put every step that the task asks for in the answer."
        )
    return bound_columns


def _select_column(column: Column, rows: DataFrame) -> DataFrame:
    remedy = 'Write `"{0}"` or `F.col("{0}")` without the table'
    if bound_columns := _require_unchanged(column, rows, remedy):
        # Assign new expression ids first, in case the answer references a column of `rows`.
        rows = rows.toDF(*rows.columns)
        rows = rows.select(
            "*",
            *(bound.bind_values(F.col(quote_column_name(bound.name))) for bound in bound_columns),
        )
    return rows.select("id", column)


def _convert_sql(text: str, rows: DataFrame, key: str, is_condition: bool) -> DataFrame:
    text, spark = sql.clean_statement(text), rows.sparkSession
    if not re.match(r"(?i)\(*\s*(select|with)\b", text):
        return _select_column(F.expr(text), rows)
    # Bind every table name in a complete query to the grader's rows.
    table_names = set(
        re.findall(r"\bfrom\s+(\w+)\b(?!\s*[(.])", sql.remove_quoted_text(text).lower())
    )
    table_names -= set(rows.columns)  # FROM can precede a column, as in trim(BOTH FROM name).
    if not table_names:
        text, table_names = f"{text} FROM given", {"given"}
    for table_name in filter(spark.catalog.tableExists, table_names):
        learner_table = spark.table(table_name)
        for name in set(learner_table.columns) & set(rows.columns[1:]):
            _require_unchanged(
                learner_table[quote_column_name(name)], rows, "Write an expression with no `FROM`"
            )
    frames = dict.fromkeys(table_names, rows)
    try:  # Select `id` too, so that the query may sort or filter its rows.
        result = sql.run_query(spark, re.sub(r"(?i)^select\b", "SELECT id,", text), frames)
    except AnalysisException:
        result = sql.run_query(spark, text, frames)
    return _extract_answer(result, rows, key, is_condition)


def _convert_return_value(value: Any, rows: DataFrame, key: str, is_condition: bool) -> DataFrame:
    if isinstance(value, DataFrame):
        return _extract_answer(value, rows, key, is_condition)
    if isinstance(value, Column):
        return _select_column(value, rows)
    raise InvalidAnswerError(
        f"Your function should `return` a Column; it gave {describe_type(value)}."
    )


def _extract_answer(result: DataFrame, rows: DataFrame, key: str, is_condition: bool) -> DataFrame:
    """Extract the answer from `result`: its one computed column, or the rows a filter kept."""
    if lineage.reads_other_tables(result, [rows]):
        raise UngradableAnswerError(OTHER_TABLES_MESSAGE)
    column_names = result.columns
    result = result.limit(MAX_RESULT_ROWS)  # The sort and the count below read every row.
    # Use positional names, because column names may be duplicated.
    result = result.toDF(*(f"_{index}" for index in range(len(column_names))))
    if "id" not in column_names:
        try:  # `orderBy` can resolve a column that `select` has dropped.
            result = result.orderBy(rows["id"])
        except AnalysisException:
            raise UngradableAnswerError(
                "Keep the column `id`, so that the check can identify each row."
            ) from None
    computed_indexes = [
        index
        for index, name in enumerate(column_names)
        if name not in rows.columns
        or not all(
            bound.is_unchanged for bound in lineage.find_bound_columns(result[index], result)
        )
    ]
    boolean_indexes = [
        index for index in computed_indexes if is_condition and result.dtypes[index][1] == "boolean"
    ]
    if (
        is_condition
        and not boolean_indexes
        and "id" in column_names
        and (not computed_indexes or result.count() < rows.count())
    ):
        kept_rows = result.select(result[column_names.index("id")].alias("id"), F.lit(True))
        return rows.select("id").join(kept_rows, "id", "left")
    answer_indexes = (
        [column_names.index(key)] if key in column_names else boolean_indexes or computed_indexes
    )
    if len(answer_indexes) != 1:
        raise UngradableAnswerError(
            f"The check cannot tell which column of your table is the answer. Name it `{key}`, "
            "or give the Column by itself."
        )
    row_id = result[column_names.index("id")] if "id" in column_names else F.lit(0)
    return result.select(row_id, result[answer_indexes[0]])
