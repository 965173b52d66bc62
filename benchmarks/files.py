"""Time lesson 10's workflow from upload to download, after a warm-up on a small sample."""

import csv
import os
import random
import tempfile
import time
from pathlib import Path

from benchmarks import inputs, report
from benchmarks.peak_memory import PeakMemoryMonitor
from benchmarks.upload import run_upload_to_download
from sparknames import read_table, write_table
from sparknames.course import start_lesson


def write_customers_file(path: Path, row_count: int) -> Path:
    generator, names = random.Random(row_count), inputs.generate_name_pool()
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["id", "name", "email", "city", "amount"])
        for index in range(row_count):
            name = f"{generator.choice(names)} {generator.choice('ABCDEFGHIJKLMNOP')}."
            writer.writerow([f"{index:07}", name, f"c{index}@example.com", "Leeds", index % 977])
    return path


def run_benchmark(quick: bool) -> None:
    spark, _ = start_lesson(10)
    report.print_heading("Upload to download", "Rows", "Format", "Seconds", "Peak MB", "Goal (s)")
    with tempfile.TemporaryDirectory() as temporary_directory:
        course_directory = Path(temporary_directory)
        run_upload_to_download(
            spark, write_customers_file(course_directory / "sample.csv", 100), course_directory
        )
        for row_count in (1000,) if quick else (10_000, 100_000):
            csv_path = write_customers_file(course_directory / f"{row_count}.csv", row_count)
            for extension in ("csv", "xlsx"):
                input_path = csv_path.with_suffix(f".{extension}")
                if input_path != csv_path:
                    write_table(read_table(spark, csv_path), input_path)
                with PeakMemoryMonitor(os.getpid()) as memory:
                    start = time.perf_counter()
                    export = run_upload_to_download(spark, input_path, course_directory, extension)
                    seconds = time.perf_counter() - start
                if export.rows != row_count:
                    raise AssertionError(f"expected {row_count} exported rows, got {export.rows}")
                goal = report.format_maximum_goal(seconds, 15 if row_count == 100_000 else None)
                report.print_row(
                    f"{row_count:,}", extension, seconds, round(memory.megabytes), goal
                )
