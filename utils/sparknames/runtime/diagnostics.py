"""Check Spark's prerequisites, and report a fix for each failure."""

import os
import platform
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import pyspark
from pyspark.sql import SparkSession

from sparknames.backends import jvm
from sparknames.errors import UserFacingError
from sparknames.functions import normalize
from sparknames.runtime import startup_cache, toolchain
from sparknames.runtime.frames import small_frame
from sparknames.runtime.session import start_spark


class OptionalComponentMissing(Exception):
    """An optional component is missing. This is reported as a note, not as a failure."""


@dataclass(frozen=True)
class DiagnosticCheck:
    """A check whose `run` returns a message or raises. It runs only if `dependencies` passed."""

    name: str
    run: Callable[[], str]
    fix: str = "See docs/troubleshooting.md."
    dependencies: tuple[str, ...] = ()


@dataclass(frozen=True)
class DiagnosticResult:
    status: Literal["ok", "note", "skip", "FAIL"]
    name: str
    message: str

    def __str__(self) -> str:
        prefix = f"{self.status:<6}{self.name:<9}"
        return prefix + self.message.replace("\n", "\n" + " " * len(prefix))


def _check_python() -> str:
    return f"{platform.python_version()} at {sys.executable}"


def _describe_ignored_variable(variable: str, actual_path: Path) -> str:
    configured_path = os.environ.get(variable)
    is_ignored = configured_path and Path(configured_path).resolve() != actual_path.resolve()
    return f" (not {variable}, which is {configured_path})" if is_ignored else ""


def _check_java() -> str:
    java = toolchain.find_java()
    version = ".".join(map(str, java.version))
    return f"{version} at {java.home}{_describe_ignored_variable('JAVA_HOME', java.home)}"


def _check_spark() -> str:
    home = toolchain.find_spark_home()
    return f"{pyspark.__version__} at {home}{_describe_ignored_variable('SPARK_HOME', home)}"


def _get_or_start_session() -> SparkSession:
    """Return the active session, such as a lesson's, or start a local one."""
    return SparkSession.getActiveSession() or start_spark("local[1]", small_data=True)


def _check_session() -> str:
    names = small_frame(_get_or_start_session(), [("Zoe\u0308",)], "name string")
    result = names.select(normalize("name")).collect()[0][0]
    if result != "Zo\u00eb":
        raise RuntimeError(f"normalize returned {result!a}; expected 'Zo\\xeb'")
    return "a session starts, and normalize returns the expected result"


def _check_worker() -> str:
    if not jvm.is_classic(_get_or_start_session()):
        raise OptionalComponentMissing("the Spark Connect server runs its own workers")
    context = _get_or_start_session().sparkContext
    version = context.parallelize([0], 1).map(lambda _: platform.python_version()).first()
    return f"runs Python {version}"


def _check_cache() -> str:
    if not startup_cache.get_archive_path().is_file():
        raise OptionalComponentMissing(
            "not built; `sparknames prepare` builds it, and Spark then starts faster"
        )
    return str(startup_cache.get_archive_path())


SPARK_CHECKS = [
    DiagnosticCheck("Python", _check_python),
    DiagnosticCheck("Java", _check_java),
    DiagnosticCheck("Spark", _check_spark),
    DiagnosticCheck("Session", _check_session, dependencies=("Java", "Spark")),
    DiagnosticCheck(
        "Worker",
        _check_worker,
        "Unset PYTHONPATH, and let Python and Java reach 127.0.0.1 through any firewall.",
        dependencies=("Session",),
    ),
    DiagnosticCheck("Cache", _check_cache),
]


def run_checks(checks: Iterable[DiagnosticCheck]) -> Iterator[DiagnosticResult]:
    passed: set[str] = set()
    for check in checks:
        if unmet_dependencies := [name for name in check.dependencies if name not in passed]:
            yield DiagnosticResult("skip", check.name, f"needs {' and '.join(unmet_dependencies)}")
            continue
        try:
            yield DiagnosticResult("ok", check.name, check.run())
            passed.add(check.name)
        except OptionalComponentMissing as note:
            yield DiagnosticResult("note", check.name, str(note))
        except UserFacingError as error:
            yield DiagnosticResult("FAIL", check.name, str(error))
        except Exception as error:
            cause = str(error).strip().partition("\n")[0][:300]
            yield DiagnosticResult("FAIL", check.name, f"{cause}\n{check.fix}")
