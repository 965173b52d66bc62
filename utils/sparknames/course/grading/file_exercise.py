"""Exercises whose answer reads a file."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pyspark.sql import SparkSession

from sparknames.course.grading.derived_rows import derive_text_rows
from sparknames.course.grading.edge_case_rows import ExerciseTable, Rows
from sparknames.course.grading.results import AnswerResult, describe_type
from sparknames.course.grading.table_exercise import TableExercise
from sparknames.course.grading.verdict import UngradableAnswerError

_VARIANT_LIMIT = 1500
_REPEATED_ROW_COUNT = 10


@dataclass(kw_only=True)
class FileExercise(TableExercise):
    """The answer is a function of a path. `serialize_table` builds the file from the one table.

    The file has no edge-case rows. Its derived rows edit the column `name` and keep the other
    columns, which may describe the format.
    """

    serialize_table: Callable[[ExerciseTable], bytes]

    @cached_property
    def _curated_tables(self) -> dict[str, ExerciseTable]:
        return {**self.tables}

    def _derive_rows(self) -> Mapping[str, Rows]:
        ((name, table),) = self.tables.items()
        indexes, limit = [table.column_names.index("name")], self.variant_limit or _VARIANT_LIMIT
        derived_rows = derive_text_rows(table.rows, indexes, self.excluded_kinds, limit)
        rows = [row for row in derived_rows if row not in table.rows]
        return {name: [*rows, *rows[:_REPEATED_ROW_COUNT]]}

    def run_answer(self, spark: SparkSession, answer: Any) -> AnswerResult:
        if not callable(answer):
            raise UngradableAnswerError(
                f"The check has a file of its own, so it needs the function itself: "
                f"`def {self.key}(path)`. It was given {describe_type(answer)}."
            )
        (table,) = self.input_tables.values()
        with TemporaryDirectory() as temporary_directory:
            path = Path(temporary_directory, "customers.csv")
            path.write_bytes(self.serialize_table(table))
            result = super().run_answer(spark, lambda _: answer(str(path)))
        return replace(result, reads_other_tables=False)  # The file is an expected source.
