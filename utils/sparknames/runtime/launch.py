"""Launch a JVM for Spark, configured for little output, fast start-up and loopback only."""

import atexit
import contextlib
import os
import re
import secrets
import shlex
import shutil
import tempfile
from collections.abc import Mapping
from itertools import chain, pairwise
from pathlib import Path

from sparknames.backends.jvm import Jvm
from sparknames.runtime import startup_cache
from sparknames.runtime.toolchain import (
    JAVA_OPTION_VARIABLES,
    build_spark_environment,
    find_spark_home,
)

_QUIET_CONFIG = {"spark.ui.showConsoleProgress": "false"}

_LOCAL_CONFIG = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.connect.grpc.binding.address": "127.0.0.1",
    "spark.ui.enabled": "false",
    # Recording each Column's call site costs several py4j round trips.
    "spark.python.sql.dataFrameDebugging.enabled": "false",
}

# These settings trade throughput on millions of rows for low latency on a few thousand.
SMALL_DATA_CONFIG = {
    "spark.sql.shuffle.partitions": "1",
    "spark.default.parallelism": "1",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
}

_TOKEN_SETTING = "spark.connect.authenticate.token"
# Command lines are visible to all users of the machine.
_SESSION_ONLY_SETTINGS = ("spark.remote", "spark.api.mode", _TOKEN_SETTING)

_SUBMIT_FLAGS = {
    "--master": "spark.master",
    "--driver-java-options": "spark.driver.extraJavaOptions",
}


def launch_jvm(overrides: Mapping[str, str], small_data: bool) -> tuple[Jvm, dict[str, str]]:
    """Launch a JVM, and return it with the settings for a session in it.

    `overrides` take precedence over the user's Spark configuration, and that over the defaults.
    """
    user_config = {**_read_external_spark_config(), **overrides}
    remote = overrides.get("spark.remote") or os.environ.get("SPARK_REMOTE")
    master = remote or user_config.get("spark.master") or os.environ.get("MASTER", "local")
    is_local = master.startswith("local")
    os.environ.update(build_spark_environment(local=is_local))
    log_path = Path(tempfile.mkdtemp(prefix="sparknames-"), "spark.log")
    atexit.register(shutil.rmtree, log_path.parent, ignore_errors=True)
    defaults = {**_QUIET_CONFIG, "spark.sparknames.log": str(log_path)}
    if is_local:
        defaults |= _LOCAL_CONFIG
        defaults["spark.sql.shuffle.partitions"] = str(2 * (os.cpu_count() or 1))
    if small_data:
        defaults |= SMALL_DATA_CONFIG
    settings = {name: value for name, value in defaults.items() if name not in user_config}
    settings |= overrides
    launch_config = {
        name: value for name, value in settings.items() if name not in _SESSION_ONLY_SETTINGS
    }
    launch_config["spark.driver.extraJavaOptions"] = _build_java_options(
        user_config, is_local, small_data
    )
    # The class path exceeds the Windows command line limit.
    if is_local and os.name != "nt" and "spark.driver.extraClassPath" not in user_config:
        launch_config["spark.driver.extraClassPath"] = startup_cache.get_class_path()
    # PySpark passes a token to its local Connect server through the environment, which an already
    # running JVM cannot see. So every session gets the token as a setting, in any mode, unless the
    # user runs a Connect server for other clients.
    mode = user_config.get("spark.api.mode", os.environ.get("SPARK_API_MODE", "")).lower()
    if (
        remote
        or mode == "connect"
        or "SparkConnectPlugin" not in user_config.get("spark.plugins", "")
    ):
        token = os.environ.get("SPARK_CONNECT_AUTHENTICATE_TOKEN")
        settings[_TOKEN_SETTING] = token or user_config.get(_TOKEN_SETTING) or secrets.token_hex(24)
    return Jvm(launch_config, log_path), settings


def _read_external_spark_config() -> dict[str, str]:
    """Return the settings from PYSPARK_SUBMIT_ARGS and from Spark's properties file."""
    arguments = shlex.split(os.environ.get("PYSPARK_SUBMIT_ARGS", ""))
    # spark-submit accepts both `--flag value` and `--flag=value`.
    parts = [
        argument.split("=", 1) if argument.startswith("--") else [argument]
        for argument in arguments
    ]
    options = list(pairwise(chain.from_iterable(parts)))
    config_directory = os.environ.get("SPARK_CONF_DIR") or find_spark_home() / "conf"
    path = dict(options).get("--properties-file") or Path(config_directory, "spark-defaults.conf")
    settings: dict[str, str] = {}
    with contextlib.suppress(OSError):
        properties = Path(path).read_text(encoding="latin-1")
        settings.update(re.findall(r"(?m)^\s*(spark\.[^\s=:]+)[ \t=:]+(.*\S)", properties))
    for flag, value in options:
        if flag in ("--conf", "-c"):
            name, _, settings[name] = value.partition("=")
    return settings | {
        _SUBMIT_FLAGS[flag]: value for flag, value in options if flag in _SUBMIT_FLAGS
    }


def _build_java_options(user_config: Mapping[str, str], is_local: bool, small_data: bool) -> str:
    options = ["-XX:TieredStopAtLevel=1", "-Xms96m"] if small_data else []
    variables = (*JAVA_OPTION_VARIABLES, "SPARK_SUBMIT_OPTS")
    configured_values = [*user_config.values(), *(os.environ.get(name, "") for name in variables)]
    # The write barrier of G1, Java's default collector, slows every string store. Selecting two
    # collectors is an error, so keep one that the user has selected.
    if is_local and not re.search(r"\+Use\w+GC\b", " ".join(configured_values)):
        options.append("-XX:+UseSerialGC" if small_data else "-XX:+UseParallelGC")
    user_options = user_config.get("spark.driver.extraJavaOptions", "")
    return " ".join([*options, *startup_cache.get_java_options(), user_options])
