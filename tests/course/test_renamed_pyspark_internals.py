"""Test that a lesson runs even if PySpark renames the private attributes that the library uses."""

import pytest

from tests.support.scripts import run_script

# Imports PySpark as if a release had renamed some of its private names.
LESSON_SCRIPT = """
    import importlib.machinery, re

    def get_code(self, name, original=importlib.machinery.SourceFileLoader.get_code):
        if name.partition(".")[0] != "pyspark":
            return original(self, name)
        source = re.sub(r"\\b({names})\\b", r"\\1_moved", self.get_source(name))
        return compile(source, self.path, "exec")

    importlib.machinery.SourceFileLoader.get_code = get_code

    from sparknames import match_key
    from sparknames.course import load, start_lesson

    spark, lesson = start_lesson(1)
    print(load("first_customers").select(match_key("name")).first()[0])
    print(spark.sql("SELECT match_key('BOB')").first()[0])
"""


@pytest.mark.slow
@pytest.mark.parametrize("private_names", ["_jc|_instantiatedSession", "_gateway|_jsparkSession"])
def test_lesson_runs_with_renamed_pyspark_internals(private_names, tmp_path):
    assert run_script(LESSON_SCRIPT.format(names=private_names), cwd=tmp_path).splitlines() == [
        "alice smith",
        "bob",
    ]
