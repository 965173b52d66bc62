"""`sparknames doctor`: check this machine, and print the fix for each failure."""

import os
from importlib import import_module
from importlib.util import find_spec

from sparknames.errors import SetupError
from sparknames.runtime.diagnostics import (
    SPARK_CHECKS,
    DiagnosticCheck,
    DiagnosticResult,
    OptionalComponentMissing,
    run_checks,
)

_COURSE_PACKAGES = ("jupyterlab", "ipykernel", "ipywidgets", "anywidget", "psutil")


def get_course_setup_error() -> str | None:
    """Return an error message if `sparknames.course` cannot run in this environment, else None."""
    if missing_packages := [name for name in _COURSE_PACKAGES if not find_spec(name)]:
        return (
            f"The lessons need {', '.join(missing_packages)}.\n"
            "Install sparknames again as you did before, with the extra [course]."
        )
    try:
        import_module("sparknames.course")
    except SetupError as error:  # This Python is too old for the course.
        return str(error)
    return None


def _check_widgets_if_installed() -> str:
    if message := get_course_setup_error():
        raise OptionalComponentMissing(message)
    from sparknames.course.setup_check import check_widgets

    return check_widgets()


def run_doctor() -> int:
    """Print one line per check. Return the exit code: 1 if any check failed, else 0."""
    # Force a local session, because the checks are about this machine.
    if os.environ.pop("SPARK_REMOTE", None):
        print(
            DiagnosticResult(
                "note", "Remote", "SPARK_REMOTE is set: start_spark will use that server"
            )
        )
    has_failed = False
    for result in run_checks(
        [*SPARK_CHECKS, DiagnosticCheck("Widgets", _check_widgets_if_installed)]
    ):
        print(result, flush=True)
        has_failed |= result.status == "FAIL"
    return int(has_failed)
