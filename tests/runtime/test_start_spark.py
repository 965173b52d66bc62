"""Test `start_spark` on a misconfigured machine. Each JVM start covers several cases."""

import contextlib
import ipaddress
import json
import os
import subprocess
import sys

import psutil
import pytest

from sparknames.runtime import startup_cache

pytestmark = pytest.mark.slow

JOB_SCRIPT = """
import json, sys
from pyspark.sql import functions as F
from sparknames import normalize, small_frame, start_spark

spark = start_spark("local[1]", small_data=True, config=json.loads(sys.argv[1]))
names = small_frame(spark, [("Zoe\\u0308",)], "name string")
results = {"nfc": names.select(normalize("name")).first()[0]}
results["upper"] = spark.sql("SELECT upper('i')").first()[0]
results["python"] = spark.sparkContext.parallelize([0], 1).map(lambda _: sys.prefix).first()
results["path"] = spark._jvm.java.io.File("\\u00e9").toPath().toString()
results["tables"] = spark.sql("SHOW TABLES").count()
print(json.dumps(results), flush=True)
sys.stdin.read()
"""
EXPECTED_RESULTS = {
    "nfc": "Zo\u00eb",
    "upper": "I",
    "python": sys.prefix,
    "path": "\u00e9",
    "tables": 0,
}


@contextlib.contextmanager
def start_job(directory, variables, config=None):
    """Run JOB_SCRIPT in `directory` until the block exits. It must print no further output."""
    directory.mkdir()
    with subprocess.Popen(
        [sys.executable, "-c", JOB_SCRIPT, json.dumps(config or {})],
        cwd=directory,
        env={**os.environ, **variables},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        try:
            yield process
        finally:
            assert process.communicate() == (b"", b"")
    # Spark itself creates this.
    assert {path.name for path in directory.iterdir()} <= {"spark-warehouse"}


def read_results(process):
    return json.loads(process.stdout.readline())


def list_descendants(process):
    children = psutil.Process(process.pid).children(recursive=True)
    return [child for child in children if child.status() != psutil.STATUS_ZOMBIE]


def list_listening_addresses(process):
    connections = [
        connection for child in list_descendants(process) for connection in child.net_connections()
    ]
    addresses = [
        ipaddress.ip_address(connection.laddr.ip)
        for connection in connections
        if connection.status == "LISTEN"
    ]
    return [getattr(address, "ipv4_mapped", None) or address for address in addresses]


@pytest.fixture(scope="module")
def archive():
    if not startup_cache.get_archive_path().is_file():
        pytest.skip("there is no start-up cache; `sparknames prepare` builds it")
    return startup_cache.get_archive_path()


def test_starts_with_stale_variables_ascii_locale_and_no_cache(tmp_path):
    missing_path = str(tmp_path / "gone")
    names = "JAVA_HOME SPARK_HOME PYSPARK_PYTHON PYSPARK_DRIVER_PYTHON HADOOP_CONF_DIR"
    variables = {
        **dict.fromkeys([*names.split(), "SPARKNAMES_CACHE"], missing_path),
        "SPARK_LOCAL_HOSTNAME": "not a host_name",
        "PYSPARK_SUBMIT_ARGS": "--driver-memory 1g",
        # Python 3.11 fails to start in an ASCII locale if its prefix is not ASCII.
        **({"LC_ALL": "C"} if sys.prefix.isascii() else {}),
    }
    with start_job(tmp_path / "Zo\u00eb's lessons", variables) as process:
        assert read_results(process) == EXPECTED_RESULTS
        addresses = list_listening_addresses(process)
    assert addresses
    assert all(address.is_loopback for address in addresses)


def test_two_processes_share_the_cache(archive, tmp_path):
    windows_config = {"spark.python.use.daemon": "false"}
    with (
        start_job(tmp_path / "one", {}) as first,
        start_job(tmp_path / "two", {}, windows_config) as second,
    ):
        assert read_results(first) == read_results(second) == EXPECTED_RESULTS
        if sys.platform == "linux":
            for process in (first, second):
                mapped_paths = {
                    region.path
                    for child in list_descendants(process)
                    for region in child.memory_maps()
                }
                assert str(archive.resolve()) in mapped_paths, (
                    "Java rejected the archive: see -Xlog:class+path"
                )


def test_corrupt_or_stale_cache_is_ignored(archive, tmp_path):
    original = archive.read_bytes()
    middle = len(original) // 2
    invalid_archives = {
        "damaged": original[:middle] + bytes(100_000) + original[middle + 100_000 :],
        # Simulates a PySpark upgrade: the archive lists a jar that is not on the class path.
        "stale": original.replace(b"/jars/spark-core_", b"/jars/spark-gone_"),
    }
    with contextlib.ExitStack() as stack:
        processes = []
        for name, content in invalid_archives.items():
            assert content != original
            cache = tmp_path / f"{name} cache"
            cache.mkdir()
            stack.callback((cache / archive.name).unlink)
            (cache / archive.name).write_bytes(content)
            variables = {"SPARKNAMES_CACHE": str(cache)}
            processes.append(stack.enter_context(start_job(tmp_path / name, variables)))
        assert [read_results(process) for process in processes] == [
            EXPECTED_RESULTS,
            EXPECTED_RESULTS,
        ]


def test_jvm_exit_error_has_cause_and_fix_lines():
    script = "import sparknames as s\ntry: s.start_spark()\nexcept s.SetupError as e: print(e)"
    variables = {**os.environ, "JAVA_TOOL_OPTIONS": "-XX:+Misspelled"}
    output = subprocess.check_output([sys.executable, "-c", script], env=variables, text=True)
    cause, fix = output.splitlines()
    assert "Misspelled" in cause
    assert "JAVA_TOOL_OPTIONS" in fix
