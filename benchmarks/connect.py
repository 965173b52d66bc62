"""The `bulk` comparison on Spark Connect, where the library's functions are UDFs too."""

import os
import tempfile
from pathlib import Path

from benchmarks import bulk, inputs
from sparknames.course.elsewhere import spark_connect

_GOALS = {"normalize": 1, "clean_name": 1.2, "match_key": 1.2, "loose_key": 1.2}


def run_benchmark(quick: bool) -> None:
    row_count = 20_000 if quick else 2_000_000
    # The Python workers of the baseline UDFs must be able to import `benchmarks`.
    os.environ["PYTHONPATH"] = str(Path(__file__).parents[1])
    with (
        spark_connect(small_data=False) as spark,
        tempfile.TemporaryDirectory() as temporary_directory,
    ):
        names = inputs.generate_names(spark, Path(temporary_directory), row_count, 0.1)
        bulk.print_comparison(f"Spark Connect, {row_count:,} names, 10% not ASCII", names, _GOALS)
