import pyspark
import pytest
from pyspark.sql import functions as F

import sparknames
from sparknames.backends.versions import parse_version
from sparknames.runtime.launch import SMALL_DATA_CONFIG
from tests.support import EXTERNAL_DATA_DIRECTORY
from tests.support.connect import open_connect_session


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.suffix == ".ipynb" or item.path.parent.name == "browser":
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def spark():
    """One session for the whole run, started as a user's job would. Tests must not stop it."""
    return sparknames.start_spark("local[2]")


@pytest.fixture
def small_data_spark(spark):
    """The session with SMALL_DATA_CONFIG, since code generation takes longer than a small job."""
    original_settings = {
        name: spark.conf.get(name) for name in SMALL_DATA_CONFIG if name.startswith("spark.sql")
    }
    for name in original_settings:
        spark.conf.set(name, SMALL_DATA_CONFIG[name])
    yield spark
    for name, value in original_settings.items():
        spark.conf.set(name, value)


@pytest.fixture(scope="session")
def spark_4():
    if parse_version(pyspark.__version__) < (4,):
        pytest.skip("needs Spark 4")


@pytest.fixture(scope="session")
def unicode_17(spark):
    if (4,) <= parse_version(spark.version) < (4, 3):
        pytest.skip("this Spark's ICU4J may predate Unicode 17")


@pytest.fixture(scope="session")
def conformance_file():
    path = EXTERNAL_DATA_DIRECTORY / "unicode" / "NormalizationTest-17.0.0.txt"
    if not path.is_file():
        pytest.skip("the Unicode conformance file is not in ../shared/unicode")
    return path


@pytest.fixture(scope="module", params=["classic", pytest.param("connect", marks=pytest.mark.slow)])
def session(request, spark):
    """A classic session, then a Spark Connect session.

    While Connect is open, `F.col` builds Connect columns. A module that uses this fixture must
    therefore use it in every test.
    """
    if request.param == "classic":
        yield spark
        return
    request.getfixturevalue("spark_4")  # The pip package of 3.5 has no Connect server.
    with open_connect_session() as remote:
        yield remote


@pytest.fixture(params=["pyspark", "sql"])
def build_call(request, session):
    """A function that builds `function_name(column, ...)`, in PySpark and then in SQL."""

    def call_in_pyspark(function_name, column, form=None):
        return getattr(sparknames, function_name)(column, *([form] if form else []))

    def call_in_sql(function_name, column, form=None):
        return F.expr(
            f"{function_name}({column}, '{form}')" if form else f"{function_name}({column})"
        )

    return call_in_pyspark if request.param == "pyspark" else call_in_sql


@pytest.fixture
def create_names_frame(session):
    def create_frame(texts):
        return sparknames.small_frame(session, list(enumerate(texts)), "id int, name string")

    return create_frame


@pytest.fixture
def evaluate_columns(create_names_frame):
    """A function that evaluates `columns` on `texts`, and returns a list for each column."""

    def evaluate(texts, *columns):
        rows = sorted(
            create_names_frame(texts).select("id", *columns).collect(), key=lambda row: row[0]
        )
        column_values = [[row[index] for row in rows] for index in range(1, len(columns) + 1)]
        return column_values if len(columns) > 1 else column_values[0]

    return evaluate


@pytest.fixture
def lesson_spark(spark, monkeypatch):
    """The shared session, patched in as the session that a lesson opens."""
    monkeypatch.setattr("sparknames.course.memory.lesson_spark", lambda: spark)
    return spark
