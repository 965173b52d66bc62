"""Start a Spark session without the tuning of `start_spark`, as on most clusters."""

import os

from pyspark.sql import SparkSession

from sparknames import register_functions
from sparknames.runtime.toolchain import build_spark_environment


def start_default_session(heap: str = "1g") -> SparkSession:
    os.environ.update(build_spark_environment())  # The Java location and the loopback address.
    builder = SparkSession.builder.config("spark.ui.showConsoleProgress", "false")
    spark = builder.config("spark.driver.memory", heap).getOrCreate()
    spark.sparkContext.setLogLevel("ERROR")
    register_functions(spark)
    return spark
