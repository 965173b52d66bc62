"""Test Java and Spark discovery, with shell scripts as stubs for Java installations."""

import os
import sys
from pathlib import Path

import pyspark
import pytest

from sparknames import SetupError, cli
from sparknames.runtime import toolchain

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the Java stubs are shell scripts")


@pytest.fixture
def install_java(tmp_path, monkeypatch):
    """Hide all Java installations, and return a function that installs a stub."""
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "environment"))
    monkeypatch.setattr(toolchain, "_SYSTEM_JAVA_GLOBS", [str(tmp_path / "system" / "*")])
    monkeypatch.setenv("PATH", str(tmp_path / "default" / "bin"))
    for name in ("JAVA_HOME", "SPARK_SUBMIT_OPTS", "SPARK_LOCAL_DIRS"):
        monkeypatch.delenv(name, raising=False)

    def create_java_stub(directory, version, *properties):
        home = tmp_path / directory
        (home / "bin").mkdir(parents=True)
        lines = "\n".join([f"java.home = {home}", f"java.version = {version}", *properties])
        script = f'#!/bin/sh\n[ -z "$JAVA_TOOL_OPTIONS" ] && echo "{lines}" >&2\n'
        (home / "bin/java").write_text(script)
        (home / "bin/java").chmod(0o755)
        return home

    return create_java_stub


@pytest.mark.parametrize(
    ("version", "expected_cause"),
    [(None, "no Java"), ("1.8.0_402", "Java 8.0"), ("11.0.2", "Java 11"), ("25.0.1", "Java 25")],
)
def test_missing_or_unsupported_java_error_has_cause_and_fix_lines(
    install_java, version, expected_cause
):
    if version:
        install_java("default", version)
    with pytest.raises(SetupError) as error_info:
        toolchain.build_spark_environment()
    cause, fix = str(error_info.value).splitlines()
    assert expected_cause in cause
    assert "openjdk=21" in fix


def test_java_search_order(install_java, monkeypatch, tmp_path):
    monkeypatch.setenv(
        "JAVA_HOME", str(tmp_path / "java_home")
    )  # Missing until the third iteration.
    install_java("system/a-11", "11.0.2")
    environment_homes = ("environment/java/lib/jvm", "environment/lib/jvm")
    for directory in ("system/b-21", "default", "java_home", *environment_homes):
        home = install_java(directory, "21.0.4")
        assert toolchain.find_java().home == home


def test_unsupported_java_home_is_ignored(install_java, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", str(install_java("java_home", "1.8.0_402")))
    home = install_java("default", "17.0.9")
    assert toolchain.build_spark_environment()["JAVA_HOME"] == str(home)


def test_invalid_java_options_do_not_affect_discovery(install_java, monkeypatch):
    home = install_java("default", "21.0.4")
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:+Misspelled")
    assert toolchain.find_java().home == home


def test_spark_home_with_another_version_is_ignored(monkeypatch, tmp_path):
    (tmp_path / "jars").mkdir()
    (tmp_path / "jars/spark-core_2.12-3.1.2.jar").touch()
    monkeypatch.setenv("SPARK_HOME", str(tmp_path))
    assert toolchain.find_spark_home() == Path(pyspark.__file__).parent


def test_locale_is_overridden_only_for_ascii_or_special_casing(install_java):
    install_java("default", "21.0.4", "sun.jnu.encoding = UTF-8", "user.language = de")
    assert not {"LC_ALL", "SPARK_SUBMIT_OPTS"} & set(toolchain.build_spark_environment())
    install_java(
        "environment/lib/jvm", "21.0.4", "sun.jnu.encoding = ANSI_X3.4-1968", "user.language = tr"
    )
    variables = toolchain.build_spark_environment()
    assert variables["LC_ALL"] == "C.UTF-8"
    assert variables["SPARK_SUBMIT_OPTS"].split() == ["-Duser.language=en"]


def test_unwritable_scratch_directory_raises_setup_error(install_java, monkeypatch, tmp_path):
    java = install_java("default", "21.0.4") / "bin/java"
    monkeypatch.setenv("SPARK_LOCAL_DIRS", f"{java}/below-a-file")
    with pytest.raises(SetupError, match="SPARK_LOCAL_DIRS"):
        toolchain.build_spark_environment()
    monkeypatch.setenv("SPARK_LOCAL_DIRS", f"{java}/below-a-file,{tmp_path}")
    assert "JAVA_HOME" in toolchain.build_spark_environment()


def test_doctor_prints_the_fix_and_runs_independent_checks(install_java, capsys):
    assert cli.main(["doctor"]) == 1
    report = capsys.readouterr().out
    results = {line[6:15].strip(): line[:6].strip() for line in report.splitlines()}
    assert [results[name] for name in ("Java", "Spark", "Session", "Worker", "Widgets")] == [
        *("FAIL", "ok", "skip", "skip", "ok")
    ]
    assert "openjdk=21" in report
