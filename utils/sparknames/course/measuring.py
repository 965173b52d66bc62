"""Time Column expressions against each other, for lesson 09 and the benchmarks."""

import contextlib
import io
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from statistics import median
from typing import Any

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from sparknames.course import datasets
from sparknames.course.charts import bar_chart
from sparknames.course.ui.display import View, get_ipython_shell, show_output
from sparknames.errors import UserFacingError


def many_names(
    spark: SparkSession, rows: int, non_ascii: float = 0.1, pool: Iterable[str] | None = None
) -> DataFrame:
    """Return `rows` names sampled deterministically from `pool`, or else from the customers."""
    if not (isinstance(rows, int) and rows > 0 and 0 <= non_ascii <= 1):
        raise UserFacingError(
            "Give a whole number of rows above 0, and a non_ascii share from 0 to 1."
        )
    names = list(pool or filter(None, (row[1] for row in datasets.read_rows("customers"))))

    def sample_name(ascii_only: bool) -> Column:
        candidates = [name for name in names if name.isascii() == ascii_only]
        # One delimited literal keeps the plan small; an array would need thousands of literals.
        candidate_array = F.split(F.lit("\x1e".join(candidates)), "\x1e")
        return F.get(candidate_array, F.pmod(F.hash("id"), F.lit(len(candidates))))

    is_non_ascii = F.pmod(F.xxhash64("id"), F.lit(1000)) < non_ascii * 1000
    name = F.when(is_non_ascii, sample_name(ascii_only=False)).otherwise(
        sample_name(ascii_only=True)
    )
    return spark.range(rows).select(name.alias("name"))


@dataclass(frozen=True, repr=False)
class Race:
    """The median duration and the result of each timed job, by name."""

    seconds: dict[str, float]
    results: dict[str, Any]

    @property
    def agree(self) -> bool:
        first, *others = self.results.values()
        return all(other == first for other in others)

    def chart(self) -> View:
        return bar_chart(self.seconds, title="Median time (shorter is faster)", unit="s")

    def __repr__(self) -> str:
        agreement = "the same" if self.agree else "different"
        return f"{len(self.seconds)} contenders, {agreement} results"


def checksum(df: DataFrame, column: Column) -> int | None:
    """Return the sum of the hashes of `column`, which forces Spark to evaluate every row.

    >>> names = many_names(spark, 100, non_ascii=0)
    >>> checksum(names, F.col("name")) == checksum(names, normalize("name"))
    True
    """
    return df.agg(F.sum(F.hash(column))).collect()[0][0]


def time_jobs(
    jobs: Mapping[str, Callable[[], Any]],
    rounds: int = 3,
    on_progress: Callable[[str, float], None] = lambda *_: None,
) -> Race:
    """Run `jobs` round-robin, `rounds` times after one untimed warm-up round."""
    if rounds < 1 or not jobs:
        raise UserFacingError(
            f"jobs must be non-empty and rounds >= 1; got {len(jobs)} jobs, rounds={rounds}"
        )
    durations: dict[str, list[float]] = {name: [] for name in jobs}
    results = {}
    schedule = list(jobs) * (rounds + 1)
    for completed_count, name in enumerate(schedule):
        on_progress(name, completed_count / len(schedule))
        start_time = time.perf_counter()
        results[name] = jobs[name]()
        durations[name].append(time.perf_counter() - start_time)
    on_progress("Done", 1)
    return Race({name: median(samples[1:]) for name, samples in durations.items()}, results)


def race(df: DataFrame, contenders: Mapping[str, Column], rounds: int = 3) -> Race:
    """Time each Column over all of `df`, with a progress bar in a notebook."""
    jobs = {name: partial(checksum, df, column) for name, column in contenders.items()}
    return (
        time_jobs(jobs, rounds, _create_progress_callback())
        if get_ipython_shell()
        else time_jobs(jobs, rounds)
    )


def _create_progress_callback() -> Callable[[str, float], None]:
    import ipywidgets

    from sparknames.course.ui.panel import Panel

    bar, label = ipywidgets.FloatProgress(max=1, description="Measuring"), ipywidgets.Label()
    show_output(
        Panel("A progress bar shows here while the cell runs.", [ipywidgets.HBox([bar, label])])
    )

    def update_progress(name: str, fraction: float) -> None:
        bar.value, label.value = fraction, f"{fraction:.0%} {name}"

    return update_progress


def has_python_udf(df: DataFrame) -> bool:
    """Return whether the physical plan of `df` sends rows to a Python worker."""
    with contextlib.redirect_stdout(io.StringIO()) as plan:
        df.explain()
    return "EvalPython" in plan.getvalue()
