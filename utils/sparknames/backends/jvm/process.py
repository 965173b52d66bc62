"""Start and stop Spark's JVM, and query its component versions."""

import contextlib
import os
import re
import subprocess
import sys
import threading
from collections.abc import Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from pyspark.sql import SparkSession

from sparknames.backends.jvm.catalyst import get_gateway, get_java_class, get_spark_context_class
from sparknames.errors import SetupError

_was_killed = False


class Jvm:
    """A JVM with Spark on its class path and its output in `log`. It exits with this process."""

    def __init__(self, settings: Mapping[str, str], log: Path) -> None:
        self.log = log
        gateway_future: Future[Any] = Future()

        def run_launcher() -> None:
            try:
                gateway_future.set_result(self._launch_gateway(settings))
            except Exception as error:
                gateway_future.set_exception(error)
            else:
                # Reap the process, or ipykernel waits for it until Jupyter kills the kernel, before
                # `atexit` runs.
                if process := gateway_future.result().proc:
                    process.wait()

        try:
            # Launch in a thread, since an interrupt inside `launch_gateway` would orphan the JVM.
            threading.Thread(target=run_launcher, daemon=True).start()
            self.gateway = gateway_future.result()
        except KeyboardInterrupt:
            gateway_future.add_done_callback(lambda _: _stop_gateway(gateway_future.result()))
            raise

    def _launch_gateway(self, settings: Mapping[str, str]) -> Any:
        from pyspark import SparkConf
        from pyspark.java_gateway import launch_gateway

        conf = SparkConf(loadDefaults=False).setAll(list(settings.items()))
        with self.log.open("ab") as output:
            try:
                return launch_gateway(conf, {"stdout": output, "stderr": output})
            except RuntimeError:
                raise SetupError(
                    f"Java stopped while Spark was starting: {self._read_first_error()}\n"
                    "Check JAVA_TOOL_OPTIONS, _JAVA_OPTIONS, PYSPARK_SUBMIT_ARGS and your Spark "
                    "settings; `sparknames doctor` checks the rest."
                ) from None

    def _read_first_error(self) -> str:
        lines = self.log.read_text(encoding="utf-8", errors="replace").splitlines()
        error_lines = (line for line in lines if re.match(r"(?!WARN|Picked up)\s*\S", line))
        return next(error_lines, "its log has no error message.")[:300]

    def attach_to_pyspark(self) -> None:
        """Make PySpark use this JVM instead of launching another."""
        context_class = get_spark_context_class()
        if hasattr(context_class, "_gateway") and hasattr(context_class, "_jvm"):
            context_class._gateway, context_class._jvm = self.gateway, self.gateway.jvm
        else:
            self.stop()  # These private attributes are missing, so let PySpark launch the JVM.

    def start_session(self, settings: Mapping[str, str]) -> None:
        """Start a session without PySpark, keeping `settings` off the command line."""
        builder = self.gateway.jvm.org.apache.spark.sql.SparkSession.builder()
        builder.config(dict(settings)).getOrCreate()

    def stop(self) -> None:
        _stop_gateway(self.gateway)


def _stop_gateway(java_gateway: Any) -> None:
    java_gateway.shutdown()
    # The JVM exits when its stdin closes, but a forked child may also hold that pipe open.
    java_gateway.proc.stdin.close()
    _terminate_process_tree(java_gateway.proc)


def _terminate_process_tree(process: subprocess.Popen[bytes]) -> None:
    """Kill the JVM after a timeout, which allows it to finish writing the start-up cache."""
    if sys.platform == "win32":
        # `process` is spark-submit.cmd. Terminating it would leave its child, the JVM, running.
        try:
            process.wait(15)
        except subprocess.TimeoutExpired:
            subprocess.run(["taskkill", "/f", "/t", "/pid", str(process.pid)], capture_output=True)
    else:
        process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(120)
    process.kill()
    process.wait()


def is_running() -> bool:
    """Return whether PySpark has a JVM, including one that spark-submit provided."""
    process = get_process()
    if process and process.poll() is not None:
        shut_down_jvm()  # The JVM was killed, and PySpark holds a stale gateway.
    return get_gateway() is not None or "PYSPARK_GATEWAY_PORT" in os.environ


def get_process() -> subprocess.Popen[bytes] | None:
    """Return the process of PySpark's JVM, or None if this process did not start one."""
    return getattr(get_gateway(), "proc", None)


def shut_down_jvm() -> None:
    """Stop PySpark's JVM, if this process started it, so that another can start."""
    if (process := get_process()) is None:
        return
    global _was_killed
    _was_killed = process.poll() is not None
    _stop_gateway(get_gateway())
    context_class = get_spark_context_class()
    context_class._gateway = context_class._jvm = context_class._active_spark_context = None
    SparkSession._instantiatedSession = SparkSession._activeSession = None


def was_killed() -> bool:
    """Return whether PySpark has no JVM because the last exited without `shut_down_jvm`."""
    return not is_running() and _was_killed


def get_icu_package() -> Any:
    """Return the Java package of the ICU4J that Spark 4 bundles."""
    return get_java_class("com.ibm.icu")


def get_versions() -> dict[str, str]:
    """Return the ICU4J and Java versions of the JVM, and the Unicode version of that ICU4J."""

    def format_version(version: Any) -> str:
        return f"{version.getMajor()}.{version.getMinor()}"

    return {
        "icu": format_version(get_icu_package().util.VersionInfo.ICU_VERSION),
        "unicode": format_version(get_icu_package().lang.UCharacter.getUnicodeVersion()),
        "java": get_java_class("java.lang.System").getProperty("java.version"),
    }
