import subprocess
from types import SimpleNamespace
from unittest.mock import Mock

from sparknames.backends.jvm import process


def test_launcher_process_tree_is_killed_on_windows(monkeypatch):
    launcher = Mock(pid=42, wait=Mock(side_effect=[subprocess.TimeoutExpired("java", 15), 0]))
    run = Mock()
    monkeypatch.setattr(process, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(subprocess, "run", run)
    process._terminate_process_tree(launcher)
    assert run.call_args.args == (["taskkill", "/f", "/t", "/pid", "42"],)
    launcher.terminate.assert_not_called()
