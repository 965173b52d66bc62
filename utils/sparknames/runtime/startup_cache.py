"""Build and locate the class data sharing archive, which speeds up the JVM's class loading.

See https://openjdk.org/jeps/350.
"""

import os
import subprocess
import sys
from pathlib import Path

from sparknames.runtime.atomic_write import write_atomically

_RECORD_VARIABLE = "SPARKNAMES_RECORD_ARCHIVE"


def get_archive_path() -> Path:
    """Return the archive's path: by default in the Python environment, to be deleted with it."""
    default_directory = Path(sys.prefix, "var", "cache", "sparknames")
    return Path(os.environ.get("SPARKNAMES_CACHE", default_directory), "spark.jsa")


def get_java_options() -> list[str]:
    """Return the JVM options that use the archive. The JVM ignores a stale or corrupt archive."""
    if output_path := os.environ.get(_RECORD_VARIABLE):
        return [f'"-XX:ArchiveClassesAtExit={Path(output_path).as_posix()}"']
    if not get_archive_path().is_file():
        return []
    return [
        "-XX:+IgnoreUnrecognizedVMOptions",
        f'"-XX:SharedArchiveFile={get_archive_path().as_posix()}"',
        "-XX:+VerifySharedSpaces",
    ]


def get_class_path() -> str:
    """Return Spark's jars, unique and sorted, since the archive is valid for one class path only.

    Spark's default class path lists slf4j-api twice, which makes Java 21 reject the archive. It
    also follows directory order, which changes when a container image is unpacked.
    """
    jars = sorted(Path(os.environ["SPARK_HOME"], "jars").glob("*.jar"))
    jars.sort(key=lambda jar: not jar.name.startswith("slf4j-api-"))
    return os.pathsep.join(map(str, jars))


def build_archive() -> bool:
    """Build the archive by running `cds_warmup` in a subprocess. Return False on failure."""
    environment = {name: value for name, value in os.environ.items() if name != "SPARK_REMOTE"}
    try:
        # A kernel that starts during the build must not load a truncated archive.
        with write_atomically(get_archive_path()) as [temp_path]:
            subprocess.run(
                [sys.executable, "-m", "sparknames.runtime.cds_warmup"],
                env={**environment, _RECORD_VARIABLE: str(temp_path)},
                cwd=temp_path.parent,
                capture_output=True,
                timeout=600,
                check=True,
            )
    except (OSError, subprocess.SubprocessError):
        return False
    return True
