"""Test the fallback to UDFs when Spark's internals differ, and explicit route selection."""

import pytest
from py4j.java_gateway import JavaPackage
from pyspark.sql import functions as F

from sparknames import Contract, audit, clean_name, match_key, normalize, register_functions
from sparknames.backends.jvm import catalyst

pytestmark = pytest.mark.usefixtures("spark_4")


@pytest.fixture
def new_session(spark, monkeypatch):
    """A session with no cached route, and an empty per-JVM cache."""
    session = spark.newSession()
    monkeypatch.setattr("pyspark.sql.SparkSession.active", lambda: session)
    monkeypatch.setattr(catalyst.get_gateway(), "_sparknames", {}, raising=False)
    return session


@pytest.mark.slow
@pytest.mark.parametrize(
    "missing",
    ["objects.Invoke", "ZeroIfNull", "LambdaFunction", "ColumnNodeToExpressionConverter$"],
)
def test_missing_class_falls_back_to_udfs_with_one_warning(
    new_session, monkeypatch, caplog, missing
):
    jvm = catalyst.get_gateway().jvm

    class JvmWithMissingClass:
        def __getattr__(self, name):
            return JavaPackage(name, None) if name.endswith(missing) else getattr(jvm, name)

    monkeypatch.setattr(catalyst.get_gateway(), "jvm", JvmWithMissingClass())
    register_functions(new_session)
    names = new_session.sql("SELECT ' RENE\u0301E' AS name")
    columns = F.expr("match_key(name)"), match_key("name"), clean_name("name"), normalize("name")
    assert names.select(*columns).first()[:] == ("renée", "renée", "RENÉE", " RENÉE")
    assert Contract.of(new_session, "match_key").route == "python"
    (warning,) = [record.getMessage() for record in caplog.records if record.name == "sparknames"]
    assert "spark.sparknames.route" in warning


@pytest.mark.slow
def test_route_setting_can_change_at_any_time(new_session, capsys, caplog):
    register_functions(new_session)
    names = new_session.range(1).select(F.col("id").cast("string").alias("name"))
    for route, expects_udf in [("python", True), ("auto", False)]:
        new_session.conf.set("spark.sparknames.route", route)
        for frame in (names.select(match_key("name")), names.selectExpr("normalize(name)")):
            frame.explain()
            assert ("EvalPython" in capsys.readouterr().out) is expects_udf
    assert not caplog.records
    new_session.conf.set("spark.sparknames.route", "java")
    with pytest.raises(ValueError, match="'auto' or 'python'"):
        audit(names, "name")


def test_register_functions_does_not_probe(new_session, monkeypatch):
    probed = []
    monkeypatch.setattr("sparknames.backends.jvm.probe_function", probed.append)
    register_functions(new_session)
    assert probed == []
    normalize("name"), normalize("name")
    assert probed == ["normalize"]
