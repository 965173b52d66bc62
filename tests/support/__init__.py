"""Helpers for tests and benchmarks: sample text, and drivers for kernels and JupyterLab."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
CASES_DIRECTORY = ROOT / "tests" / "cases"
EXTERNAL_DATA_DIRECTORY = ROOT.parent / "shared"  # External data files, which may be absent.
