"""Install one conda-forge package, such as Python or Java, into a prefix of its own.

This runs before anything is installed, so it uses only the standard library of Python 3.8.
"""

from __future__ import annotations

import asyncio
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# The conda project's installer. Its API still changes between minor releases.
RATTLER_REQUIREMENT = "py-rattler==0.30.*"
RATTLER_MIN_PYTHON = (3, 10)


def get_venv_python(directory: Path) -> Path:
    return directory / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def remove_incomplete_prefix(prefix: Path) -> None:
    """Delete `prefix` if its installation was interrupted.

    A partially installed Java still reports a version, so it would pass as usable.
    """
    if Path(f"{prefix}.incomplete").exists():
        shutil.rmtree(prefix, ignore_errors=True)


def install_package(spec: str, prefix: Path) -> None:
    """Replace `prefix` with a conda environment that holds `spec`, such as `openjdk=21`."""
    conda = _find_conda()
    if not conda and sys.version_info < RATTLER_MIN_PYTHON:
        sys.exit(
            f"Python {sys.version.split()[0]} is too old to install {spec}.\n"
            "Run this command with Python 3.10 or later, or install Miniforge first."
        )
    print(f"Installing {spec} from conda-forge into {prefix.name}.", flush=True)
    marker = Path(f"{prefix}.incomplete")
    marker.touch()
    remove_incomplete_prefix(prefix)
    if conda:
        # conda uses the user's configured mirrors. Anaconda's channels are excluded, because conda
        # refuses them until their terms are accepted.
        options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
        subprocess.check_call([conda, "create", "--prefix", str(prefix), *options, spec])
    else:
        with tempfile.TemporaryDirectory() as directory:
            python = str(get_venv_python(Path(directory)))
            subprocess.check_call([sys.executable, "-m", "venv", directory])
            subprocess.check_call([python, "-m", "pip", "install", "--quiet", RATTLER_REQUIREMENT])
            subprocess.check_call([python, __file__, spec, str(prefix)])
    marker.unlink()


def _find_conda() -> str | None:
    # In an activated shell these are shell functions, and variables name the executables.
    executables = [os.environ.get(name, "") for name in ("MAMBA_EXE", "CONDA_EXE")]
    matches = map(shutil.which, ["micromamba", "mamba", "conda", *executables])
    return next(filter(None, matches), None)


async def _install_with_rattler(spec: str, prefix: str) -> None:
    import rattler

    virtual_packages = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], [spec], virtual_packages=virtual_packages)
    await rattler.install(records, prefix)


if __name__ == "__main__":
    try:
        asyncio.run(_install_with_rattler(*sys.argv[1:]))
    except Exception as error:  # rattler's exceptions have no common base class.
        sys.exit(f"{sys.argv[1]} could not be installed: {error}")
