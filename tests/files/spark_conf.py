"""Override a Spark configuration value of the shared session within a `with` block."""

import contextlib


@contextlib.contextmanager
def override_spark_conf(spark, name, value):
    original_value = spark.conf.get(name)
    spark.conf.set(name, value)
    try:
        yield
    finally:
        spark.conf.set(name, original_value)
