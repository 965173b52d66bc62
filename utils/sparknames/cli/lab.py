"""Open JupyterLab on the learner's course directory."""

import contextlib
import os
import subprocess
import sys
import webbrowser
from pathlib import Path

from jupyter_core.paths import jupyter_config_dir

from sparknames.cli.running_server import RunningServer
from sparknames.course import lessons

# Default settings, and a kernelspec whose "python" Jupyter resolves to `sys.executable`.
_JUPYTER_CONFIG_DIRECTORY = Path(__file__).with_name("jupyter")


def open_running_server(server: RunningServer, lesson_number: int, *, browser: bool) -> int:
    url = f"{server.url}lab/tree/{lessons.get_notebook_path(lesson_number).as_posix()}"
    print(f"JupyterLab is already running. The lesson is at:\n{url}?token={server.token}")
    if browser:
        webbrowser.open(url)  # Other users could read a token on the browser's command line.
    return 0


def open_lab(course_directory: Path, lesson_number: int, *, port: int | None, browser: bool) -> int:
    """Run JupyterLab until it is stopped, and return its exit code."""
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        "--ServerApp.ip=127.0.0.1",
        "--ServerApp.allow_root=True",
        f"--ServerApp.root_dir={course_directory.resolve()}",
        f"--LabApp.default_url=/lab/tree/{lessons.get_notebook_path(lesson_number).as_posix()}",
        "--LabApp.extension_manager=readonly",
        "--ServerApp.log_level=WARN",
        "--LabApp.log_level=WARN",
        *([] if port is None else [f"--port={port}"]),
        *([] if browser else ["--no-browser"]),
    ]
    environment = {
        # Reuse the user's theme and shortcuts, but not their server config, which
        # may have been written for a container, with token authentication disabled.
        "JUPYTERLAB_SETTINGS_DIR": str(Path(jupyter_config_dir(), "lab", "user-settings")),
        **os.environ,
        "JUPYTER_CONFIG_DIR": str(course_directory.resolve() / ".jupyter"),
        "JUPYTER_CONFIG_PATH": str(_JUPYTER_CONFIG_DIRECTORY),
        "JUPYTER_PATH": str(_JUPYTER_CONFIG_DIRECTORY),
        "JUPYTER_PREFER_ENV_PATH": "1",
    }
    if os.name != "nt":
        os.execve(sys.executable, command, environment)  # Frees this process's memory.
    with contextlib.suppress(KeyboardInterrupt):
        return subprocess.call(command, env=environment)
    return 0
