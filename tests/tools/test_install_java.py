"""tools/install_java.py, with stubs for the search for Java and for the download."""

import importlib
import subprocess
from pathlib import Path
from unittest.mock import Mock

import pytest

from sparknames import SetupError
from sparknames.runtime import toolchain
from tests.support import ROOT


@pytest.fixture
def install_java(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(ROOT / "tools")
    module = importlib.import_module("install_java")
    monkeypatch.setattr(module, "install_package", Mock())
    monkeypatch.setattr(module.sysconfig, "get_platform", lambda: "linux-x86_64")
    monkeypatch.setattr(toolchain, "get_bundled_java_directory", lambda: tmp_path)
    monkeypatch.setattr(toolchain, "find_java", Mock(side_effect=SetupError("no Java")))
    return module


def test_a_suitable_java_is_not_downloaded_again(install_java):
    toolchain.find_java.side_effect = None
    install_java.ensure_java("openjdk=21")
    install_java.install_package.assert_not_called()


def test_the_source_and_the_jlink_modules_are_deleted(install_java, tmp_path):
    files = [tmp_path / "lib/jvm" / name for name in ("jmods/a", "lib/src.zip", "lib/modules")]
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    install_java.ensure_java("openjdk=21")
    install_java.install_package.assert_called_once_with("openjdk=21", tmp_path)
    assert [file.exists() for file in files] == [False, False, True]


def test_a_failed_download_names_the_manual_installation(install_java):
    install_java.install_package.side_effect = subprocess.CalledProcessError(1, "conda")
    with pytest.raises(SystemExit, match="install OpenJDK 21 yourself"):
        install_java.ensure_java("openjdk=21")


def test_windows_on_arm_exits_with_the_winget_command(install_java, monkeypatch):
    monkeypatch.setattr(install_java.sysconfig, "get_platform", lambda: "win-arm64")
    with pytest.raises(SystemExit, match="Windows on ARM.\nRun `winget install"):
        install_java.ensure_java("openjdk=21")
    install_java.install_package.assert_not_called()


def test_an_interrupted_installation_is_deleted_before_the_search(install_java, tmp_path):
    Path(f"{tmp_path}.incomplete").touch()
    toolchain.find_java.side_effect = lambda: prefix_existed.append(tmp_path.exists())
    prefix_existed = []
    install_java.ensure_java("openjdk=21")
    assert prefix_existed == [False]
