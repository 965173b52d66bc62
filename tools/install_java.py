"""Install Java into this Python's environment, unless the machine has one that Spark supports.

run.py passes a conda-forge package as the argument, such as `openjdk=21`.
"""

import contextlib
import shutil
import subprocess
import sys
import sysconfig

from conda_forge import install_package, remove_incomplete_prefix

from sparknames.errors import SetupError
from sparknames.runtime import toolchain


def ensure_java(spec: str) -> None:
    prefix = toolchain.get_bundled_java_directory()
    remove_incomplete_prefix(prefix)
    with contextlib.suppress(SetupError):
        toolchain.find_java()
        return
    if sysconfig.get_platform() == "win-arm64":
        sys.exit(
            "Spark needs Java, and conda-forge has no Java for Windows on ARM.\n"
            "Run `winget install Microsoft.OpenJDK.21`, then run this command again."
        )
    try:
        install_package(spec, prefix)
    except subprocess.CalledProcessError:
        sys.exit(
            "Java could not be downloaded. Run this command again when you are online, or install "
            f"{spec.replace('openjdk=', 'OpenJDK ')} yourself."
        )
    # Java's source, and the modules from which `jlink` builds other runtimes, take 130 MB.
    for home in (prefix / "lib/jvm", prefix / "Library/lib/jvm"):
        shutil.rmtree(home / "jmods", ignore_errors=True)
        (home / "lib/src.zip").unlink(missing_ok=True)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):  # run.py is interrupted too, and reports it.
        ensure_java(sys.argv[1])
