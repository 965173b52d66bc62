"""Start and stop the Spark session."""

import contextlib
import logging
import os
import warnings
from collections.abc import Mapping

from pyspark.errors import PySparkRuntimeError
from pyspark.sql import SparkSession

from sparknames.backends import jvm
from sparknames.functions import register_functions
from sparknames.runtime.launch import launch_jvm


def start_spark(
    master: str | None = None,
    *,
    small_data: bool = False,
    config: Mapping[str, str] | None = None,
) -> SparkSession:
    """Return the running session, or start one, with the SQL functions registered.

    `master` defaults to all local cores. `SPARK_REMOTE`, or an `sc://` address as `master`,
    connects over Spark Connect. `small_data` lowers start-up time and latency on a few thousand
    rows, and is slower on millions. `config` holds Spark settings, which override the defaults.

    >>> start_spark().sql("SELECT match_key('ADA')").first()[0]
    'ada'
    """
    settings = dict(config or {})
    if master:
        settings["spark.remote" if master.startswith("sc://") else "spark.master"] = master
    remote = settings.get("spark.remote") or os.environ.get("SPARK_REMOTE", "")
    # PySpark logs each error as JSON just before it raises the same error.
    for name in ("DataFrameQueryContextLogger", "SQLQueryContextLogger"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    # The library and the lessons are tested on pandas 3. PySpark warns at its first function call.
    warnings.filterwarnings(
        "ignore", "PySpark does not yet fully support pandas >= 3", FutureWarning
    )
    if not (master or remote) and (spark := get_running_session()) and not jvm.is_classic(spark):
        for name, value in settings.items():
            spark.conf.set(name, value)
        register_functions(spark)
        return spark
    with contextlib.ExitStack() as on_failure, contextlib.ExitStack() as stack:
        if not remote.startswith("sc://") and not jvm.is_running():
            launched_jvm, settings = launch_jvm(settings, small_data)
            # A partially started JVM would block every later start.
            on_failure.callback(jvm.shut_down_jvm)
            launched_jvm.attach_to_pyspark()
            # A local Connect client resends each setting, and logs a warning with the value of each
            # static one. Those are already applied, and one of them is the secret token.
            stack.enter_context(warnings.catch_warnings())
            warnings.filterwarnings("ignore", "Failed to set ", UserWarning)
        spark = SparkSession.builder.config(map=dict(settings)).getOrCreate()
        register_functions(spark)
        on_failure.pop_all()
    return spark


def stop_spark() -> None:
    """Stop the local session and its JVM. `spark.stop()` alone does not free the JVM's memory."""
    # Stopping a local Connect session unsets SPARK_REMOTE, so save and restore it.
    saved_variables = {name: value for name, value in os.environ.items() if name == "SPARK_REMOTE"}
    if jvm.is_running() and (spark := get_running_session()):
        spark.stop()
    jvm.shut_down_jvm()
    os.environ.update(saved_variables)


def get_running_session() -> SparkSession | None:
    """Return the active session, or None if it was stopped or its JVM has exited."""
    jvm.is_running()  # Clears PySpark's references to a killed JVM.
    with contextlib.suppress(PySparkRuntimeError):
        return SparkSession.active()
    return None
