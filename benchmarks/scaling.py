"""Time against the number of rows, and the cost of building and nesting an expression."""

import tempfile
from functools import partial, reduce
from pathlib import Path

from pyspark.sql import Column
from pyspark.sql import functions as F

from benchmarks import inputs, report
from benchmarks.udf_comparison import FUNCTIONS, make_library_jobs
from sparknames import loose_key, start_spark
from sparknames.course.measuring import checksum, time_jobs


def _nest_loose_key(depth: int) -> Column:
    return reduce(lambda text, _: loose_key(text), range(depth), F.col("name"))


def run_benchmark(quick: bool) -> None:
    spark = start_spark()
    row_counts = (20_000, 1000) if quick else (20_000_000, 2_000_000, 200_000, 1000)
    with tempfile.TemporaryDirectory() as temporary_directory:
        report.print_heading(
            "Rows, 10% not ASCII (seconds)",
            "Rows",
            *(f"`{function_name}`" for function_name in FUNCTIONS),
        )
        for row_count in row_counts:
            df = inputs.generate_names(spark, Path(temporary_directory), row_count, 0.1)
            durations = (
                time_jobs({"": make_library_jobs(df, function_name)["PySpark"]}).seconds[""]
                for function_name in FUNCTIONS
            )
            report.print_row(f"{row_count:,}", *durations)

        report.print_heading(
            "`loose_key` nested, 1,000 rows (ms)", "Depth", "Build", "Build and run"
        )
        for depth in (1, 2, 4, 8):
            build_expression = partial(_nest_loose_key, depth)
            jobs = {
                "build": build_expression,
                "run": lambda build_expression=build_expression: checksum(df, build_expression()),
            }
            seconds = time_jobs(jobs, rounds=7).seconds  # type: ignore[arg-type]
            report.print_row(depth, *(round(duration * 1000) for duration in seconds.values()))
