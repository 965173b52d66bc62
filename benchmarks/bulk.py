"""`normalize`, the keys and `audit` against the fastest UDF, in a default session."""

import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from benchmarks import baselines, inputs, report
from benchmarks.default_session import start_default_session
from benchmarks.udf_comparison import FUNCTIONS, get_fastest_udf, measure_speedup, time_against_udfs
from sparknames import audit
from sparknames.course.measuring import time_jobs

_KEY_GOALS = dict.fromkeys(("clean_name", "match_key", "loose_key"), 2.5)
_GOALS = {
    0.1: {"normalize": 4, **_KEY_GOALS, "audit": 2},
    1.0: {"normalize": 3, **_KEY_GOALS, "audit": 2},
}


def print_comparison(
    title: str, df: DataFrame, goals: Mapping[str, float], functions: Iterable[str] = FUNCTIONS
) -> None:
    report.print_heading(
        f"{title} (seconds)",
        *("Function", "Bare scan", "PySpark", "SQL", "Fastest UDF", "Times as fast", "Goal"),
    )
    for function_name in functions:
        seconds = time_against_udfs(df, function_name)
        udf_label, udf_seconds = get_fastest_udf(seconds)
        speedup = udf_seconds / max(seconds["PySpark"], seconds.get("SQL", 0))
        report.print_row(
            *(f"`{function_name}`", seconds["scan"], seconds["PySpark"], seconds.get("SQL", "")),
            *(
                f"{udf_seconds:.2f} ({udf_label[:-4]})",
                f"{speedup:.1f}",
                report.format_minimum_goal(speedup, goals.get(function_name)),
            ),
        )


def _print_baseline_comparison(
    df: DataFrame, function_name: str, non_ascii_fraction: float
) -> None:
    label, baseline, goals = {
        "normalize": ("Spark 4.4's way", baselines.normalize_every_row, {0.1: 1.4}),
        "match_key": ("A plain pandas UDF", baselines.make_plain_key_udf(), {0.1: 4, 1: 2.5}),
    }[function_name]
    speedup = measure_speedup(df, function_name, baseline(F.col("name")))
    report.print_heading("The same names", "Function", "Against", "Times as fast", "Goal")
    report.print_row(
        f"`{function_name}`",
        label,
        f"{speedup:.1f}",
        report.format_minimum_goal(speedup, goals.get(non_ascii_fraction)),
    )


def _print_multi_column_audit(names: DataFrame, directory: Path) -> None:
    path, columns = str(directory / "wide.parquet"), [f"name{index}" for index in range(10)]
    names.select([F.col("name").alias(column) for column in columns]).write.parquet(path)
    wide = names.sparkSession.read.parquet(path)
    report.print_heading("`audit` (seconds)", "Rows", "Ten columns", "Ten audits", "Ratio", "Goal")
    for df in (wide, wide.limit(1000).localCheckpoint()):
        jobs = {
            "combined": lambda df=df: audit(df).collect(),
            "separate": lambda df=df: [audit(df, column).collect() for column in columns],
        }
        combined_seconds, separate_seconds = time_jobs(jobs).seconds.values()
        speedup = separate_seconds / combined_seconds
        report.print_row(
            f"{df.count():,}",
            combined_seconds,
            separate_seconds,
            f"{speedup:.1f}",
            report.format_minimum_goal(speedup, 2),
        )


def run_benchmark(quick: bool) -> None:
    spark = start_default_session()
    row_count = 20_000 if quick else 5_000_000
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        for non_ascii_fraction, goals in _GOALS.items():
            names = inputs.generate_names(spark, directory, row_count, non_ascii_fraction)
            print_comparison(
                f"{row_count:,} names, {non_ascii_fraction:.0%} not ASCII",
                names,
                goals,
                FUNCTIONS[:1],
            )
            _print_baseline_comparison(names, "normalize", non_ascii_fraction)
            # At the full row count, the other functions' UDFs would take 15 minutes.
            names = inputs.generate_names(
                spark, directory, reduced_row_count := row_count * 2 // 5, non_ascii_fraction
            )
            print_comparison(
                f"{reduced_row_count:,} names, {non_ascii_fraction:.0%} not ASCII",
                names,
                goals,
                FUNCTIONS[1:],
            )
            _print_baseline_comparison(names, "match_key", non_ascii_fraction)
        _print_multi_column_audit(
            inputs.generate_names(spark, directory, row_count // 10, 0.1), directory
        )
        messy_names = inputs.generate_names(
            spark, directory, row_count // 10, 0.5, messy_fraction=1
        )
        print_comparison(f"{row_count // 10:,} names, every one messy", messy_names, {})
        print_comparison(
            f"{row_count // 250:,} long comments",
            inputs.generate_comments(spark, directory, row_count // 250),
            {},
        )
        print_comparison("1,000 names", inputs.generate_names(spark, directory, 1000, 0.1), {})
