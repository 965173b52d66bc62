"""Time one library function against its baseline UDFs, on one input."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

import sparknames
from benchmarks import baselines
from sparknames.course.measuring import Race, checksum, time_jobs

FUNCTIONS = ("normalize", "clean_name", "match_key", "loose_key", "audit")


def _get_round_count(function_name: str) -> int:
    # `normalize` has the shortest run times, and so the highest variance.
    return 7 if function_name == "normalize" else 3


def _collect_audit(df: DataFrame) -> dict[str, tuple[int, str]]:
    return {row[0]: (row[1], row[2]) for row in sparknames.audit(df, "name").collect()}


def make_library_jobs(df: DataFrame, function_name: str) -> dict[str, Callable[[], Any]]:
    """Return a job for each interface. Each run rebuilds its expression, as user code does."""
    if function_name == "audit":
        return {"PySpark": partial(_collect_audit, df)}
    df.createOrReplaceTempView("input")
    query = f"SELECT sum(hash({function_name}(name))) FROM input"
    return {
        "PySpark": lambda: checksum(df, getattr(sparknames, function_name)("name")),
        "SQL": lambda: df.sparkSession.sql(query).collect()[0][0],
    }


def _make_udf_jobs(df: DataFrame, function_name: str) -> dict[str, Callable[[], Any]]:
    def run_udf(udf: Any) -> Any:
        return (
            baselines.audit_with_udf(df, udf)
            if function_name == "audit"
            else checksum(df, udf("name"))
        )

    return {
        f"{kind} UDF": partial(run_udf, udf)
        for kind, udf in baselines.make_udfs(function_name).items()
    }


def _verify_results(timings: Race, function_name: str) -> dict[str, float]:
    """Raise AssertionError if the jobs' results differ. Otherwise return each job's seconds."""
    results = {label: result for label, result in timings.results.items() if label != "scan"}
    if any(result != results["PySpark"] for result in results.values()):
        raise AssertionError(f"The results for {function_name} differ: {results}")
    return timings.seconds


def time_against_udfs(df: DataFrame, function_name: str) -> dict[str, float]:
    """Return the median seconds of a bare scan, each library interface and the fastest UDF.

    Raises AssertionError if their results differ.
    """
    # A trial on a sample selects the UDF to time on all rows. The Arrow UDF is always timed too,
    # because its throughput grows with the input size.
    sample = df.sample(min(1.0, 100_000 / df.count()), 1).localCheckpoint()
    trial_seconds = _verify_results(
        time_jobs(
            make_library_jobs(sample, function_name) | _make_udf_jobs(sample, function_name),
            rounds=1,
        ),
        function_name,
    )
    udf_jobs = _make_udf_jobs(df, function_name)
    fastest_label = min(udf_jobs, key=lambda label: trial_seconds[label])
    scan = partial(checksum, df, F.col("name"))
    jobs: dict[str, Callable[[], Any]] = {
        "scan": scan,
        **make_library_jobs(df, function_name),
        **{label: udf_jobs[label] for label in (fastest_label, "Arrow UDF")},
    }
    return _verify_results(time_jobs(jobs, _get_round_count(function_name)), function_name)


def measure_speedup(df: DataFrame, function_name: str, baseline: Column) -> float:
    """Return the library function's speedup over `baseline`, for its slower interface."""
    jobs = make_library_jobs(df, function_name) | {"baseline": partial(checksum, df, baseline)}
    seconds = _verify_results(time_jobs(jobs, _get_round_count(function_name)), function_name)
    return seconds["baseline"] / max(seconds["PySpark"], seconds["SQL"])


def get_fastest_udf(seconds: dict[str, float]) -> tuple[str, float]:
    fastest_label = min(
        (label for label in seconds if label.endswith("UDF")), key=lambda label: seconds[label]
    )
    return fastest_label, seconds[fastest_label]
