"""Test starting, stopping and restarting Spark, each case in a separate Python process."""

import pytest

from tests.support.scripts import run_script

pytestmark = pytest.mark.slow

# The script connects only to the server that it starts, on a free port.
LOCAL_CONNECT_SCRIPT = """
    import warnings
    warnings.showwarning = lambda message, *_: print(message)
    from sparknames import start_spark, stop_spark

    for _ in range({start_count}):
        spark = start_spark(small_data=True)
        print(start_spark() is spark, spark.range(3).count())
        from pyspark.sql.connect.client import SparkConnectClient
        bad_token_client = SparkConnectClient(f"sc://{{spark.client._builder.endpoint}}/;token=wrong")
        try:
            print(bad_token_client._analyze(method="spark_version"))
        except Exception as error:
            print("UNAUTHENTICATED" in str(error))
        bad_token_client.close()
        stop_spark()
"""


@pytest.mark.parametrize(
    ("variables", "start_count"),
    [({"SPARK_REMOTE": "local[1]"}, 2), ({"SPARK_API_MODE": "connect"}, 1)],
)
def test_local_connect_server_logs_nothing_requires_token_and_restarts(
    tmp_path, variables, start_count
):
    # With SPARK_TESTING set, PySpark's server binds any free port.
    variables = {**variables, "SPARK_TESTING": "1"}
    output = run_script(
        LOCAL_CONNECT_SCRIPT.format(start_count=start_count), variables, cwd=tmp_path
    )
    assert output.splitlines() == ["True 3", "True"] * start_count


def test_start_and_stop_with_unpinned_threads_and_open_process_pool(tmp_path):
    code = """
        import multiprocessing, os
        from sparknames import match_key, start_spark, stop_spark

        try:
            match_key("name")
        except Exception as error:
            print("create a new Spark session" in str(error))
        spark = start_spark("local[1]", small_data=True)
        query = "SELECT match_key(name), normalize('a') FROM VALUES ('BOB') t(name)"
        print(spark.sql(query).first()[:])
        if os.name != "nt":  # On Windows, a write needs Hadoop's binaries.
            spark.range(3).write.saveAsTable("saved")
        with multiprocessing.get_context("spawn" if os.name == "nt" else "fork").Pool(1):
            stop_spark()
        print(os.name == "nt" or os.path.isdir("spark-warehouse/saved"))
    """
    output = run_script(code, {"PYSPARK_PIN_THREAD": "false"}, cwd=tmp_path)
    assert output.splitlines() == ["True", "('bob', 'a')", "True"]
