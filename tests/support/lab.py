"""Start JupyterLab through the course's launcher, and call its REST API."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import time
import urllib.error
import urllib.request
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from jupyter_client.blocking.client import BlockingKernelClient

from tests.support import ROOT

TIMEOUT = 300  # Seconds. Every wait polls a condition, so only a failing test reaches this.

_LAUNCH_URL_PATTERN = re.compile(
    r"(?P<url>http://[\d.:]+/\S*?)(?P<first_page>lab/tree/\S+)\?token=(?P<token>\w+)\s"
)
_JUPYTER_DIRECTORY_VARIABLES = (
    "IPYTHONDIR",
    "JUPYTER_CONFIG_DIR",
    "JUPYTER_DATA_DIR",
    "JUPYTER_RUNTIME_DIR",
    "JUPYTERLAB_SETTINGS_DIR",
    "JUPYTERLAB_WORKSPACES_DIR",
)
# The content of each settings file, by its path under `base_directory`.
_SETTINGS_FILES = {
    # The browser driver works through `window.jupyterapp`.
    "jupyter_config_dir/jupyter_lab_config.json": {"LabApp": {"expose_app_in_browser": True}},
    # Autosave would leak one test's edits into the next test that opens the lesson.
    "jupyterlab_settings_dir/@jupyterlab/docmanager-extension/plugin.jupyterlab-settings": {
        "autosave": False
    },
}


@dataclass(frozen=True)
class LabServer:
    """A running JupyterLab. `url`, `first_page` and `token` are as the launcher printed them."""

    url: str  # Ends with a slash.
    first_page: str
    token: str
    root: Path  # The learner's workspace, which contains notebooks/ and data/.
    process: psutil.Process
    runtime_directory: Path  # Holds the kernels' connection files.

    def request(
        self, path: str, method: str = "GET", body: object = None, *, with_token: bool = True
    ) -> Any:
        """Return the server's JSON response for `path` under `url`, such as "api/sessions"."""
        request = urllib.request.Request(
            self.url + path,
            data=None if body is None else json.dumps(body).encode(),
            headers={"Authorization": f"token {self.token}"} if with_token else {},
            method=method,
        )
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(request, timeout=TIMEOUT) as response:
            return json.loads(response.read() or "null")

    @contextlib.contextmanager
    def start_kernel(self) -> Iterator[BlockingKernelClient]:
        """Yield a client for a new kernel in notebooks/.

        The kernel keeps running after the block, as it does when a tab is closed.
        """
        kernel = self.request("api/kernels", "POST", {"name": "python3", "path": "notebooks"})
        client = BlockingKernelClient()
        client.load_connection_file(str(self.runtime_directory / f"kernel-{kernel['id']}.json"))
        # Under CPU load, a missed heartbeat would be reported as a dead kernel.
        client.start_channels(hb=False)
        try:
            client.wait_for_ready(timeout=TIMEOUT)
            yield client
        finally:
            client.stop_channels()


def get_jupyter_environment(base_directory: Path) -> dict[str, str]:
    """Return environment variables that put every Jupyter directory in `base_directory`."""
    return {name: str(base_directory / name.lower()) for name in _JUPYTER_DIRECTORY_VARIABLES}


@contextlib.contextmanager
def launch_lab_for_browser(
    base_directory: Path, extra_environment: Mapping[str, str] | None = None
) -> Iterator[LabServer]:
    """Start JupyterLab with the settings that a browser test needs.

    Server settings that the caller has put in `base_directory`/jupyter_config_dir apply too.
    """
    for name, content in _SETTINGS_FILES.items():
        (base_directory / name).parent.mkdir(parents=True, exist_ok=True)
        (base_directory / name).write_text(json.dumps(content))
    # The launcher ignores a user's server settings, and reads those in the course directory.
    shutil.copytree(
        base_directory / "jupyter_config_dir",
        base_directory / "course/.jupyter",
        dirs_exist_ok=True,
    )
    with launch_lab(base_directory, extra_environment) as lab:
        yield lab


@contextlib.contextmanager
def launch_lab(
    base_directory: Path, extra_environment: Mapping[str, str] | None = None, port: int = 0
) -> Iterator[LabServer]:
    """Run `sparknames lab` on `base_directory`/course until the block ends.

    `port=0` selects a free port. `extra_environment` is added to the environment variables. All of
    Jupyter's directories are in `base_directory`.
    """
    # With PYTEST_* set, ipykernel does not forward the JVM's stderr to the cell. With JUPYTER_TOKEN
    # set, JupyterLab does not print the token. Without SPARKNAMES_PROGRESS, progress is saved, as
    # for a learner.
    inherited = {
        name: value
        for name, value in {**os.environ, **(extra_environment or {})}.items()
        if not name.startswith(("PYTEST_", "JUPYTER_TOKEN", "SPARKNAMES_PROGRESS"))
    }
    environment = inherited | get_jupyter_environment(base_directory)
    root, log_path = base_directory / "course", base_directory / "jupyterlab.log"
    command = [sys.executable, "-m", "sparknames.cli", "lab", str(root), "--no-browser"]
    with log_path.open("wb") as output:
        server = subprocess.Popen(
            [*command, f"--port={port}"],
            cwd=ROOT,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        yield _wait_until_ready(server, log_path, root, Path(environment["JUPYTER_RUNTIME_DIR"]))
    finally:
        _stop_server(server)


def _wait_until_ready(
    server: subprocess.Popen[bytes], log_path: Path, root: Path, runtime_directory: Path
) -> LabServer:
    process, deadline = psutil.Process(server.pid), time.monotonic() + TIMEOUT
    while server.poll() is None and time.monotonic() < deadline:
        if match := _LAUNCH_URL_PATTERN.search(log_path.read_text(errors="replace")):
            url, first_page, token = match.groups()
            lab = LabServer(url, first_page, token, root, process, runtime_directory)
            # The URL is printed before the server listens.
            with contextlib.suppress(urllib.error.URLError):
                lab.request("api/status")
                return lab
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{log_path.read_text(errors='replace')}")


def _stop_server(server: subprocess.Popen[bytes]) -> None:
    """Terminate the server, and kill any kernel or JVM that outlives it."""
    if server.poll() is not None:
        return
    descendants = psutil.Process(server.pid).children(recursive=True)
    server.terminate()
    with contextlib.suppress(subprocess.TimeoutExpired):
        server.wait(30)
    server.kill()
    server.wait()
    for process in descendants:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
