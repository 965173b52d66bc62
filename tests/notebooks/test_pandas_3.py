"""PySpark warns that it does not fully support pandas 3, and `start_spark` hides that warning.

These tests cover each use of pandas in the lessons and the library.
"""

import nbformat
import pytest
from pyspark.sql import functions as F

from sparknames import match_key, normalize, small_frame
from sparknames.backends import udf
from tests.support import ROOT
from tests.support.scripts import run_script

NAMES = ["Rene\u0301e", "Strau\u00df", "\u0130pek", "\u1112\u1161\u11ab", "NA", "nan", "", None]


@pytest.fixture(params=[NAMES, [None]], ids=["mixed", "only NULL"])
def names(request, spark):
    return small_frame(spark, [(name,) for name in request.param], "name string")


def test_the_pandas_udf_of_lesson_09_equals_normalize(names):
    cells = nbformat.read(next(ROOT.glob("notebooks/09_*.ipynb")), as_version=4).cells
    scope = {"F": F}
    exec(next(cell.source for cell in cells if "@F.pandas_udf" in cell.source), scope)
    actual = names.select(scope["pandas_nfc"]("name")).collect()
    assert actual == names.select(normalize("name")).collect()


def test_the_pandas_udf_for_spark_4_0_equals_the_jvm_backend(names):
    actual = names.select(udf.call_function("match_key", "4.0.0", F.col("name"))).collect()
    assert actual == names.select(match_key("name")).collect()


@pytest.mark.slow
def test_only_the_pandas_3_warning_is_suppressed():
    code = """
        import warnings
        from pyspark.sql.pandas.utils import require_minimum_pandas_version
        from sparknames import start_spark

        start_spark("local[1]", small_data=True)
        warnings.showwarning = lambda message, *_: print(message)
        require_minimum_pandas_version()
        warnings.warn("another warning", FutureWarning)
    """
    assert run_script(code) == "another warning"
