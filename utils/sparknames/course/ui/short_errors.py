"""Replace long Spark errors and tracebacks with short, actionable messages."""

import linecache
import logging
import re
import traceback
from types import TracebackType
from typing import Any

from sparknames.course import memory
from sparknames.course.pandas_tips import get_pandas_tip
from sparknames.errors import UserFacingError

_MAX_MESSAGE_LENGTH = 400
_STILL_RUNNING_MESSAGE = (
    "Interrupted, but Spark is still working. Java cannot interrupt a regular expression that "
    "backtracks. To stop it, choose Kernel > Restart Kernel, then Run > Run All Above Selected "
    "Cell. Your progress is saved."
)
_ERROR_CONDITION_PATTERN = re.compile(r"\[([A-Z][A-Z_0-9]+(?:\.[A-Z_0-9]+)*)\]")


def is_spark_error(error: BaseException) -> bool:
    return type(error).__module__.split(".")[0] in ("pyspark", "py4j")


def get_error_name(error: BaseException) -> str:
    """Return Spark's error condition, such as DIVIDE_BY_ZERO, or else the class name."""
    match = _ERROR_CONDITION_PATTERN.search(str(error)) if is_spark_error(error) else None
    return match.group(1) if match else type(error).__name__


def summarize_error(error: BaseException) -> str:
    """Return the message of `error`, without JVM stack traces, query plans or paths."""
    if isinstance(error, UserFacingError):
        return str(error)
    lines = [line for line in str(error).splitlines() if line.strip()] or [""]
    if not is_spark_error(error):
        text = f"{type(error).__name__}: {lines[0]}"
    elif "java.lang.OutOfMemoryError" in str(error):
        text = "Spark ran out of memory. Use fewer rows, or `limit` them before you collect."
    elif type(error).__name__ == "PythonException":
        # A worker's Python traceback comes first, and its last unindented line is the error.
        exception_lines = [
            line for line in lines if re.match(r"\s{0,2}[\w.]+(Error|Exception)\b", line)
        ]
        text = f"Your Python function failed on a row. {(exception_lines or lines)[-1].strip()}"
    elif match := _ERROR_CONDITION_PATTERN.search(str(error)):
        text = str(error)[match.start() :].splitlines()[0]
    else:
        text = next((line for line in lines if line.startswith((": ", "py4j."))), lines[0])
        text = re.sub(r"^(: )?([a-z0-9]+\.)+(?=[A-Z])", "", text)
    text = re.sub(r"\s*SQLSTATE: .*|#\d+L?\b", "", text).rstrip("; ")
    return text if len(text) <= _MAX_MESSAGE_LENGTH else text[:_MAX_MESSAGE_LENGTH] + "…"


def _format_short_traceback(
    shell: Any, error: BaseException, error_traceback: TracebackType
) -> list[str] | None:
    """Return the lines that replace the traceback of `error`, or None to keep the traceback."""
    if isinstance(error, KeyboardInterrupt):
        memory.cancel_jobs()
        return [
            "Interrupted. You can run this cell again."
            if memory.wait_until_idle()
            else _STILL_RUNNING_MESSAGE
        ]
    if tip := get_pandas_tip(error):
        summary, suggestion = summarize_error(error), tip
    elif is_spark_error(error):
        suggestion = "For Spark's whole message, run: import sys; print(sys.last_value)"
        summary = f"{type(error).__name__}: {summarize_error(error)}"
    elif type(error) is NameError:
        suggestion = (
            "Check the spelling. If an earlier cell makes that name, it has not run since the "
            "kernel started: choose Run > Run All Above Selected Cell."
        )
        summary = summarize_error(error)
    else:
        return None
    cell_lines = [
        f"Line {line_number}: {linecache.getline(frame.f_code.co_filename, line_number).strip()}"
        for frame, line_number in traceback.walk_tb(error_traceback)
        if frame.f_globals is shell.user_global_ns
    ]
    return [summary, *cell_lines[-1:], suggestion]


def _is_connection_error(error: BaseException | None) -> bool:
    while error:
        if isinstance(error, ConnectionError) or type(error).__name__ == "Py4JNetworkError":
            return True
        # A plain Py4JError with no Java trace means that the JVM sent no reply.
        if type(error).__name__ == "Py4JError" and "Trace:" not in str(error):
            return True
        error = error.__context__
    return False


def _is_not_py4j_noise(record: logging.LogRecord) -> bool:
    """Drop the tracebacks that py4j logs on interrupts and when freeing a dead JVM's objects."""
    messages = ("while sending command", "while shutting down connection")
    return not any(message in str(record.msg) for message in messages)


def load_ipython_extension(shell: Any) -> None:
    """Install an IPython exception handler that shortens the most common learner errors.

    The course's kernelspec loads it at startup, as a returning learner may skip the first cell.
    """

    def handle_exception(
        shell: Any,
        error_type: type,
        error: Any,
        error_traceback: TracebackType,
        tb_offset: int | None = None,
    ) -> None:
        # py4j notices a lost connection a moment before the JVM's process has exited.
        if memory.has_session_ended(timeout=2 if _is_connection_error(error) else 0):
            # Report the ended session as the root cause. Formatting the original error could
            # call the JVM.
            error_type, error = memory.SparkEndedError, memory.SparkEndedError()
        elif lines := _format_short_traceback(shell, error, error_traceback):
            error._render_traceback_ = lambda: lines
        shell.showtraceback((error_type, error, error_traceback), tb_offset=tb_offset)

    # Errors from the JVM share no base class with PySpark's own.
    shell.set_custom_exc((Exception, KeyboardInterrupt), handle_exception)
    # A logger's filter does not apply to the records of its child loggers.
    for logger_name in (None, "py4j.clientserver", "py4j.java_gateway"):
        logging.getLogger(logger_name).addFilter(_is_not_py4j_noise)
