"""Read the course's CSV files exactly as they are stored."""

import csv
from collections import deque
from pathlib import Path

from pyspark.sql import DataFrame, Row

from sparknames import small_frame
from sparknames.course import memory
from sparknames.course.paths import get_course_root
from sparknames.errors import UserFacingError

# Kept alive so that the grader can trace a column such as `load("customers").name`.
_recent_tables: deque[DataFrame] = deque(maxlen=32)


def list_datasets() -> dict[str, Path]:
    return {path.stem: path for path in sorted((get_course_root() / "data").glob("*.csv"))}


def _get_dataset_path(name: str) -> Path:
    paths_by_name = list_datasets()
    if name not in paths_by_name:
        raise UserFacingError(
            f"There is no data set {name!r}. The course has: {', '.join(paths_by_name)}."
        )
    return paths_by_name[name]


def _infer_column_type(column: str) -> tuple[type, str]:
    # Infer from the name, not the values, so that numeric codes keep their leading zeros.
    if column == "id" or column.endswith("_id"):
        return int, "int"
    return (float, "double") if column == "amount" else (str, "string")


def read_rows(name: str) -> list[Row]:
    """Read data/`name`.csv. Empty cells become None; id columns and `amount` become numbers."""
    with _get_dataset_path(name).open(encoding="utf-8", newline="") as file:
        header, *records = csv.reader(file)
    row_class, converters = Row(*header), [_infer_column_type(column)[0] for column in header]
    return [
        row_class(
            *(
                convert(cell) if cell else None
                for convert, cell in zip(converters, cells, strict=True)
            )
        )
        for cells in records
    ]


def load(name: str) -> DataFrame:
    """Return data/`name`.csv as a DataFrame, without trimming or normalizing any value.

    >>> load("first_customers").first().name
    ' Alice Smith  '
    """
    dataset_rows = read_rows(name)
    schema = ", ".join(
        f"`{column}` {_infer_column_type(column)[1]}" for column in dataset_rows[0].asDict()
    )
    _recent_tables.append(table := small_frame(memory.lesson_spark(), dataset_rows, schema))
    return table
