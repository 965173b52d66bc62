"""Find compatible Java and Spark installations, even if environment variables are stale."""

import contextlib
import glob
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import pyspark

from sparknames.backends.versions import parse_version
from sparknames.errors import SetupError

# Glob patterns of Java installations that may not be on PATH.
_SYSTEM_JAVA_GLOBS = (
    "/usr/lib/jvm/*",
    "/Library/Java/JavaVirtualMachines/*/Contents/Home",
    "/opt/homebrew/opt/openjdk*",
    "/usr/local/opt/openjdk*",
    "C:/Program Files/*/jdk*",
)
JAVA_OPTION_VARIABLES = ("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS")
_UTF8_LOCALE = {"LC_ALL": "C.UTF-8"}


@dataclass(frozen=True)
class JavaInstallation:
    home: Path
    version: tuple[int, ...]
    ascii_paths: bool = False
    language: str = "en"


def get_bundled_java_directory() -> Path:
    """Return the directory in which run.py installs Java if Python is not from a conda prefix."""
    return Path(sys.prefix, "java")


def _iterate_launchers() -> Iterator[str]:
    """Yield candidate `java` executables, starting with the one in this Python environment."""
    homes = [
        prefix / relative_path
        for prefix in (Path(sys.prefix), get_bundled_java_directory())
        for relative_path in ("lib/jvm", "Library/lib/jvm", "Library")
    ]
    if configured_path := os.environ.get("JAVA_HOME"):
        homes.append(Path(configured_path))
    system_homes = [home for pattern in _SYSTEM_JAVA_GLOBS for home in sorted(glob.glob(pattern))]
    directories = [*(str(home / "bin") for home in homes), *os.get_exec_path()]
    for directory in directories + [os.path.join(home, "bin") for home in system_homes]:
        if launcher := shutil.which("java", path=directory):
            yield launcher


def _read_properties(launcher: str, variables: Mapping[str, str]) -> dict[str, str]:
    """Return the system properties of `launcher`, or an empty dict if it fails to run."""
    # Drop the user's Java options, so that an invalid one is not reported as a missing Java.
    environment = {
        name: value for name, value in os.environ.items() if name not in JAVA_OPTION_VARIABLES
    }
    try:
        completed_process = subprocess.run(
            [launcher, "-Xmx32m", "-XshowSettings:properties", "-version"],
            env={**environment, **variables},
            capture_output=True,
            timeout=30,
        )
    except (OSError, subprocess.TimeoutExpired):
        return {}
    return dict(
        re.findall(r"([\w.]+) = ([^\r\n]+)", completed_process.stderr.decode(errors="replace"))
    )


def _inspect_launcher(launcher: str) -> JavaInstallation | None:
    """Return the installation that `launcher` belongs to, or None if it fails to run."""
    properties = _read_properties(launcher, {})
    ascii_paths = properties.get("sun.jnu.encoding") in ("ANSI_X3.4-1968", "US-ASCII")
    # In an ASCII locale, Java cannot load its files from a non-ASCII path.
    if not properties and not launcher.isascii():
        properties, ascii_paths = _read_properties(launcher, _UTF8_LOCALE), True
    if "java.version" not in properties:
        return None
    home = Path(properties.get("java.home", ""))
    if not shutil.which("java", path=home / "bin"):  # java.home was printed in another encoding.
        home = Path(launcher).resolve().parents[1]
    version = parse_version(properties["java.version"].removeprefix("1."))
    return JavaInstallation(home, version, ascii_paths, properties.get("user.language", "en"))


def _is_supported(java_version: tuple[int, ...], spark_version: tuple[int, ...]) -> bool:
    if spark_version < (4,):
        return (8,) <= java_version < (18,)  # Spark 3's Arrow, which UDFs need, fails on Java 21.
    return (17,) <= java_version < (23,) or (spark_version >= (4, 2) and java_version >= (25, 0, 3))


def find_java() -> JavaInstallation:
    """Return the first Java installation that this PySpark version supports."""
    spark_version = parse_version(pyspark.__version__)
    unsupported_versions = []
    for java in filter(None, map(_inspect_launcher, _iterate_launchers())):
        if _is_supported(java.version, spark_version):
            return java
        unsupported_versions.append(".".join(map(str, java.version)))
    supported_versions, recommended_version = (
        ("8, 11 or 17", 17) if spark_version < (4,) else ("17 or 21", 21)
    )
    search_result = (
        f"found only Java {unsupported_versions[0]}"
        if unsupported_versions
        else "found no Java that runs"
    )
    raise SetupError(
        f"Spark {pyspark.__version__} needs Java {supported_versions}, "
        f"but sparknames {search_result}.\n"
        f"Install it (conda install -c conda-forge openjdk={recommended_version}, or your system's "
        f"OpenJDK {recommended_version} package), or set JAVA_HOME to its directory."
    )


def find_spark_home() -> Path:
    """Return the Spark home whose version equals that of the imported PySpark."""
    package_directory = Path(pyspark.__file__).parent
    configured_path = os.environ.get("SPARK_HOME")
    for home in [
        *([Path(configured_path)] if configured_path else []),
        package_directory,
        package_directory.parent.parent,
    ]:
        if any(home.glob(f"jars/spark-core_*-{pyspark.__version__}*.jar")):
            return home
    raise SetupError(
        f"Found no Spark {pyspark.__version__} that matches this PySpark.\n"
        f"Run pip install --force-reinstall pyspark=={pyspark.__version__}, "
        "or set SPARK_HOME to that version."
    )


def _check_scratch_directories() -> None:
    """Raise if no directory in SPARK_LOCAL_DIRS is writable, since the JVM would exit silently."""
    configured_path = os.environ.get("SPARK_LOCAL_DIRS")
    if configured_path is None:
        return
    for directory in filter(None, configured_path.split(",")):
        with contextlib.suppress(OSError):
            os.makedirs(directory, exist_ok=True)
            tempfile.TemporaryFile(dir=directory).close()
            return
    raise SetupError(
        f"Spark cannot write to any directory in SPARK_LOCAL_DIRS: {configured_path!r}.\n"
        "Unset that variable, or set it to a writable directory."
    )


def build_spark_environment(*, local: bool = True) -> dict[str, str]:
    """Return the environment variables for Spark's scripts. `local` means no external cluster."""
    java = find_java()
    _check_scratch_directories()
    variables = {"JAVA_HOME": str(java.home), "SPARK_HOME": str(find_spark_home())}
    if java.ascii_paths:  # Otherwise Java cannot read or write non-ASCII paths.
        variables |= _UTF8_LOCALE
    arguments = os.environ.get("PYSPARK_SUBMIT_ARGS", "pyspark-shell")
    if "pyspark-shell" not in arguments:  # spark-submit reads this argument as the program to run.
        variables["PYSPARK_SUBMIT_ARGS"] = f"{arguments} pyspark-shell"
    if local:
        variables |= {
            "PYSPARK_PYTHON": sys.executable,
            "PYSPARK_DRIVER_PYTHON": sys.executable,
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
        }
        # `upper` and `lower` use the JVM's locale, and these three have special casing rules.
        options = os.environ.get("SPARK_SUBMIT_OPTS", "")
        if java.language in ("tr", "az", "lt") and "user.language" not in options:
            variables["SPARK_SUBMIT_OPTS"] = f"{options} -Duser.language=en"
    return variables
