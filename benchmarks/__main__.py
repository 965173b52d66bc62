"""Run the benchmarks and print their tables: `python run.py benchmark [PART ...] [--quick]`."""

import argparse
import os
import platform
import subprocess
import sys
from importlib import import_module

import psutil
import pyspark

from sparknames.runtime.toolchain import find_java

PARTS = (
    "startup",
    "interactive",
    "bulk",
    "linking",
    "customers",
    "scaling",
    "connect",
    "sessions",
    "workbench",
    "files",
    "sitting",
)
# Part names are a released interface. Every other part has a module of the same name.
_MODULE_NAMES = {"sitting": "all_lessons"}


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure speed and memory against baselines.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--quick", action="store_true", help="small inputs, to see that it runs")
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown_parts := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown_parts)!r}")
    if options.here:
        module_name = _MODULE_NAMES.get(options.parts[0], options.parts[0])
        import_module(f"benchmarks.{module_name}").run_benchmark(options.quick)
        return 0
    print(
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB; Python {platform.python_version()}, "
        f"Java {find_java().version[0]}, PySpark {pyspark.__version__}",
        flush=True,
    )
    # Run each part in its own process, so that none inherits a warm JVM or another part's flags.
    command = [sys.executable, "-m", "benchmarks", "--here", *["--quick"] * options.quick]
    return max(subprocess.call([*command, part]) for part in options.parts or PARTS)


if __name__ == "__main__":
    sys.exit(main())
