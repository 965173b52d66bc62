"""Find the JupyterLab that already serves a learner's copy."""

import contextlib
import json
import urllib.request
from dataclasses import dataclass
from pathlib import Path

from jupyter_core.paths import jupyter_runtime_dir


@dataclass(frozen=True)
class RunningServer:
    url: str  # Ends with a slash.
    token: str
    # Notebooks with a connected browser tab, relative to the course directory.
    open_notebooks: frozenset[Path]


def find_running_server(course_directory: Path) -> RunningServer | None:
    """Return the loopback server whose root is `course_directory`, if it still responds."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for path in Path(jupyter_runtime_dir()).glob("jpserver-*.json"):
        # A killed server leaves a stale runtime file, so the request below fails.
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            server_info = json.loads(path.read_bytes())
            url, token = server_info["url"], server_info["token"]
            is_local = url.startswith("http://127.0.0.1:")
            if is_local and token and course_directory.samefile(server_info["root_dir"]):
                headers = {"Authorization": f"token {token}"}
                request = urllib.request.Request(f"{url}api/sessions", headers=headers)
                with opener.open(request, timeout=10) as response:
                    sessions = json.load(response)
                paths = (
                    Path(session["path"])
                    for session in sessions
                    if session["kernel"]["connections"]
                )
                return RunningServer(url, token, frozenset(paths))
    return None
