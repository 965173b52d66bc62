"""Run all lessons in one JupyterLab, on one CPU with Binder's memory limit, closing no kernel."""

import os
import tempfile
from pathlib import Path

from benchmarks import report
from benchmarks.files import write_customers_file
from benchmarks.peak_memory import PeakMemoryMonitor
from tests.support import ROOT
from tests.support.kernels import read_code_cells, run_cell
from tests.support.lab import launch_lab

_LIMIT_MB = 2048
_UPLOAD_CELL_TEMPLATE = """
import sys
from pathlib import Path
sys.path.append({checkout!r})
from benchmarks.upload import run_upload_to_download
run_upload_to_download(spark, Path({path!r}), Path.cwd())
"""


def run_benchmark(quick: bool) -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    report.print_heading(
        "One sitting", "Lesson", "Run All (s)", "Peak MB, all processes", "JVMs after", "Goal (MB)"
    )
    with (
        tempfile.TemporaryDirectory() as temporary_directory,
        launch_lab(Path(temporary_directory), {"MEM_LIMIT": str(_LIMIT_MB * 2**20)}) as lab,
    ):
        upload_path = write_customers_file(Path(temporary_directory, "customers.csv"), 100_000)
        upload_cell = _UPLOAD_CELL_TEMPLATE.format(checkout=str(ROOT), path=str(upload_path))
        for notebook in sorted(lab.root.glob("notebooks/*.ipynb"))[: 2 if quick else None]:
            with PeakMemoryMonitor(lab.process.pid) as memory, lab.start_kernel() as client:
                seconds = sum(
                    run_cell(client, cell.source)[0] for cell in read_code_cells(notebook)
                )
                if notebook.name.startswith("10"):
                    seconds += run_cell(client, upload_cell)[0]
            descendants = lab.process.children(recursive=True)
            report.print_row(
                *(notebook.name[:2], round(seconds), round(memory.megabytes)),
                sum(
                    process.name().startswith("java") and process.status() != "zombie"
                    for process in descendants
                ),
                report.format_maximum_goal(memory.megabytes, _LIMIT_MB),
            )
