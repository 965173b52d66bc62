"""Test the errors that a real kernel shows when its JVM is stopped, killed or unresponsive."""

from pathlib import Path

import pytest

from tests.support.kernels import run_cell
from tests.support.lab import launch_lab

pytestmark = pytest.mark.slow

START_LESSON_CODE = "from sparknames.course import *\nspark, lesson = start_lesson(1)\n"
DELAYED_CALL_TEMPLATE = "import os, signal, threading\nthreading.Timer(1, lambda: {}).start()\n"
KILL_JVM_CODE = DELAYED_CALL_TEMPLATE.format("spark.sparkContext._gateway.proc.kill()")
INTERRUPT_CODE = DELAYED_CALL_TEMPLATE.format("os.kill(os.getpid(), signal.SIGINT)")
LONG_JOB_CODE = 'spark.range(10**15).where("hash(id) = id").count()'
BACKTRACKING_CODE = """spark.sql("SELECT repeat('a', 60) RLIKE '(.*){40}!'").collect()"""


def get_error_lines(kernel, source):
    message_contents = []
    reply = kernel.execute_interactive(
        source, timeout=300, output_hook=lambda message: message_contents.append(message["content"])
    )
    assert [content["text"] for content in message_contents if "text" in content] == []
    return reply["content"]["traceback"]


def test_each_failure_has_a_distinct_message_and_shutdown_removes_the_log(tmp_path):
    with launch_lab(tmp_path) as lab, lab.start_kernel() as kernel:
        run_cell(kernel, START_LESSON_CODE)
        (line,) = get_error_lines(kernel, KILL_JVM_CODE + LONG_JOB_CODE)
        assert "memory was short" in line

        run_cell(kernel, START_LESSON_CODE)
        assert "UNRESOLVED_COLUMN" in get_error_lines(kernel, "spark.range(1).select('x')")[0]
        (line,) = get_error_lines(kernel, "spark.stop()\nload('customers')")
        assert "`spark.stop()`" in line and "memory" not in line

        run_cell(kernel, START_LESSON_CODE)
        (line,) = get_error_lines(kernel, INTERRUPT_CODE + BACKTRACKING_CODE)
        assert "still working" in line and "Restart Kernel" in line

        log_path = Path(
            run_cell(kernel, "print(spark.conf.get('spark.sparknames.log'))")[1].strip()
        )
        assert log_path.is_file()
        (kernel_model,) = lab.request("api/kernels")
        lab.request(f"api/kernels/{kernel_model['id']}", "DELETE")
        assert not log_path.parent.exists()
