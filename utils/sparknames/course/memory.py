"""Manage a lesson's Spark session, and free memory for it on a small machine.

Each lesson has its own JVM. If there is not enough free memory for a new one, as on Binder, the
lesson that needs it terminates the JVMs of idle lessons, oldest first.
"""

import contextlib
import os
import subprocess
import time
from pathlib import Path

import psutil
from pyspark.sql import SparkSession

from sparknames import start_spark
from sparknames.backends import jvm
from sparknames.course.paths import find_learner_directory
from sparknames.errors import UserFacingError
from sparknames.runtime.session import get_running_session

_BYTES_PER_MB = 1024 * 1024
_KERNEL_HEADROOM_MB = 250  # Reserved for the kernels, which grow while a lesson runs.
# Below this limit, a full 1 GB heap does not fit alongside ten idle kernels.
_LOW_MEMORY_THRESHOLD_MB = 3000
_CGROUP_LIMIT_FILES = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
# This config key on a JVM's command line distinguishes a lesson's Spark from other JVMs.
_LESSON_MARKER_KEY = "spark.sparknames.lesson"

_WAREHOUSE_DIRECTORY = Path(".sparknames", "tables")

_was_started = False


class ShortOfMemory(UserFacingError):
    """Starting a JVM would exceed the memory limit and get a kernel killed."""


class SparkEndedError(UserFacingError):
    def __init__(self) -> None:
        killed = "has ended, most likely because memory was short"
        stopped = "was stopped by a call to `spark.stop()` or `stop_spark()`"
        super().__init__(
            f"This lesson's Spark {killed if jvm.was_killed() else stopped}. Choose "
            "Run > Run All Above Selected Cell, then run this cell again. Your progress is saved."
        )


def start_lesson_session(small_data: bool) -> SparkSession:
    """Start this lesson's session, or return it if it is running."""
    global _was_started
    if spark := get_running_session():
        # For a session created elsewhere, `start_spark` registers the SQL functions.
        return spark if _was_started else start_spark()
    ensure_free_memory(450 if small_data else 800)  # Peak MB of the JVM and its Python workers.
    # By default, Spark creates spark-warehouse/ in the notebooks directory.
    config = {
        _LESSON_MARKER_KEY: "true",
        "spark.sql.warehouse.dir": str(find_learner_directory() / _WAREHOUSE_DIRECTORY),
    }
    # Each sort allocates a page up front, 32 MB by default, and `link` runs about 12 sorts.
    config["spark.buffer.pageSize"] = "1m"
    if not small_data:
        # Cap the young generation, or short-lived strings expand the heap to its maximum.
        config["spark.driver.extraJavaOptions"] = "-Xms160m -Xmn96m"
    if (limit_mb := _get_memory_limit_mb()) and limit_mb < _LOW_MEMORY_THRESHOLD_MB:
        config["spark.driver.memory"] = "512m"  # Sorts then spill to disk earlier.
    spark = start_spark(small_data=small_data, config=config)
    _was_started = True
    return spark


def has_session_ended(timeout: float = 0) -> bool:
    """Return whether the lesson's session has ended. Wait up to `timeout` s for the JVM to exit."""
    if timeout and (process := jvm.get_process()):
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(timeout)
    return _was_started and get_running_session() is None


def lesson_spark() -> SparkSession:
    """Return the lesson's session, starting it on first use.

    An ended session raises instead of restarting, because existing DataFrames would be invalid.
    """
    if has_session_ended():
        raise SparkEndedError
    return get_running_session() or start_lesson_session(small_data=True)


def cancel_jobs() -> None:
    """Cancel all Spark jobs. A KeyboardInterrupt stops only Python, not the JVM."""
    with contextlib.suppress(Exception):  # There may be no JVM.
        SparkSession.active().sparkContext.cancelAllJobs()


def wait_until_idle(timeout: float = 3) -> bool:
    """Return whether the lesson's JVM stops using the CPU within `timeout` seconds."""
    if not (launcher := jvm.get_process()):
        return True
    deadline = time.monotonic() + timeout
    while not _is_tree_idle(launcher.pid):
        if time.monotonic() > deadline:
            return False
    return True


def ensure_free_memory(required_mb: int) -> None:
    """Terminate idle lessons' JVMs until `required_mb` plus headroom is free.

    Raises `ShortOfMemory` if a memory limit is set and `required_mb` cannot be freed.
    """
    while (free_mb := _get_free_memory_mb()) < required_mb + _KERNEL_HEADROOM_MB:
        if idle_jvm := next(filter(_is_kernel_idle, _list_other_lesson_jvms()), None):
            _terminate_process_tree(idle_jvm)
        elif free_mb < required_mb and _get_memory_limit_mb():
            raise ShortOfMemory(
                f"Spark needs about {required_mb} MB here, and {max(free_mb, 0):.0f} MB are free.\n"
                "Save your work, choose Kernel > Shut Down All Kernels, then run this lesson again."
            )
        else:
            return  # Without a limit, the operating system may still reclaim enough memory.


def _terminate_process_tree(root: psutil.Process) -> None:
    """Terminate `root` and its descendants. On Windows, the JVM descends from spark-submit.cmd."""
    with contextlib.suppress(psutil.Error):
        processes = [root, *root.children(recursive=True)]
        for send_signal in (psutil.Process.terminate, psutil.Process.kill):
            for process in processes:
                with contextlib.suppress(psutil.Error):
                    send_signal(process)
            # Only the parent kernel can reap `root`, so poll its memory usage instead of waiting.
            deadline = time.monotonic() + 10
            while measure_memory_mb(processes) > 20 and time.monotonic() < deadline:
                time.sleep(0.05)


def measure_memory_mb(processes: list[psutil.Process]) -> float:
    """Return the total memory of `processes` in MB, counting shared pages once (PSS)."""
    total_bytes = 0
    for process in processes:
        with contextlib.suppress(psutil.Error):  # The process may have exited.
            usage = process.memory_full_info()
            total_bytes += getattr(usage, "pss", usage.rss)
    return total_bytes / _BYTES_PER_MB


def _get_memory_limit_mb() -> float | None:
    """Return the lowest of the cgroup limits and JupyterHub's MEM_LIMIT in MB, or None."""
    raw_limits = [os.environ.get("MEM_LIMIT", "")]
    raw_limits += [
        Path(path).read_text().strip() for path in _CGROUP_LIMIT_FILES if Path(path).exists()
    ]
    total_bytes = psutil.virtual_memory().total
    return min(
        (
            int(value) / _BYTES_PER_MB
            for value in raw_limits
            if value.isdigit() and 0 < int(value) < total_bytes
        ),
        default=None,
    )


def _get_free_memory_mb() -> float:
    free_mb, limit_mb = psutil.virtual_memory().available / _BYTES_PER_MB, _get_memory_limit_mb()
    return (
        min(free_mb, limit_mb - measure_memory_mb(_list_jupyter_processes()))
        if limit_mb
        else free_mb
    )


def _get_command_line(process: psutil.Process) -> str:
    with contextlib.suppress(psutil.Error):
        return " ".join(process.cmdline())
    return ""


def _list_jupyter_processes() -> list[psutil.Process]:
    """Return the Jupyter server and its descendants.

    Searches all ancestors, because on Windows the server is not the kernel's direct parent.
    """
    servers = (
        process
        for process in psutil.Process().parents()
        if "jupyter" in _get_command_line(process) and "ipykernel" not in _get_command_line(process)
    )
    server = next(servers, psutil.Process())
    return [server, *server.children(recursive=True)]


def _list_other_lesson_jvms() -> list[psutil.Process]:
    own_descendants = psutil.Process().children(recursive=True)
    jvms = [
        process
        for process in _list_jupyter_processes()
        if _LESSON_MARKER_KEY in _get_command_line(process) and process not in own_descendants
    ]
    # On Windows the launcher scripts have the same arguments, so keep only the outermost process.
    return sorted(
        (process for process in jvms if process.parent() not in jvms),
        key=psutil.Process.create_time,
    )


def _is_kernel_idle(jvm_process: psutil.Process) -> bool:
    with contextlib.suppress(psutil.Error):
        return _is_tree_idle(jvm_process.ppid())
    return False


def _is_tree_idle(pid: int) -> bool:
    """Return whether process `pid` and its descendants use under 0.05 s of CPU in 0.5 s."""
    with contextlib.suppress(psutil.Error):
        processes = [root := psutil.Process(pid), *root.children(recursive=True)]
        initial_cpu_seconds = sum(sum(process.cpu_times()[:2]) for process in processes)
        time.sleep(0.5)
        return (
            sum(sum(process.cpu_times()[:2]) for process in processes) - initial_cpu_seconds < 0.05
        )
    return False
