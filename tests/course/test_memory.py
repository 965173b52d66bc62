"""Test lessons in real kernels of one JupyterLab server, with and without a memory limit."""

import contextlib
import subprocess
import sys
import time

import psutil
import pytest

from sparknames.course import memory
from tests.support.kernels import run_cell
from tests.support.lab import launch_lab

START_LESSON_CODE = "from sparknames.course import *\nspark, lesson = start_lesson(1)\n"
# Sets a limit under which a new JVM fits only after another lesson's JVM is terminated.
SET_MEMORY_LIMIT_CODE = """
import os
from sparknames.course import memory
used_mb = memory.measure_memory_mb(memory._list_jupyter_processes())
os.environ["MEM_LIMIT"] = str(round((used_mb + 350) * 2**20))
"""
RECOVERY_MESSAGE = "Run All Above Selected Cell"


def get_traceback(kernel, source):
    return "".join(kernel.execute_interactive(source, timeout=300)["content"]["traceback"])


@pytest.mark.slow
def test_idle_jvm_is_terminated_only_when_mem_limit_is_set(tmp_path):
    with (
        launch_lab(tmp_path) as lab,
        lab.start_kernel() as first_kernel,
        lab.start_kernel() as second_kernel,
    ):
        run_cell(
            first_kernel, START_LESSON_CODE + "names = [load('first_customers')]\nlesson.finish()"
        )
        run_cell(
            second_kernel, START_LESSON_CODE + "from sparknames import stop_spark\nstop_spark()"
        )
        assert run_cell(first_kernel, "names[0].count()")[1] == "4"

        run_cell(second_kernel, SET_MEMORY_LIMIT_CODE + START_LESSON_CODE)
        for source in (
            "names[0].count()",
            "reveal(names[0])",
            "load('customers')",
            "from pyspark.sql import functions as F\nF.lower('name')",
            "lesson.check('quiet_name', 'trim(lower(name))')",
        ):
            assert RECOVERY_MESSAGE in get_traceback(first_kernel, source), source
        assert run_cell(first_kernel, START_LESSON_CODE + "load('first_customers').count()")[
            1
        ].endswith("4")


def test_mem_limit_without_idle_jvm_raises_short_of_memory(monkeypatch):
    used_mb = memory.measure_memory_mb(memory._list_jupyter_processes())
    monkeypatch.setenv("MEM_LIMIT", str(round((used_mb + 100) * 2**20)))
    monkeypatch.setattr(memory, "_list_other_lesson_jvms", list)
    with pytest.raises(memory.ShortOfMemory, match="needs about 450 MB"):
        memory.ensure_free_memory(450)


def test_free_memory_does_not_query_swap(monkeypatch):
    monkeypatch.delattr(psutil, "swap_memory")  # On Windows it can raise.
    assert memory._get_free_memory_mb() > 0


@pytest.mark.skipif(sys.platform == "win32", reason="the launcher is a shell script")
def test_terminating_launcher_script_also_terminates_child_jvm():
    """On Windows, spark-submit.cmd stays alive as the JVM's parent."""
    command = ["sh", "-c", "sleep 60 & echo $!; wait"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as launcher:
        child = psutil.Process(int(launcher.stdout.readline()))
        memory._terminate_process_tree(psutil.Process(launcher.pid))
        assert launcher.stdout.read() == b""  # The child would hold the pipe open.
    with contextlib.suppress(psutil.NoSuchProcess):
        assert child.status() == psutil.STATUS_ZOMBIE


@pytest.mark.slow
def test_under_a_memory_limit_only_the_three_most_recent_kernels_are_kept(tmp_path):
    with launch_lab(tmp_path, {"MEM_LIMIT": str(2 * 2**30)}) as lab:
        kernel_ids = []
        for _ in range(4):
            with lab.start_kernel() as kernel:
                run_cell(kernel, "pass")
                kernel_ids += {entry["id"] for entry in lab.request("api/kernels")} - {*kernel_ids}
        deadline = time.monotonic() + 60
        while len(kernels := lab.request("api/kernels")) > 3:
            assert time.monotonic() < deadline
            time.sleep(0.2)
        assert {kernel["id"] for kernel in kernels} == set(kernel_ids[1:])
