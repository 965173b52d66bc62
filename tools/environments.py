"""Create a virtual environment in the checkout, keep it up to date, and run commands in it.

This runs before anything is installed, so it uses only the standard library of Python 3.8.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from conda_forge import get_venv_python, install_package, remove_incomplete_prefix

ROOT = Path(__file__).resolve().parents[1]
STATE_FILE = "sparknames-setup.json"


@dataclass
class Environment:
    directory: Path
    python_version: str  # Such as "3.15".
    java_spec: str  # A conda-forge package, installed only if the machine has no suitable Java.
    extras: Sequence[str] = ()  # From pyproject.toml.
    requirements: Sequence[str] = ()

    def run(self, commands: Sequence[Sequence[str]], cwd: Path = ROOT) -> int:
        """Set up, then pass each command to the environment's Python until one fails."""
        # These would load packages from outside the environment, such as another PySpark.
        for name in ("PYTHONHOME", "PYTHONPATH", "PIP_USER", "PIP_REQUIRE_VIRTUALENV"):
            os.environ.pop(name, None)
        os.environ.update(PYTHONNOUSERSITE="1", JUPYTER_PREFER_ENV_PATH="1")
        try:
            with _lock_file(Path(f"{self.directory}.lock")):
                python = self._set_up()
        except KeyboardInterrupt:
            sys.exit("\nSet-up was interrupted. Run the same command to continue.")
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(
                f"\nSet-up failed: {error}\n"
                "Run the same command to try again, or see docs/troubleshooting.md."
            )
        if not commands:
            print("The course is set up. Open it with: python run.py")
        path = os.pathsep.join([str(python.parent), *os.get_exec_path()])
        for command in commands:
            child = subprocess.Popen(
                [str(python), *command], cwd=cwd, env={**os.environ, "PATH": path}
            )
            # The terminal sends Ctrl-C to the child too, and JupyterLab asks for confirmation.
            signal.signal(signal.SIGINT, lambda *_: None)
            signal.signal(signal.SIGTERM, lambda *_, child=child: child.terminate())
            if status := child.wait():
                return status
        return 0

    def _is_usable(self, python: str | Path) -> bool:
        """Whether `python` runs here, has the required version and can install pip."""
        version_check = (
            f"import ensurepip, sys; sys.exit(not sys.version.startswith('{self.python_version}.'))"
        )
        with contextlib.suppress(OSError):
            return (
                subprocess.run([str(python), "-c", version_check], capture_output=True).returncode
                == 0
            )
        return False

    def _ensure_venv(self, directory: Path) -> Path:
        """Return a directory with a usable Python.

        This is `directory`, or a fallback if `directory` is unusable and has another owner.
        """
        state = _read_state(directory)
        if state.get("created", True) and self._is_usable(get_venv_python(directory)):
            return directory
        if state.get("checkout") != str(ROOT) and directory.exists() and any(directory.iterdir()):
            # The user created it, or it belongs to this checkout under another path, such as a
            # container's mount. It may work there, so it is never deleted.
            fallback = Path(f"{directory}-{hashlib.sha256(os.fsencode(ROOT)).hexdigest()[:8]}")
            if not fallback.exists():
                print(f"{directory.name} cannot be used here, so {fallback.name} is used instead.")
            return self._ensure_venv(fallback)
        base_python = self._ensure_base_python(Path(f"{directory}-python"))
        print(f"Creating {directory.name} with Python {self.python_version}.", flush=True)
        directory.mkdir(exist_ok=True)
        _write_state(directory, {"checkout": str(ROOT), "created": False})
        for entry in set(directory.iterdir()) - {directory / STATE_FILE}:
            shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
        subprocess.check_call([str(base_python), "-m", "venv", str(directory)])
        _write_state(directory, {"checkout": str(ROOT)})
        return directory

    def _ensure_base_python(self, prefix: Path) -> str | Path:
        """Return the running Python if it is usable, and otherwise one installed in `prefix`."""
        # The running Python may be that of the virtual environment that is about to be replaced.
        running_python = getattr(sys, "_base_executable", sys.executable)
        if self._is_usable(running_python):
            return running_python
        remove_incomplete_prefix(prefix)
        python = prefix / ("python.exe" if os.name == "nt" else "bin/python")
        if not self._is_usable(python):
            install_package(f"python={self.python_version}", prefix)
        return python

    def _set_up(self) -> Path:
        """Install whatever is missing or out of date, and return the environment's Python."""
        directory = self._ensure_venv(self.directory)
        python, state = get_venv_python(directory), _read_state(directory)
        specs = " ".join([self.java_spec, *self.requirements]).encode()
        digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + specs).hexdigest()
        if state.get("installed") != digest:
            state.update(extras=None, prepared=False)
        if state["extras"] is None or not set(self.extras) <= set(state["extras"]):
            print(f"Installing packages into {directory.name}. This can take minutes.", flush=True)
            self._install_packages(directory)
            state.update(installed=digest, extras=sorted({*(state["extras"] or ()), *self.extras}))
            _write_state(directory, state)
        if not state["prepared"]:
            for step in (
                ["tools/install_java.py", self.java_spec],
                ["-m", "sparknames.cli", "prepare"],
            ):
                if subprocess.call([str(python), *step], cwd=ROOT):
                    sys.exit(1)  # The step has printed the cause and the fix.
            _write_state(directory, {**state, "prepared": True})
        return python

    def _install_packages(self, directory: Path) -> None:
        python = str(get_venv_python(directory))
        site_packages = (
            directory
            / ("Lib" if os.name == "nt" else f"lib/python{self.python_version}")
            / "site-packages"
        )
        # pip writes INSTALLER last, but treats a package without it as installed.
        for metadata in site_packages.glob("*.dist-info"):
            if not (metadata / "INSTALLER").exists():
                shutil.rmtree(metadata)
        if not (site_packages / "pip").exists():  # uv creates environments without pip.
            subprocess.check_call([python, "-m", "ensurepip"])
        project = f".[{','.join(self.extras)}]" if self.extras else "."
        install_command = [python, "-m", "pip", "install", "--no-compile", "--prefer-binary"]
        # pip inherits the lock, so the lock outlasts this process if it is killed.
        subprocess.check_call(
            [*install_command, "-e", project, *self.requirements], cwd=ROOT, close_fds=False
        )
        # A relative path stays correct when the checkout is moved, copied or mounted elsewhere.
        for path_file in site_packages.glob("*sparknames.pth"):
            path_file.write_text(os.path.relpath(ROOT / "utils", site_packages), encoding="utf-8")


def _read_state(directory: Path) -> dict[str, Any]:
    with contextlib.suppress(OSError, ValueError):
        return json.loads((directory / STATE_FILE).read_bytes())
    return {}


def _write_state(directory: Path, state: dict[str, Any]) -> None:
    (directory / STATE_FILE).write_text(json.dumps(state), encoding="utf-8")


@contextlib.contextmanager
def _lock_file(path: Path) -> Iterator[None]:
    """Allow one set-up at a time. The operating system releases the lock when its holder exits."""
    with path.open("a") as file:
        os.set_inheritable(file.fileno(), True)
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            sys.exit("Another run.py is setting up. Let it finish, then run this command again.")
        except OSError:
            pass  # Some network file systems have no locks (ENOLCK).
        yield


def get_course_environment(extras: Sequence[str]) -> Environment:
    """Return the lessons' environment, with `extras` of pyproject.toml in addition to `course`."""
    python_version = (ROOT / ".python-version").read_text(encoding="utf-8").strip()
    java_spec = re.findall(r"openjdk=\S+", (ROOT / "environment.yml").read_text("utf-8"))[0]
    return Environment(ROOT / ".venv", python_version, java_spec, ["course", *extras])
