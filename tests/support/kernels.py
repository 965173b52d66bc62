"""Run a notebook's cells in a Jupyter kernel, and time them."""

import contextlib
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from tests.support import ROOT

NOTEBOOK_DIRECTORY = ROOT / "notebooks"


def read_code_cells(notebook: Path) -> list[Any]:
    cells = nbformat.read(notebook, as_version=4).cells
    return [cell for cell in cells if cell.cell_type == "code"]


def run_cell(client: Any, source: str) -> tuple[float, str]:
    """Execute `source`, and return the elapsed seconds and its text output."""
    output_parts = []

    def collect_output(message: dict[str, Any]) -> None:
        content = message["content"]
        output_parts.append(content.get("text") or content.get("data", {}).get("text/plain", ""))

    start = time.perf_counter()
    reply = client.execute_interactive(source, output_hook=collect_output, timeout=900)["content"]
    if reply["status"] != "ok":
        raise RuntimeError(f"{reply['ename']}: {reply['evalue']}\nin the cell\n{source}")
    return time.perf_counter() - start, "".join(output_parts)


@contextlib.contextmanager
def start_kernel(working_directory: Path, environment: dict[str, str]) -> Iterator[tuple[Any, int]]:
    """Start a kernel of this interpreter, and yield its client and its process id."""
    manager: Any = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    manager.start_kernel(cwd=str(working_directory), env=environment, stderr=subprocess.DEVNULL)
    client = manager.blocking_client()
    try:
        client.start_channels()
        client.wait_for_ready()
        yield client, manager.provisioner.pid
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
