"""`link`, `group_pairs` and `problems` on a classic session and over Connect, small and large."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from benchmarks import report
from benchmarks.default_session import start_default_session
from benchmarks.linking_inputs import generate_lists
from sparknames import group_pairs, link, problems, stop_spark
from sparknames.course.elsewhere import spark_connect
from sparknames.course.measuring import checksum, time_jobs

# Other locales than in the `linking` part, with few enough names that many repeat.
_LOCALES = ("ru_RU", "el_GR", "uk_UA", "ar_AA", "he_IL", "ja_JP", "th_TH", "en_US", "pt_PT")


def _make_jobs(
    spark: SparkSession, directory: Path, row_count: int
) -> dict[str, Callable[[], Any]]:
    paths = [directory / f"{side}-{row_count}" for side in ("left", "right")]
    for table, path in zip(generate_lists(row_count, _LOCALES), paths, strict=True):
        table.to_parquet(path)
    email = F.format_string("c%s@example.com", "id")
    left, right = (spark.read.parquet(str(path)).withColumn("email", email) for path in paths)
    pairs_path = str(directory / "pairs")
    return {
        "`link`": lambda: link(left, right).write.parquet(pairs_path, mode="overwrite"),
        "`group_pairs`": lambda: group_pairs(
            spark.read.parquet(pairs_path), same_list=False
        ).count(),
        "`link`, one list with e-mail": lambda: checksum(
            link(right, also="email"), F.col("reason")
        ),
        "`problems`": lambda: checksum(right, problems("name")),
    }


def _time_session(spark: SparkSession, row_counts: tuple[int, ...]) -> dict[tuple[str, int], float]:
    with tempfile.TemporaryDirectory() as temporary_directory:
        return {
            (name, row_count): seconds
            for row_count in row_counts
            for name, seconds in time_jobs(
                _make_jobs(spark, Path(temporary_directory), row_count), 1
            ).seconds.items()
        }


def run_benchmark(quick: bool) -> None:
    row_counts = (100,) if quick else (1000, 50_000)
    classic_seconds = _time_session(start_default_session(), row_counts)
    stop_spark()
    with spark_connect(small_data=False) as spark:
        connect_seconds = _time_session(spark, row_counts)
    report.print_heading("Each kind of session (seconds)", "What", "Rows", "Classic", "Connect")
    for name, row_count in classic_seconds:
        report.print_row(
            name,
            f"{row_count:,}",
            classic_seconds[name, row_count],
            connect_seconds[name, row_count],
        )
