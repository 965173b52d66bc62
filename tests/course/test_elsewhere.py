"""Test errors and cleanup of the second JVM. Lesson 06's browser test covers Connect and Scala."""

import psutil
import pytest

from sparknames.course import elsewhere, memory
from sparknames.errors import SetupError, UserFacingError

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def memory_requests(monkeypatch):
    requests = []
    monkeypatch.setattr(memory, "ensure_free_memory", requests.append)
    return requests


def test_third_jvm_is_rejected_and_interrupt_terminates_all_processes(memory_requests):
    initial_processes = set(psutil.Process().children(recursive=True))
    with pytest.raises(KeyboardInterrupt), elsewhere._launch_second_jvm(small_data=True):
        new_processes = set(psutil.Process().children(recursive=True)) - initial_processes
        with pytest.raises(UserFacingError, match="running already"), elsewhere.spark_connect():
            pass
        raise KeyboardInterrupt
    assert new_processes and memory_requests
    assert not any(process.is_running() for process in new_processes)


def test_jvm_startup_failure_includes_java_error_message(monkeypatch):
    monkeypatch.setenv("SPARK_SUBMIT_OPTS", "-Xss1z")
    with pytest.raises(SetupError, match="Java stopped .*: Invalid thread stack size"):
        elsewhere.run_scala("println(1)")
