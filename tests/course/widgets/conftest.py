import pytest
from pyspark.sql import functions as F

from sparknames import normalize


@pytest.fixture
def run_snippet(spark, monkeypatch):
    """A function that executes a widget's code snippet and returns the DataFrame that it shows."""
    shown_dataframes = []
    monkeypatch.setattr(
        type(spark.range(1)), "show", lambda df, *_, **__: shown_dataframes.append(df)
    )

    def execute_code(code, **variables):
        initial_globals = {"spark": spark, "F": F, "normalize": normalize, **variables}
        namespace = dict(initial_globals)
        exec(code, namespace)
        assert namespace.keys() - initial_globals.keys() == {"__builtins__"}, (
            "the snippet must not assign variables"
        )
        return shown_dataframes.pop()

    return execute_code
