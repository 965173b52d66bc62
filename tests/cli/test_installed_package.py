"""Test the package installed from a wheel and from a git URL, without network access."""

import importlib.metadata
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import urllib.error
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from packaging.requirements import Requirement

from sparknames.cli.workspace import ATLAS_PATH
from sparknames.course import lessons
from sparknames.course.paths import get_course_root
from tests.support.lab import get_jupyter_environment, launch_lab

pytestmark = pytest.mark.slow

LESSON_PATH = lessons.get_notebook_path(1)
OFFLINE_FLAGS = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation"]
# A None entry in sys.modules makes the import fail as if the package were not installed.
WITHOUT_EXTRA_SCRIPT = """
import sys
sys.modules.update(dict.fromkeys(
    "IPython ipykernel ipywidgets anywidget jupyterlab jupyter_core nbformat psutil grpc".split()
))
from sparknames.cli import main
sys.exit(main())
"""


def run_pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", *arguments, *OFFLINE_FLAGS], check=True)


@pytest.fixture(scope="module")
def source_tree(tmp_path_factory):
    """A copy of the course, in which a learner has uploaded a file."""
    directory = tmp_path_factory.mktemp("source")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore", ".gitattributes"):
        shutil.copy(get_course_root() / name, directory)
    for name in ("utils", "notebooks", "data", "docs"):
        shutil.copytree(get_course_root() / name, directory / name)
    (directory / "notebooks/uploads").mkdir(exist_ok=True)
    (directory / "notebooks/uploads/private.csv").write_text("name")
    return directory


@pytest.fixture(scope="module")
def wheel_install(source_tree, tmp_path_factory):
    directory = tmp_path_factory.mktemp("wheel")
    run_pip("wheel", "--wheel-dir", directory, source_tree)
    run_pip("install", "--target", directory / "site", *directory.glob("*.whl"))
    return directory / "site"


@pytest.fixture(scope="module")
def git_install(source_tree, tmp_path_factory):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    author_flags = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (
        ["init"],
        ["add", "."],
        [*author_flags, "commit", "--no-gpg-sign", "-m", "Course"],
    ):
        subprocess.run(["git", *command], cwd=source_tree, check=True, capture_output=True)
    directory = tmp_path_factory.mktemp("git")
    url = source_tree.as_uri().replace("file://", "file://localhost")  # pip 23 requires a host.
    run_pip("install", "--target", directory, f"sparknames[course] @ git+{url}")
    return directory


@pytest.fixture
def environment(wheel_install, tmp_path):
    """Environment variables for the installed wheel, with isolated Jupyter directories."""
    return {**os.environ, **get_jupyter_environment(tmp_path), "PYTHONPATH": str(wheel_install)}


@pytest.fixture
def run_cli(environment, tmp_path):
    def run_command(*arguments, program=("-m", "sparknames.cli")):
        command = [sys.executable, *program, *arguments]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    return run_command


@pytest.mark.parametrize("install_fixture", ["wheel_install", "git_install"])
def test_installed_package_includes_notebooks_and_data(
    install_fixture, request, source_tree, environment, run_cli, tmp_path
):
    site_directory = request.getfixturevalue(install_fixture)
    environment["PYTHONPATH"] = str(site_directory)
    script = "from sparknames.course.paths import get_course_root; print(get_course_root())"
    assert run_cli(program=("-c", script)).stdout.startswith(str(site_directory))
    assert run_cli("lab", "--copy-only").returncode == 0
    data_files = [path.relative_to(source_tree) for path in source_tree.glob("data/*.*")]
    for notebook in [*map(lessons.get_notebook_path, lessons.get_numbers()), ATLAS_PATH]:
        assert (tmp_path / "sparknames-course" / notebook).is_file()
    for file in data_files:
        assert (tmp_path / "sparknames-course" / file).read_bytes() == (
            source_tree / file
        ).read_bytes()
    assert not list(site_directory.rglob("private.csv"))


def test_base_requirements_exclude_jupyter_and_pyspark(wheel_install):
    (package,) = importlib.metadata.distributions(path=[str(wheel_install)])
    requirements = {
        requirement.name: requirement
        for requirement in map(Requirement, package.requires)
        if not requirement.marker
    }
    assert not [name for name in requirements if re.search("jupyter|ipy|widget|^nb", name)]
    assert not [name for name in requirements if "spark" in name]
    conditional_requirements = [
        requirement for requirement in map(Requirement, package.requires) if requirement.marker
    ]
    for version, expected in [("3.14", ["setuptools", "unicodedata2"]), ("3.15", ["setuptools"])]:
        environment = {"python_version": version, "extra": ""}
        assert [
            requirement.name
            for requirement in conditional_requirements
            if requirement.marker.evaluate(environment)
        ] == expected


def test_without_course_extra_doctor_passes_and_lab_reports_missing_packages(run_cli):
    doctor_result = run_cli("doctor", program=("-c", WITHOUT_EXTRA_SCRIPT))
    assert (doctor_result.returncode, doctor_result.stderr) == (0, "")
    assert re.search(r"ok +Session.*ok +Worker.*note +Widgets", doctor_result.stdout, re.DOTALL)
    lab_result = run_cli("lab", program=("-c", WITHOUT_EXTRA_SCRIPT))
    assert lab_result.returncode == 1
    assert "[course]" in lab_result.stderr


def test_lab_ignores_user_server_config_and_kernelspec(environment, tmp_path):
    no_token_config = {"IdentityProvider": {"token": ""}}
    user_kernelspec = {"argv": ["other"], "display_name": "x"}
    user_files = {
        Path(environment["JUPYTER_CONFIG_DIR"], "jupyter_server_config.json"): no_token_config,
        Path(environment["JUPYTER_DATA_DIR"], "kernels/python3/kernel.json"): user_kernelspec,
        tmp_path / "cache/spark.jsa": "placeholder that skips the CDS warm-up",
    }
    for path, content in user_files.items():
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(content))
    environment["SPARKNAMES_CACHE"] = str(tmp_path / "cache")

    with (
        socket.create_server(("127.0.0.1", 0)) as occupied_socket,
        launch_lab(tmp_path, environment, port=occupied_socket.getsockname()[1]) as server,
    ):
        assert urlsplit(server.url).path == "/"
        assert server.first_page == "lab/tree/notebooks/00_start_here.ipynb"
        with pytest.raises(urllib.error.HTTPError, match="403"):
            server.request("api/contents", with_token=False)
        kernels = server.request("api/kernelspecs")["kernelspecs"]
        assert kernels["python3"]["spec"]["argv"][0] == "python"
        cells = server.request(f"api/contents/{LESSON_PATH.as_posix()}")["content"]["cells"]
        assert {len(cell["outputs"]) for cell in cells if cell["cell_type"] == "code"} == {0}
        notification_settings = server.request(
            "lab/api/settings/@jupyterlab/apputils-extension:notification"
        )
        assert notification_settings["schema"]["properties"]["fetchNews"]["default"] == "false"
        processes = [server.process, *server.process.children(recursive=True)]
        connections = [
            connection for process in processes for connection in process.net_connections()
        ]
        assert {
            connection.laddr.ip for connection in connections if connection.status == "LISTEN"
        } == {"127.0.0.1"}


def test_lab_reports_required_version_on_unsupported_python(run_cli):
    program = (
        "import sys; from sparknames.cli import main; sys.version_info = (3, 12); sys.exit(main())"
    )
    result = run_cli("lab", program=("-c", program))
    assert result.returncode == 1
    assert result.stderr.startswith("The lessons need Python 3.14 or later")


@pytest.mark.parametrize("is_conda", [True, False])
def test_sqlite_is_preloaded_only_in_conda_environments(wheel_install, tmp_path, is_conda):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/libstdc++.so.6").touch()
    (tmp_path / ("conda-meta" if is_conda else "share")).mkdir()
    program = (
        "import site, sys; sys.base_prefix = sys.argv[1]; site.addsitedir(sys.argv[2]); "
        "print('sqlite3' in sys.modules)"
    )
    command = [sys.executable, "-S", "-c", program, tmp_path, wheel_install]
    assert subprocess.check_output(command, text=True).strip() == str(is_conda)
