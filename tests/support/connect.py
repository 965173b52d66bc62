"""Open a Spark Connect session without the course package, which compatibility runs lack."""

import contextlib
import os
import socket
from unittest import mock

from pyspark.sql import SparkSession

from sparknames import register_functions
from sparknames.runtime.launch import launch_jvm


@contextlib.contextmanager
def open_connect_session():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server, settings = launch_jvm({"spark.master": "local[1]"}, small_data=True)
    with contextlib.ExitStack() as stack:
        stack.callback(server.stop)
        settings["spark.plugins"] = "org.apache.spark.sql.connect.SparkConnectPlugin"
        server.start_session({**settings, "spark.connect.grpc.binding.port": str(port)})
        # PySpark sets the first variable and never unsets it, which breaks the classic session.
        environment = {"SPARK_CONNECT_MODE_ENABLED": "1", "no_grpc_proxy": "localhost"}
        stack.enter_context(mock.patch.dict(os.environ, environment))
        url = f"sc://localhost:{port}/;token={settings['spark.connect.authenticate.token']}"
        session = SparkSession.builder.remote(url).create()
        stack.callback(session.stop)
        register_functions(session)
        yield session
