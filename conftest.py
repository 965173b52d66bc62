"""Settings for the tests, and for the kernels and JVMs that they start."""

import os
import sys

import pytest

os.environ["SPARKNAMES_PROGRESS"] = "off"  # Tests must not read or write a learner's progress.
# Disable the JVM's C2 compiler: in a test run it costs far more time than it saves.
os.environ.setdefault("SPARK_SUBMIT_OPTS", "-XX:TieredStopAtLevel=1")


def pytest_collection_modifyitems(items):
    """On Windows, skip each notebook cell that calls Spark's `df.write`."""
    if sys.platform != "win32":
        return
    for item in items:
        tags = item.cell.metadata.get("tags", []) if hasattr(item, "cell") else []
        if "needs_winutils" in tags:
            item.add_marker(pytest.mark.skip(reason="df.write needs winutils.exe on Windows"))
