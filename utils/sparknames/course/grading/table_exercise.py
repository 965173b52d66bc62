"""Exercises whose answer returns a table, such as a filter, a join or an aggregation."""

import contextlib
import inspect
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pyspark.sql import DataFrame, SparkSession

from sparknames.course.grading import lineage, sql
from sparknames.course.grading.derived_rows import derive_table_rows
from sparknames.course.grading.edge_case_rows import ExerciseTable, Rows, build_edge_case_rows
from sparknames.course.grading.exercise import MAX_RESULT_ROWS, Exercise, get_input_frame
from sparknames.course.grading.results import (
    AnswerResult,
    describe_type,
    describe_type_mismatch,
    to_comparable,
)
from sparknames.course.grading.table_diff import describe_differences
from sparknames.course.grading.verdict import (
    InvalidAnswerError,
    UngradableAnswerError,
    Verdict,
    VerdictStatus,
)

# Keyed by table count. A non-equi join compares every pair of rows.
_VARIANT_LIMITS = {1: 900, 2: 90}


@dataclass(kw_only=True)
class TableExercise(Exercise):
    """The answer is a function that takes `tables` in order, or a SQL query that names them.

    `expected` is the solution's result on `tables`. Only its columns are compared, by name, so an
    answer may keep others. Row order is compared only if `is_ordered`.
    """

    tables: Mapping[str, ExerciseTable]
    expected: ExerciseTable
    is_ordered: bool = False

    @cached_property
    def _curated_tables(self) -> dict[str, ExerciseTable]:
        """The example tables, each followed by edge-case rows."""
        tables = {}
        for table_number, (name, example_table) in enumerate(self.tables.items(), start=1):
            side = 0 if len(self.tables) == 1 else min(table_number, 2)
            edge_case_rows = build_edge_case_rows(
                example_table,
                self.edge_case_set,
                self.excluded_kinds,
                side,
                first_id=1000 * table_number,
            )
            tables[name] = ExerciseTable(
                example_table.schema,
                [*example_table.rows, *self._prepare_rows(example_table, edge_case_rows)],
            )
        return tables

    def _derive_rows(self) -> Mapping[str, Rows]:
        limit = self.variant_limit or _VARIANT_LIMITS[len(self.tables)]
        return derive_table_rows(self.tables, self.excluded_kinds, limit, self.encoders)

    @cached_property
    def input_tables(self) -> dict[str, ExerciseTable]:
        """The example tables, each followed by edge-case rows and then by derived rows."""
        derived_rows = self._derive_rows()
        return {
            name: ExerciseTable(
                table.schema, [*table.rows, *self._prepare_rows(table, derived_rows[name])]
            )
            for name, table in self._curated_tables.items()
        }

    def describe_sql_answer(self) -> str:
        return describe_sql_query(self.tables)

    def get_example_values(self) -> list[Any]:
        return [value for table in self.tables.values() for row in table.rows for value in row]

    def run_answer(self, spark: SparkSession, answer: Any) -> AnswerResult:
        if not (isinstance(answer, str) or callable(answer)):
            raise UngradableAnswerError(
                f"The check has tables of its own, so it needs the function itself: "
                f"`def {self.key}({', '.join(self.tables)})`. It was given {describe_type(answer)}."
            )
        frames = {
            name: get_input_frame(spark, table).alias(name)
            for name, table in self.input_tables.items()
        }
        result = run_table_answer(spark, answer, frames)
        indexes = [find_column_index(name, result.columns) for name in self.expected.column_names]
        collected_rows = self._validate_query(result).limit(MAX_RESULT_ROWS + 1).collect()
        if len(collected_rows) > MAX_RESULT_ROWS:
            raise InvalidAnswerError(
                f"Your result has more than {MAX_RESULT_ROWS:,} rows, which is too many."
            )
        rows = [[row[index] for index in indexes] for row in collected_rows]
        other_tables = lineage.reads_other_tables(result, [*frames.values()])
        return AnswerResult(
            self._compute_comparison_key(rows), rows, reads_other_tables=other_tables, query=result
        )

    def compare_results(self, result: AnswerResult, solution_result: AnswerResult) -> Verdict:
        if result == solution_result:
            return Verdict(VerdictStatus.CORRECT, "Your result has exactly the expected rows.")
        for index, name in enumerate(self.expected.column_names):
            expected_values, actual_values = (
                [row[index] for row in run_result.rows] for run_result in (solution_result, result)
            )
            if type_message := describe_type_mismatch(expected_values, actual_values, result.query):
                return Verdict(
                    VerdictStatus.INCORRECT, f"Look at the column `{name}`. {type_message}"
                )
        expected = ExerciseTable(self.expected.schema, solution_result.rows)
        feedback = describe_differences(
            self.input_tables, self._curated_tables, expected, result.rows
        )
        return Verdict(VerdictStatus.INCORRECT, *feedback)

    def _compute_comparison_key(self, rows: Rows) -> object:
        return to_comparable(rows) if self.is_ordered else Counter(to_comparable(rows))


def describe_sql_query(tables: Mapping[str, ExerciseTable]) -> str:
    return "a query on " + " and ".join(
        f"the table `{name}` (columns: `{'`, `'.join(table.column_names)}`)"
        for name, table in tables.items()
    )


def run_table_answer(
    spark: SparkSession, answer: Any, frames: Mapping[str, DataFrame]
) -> DataFrame:
    """Return the DataFrame that `answer`, a function or a SQL query, computes from `frames`."""
    result = (
        sql.run_query(spark, answer, frames)
        if isinstance(answer, str)
        else _call_with_tables(answer, frames)
    )
    if not isinstance(result, DataFrame):
        raise InvalidAnswerError(
            f"Your function should `return` a DataFrame; it gave {describe_type(result)}."
        )
    return result


def _call_with_tables(function: Any, frames: Mapping[str, DataFrame]) -> Any:
    """Call `function` with `frames`, by keyword if it has all their names as parameters."""
    use_keywords = False
    with contextlib.suppress(ValueError):  # Some callables have no signature.
        use_keywords = set(inspect.signature(function).parameters) >= set(frames)
    return function(**frames) if use_keywords else function(*frames.values())


def find_column_index(name: str, columns: Sequence[str]) -> int:
    indexes = [index for index, column in enumerate(columns) if column.lower() == name.lower()]
    if len(indexes) != 1:
        column_list = ", ".join(f"`{column}`" for column in columns) or "none"
        raise InvalidAnswerError(
            f"The result needs exactly one column named `{name}`. Its columns: {column_list}."
        )
    return indexes[0]
