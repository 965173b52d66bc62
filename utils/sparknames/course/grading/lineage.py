"""Trace the columns and tables of an answer, so that the answer can run on the grader's rows.

`df.name` is an AttributeReference: a name and an expression id, with no link back to `df`. Only a
plan that outputs that id shows whether the column was read or computed. So the grader searches the
DataFrames that still exist. A column that it cannot trace counts as computed.
"""

import gc
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from pyspark.sql import Column, DataFrame, SparkSession

from sparknames.backends.jvm.catalyst import (
    Expression,
    cache_per_jvm,
    create_expression,
    get_scala_object,
    is_classic,
    to_column,
    to_expression,
    to_scala_seq,
)
from sparknames.backends.jvm.plans import get_analyzed_plan, iterate_scala


@dataclass(frozen=True)
class BoundColumn:
    """A column of one particular DataFrame, such as `df.name`."""

    name: str
    is_unchanged: bool  # True only if the column is traced to a leaf with no computation.
    expression_id: Any

    def bind_values(self, values: Column) -> Column:
        """Return `values` under this column's expression id, by which Spark resolves the column."""
        scala_none, name = get_scala_object("scala.None"), f"_{self.expression_id.id()}"
        alias_arguments = (
            to_expression(values),
            name,
            self.expression_id,
            to_scala_seq([]),
            scala_none,
            to_scala_seq([]),
        )
        return to_column(create_expression("Alias", *alias_arguments))


def find_bound_columns(column: Column, table: DataFrame) -> list[BoundColumn]:
    """Return the bound columns that `column` reads. `table` is searched first for their source."""
    if not is_classic(table.sparkSession):
        return []
    return [
        BoundColumn(attribute.name(), _is_unchanged(attribute, table), attribute.exprId())
        for attribute in iterate_scala(to_expression(column).references())
        if attribute.nodeName() == "AttributeReference"
    ]


def _is_unchanged(attribute: Expression, table: DataFrame) -> bool:
    for candidate in chain([table], _find_live_tables(table.sparkSession)):
        plan = get_analyzed_plan(candidate)
        if plan.outputSet().contains(attribute):
            return _is_leaf_attribute(attribute, plan)
    return False


def _find_live_tables(spark: SparkSession) -> Iterator[DataFrame]:
    """Yield every DataFrame of `spark`, whether a variable, a list or a closure holds it."""
    for candidate in gc.get_objects():
        if issubclass(type(candidate), DataFrame) and candidate.sparkSession is spark:
            yield candidate


def _is_leaf_attribute(attribute: Expression, plan: Any) -> bool:
    """Return whether `attribute` is a column of a leaf of `plan`, directly or through an alias."""
    if attribute.nodeName() != "AttributeReference":
        return False
    children = list(iterate_scala(plan.children()))
    for child in children:
        if child.outputSet().contains(attribute):
            return _is_leaf_attribute(attribute, child)
    for expression in iterate_scala(plan.expressions()) if children else ():
        if expression.nodeName() == "Alias" and expression.exprId().equals(attribute.exprId()):
            return _is_leaf_attribute(expression.child(), plan)
    return not children


def reads_other_tables(df: DataFrame, tables: Sequence[DataFrame]) -> bool:
    """Return whether the plan of `df` has a leaf that none of `tables` has."""
    if not is_classic(df.sparkSession):
        return False
    known_leaves = [leaf for table in tables for leaf in _get_leaves(table)]
    return any(
        leaf.nodeName() not in ("CTERelationRef", "OneRowRelation")
        and not any(leaf.sameResult(known_leaf) for known_leaf in known_leaves)
        for leaf in _get_leaves(df)
    )


def _get_leaves(df: DataFrame) -> Iterator[Any]:
    return iterate_scala(get_analyzed_plan(df).collectLeaves())


@cache_per_jvm
def _get_cache(session_id: str) -> dict[Any, Any]:
    return {}


def get_session_cache(spark: SparkSession) -> dict[Any, Any]:
    """Return a cache for the DataFrames of `spark`, which is discarded with its JVM."""
    session: Any = spark._jsparkSession if is_classic(spark) else None
    return _get_cache(session.sessionUUID()) if session else {}
