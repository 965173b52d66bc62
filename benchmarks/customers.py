"""`link` within one table of customers: its quality, and its speed against Splink and at scale."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
from pyspark.sql import DataFrame, SparkSession

from benchmarks import linking_baselines, report
from benchmarks.customer_inputs import EVIDENCE_COLUMNS, generate_customers, measure_matches
from benchmarks.default_session import start_default_session
from sparknames import link

_SPLINK_MATCH_WEIGHT = 7.6  # A match probability of 99.5%.


def _mark_splink_matches(pairs: pd.DataFrame) -> pd.DataFrame:
    """Give Splink's pairs with a probability of at least a half a verdict, like `link`'s."""
    pairs = pairs[pairs["score"] >= 0]
    is_match = pairs["score"] >= _SPLINK_MATCH_WEIGHT
    return pairs.assign(verdict=is_match.map({True: "match", False: "review"}))


_JOBS: dict[tuple[str, str], Callable[[DataFrame], DataFrame]] = {
    ("evidence", "link"): partial(link, also=EVIDENCE_COLUMNS),
    ("evidence", "Splink"): linking_baselines.deduplicate_with_splink,
    ("names only", "link"): link,
    ("names only", "Splink"): linking_baselines.link_with_splink,
}


def _run_jobs(spark: SparkSession, row_count: int, tools: tuple[str, ...], seed: int) -> None:
    customers = generate_customers(row_count, seed)
    with tempfile.TemporaryDirectory() as temporary_directory:
        input_path, pairs_path = (str(Path(temporary_directory, name)) for name in ("in", "out"))
        customers.drop(columns="person_id").to_parquet(input_path, row_group_size=50_000)
        for (columns, tool), run_job in _JOBS.items():
            if tool not in tools:
                continue
            start = time.perf_counter()
            run_job(spark.read.parquet(input_path)).write.parquet(pairs_path, mode="overwrite")
            seconds = time.perf_counter() - start
            pairs = pd.read_parquet(pairs_path)
            recall, precision, review_count = measure_matches(
                customers, pairs if tool == "link" else _mark_splink_matches(pairs)
            )
            report.print_row(
                *(f"{row_count:,}", columns, tool, seconds),
                *(f"{recall:.1%}", f"{precision:.2%}", f"{review_count:,}"),
            )


def run_benchmark(quick: bool) -> None:
    spark = start_default_session(heap="2g")
    row_count = 2000 if quick else 200_000
    report.print_heading(
        "Duplicates among customers (the first size warms up the JVM)",
        *("Rows", "Columns", "By", "Seconds", "Recall of match", "Its precision", "To review"),
    )
    with tempfile.TemporaryDirectory() as checkpoint_directory:
        spark.sparkContext.setCheckpointDir(checkpoint_directory)  # Splink needs one.
        _run_jobs(spark, row_count // 10, ("link", "Splink"), seed=1)
        _run_jobs(spark, row_count, ("link", "Splink"), seed=2)
        _run_jobs(spark, row_count // 10, ("link",), seed=3)  # To compare the two sizes.
