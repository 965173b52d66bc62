"""Run a lesson's code over Spark Connect or in Scala, in a second JVM scoped to one cell."""

import contextlib
import os
import re
import secrets
import socket
import tempfile
import threading
from collections.abc import Iterator
from typing import Any

from pyspark.sql import SparkSession

from sparknames import register_functions
from sparknames.backends.jvm import Jvm
from sparknames.course import memory
from sparknames.errors import UserFacingError
from sparknames.runtime.launch import launch_jvm

_REQUIRED_MEMORY_MB = 650  # Enough for either JVM with its helper processes.
_SECOND_JVM_LOCK = threading.Lock()
_EXCLUDED_ENVIRONMENT_VARIABLES = (
    "SPARK_REMOTE",
    "SPARK_API_MODE",
    "PYSPARK_GATEWAY_PORT",
    "PYSPARK_SUBMIT_ARGS",
)
_READY_MARKER, _BEGIN_MARKER, _END_MARKER = "<<ready>>", "<<begin>>", "<<end>>"
# Matches the prompts, comments and stack frames that the REPL prints around an error message.
_REPL_NOISE = re.compile(rf"(?m)^(scala>.*|// .*|\s+(at |\.\.\. ).*|{_BEGIN_MARKER}|)\n")


class ScalaError(UserFacingError, RuntimeError):
    """The Scala code did not compile, or it threw an exception."""


@contextlib.contextmanager
def spark_connect(*, small_data: bool = True) -> Iterator[SparkSession]:
    """Yield a session on a private Spark Connect server, which stops when the `with` block ends.

    Inside the block `F.col` and other functions build Connect columns, valid only in this session.
    """
    token, port = secrets.token_hex(24), _find_free_port()
    with _launch_second_jvm(small_data) as server_jvm:
        server_jvm.start_session(
            {
                "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
                "spark.connect.grpc.binding.address": "127.0.0.1",
                "spark.connect.grpc.binding.port": str(port),
                "spark.connect.authenticate.token": token,
            }
        )
        # PySpark would set SPARK_CONNECT_MODE_ENABLED and never unset it, which breaks the
        # lesson's classic session.
        with _override_environment(SPARK_CONNECT_MODE_ENABLED="1", no_grpc_proxy="localhost"):
            # Without TLS, the client sends a token to the host "localhost" only.
            remote_session = SparkSession.builder.remote(
                f"sc://localhost:{port}/;token={token}"
            ).create()
            remote_session.release_session_on_close = False  # type: ignore[attr-defined]
            try:
                register_functions(remote_session)
                yield remote_session
            finally:
                remote_session.stop()


def run_scala(code: str) -> str:
    """Run `code` in a new spark-shell, and return what it printed."""
    # The first `println` takes the line of `%%scala`, so that error line numbers match the cell.
    source = f'println("{_BEGIN_MARKER}")\n{code}\nprintln("{_END_MARKER}")'
    with _launch_second_jvm(small_data=True) as jvm:
        raw_output = _run_spark_shell(
            jvm,
            f':silent\nprintln("{_READY_MARKER}")\n'
            f":paste < END_OF_CELL\n{source}\nEND_OF_CELL\n:quit\n",
        )
    cell_output = raw_output.replace("\r\n", "\n").rpartition(f"{_READY_MARKER}\n")[2]
    if match := re.search(f"{_BEGIN_MARKER}\n(.*){_END_MARKER}\n", cell_output, re.DOTALL):
        return match[1]
    error_message = (
        _REPL_NOISE.sub("", cell_output + "\n").strip().replace("<pastie>", "cell.scala")
    )
    raise ScalaError(error_message or "The shell stopped before the end of the cell.")


def _run_spark_shell(jvm: Jvm, input_text: str) -> str:
    """Run spark-shell's main loop in `jvm` on `input_text`, and return its output."""
    java, repl = jvm.gateway.jvm.java, jvm.gateway.jvm.org.apache.spark.repl
    buffer = java.io.ByteArrayOutputStream()
    stdout = java.io.PrintStream(buffer, True, "UTF-8")
    java.lang.System.setOut(stdout)
    stdin = java.io.BufferedReader(java.io.StringReader(input_text))
    shell = repl.SparkILoop(stdin, java.io.PrintWriter(stdout, True))
    arguments = jvm.gateway.new_array(java.lang.String, 1)
    arguments[0] = "-usejavacp"
    getattr(getattr(repl, "Main$"), "MODULE$").doMain(arguments, shell)
    return buffer.toString("UTF-8")


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext sparknames.course.elsewhere` adds the cell magic `%%scala`."""

    def run_scala_cell(line: str, cell: str) -> None:
        """Run this cell in a new spark-shell, and show what it prints."""
        print(run_scala(cell), end="")

    shell.register_magic_function(run_scala_cell, "cell", "scala")


@contextlib.contextmanager
def _launch_second_jvm(small_data: bool) -> Iterator[Jvm]:
    """Launch a JVM. When the block exits, even on error, remove its processes and files."""
    with contextlib.ExitStack() as stack:
        if not _SECOND_JVM_LOCK.acquire(blocking=False):
            raise UserFacingError(
                "A second JVM is running already. Let its `with` block end first."
            )
        stack.callback(_SECOND_JVM_LOCK.release)
        memory.ensure_free_memory(_REQUIRED_MEMORY_MB)
        warehouse_directory = stack.enter_context(tempfile.TemporaryDirectory(prefix="sparknames-"))
        spark_config = {
            "spark.master": "local[1]" if small_data else "local[*]",
            "spark.driver.memory": "512m",  # Spark refuses to start with much less.
            "spark.driver.extraJavaOptions": "-Dscala.color=false",
            "spark.sql.catalogImplementation": "in-memory",
            "spark.sql.warehouse.dir": warehouse_directory,
        }
        with _override_environment(**dict.fromkeys(_EXCLUDED_ENVIRONMENT_VARIABLES)):
            jvm, _ = launch_jvm(spark_config, small_data)
        stack.callback(jvm.stop)
        yield jvm


@contextlib.contextmanager
def _override_environment(**values: str | None) -> Iterator[None]:
    """Set environment variables for the duration of the block. A value of None unsets one."""

    def update_environment(changes: dict[str, str | None]) -> None:
        for name, value in changes.items():
            os.environ.pop(name, None)
            if value is not None:
                os.environ[name] = value

    original_values = {name: os.environ.get(name) for name in values}
    update_environment(values)
    try:
        yield
    finally:
        update_environment(original_values)


def _find_free_port() -> int:
    with socket.socket() as probe_socket:
        probe_socket.bind(("127.0.0.1", 0))
        return probe_socket.getsockname()[1]
