"""Time the upload and linking of two files, and then decisions, under Binder's memory limit."""

import os
import tempfile
import time
from pathlib import Path

from benchmarks import report
from benchmarks.interactive import LATENCY_COLUMNS, print_latency_row
from benchmarks.linking_inputs import generate_lists
from benchmarks.peak_memory import PeakMemoryMonitor
from benchmarks.upload import upload_files
from sparknames.course import start_lesson
from sparknames.course.workbench import Workbench


def _time_first_proposal(course_directory: Path, row_count: int) -> tuple[Workbench, float]:
    paths = [course_directory / f"{name}-{row_count}.csv" for name in "ab"]
    for table, path in zip(generate_lists(row_count), paths, strict=True):
        table.to_csv(path, index=False)
    spark, _ = start_lesson(10)
    start = time.perf_counter()
    bench = Workbench(upload_files(spark, course_directory, *paths))
    bench.job.get_review()
    bench.candidates.refresh_output()
    return bench, time.perf_counter() - start


def run_benchmark(quick: bool) -> None:
    os.environ["MEM_LIMIT"] = str(2 * 2**30)
    row_count = 1000 if quick else 100_000
    with tempfile.TemporaryDirectory() as temporary_directory:
        _time_first_proposal(Path(temporary_directory), 100)  # The lesson opens its samples first.
        with PeakMemoryMonitor(os.getpid()) as memory:
            bench, seconds = _time_first_proposal(Path(temporary_directory), row_count)
        report.print_heading(
            "Two files to the first proposal", "Rows each", "Seconds", "Peak MB", "Goal"
        )
        report.print_row(
            f"{row_count:,}",
            seconds,
            round(memory.megabytes),
            report.format_maximum_goal(seconds, 20),
        )

        for name in ("file", "second_file", "audit", "policy", "groups", "join", "export"):
            getattr(bench, name)
        review_panel = bench.candidates
        report.print_heading("With every panel open (ms)", *LATENCY_COLUMNS)
        print_latency_row(
            "A decision",
            [lambda: review_panel.handle_action("yes", review_panel.card.pair)] * 100,
            200,
        )
