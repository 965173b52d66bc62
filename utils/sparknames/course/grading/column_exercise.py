"""Exercises whose answer computes one value for each row."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pyspark.sql import SparkSession
from pyspark.sql.types import ArrayType

from sparknames.course.grading import answer_adapters
from sparknames.course.grading.derived_rows import derive_text_rows
from sparknames.course.grading.edge_case_rows import (
    ExerciseTable,
    Rows,
    build_edge_case_rows,
    compute_complexity,
)
from sparknames.course.grading.edge_cases import EDGE_CASES_BY_COLUMN
from sparknames.course.grading.exercise import MAX_FEEDBACK_ROWS, Exercise, get_input_frame
from sparknames.course.grading.results import AnswerResult, describe_type_mismatch, to_comparable
from sparknames.course.grading.verdict import InvalidAnswerError, Verdict, VerdictStatus
from sparknames.course.ui.display import render_table

# Keyed by column count. Two columns have more edge-case rows, and cost more per row.
_VARIANT_LIMITS = {1: 2400, 2: 900}


@dataclass(kw_only=True)
class ColumnExercise(Exercise):
    """The answer is a Column, SQL, or a function of Columns or of a DataFrame.

    Each case holds the values of `schema`'s columns, then the expected value. With `is_condition`,
    NULL counts as false, as it does in a filter or a join.
    """

    cases: Rows
    schema: str = "name string"
    is_condition: bool = False

    @cached_property
    def _examples(self) -> ExerciseTable:
        """The cases without their expected values."""
        return ExerciseTable(self.schema, [tuple(case[:-1]) for case in self.cases])

    @cached_property
    def _curated_rows(self) -> Rows:
        """The inputs of the cases, then the edge-case rows."""
        examples = self._examples
        edge_case_rows = self._prepare_rows(
            examples, build_edge_case_rows(examples, self.edge_case_set, self.excluded_kinds)
        )
        return [
            *examples.rows,
            *(row for row in dict.fromkeys(edge_case_rows) if row not in examples.rows),
        ]

    def _derive_rows(self) -> Rows:
        examples = self._examples
        indexes = examples.text_indexes
        # An expected value that several cases share, such as true or "lost", identifies a branch of
        # the solution, so it labels a group of examples.
        expected_values = [repr(case[-1]) for case in self.cases]
        edge_case_sets = {
            name if name in EDGE_CASES_BY_COLUMN else "name" for name in examples.column_names
        }
        rows = derive_text_rows(
            examples.rows,
            indexes,
            self.excluded_kinds,
            self.variant_limit or _VARIANT_LIMITS[min(len(indexes), 2)],
            labels=[
                value if expected_values.count(value) > 1 else None for value in expected_values
            ],
            is_pair=len(indexes) == 2 and len(edge_case_sets) == 1,
        )
        return self._prepare_rows(examples, rows)

    @cached_property
    def input_table(self) -> ExerciseTable:
        """The cases, the edge-case rows, then the derived rows. `id` preserves their order."""
        curated_rows = {*self._curated_rows}
        derived_rows = [
            row for row in dict.fromkeys(self._derive_rows()) if row not in curated_rows
        ]
        rows = enumerate([*self._curated_rows, *derived_rows])
        return ExerciseTable(f"id int, {self.schema}", [(index, *row) for index, row in rows])

    def describe_sql_answer(self) -> str:
        names = [f"`{name}`" for name in self._examples.column_names]
        return f"an expression on the {'columns' if names[1:] else 'column'} {' and '.join(names)}"

    def get_example_values(self) -> list[Any]:
        return [value for row in self._examples.rows for value in row]

    def run_answer(self, spark: SparkSession, answer: Any) -> AnswerResult:
        input_table = self.input_table
        query = answer_adapters.build_answer_query(
            answer, get_input_frame(spark, input_table), self.key, self.is_condition
        )
        # Validate before collecting, because an answer can produce millions of values.
        if isinstance(query.schema[-1].dataType, ArrayType) and (
            type_message := describe_type_mismatch((case[-1] for case in self.cases), [[]])
        ):
            raise InvalidAnswerError(type_message)
        row_count = len(input_table.rows)
        rows = self._validate_query(query).limit(row_count + 1).collect()
        if len(rows) != row_count or len(rows[0]) != 2:
            value_count = sum(len(row) - 1 for row in rows)
            count_description = (
                "more than that" if value_count > row_count else f"{value_count} values"
            )
            raise InvalidAnswerError(
                f"The task asks for one value a row. From {row_count} rows, "
                f"your answer made {count_description}."
            )
        values = [row[1] for row in sorted(rows, key=lambda row: row[0])]
        return AnswerResult([*map(self._to_comparable, values)], values, query=query)

    def compare_results(self, result: AnswerResult, solution_result: AnswerResult) -> Verdict:
        input_table, expected = self.input_table, [case[-1] for case in self.cases]
        expected += solution_result.rows[len(expected) :]
        failures: list[tuple[Any, ...]] = [
            (*row, bool(value) if self.is_condition else value, actual)
            for row, value, actual in zip(input_table.rows, expected, result.rows, strict=True)
            if self._to_comparable(value) != self._to_comparable(actual)
        ]
        if not failures:
            return Verdict(
                VerdictStatus.CORRECT, f"All {len(expected)} cases give the expected result."
            )
        if type_message := describe_type_mismatch(expected, result.rows, result.query):
            return Verdict(VerdictStatus.INCORRECT, type_message)
        # Derived rows are artificial edits and harder to read, so list curated rows first.
        failures.sort(
            key=lambda row: (row[0] >= len(self._curated_rows), compute_complexity(row[1:-2]))
        )
        message = f"The result differs in {len(failures)} of {len(expected)} cases."
        message += (
            f" Here are the {MAX_FEEDBACK_ROWS} simplest." if failures[MAX_FEEDBACK_ROWS:] else ""
        )
        headers = [*input_table.column_names[1:], "expected", "yours"]
        shown_rows = [row[1:] for row in failures[:MAX_FEEDBACK_ROWS]]
        return Verdict(VerdictStatus.INCORRECT, message, render_table(headers, shown_rows))

    def _to_comparable(self, value: Any) -> Any:
        return to_comparable(False if self.is_condition and value is None else value)
