"""The `%%sql` cell magic, which runs a query or checks it as the answer to an exercise."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from pyspark.sql import DataFrame, SparkSession

from sparknames.course import datasets, memory
from sparknames.course.grading import sql
from sparknames.course.ui.display import get_ipython_shell, reveal
from sparknames.errors import UserFacingError


def _register_views(spark: SparkSession, statement: str, variables: Mapping[str, Any]) -> None:
    """Make a view of each DataFrame variable and each data set that `statement` mentions."""
    dataset_names = datasets.list_datasets()
    for name in {*re.findall(r"\w+", statement)}:
        if isinstance(variables.get(name), DataFrame):
            variables[name].createOrReplaceTempView(name)
        elif name.lower() in dataset_names and not spark.catalog.tableExists(name):
            datasets.load(name.lower()).createTempView(name)


def run_sql_cell(text: str, variables: Mapping[str, Any]) -> None:
    """Run the statement in `text`, and show its rows if it has a result."""
    if not (statement := sql.clean_statement(text)):
        raise UserFacingError("Write a SQL query on the lines below `%%sql`.")
    spark = memory.lesson_spark()
    _register_views(spark, statement, variables)
    result = spark.sql(statement)
    if result.columns:
        reveal(result)


def enable_sql_cells(check_answer: Callable[[str, str], None] | None = None) -> None:
    """Register `%%sql`. With an exercise's key after it, the cell is passed to `check_answer`."""
    if not (shell := get_ipython_shell()):
        return

    def run_magic(line: str, cell: str) -> None:
        key = line.strip()
        if not key:
            run_sql_cell(cell, shell.user_ns)
        elif check_answer and key.isidentifier():
            check_answer(key, cell)
        else:
            raise UserFacingError("Start the query on the line below `%%sql`.")

    # IPython would otherwise evaluate `{...}` and `$name` in the first line as Python.
    run_magic._ipython_magic_no_var_expand = True  # type: ignore[attr-defined]
    shell.register_magic_function(run_magic, magic_kind="cell", magic_name="sql")
