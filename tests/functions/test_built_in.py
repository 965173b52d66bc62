"""Test the built-in route with a stub UDF named `normalize`, since Spark 4.4 is not released."""

from pyspark.sql import functions as F

from sparknames import functions, match_key, normalize, register_functions


def test_is_built_in_excludes_sparknames_functions(spark):
    assert functions._is_built_in(spark, "upper")
    assert not functions._is_built_in(spark, "match_key")


def test_built_in_is_used_and_never_shadowed(spark, monkeypatch):
    session = spark.newSession()
    session.udf.register("normalize", lambda text, form: f"built-in {form} of {text}")
    monkeypatch.setattr(functions, "_is_built_in", lambda _, name: name == "normalize")
    monkeypatch.setattr(functions.SparkSession, "active", lambda: session)
    register_functions(session)
    row = session.sql("SELECT 'A' AS name, 'a column' AS NFD").select(
        normalize("name", "nfd"), F.expr("normalize(name, 'NFC')"), match_key("name")
    )
    assert tuple(row.first()) == ("built-in NFD of A", "built-in NFC of A", "a")
