"""The `%%sql` cell magic."""

import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from sparknames import small_frame
from sparknames.course import enable_sql_cells, sql_magic
from sparknames.errors import UserFacingError


@pytest.fixture
def shell(lesson_spark, monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # IPython replaces it.
    yield InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    InteractiveShell.clear_instance()
    for name in ("orders", "first_customers", "people", "recent"):
        lesson_spark.catalog.dropTempView(name)


@pytest.fixture
def run_query(shell, monkeypatch):
    results = []
    monkeypatch.setattr(sql_magic, "reveal", lambda table: results.append(table.collect()))
    enable_sql_cells()

    def run_cell(text):
        results.clear()
        shell.run_cell_magic("sql", "", text)
        return [tuple(row) for rows in results for row in rows]

    return run_cell


def test_query_reads_data_sets_and_the_current_value_of_a_variable(shell, run_query, spark):
    assert run_query("SELECT count(*) FROM Orders; -- all of them") == [(240,)]
    for name in ("{Ann}", "$Bo"):
        shell.user_ns["people"] = small_frame(spark, [(name,)], "name string")
        assert run_query(f"SELECT name FROM people WHERE name = '{name}'") == [(name,)]


def test_statement_without_a_result_shows_nothing_and_its_view_stays(run_query):
    assert run_query("CREATE TEMP VIEW recent AS SELECT * FROM first_customers") == []
    assert run_query("SELECT count(*) FROM recent") == [(4,)]


def test_cell_with_a_key_is_checked_and_a_query_on_the_first_line_is_refused(shell):
    answers = []
    enable_sql_cells(lambda *answer: answers.append(answer))
    shell.run_cell_magic("sql", "loud_name", "upper(name)\n")
    assert answers == [("loud_name", "upper(name)\n")]
    with pytest.raises(UserFacingError, match="on the line below"):
        shell.run_cell_magic("sql", "SELECT *", "FROM orders")
    with pytest.raises(UserFacingError, match="Write a SQL query"):
        shell.run_cell_magic("sql", "", "-- nothing\n")
