"""Test the commands that run.py runs, with shell scripts as stubs for conda and each Python."""

import json
import re
import shutil
import subprocess
import sys
import tomllib

import pytest

import run
from tests.support import ROOT

fcntl = pytest.importorskip("fcntl", reason="the stubs are shell scripts")

PYTHON_STUB = """#!/bin/sh
case "$*" in
  *version.startswith*) case "$*" in *"'{version}.'"*) exit 0;; *) exit 1;; esac;;
  "-m venv"*) /bin/mkdir -p "$3/bin" "$3/lib/python{version}/site-packages/pip"
              /bin/cp "$0" "$3/bin/python"; set -- -m venv;;
esac
echo "python $*" >> "$CALLS"
pwd -P > "$CALLS-cwd"
case "$*" in *"$FAIL_ON"*) exit 3;; esac
"""
CONDA_STUB = """#!/bin/sh
/bin/mkdir -p "$3/bin" && /bin/cp "$STUBS/python3.15" "$3/bin/python"
command=$1 && shift 3
echo "conda $command $*" >> "$CALLS"
case "conda $*" in *"$FAIL_ON"*) exit 3;; esac
"""
LAUNCHER = """
import runpy, sys
sys._base_executable, sys.argv = sys.argv[1], sys.argv[2:]
{patch}
runpy.run_path(sys.argv[0], run_name="__main__")
"""
JAVA_SPEC = re.findall(r"openjdk=\S+", (ROOT / "environment.yml").read_text("utf-8"))[0]
# Only conda-forge, because a conda refuses Anaconda's channels until their terms are accepted.
CONDA_CALL = "conda create --yes --quiet --override-channels --channel conda-forge python=3.15"
PIP_CALL = "python -m pip install --no-compile --prefer-binary -e .[course{}]"
PREPARE_CALLS = [f"python tools/install_java.py {JAVA_SPEC}", "python -m sparknames.cli prepare"]
INSTALL_CALLS = [PIP_CALL.format(""), *PREPARE_CALLS]
CREATE_CALLS = ["python -m venv", *INSTALL_CALLS]
SITE_PACKAGES = ".venv/lib/python3.15/site-packages"


class Checkout:
    def __init__(self, root):
        self.root = root

    def run(self, *arguments, python="3.15", fail_on="nothing", patch="", cwd=None):
        """Return run.py's exit status and the commands that it ran."""
        log, stubs = self.write_file("calls"), self.root / "stubs"
        launcher = [sys.executable, "-c", LAUNCHER.format(patch=patch), stubs / f"python{python}"]
        environment = {"PATH": self.root / "bin", "STUBS": stubs, "FAIL_ON": fail_on, "CALLS": log}
        self.result = subprocess.run(
            [*launcher, self.root / "run.py", *arguments],
            env=environment,
            cwd=cwd,
            capture_output=True,
            text=True,
        )
        return self.result.returncode, log.read_text().splitlines()

    def write_file(self, name, text=""):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(0o755)
        return path


@pytest.fixture
def checkout(tmp_path):
    checkout = Checkout(tmp_path / "my course")
    tools = ["tools/environments.py", "tools/conda_forge.py"]
    for name in ("run.py", "pyproject.toml", "environment.yml", ".python-version", *tools):
        checkout.write_file(name, (ROOT / name).read_text(encoding="utf-8"))
    for version in ("3.12", "3.15", "3.16"):
        checkout.write_file(f"stubs/python{version}", PYTHON_STUB.format(version=version))
    checkout.write_file("bin/micromamba", CONDA_STUB)
    return checkout


def test_python_3_15_is_used_even_with_a_conda_and_installs_once(checkout):
    assert checkout.run() == (0, [*CREATE_CALLS, "python -m sparknames.cli lab"])
    assert checkout.run("setup") == (0, [])
    assert checkout.run("--fresh", "3") == (0, ["python -m sparknames.cli lab --fresh 3"])


@pytest.mark.parametrize("python", ["3.12", "3.16"])
def test_any_other_python_installs_3_15_once(checkout, python):
    assert checkout.run("setup", python=python) == (0, [CONDA_CALL, *CREATE_CALLS])
    assert checkout.run("setup", python=python) == (0, [])
    shutil.rmtree(checkout.root / ".venv")
    assert checkout.run("setup", python=python) == (0, CREATE_CALLS)


def test_an_interrupted_python_installation_is_repeated(checkout):
    assert checkout.run("setup", python="3.12", fail_on="conda") == (1, [CONDA_CALL])
    assert checkout.run("setup", python="3.12") == (0, [CONDA_CALL, *CREATE_CALLS])


def test_a_command_installs_its_extras_once(checkout):
    checkout.run("setup")
    assert checkout.run("test") == (0, [PIP_CALL.format(",test"), "python -m pytest"])
    assert checkout.run("site") == (0, [PIP_CALL.format(",site"), "python tools/build_site.py"])
    assert checkout.run("test", "-k", "x", fail_on="pytest") == (3, ["python -m pytest -k x"])
    assert checkout.run("screenshots") == (0, ["python tools/screenshots.py"])


def test_a_failed_tool_installation_does_not_block_the_lessons(checkout):
    checkout.run("setup")
    assert checkout.run("test", fail_on="pip install") == (1, [PIP_CALL.format(",test")])
    assert checkout.run() == (0, ["python -m sparknames.cli lab"])
    assert checkout.run("test") == (0, [PIP_CALL.format(",test"), "python -m pytest"])


def test_each_commands_extras_exist_in_pyproject():
    """pip only warns about an unknown extra."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert set(run.COMMAND_EXTRAS) <= set(run.COMMANDS)
    assert set().union(*run.COMMAND_EXTRAS.values()) <= set(project["optional-dependencies"])


def test_report_runs_in_the_users_working_directory(checkout, tmp_path):
    checkout.run("setup")
    expected = ["python -P -m sparknames.cli report handed-in"]
    assert checkout.run("report", "handed-in", cwd=tmp_path) == (0, expected)
    assert (checkout.root / "calls-cwd").read_text().strip() == str(tmp_path.resolve())


def test_lint_fails_when_the_import_linter_does(checkout):
    checkout.run("setup")
    status, calls = checkout.run("lint", fail_on="lint_imports")
    assert status == 3
    assert [call.split()[2] for call in calls[1:-1]] == ["ruff", "ruff", "mypy"]


def test_changed_requirements_are_installed_in_place(checkout):
    checkout.run("test")
    user_package = checkout.write_file(".venv/user-package")
    checkout.write_file("pyproject.toml", "new")
    assert checkout.run("setup") == (0, INSTALL_CALLS)
    assert checkout.run("test") == (0, [PIP_CALL.format(",test"), "python -m pytest"])
    checkout.write_file("environment.yml", "- openjdk=99\n")
    assert checkout.run("setup") == (
        0,
        [call.replace(JAVA_SPEC, "openjdk=99") for call in INSTALL_CALLS],
    )
    assert user_package.exists()


@pytest.fixture
def old_python(checkout):
    """The Python in a .venv that release 0.2.0 created."""
    state = {"ours": True, "checkout": str(checkout.root), "installed": "48", "prepared": True}
    checkout.write_file(".venv/sparknames-setup.json", json.dumps(state))
    return checkout.write_file(".venv/bin/python", PYTHON_STUB.format(version="3.12"))


@pytest.mark.parametrize(
    ("python", "expected"), [("3.15", CREATE_CALLS), ("3.12", [CONDA_CALL, *CREATE_CALLS])]
)
def test_the_environment_of_an_earlier_release_is_upgraded(checkout, old_python, python, expected):
    assert checkout.run("setup", python=python) == (0, expected)
    assert "3.15" in old_python.read_text()


def test_the_old_environment_is_kept_if_python_cannot_be_downloaded(checkout, old_python):
    assert checkout.run("setup", python="3.12", fail_on="conda") == (1, [CONDA_CALL])
    assert "3.12" in old_python.read_text()


def test_an_interrupted_installation_is_resumed(checkout):
    assert checkout.run(fail_on="venv") == (1, CREATE_CALLS[:1])
    assert checkout.run(fail_on="pip install") == (1, CREATE_CALLS[:2])
    assert "Traceback" not in checkout.result.stderr
    partial = checkout.write_file(f"{SITE_PACKAGES}/partial-1.dist-info/METADATA")
    complete = checkout.write_file(f"{SITE_PACKAGES}/complete-1.dist-info/INSTALLER")
    assert checkout.run("setup") == (0, INSTALL_CALLS)
    assert (partial.exists(), complete.exists()) == (False, True)


def test_a_missing_java_does_not_repeat_the_package_installation(checkout):
    assert checkout.run(fail_on="install_java") == (1, CREATE_CALLS[:-1])
    assert checkout.run("setup") == (0, PREPARE_CALLS)


def test_a_moved_checkout_reuses_its_environment_and_imports_its_own_source(checkout, tmp_path):
    checkout.run(fail_on="pip install")
    path_file = f"{SITE_PACKAGES}/_editable_impl_sparknames.pth"
    checkout.write_file(path_file, str(checkout.root / "utils"))
    checkout.run("setup")
    moved = Checkout(checkout.root.rename(tmp_path / "elsewhere"))
    assert moved.run("setup") == (0, [])
    source = moved.root / SITE_PACKAGES / (moved.root / path_file).read_text()
    assert source.resolve() == moved.root.resolve() / "utils"


@pytest.mark.parametrize("state", [{"checkout": "/workspaces/course"}, None], ids=["mount", "user"])
@pytest.mark.parametrize("python", ["#!/missing/python", PYTHON_STUB.format(version="3.12")])
def test_an_unusable_environment_from_another_owner_is_never_deleted(checkout, state, python):
    original = checkout.write_file(".venv/bin/python", python)
    if state:
        checkout.write_file(".venv/sparknames-setup.json", json.dumps(state))
    assert checkout.run("setup") == (0, CREATE_CALLS)
    assert re.search(r"\.venv-\w{8} is used instead", checkout.result.stdout)
    assert checkout.run("setup") == (0, [])
    assert original.read_text() == python


def test_the_users_own_3_15_environment_is_used(checkout):
    checkout.write_file(".venv/bin/python", PYTHON_STUB.format(version="3.15"))
    assert checkout.run("setup") == (0, ["python -m ensurepip", *INSTALL_CALLS])


def test_concurrent_setup_is_rejected(checkout):
    with checkout.write_file(".venv.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert checkout.run("setup") == (1, [])
    assert "Another run.py" in checkout.result.stderr


def test_set_up_runs_on_a_file_system_without_locks(checkout):
    patch = (
        "import errno, fcntl; from unittest.mock import Mock\n"
        "fcntl.flock = Mock(side_effect=OSError(errno.ENOLCK, 'No locks available'))"
    )
    assert checkout.run("setup", patch=patch) == (0, CREATE_CALLS)


def test_a_mistyped_command_installs_nothing(checkout):
    assert checkout.run("tset") == (1, [])
    assert "python run.py test" in checkout.result.stderr
    assert not (checkout.root / ".venv").exists()


@pytest.mark.parametrize(
    ("version", "expected_message"), [((3, 6), "3.15"), ((3, 9), "3.10 or later")]
)
def test_a_python_too_old_to_install_another_exits_with_the_required_version(
    checkout, version, expected_message
):
    shutil.rmtree(checkout.root / "bin")
    patch = f"import asyncio; sys.version_info = {version}"
    assert checkout.run(python="3.12", patch=patch) == (1, [])
    assert "too old" in checkout.result.stderr and expected_message in checkout.result.stderr
    assert not (checkout.root / ".venv").exists()
