"""Lesson 06 in a browser: Spark Connect and Scala run, and leave no file or process behind."""

import pytest
from playwright.sync_api import expect

# Inspects only the server that this cell starts.
CHECK_SERVER_CELL = """
import ipaddress, psutil
from pyspark.sql.connect.client import SparkConnectClient

def get_descendants():
    return set(psutil.Process().children(recursive=True))

before = get_descendants()
with spark_connect() as remote:
    sockets = [
        socket
        for process in get_descendants() - before
        for socket in process.net_connections()
        if socket.status == "LISTEN"
    ]
    hosts = [ipaddress.ip_address(socket.laddr.ip.removeprefix("::ffff:")) for socket in sockets]
    print("loopback only:", bool(hosts) and all(host.is_loopback for host in hosts))
    client_without_token = SparkConnectClient(f"sc://{remote.client._builder.endpoint}")
    try:
        client_without_token._analyze(method="spark_version")
    except Exception as error:
        print("token needed:", "UNAUTHENTICATED" in str(error))
    client_without_token.close()
    print("waiting", flush=True)
    remote.range(10**15).selectExpr("sum(hash(id))").collect()
"""
COUNT_JVMS_CELL = """
import psutil
descendants = psutil.Process().children(recursive=True)
jvms = [process for process in descendants if process.name().startswith("java")]
print("JVMs:", len(jvms), "rows:", names.select(normalize("name")).count())
"""


@pytest.fixture(scope="module")
def notebook(open_lesson):
    lesson_notebook = open_lesson("06")
    lesson_notebook.run_all()
    return lesson_notebook


def test_run_all_has_no_unexpected_output_and_leaves_no_file(notebook):
    assert notebook.find_unexpected_output() == []
    expect(notebook.get_output("with spark_connect()")).to_contain_text("pyspark.sql.connect")
    expect(notebook.get_output("%%scala\n")).to_contain_text("length(nfkc)")
    extra_files = {path.name for path in notebook.path.parent.iterdir() if path.suffix != ".ipynb"}
    assert extra_files <= {".ipynb_checkpoints"}


def test_a_scala_compile_error_is_shown_with_its_line(notebook):
    output = notebook.run_new_cell('%%scala\nval count: Int = "three"')
    expect(output).to_contain_text("cell.scala:2: error: type mismatch")
    expect(output).not_to_contain_text("Traceback")


def test_connect_server_is_loopback_only_requires_a_token_and_stops_on_interrupt(notebook):
    output = notebook.run_new_cell(CHECK_SERVER_CELL, wait=False)
    expect(output).to_contain_text("waiting", timeout=300_000)
    notebook.interrupt()
    expect(output).to_contain_text("loopback only: True")
    expect(output).to_contain_text("token needed: True")
    expect(notebook.run_new_cell(COUNT_JVMS_CELL)).to_contain_text("JVMs: 1 rows: 3")
