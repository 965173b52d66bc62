"""The three spellings in each row of the pandas notebook's tables give the same result."""

import re

import nbformat
import pandas as pd
import pytest
from pyspark.sql import functions as F

from sparknames import small_frame
from sparknames.cli.workspace import PANDAS_PATH
from sparknames.course.grading.sql import run_query
from tests.support import ROOT

PEOPLE = [(1, " Ann lee "), (2, "bob - bob ray"), (3, "Cy"), (4, "Cy")]
VISITS = [("Cy", 7)]


def read_spellings(heading):
    """Return (pandas, PySpark, SQL) for each row of the table under `heading`."""
    cells = nbformat.read(ROOT / PANDAS_PATH, as_version=4).cells
    (source,) = (cell.source for cell in cells if heading in cell.source)
    rows = re.findall(r"(?m)^\| `(.+)` \| `(.+)` \| `(.+)` \|$", source)
    assert len(rows) == source.count("\n| ") - 2 > 0
    return rows


def to_rows(pandas_frame):
    return pandas_frame.astype(object).where(pandas_frame.notna(), None).to_numpy().tolist()


@pytest.fixture
def people(small_data_spark):
    return small_frame(small_data_spark, PEOPLE, "id int, name string")


def test_column_spellings_agree(people):
    names = pd.Series([name for _, name in PEOPLE])
    for pandas_code, pyspark_code, sql_code in read_spellings("### Operations on one column"):
        expected = eval(pandas_code, {"s": names}).tolist()
        rows = people.select(eval(pyspark_code, {"F": F}), F.expr(sql_code)).collect()
        assert [list(row) for row in rows] == [[value] * 2 for value in expected], pandas_code


def test_table_spellings_agree(small_data_spark, people):
    frames = {"df": people, "other": small_frame(small_data_spark, VISITS, "name string, n int")}
    pandas_frames = {
        "df": pd.DataFrame(PEOPLE, columns=["id", "name"]),
        "other": pd.DataFrame(VISITS, columns=["name", "n"]),
    }
    for pandas_code, pyspark_code, query in read_spellings("### Operations on a table"):
        expected = eval(pandas_code, dict(pandas_frames))
        for result in (
            eval(pyspark_code, {"F": F, **frames}),
            run_query(small_data_spark, query, frames),
        ):
            assert sorted(result.columns) == sorted(expected.columns), pandas_code
            rows = [list(row) for row in result.select(*expected.columns).collect()]
            if "sort_values" in pandas_code:
                assert rows == to_rows(expected)
            else:
                assert sorted(rows) == sorted(to_rows(expected)), pandas_code
