"""`link` against Splink and RapidFuzz, and against itself on ten times the rows."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd
from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from benchmarks import linking_baselines, report
from benchmarks.default_session import start_default_session
from benchmarks.linking_inputs import generate_lists
from sparknames import link

# A job reads two Parquet files, and writes its pairs to a third.
LinkJob = Callable[[Path, Path, Path], None]


def _make_spark_job(
    spark: SparkSession, link_tables: Callable[[DataFrame, DataFrame], DataFrame]
) -> LinkJob:
    def run_job(left_path: Path, right_path: Path, pairs_path: Path) -> None:
        tables = (spark.read.parquet(str(path)).drop("partner") for path in (left_path, right_path))
        link_tables(*tables).write.parquet(str(pairs_path))

    return run_job


def _run_rapidfuzz(left_path: Path, right_path: Path, pairs_path: Path) -> None:
    linking_baselines.link_with_rapidfuzz(
        *map(pd.read_parquet, (left_path, right_path))
    ).to_parquet(pairs_path)


def time_link_jobs(
    spark: SparkSession, jobs: dict[str, LinkJob], row_count: int, common_fraction: float = 0
) -> dict[str, tuple[float, float]]:
    """Return each job's seconds and its recall among the three best pairs of each right row."""
    results = {}
    with tempfile.TemporaryDirectory() as temporary_directory:
        left_path, right_path = (
            Path(temporary_directory, "left"),
            Path(temporary_directory, "right"),
        )
        for table, path in zip(
            generate_lists(row_count, common_fraction=common_fraction),
            (left_path, right_path),
            strict=True,
        ):
            table.to_parquet(path, row_group_size=50_000)
        for name, run_job in jobs.items():
            start = time.perf_counter()
            run_job(left_path, right_path, pairs_path := Path(temporary_directory, name))
            seconds = time.perf_counter() - start
            rank = F.rank().over(Window.partitionBy("right_id").orderBy(F.desc("score")))
            ranked = spark.read.parquet(str(pairs_path)).dropna().withColumn("rank", rank)
            # The two rows of a true match have the same id.
            true_matches = ranked.where(
                f"rank <= 3 AND left_id = right_id AND left_id < {row_count // 2}"
            )
            results[name] = seconds, true_matches.count() / (row_count // 2)
    return results


def run_benchmark(quick: bool) -> None:
    spark = start_default_session(heap="2g")
    spark.sparkContext.setCheckpointDir((checkpoints := tempfile.TemporaryDirectory()).name)
    library_jobs = {"link": _make_spark_job(spark, link)}
    jobs = {
        **library_jobs,
        "Splink": _make_spark_job(spark, linking_baselines.link_with_splink),
        "RapidFuzz": _run_rapidfuzz,
    }
    small_size, large_size = (1000, 10_000) if quick else (100_000, 1_000_000)
    time_link_jobs(spark, jobs, small_size // 5)  # JVM warm-up.

    columns = "Names a side", "By", "Seconds", "Partners found", "Times as long", "Goal"
    report.print_heading("Linking two lists", *columns)
    for row_count in (small_size, large_size):
        results = time_link_jobs(spark, jobs, row_count)
        for name, (seconds, recall) in results.items():
            ratio = seconds / results["link"][0]
            goal = report.format_minimum_goal(ratio, None if name in library_jobs else 2)
            report.print_row(f"{row_count:,}", name, seconds, f"{recall:.1%}", f"{ratio:.1f}", goal)
        jobs.pop("RapidFuzz", None)  # All pairs of the large lists would take an hour.

    report.print_heading(
        "`link`, 2% of the rows one name", "Names a side", "Seconds", "Ratio", "Goal"
    )
    small_seconds, large_seconds = (
        time_link_jobs(spark, library_jobs, row_count, 0.02)["link"][0]
        for row_count in (small_size, large_size)
    )
    report.print_row(f"{small_size:,}", small_seconds, "", "")
    report.print_row(
        f"{large_size:,}",
        large_seconds,
        f"{large_seconds / small_seconds:.1f}",
        report.format_maximum_goal(large_seconds / small_seconds, 13),
    )
    checkpoints.cleanup()
