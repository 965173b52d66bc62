"""Lesson 01 against the same cells in a stock PySpark notebook."""

import os
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil

from benchmarks import report
from sparknames.course import datasets
from sparknames.runtime.toolchain import build_spark_environment
from tests.support.kernels import NOTEBOOK_DIRECTORY, read_code_cells, run_cell, start_kernel

_STOCK_SETUP_CELL = """
from pyspark.sql import SparkSession, functions as F
spark = SparkSession.builder.getOrCreate()
load = lambda name: spark.createDataFrame({tables}[name], {schema!r})
reveal = lambda df, rows=20: df.show(rows, truncate=False)
"""
_SCHEMA = "id int, " + ", ".join(
    f"{name} string" for name in ("name", "email", "country_code", "product_code", "comment")
)


def _measure_notebook(
    cells: list[str], timed_cells: list[str], environment: dict[str, str]
) -> tuple[list[float], str]:
    """Run `cells` in a new kernel, and return its metrics and the text of its first table.

    The metrics are the seconds to the first table, the median milliseconds of `timed_cells`, and
    the final RSS in MB.
    """
    with tempfile.TemporaryDirectory() as temporary_directory:
        start = time.perf_counter()
        with start_kernel(Path(temporary_directory), environment) as (client, pid):
            run_cell(client, cells[0])
            _, first_table = run_cell(client, cells[1])
            startup_seconds = time.perf_counter() - start
            cell_seconds = {cell: run_cell(client, cell)[0] for cell in cells[2:]}
            processes = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
            memory_mb = sum(process.memory_info().rss for process in processes) / 2**20
    return [
        startup_seconds,
        1000 * median(cell_seconds[cell] for cell in timed_cells),
        memory_mb,
    ], first_table


def run_benchmark(quick: bool) -> None:
    lesson_cells = [
        cell.source for cell in read_code_cells(next(NOTEBOOK_DIRECTORY.glob("01_*.ipynb")))
    ]
    timed_cells = [
        cell
        for cell in lesson_cells[2:]
        if not any(course_feature in cell for course_feature in ("lesson.", "playground", "%%sql"))
    ]
    tables = {
        name: [*map(tuple, datasets.read_rows(name))] for name in ("first_customers", "customers")
    }
    stock_cells = [
        _STOCK_SETUP_CELL.format(tables=ascii(tables), schema=_SCHEMA),
        lesson_cells[1],
        *timed_cells,
    ]
    lesson_samples, stock_samples = [], []
    for _ in range(1 if quick else 5):
        metrics, lesson_table = _measure_notebook(lesson_cells, timed_cells, dict(os.environ))
        lesson_samples.append(metrics)
        # The stock session gets only the Java location and the loopback address.
        metrics, stock_table = _measure_notebook(
            stock_cells, timed_cells, {**os.environ, **build_spark_environment()}
        )
        stock_samples.append(metrics)
        if lesson_table.strip() not in stock_table:
            raise AssertionError(f"The first tables differ:\n{lesson_table}\n{stock_table}")

    report.print_heading("Lesson 01", "What", "Lesson", "Stock notebook", "Ratio", "Goal")
    startup_medians, latency_medians, memory_medians = (
        (
            median(sample[index] for sample in lesson_samples),
            median(sample[index] for sample in stock_samples),
        )
        for index in range(3)
    )
    for label, (lesson_value, stock_value), goal in [
        ("Kernel start to first table (s)", startup_medians, 0.3),
        ("An ordinary cell (ms)", latency_medians, 0.25),
    ]:
        report.print_row(
            label,
            lesson_value,
            stock_value,
            lesson_value / stock_value,
            report.format_maximum_goal(lesson_value / stock_value, goal),
        )
    lesson_value, stock_value = memory_medians
    report.print_row(
        "All its processes (MB)",
        round(lesson_value),
        round(stock_value),
        lesson_value / stock_value,
        report.format_maximum_goal(lesson_value, 650),
    )
