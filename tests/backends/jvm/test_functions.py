import json
import re
import runpy
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import reduce

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyspark.sql import functions as F

import sparknames
from sparknames import audit, clean_name, loose_key, match_key, normalize, small_frame
from sparknames.backends.udf import get_python_function
from sparknames.keys.rules import KEYS
from tests.support import ROOT
from tests.support.text_samples import list_assigned_characters

pytestmark = pytest.mark.usefixtures("spark_4")


def get_plan_text(frame, capsys):
    frame.explain()
    return capsys.readouterr().out


@pytest.fixture
def names(spark):
    return spark.range(3).select(F.concat(F.lit(" Rene\u0301e "), "id").alias("name"))


def test_plan_has_no_python_worker(names, capsys):
    columns = [function("name") for function in (normalize, clean_name, match_key, loose_key)]
    columns += [F.expr(f"{name}(name)") for name in ("normalize", *KEYS)]
    for frame in (names.select(columns), audit(names, "name")):
        text = get_plan_text(frame, capsys)
        assert "invoke(" in text and "Python" not in text


def test_plan_size_is_linear_in_nesting_depth(names, capsys):
    def measure_plan_size(depth):
        nested = reduce(lambda text, _: loose_key(normalize(text)), range(depth), F.col("name"))
        frame = names.select(nested.alias("key")).where(F.col("key").isNotNull())
        assert frame.first().key == "renee0"
        return len(get_plan_text(frame, capsys))

    assert measure_plan_size(6) < 6.5 * measure_plan_size(1)


def test_nested_calls_have_readable_column_names(names):
    selected = names.select(F.length(normalize("name")), F.expr("upper(match_key(name))"))
    assert selected.columns == ["length(normalize(name, NFC))", "upper(match_key(name))"]


def test_call_on_literal_is_constant_folded(spark, tmp_path, capsys):
    values = "SELECT * FROM VALUES (normalize('E\u0301'), match_key('BOB'), clean_name(NULL))"
    assert tuple(spark.sql(values).first()) == ("\u00c9", "bob", None)
    pq.write_table(pa.table({"key": ["bob"]}), tmp_path / "keys.parquet")
    filtered = spark.read.parquet(str(tmp_path)).where(F.col("key") == match_key(F.lit("BOB")))
    assert "EqualTo(key,bob)" in get_plan_text(filtered, capsys)


def test_nested_literal_calls_work_in_values_but_not_in_pivot(spark):
    nested = "SELECT * FROM VALUES (match_key(clean_name(normalize(' BOB '))))"
    assert spark.sql(nested).first()[0] == "bob"
    pivot = "SELECT * FROM VALUES ('bob', 1) AS t(k, n) PIVOT (sum(n) FOR k IN (match_key('BOB')))"
    with pytest.raises(Exception, match="Literal expressions required"):  # A documented limitation.
        spark.sql(pivot)


def test_timestamp_literal_is_cast_in_the_session_time_zone(spark):
    session, noon = spark.newSession(), F.lit(datetime(2027, 1, 2, 12, tzinfo=UTC))
    session.conf.set("spark.sql.session.timeZone", "Asia/Tokyo")
    row = session.range(1).select(normalize(noon), match_key(noon)).first()
    assert tuple(row) == ("2027-01-02 21:00:00",) * 2


def test_literal_form_skips_per_row_dispatch(names, capsys):
    assert "raise_error" not in get_plan_text(
        names.select(normalize("name", F.lit("nfkc"))), capsys
    )


@pytest.mark.parametrize("name", ["normalize", "match_key"])
def test_argument_may_be_a_subquery(spark, name):
    assert spark.sql(f"SELECT {name}((SELECT 'e\u0301'))").first()[0] == "\u00e9"


def test_function_works_inside_user_lambda(spark):
    words = F.transform(F.array(F.lit("E\u0301"), F.lit("\ufb01")), lambda text: match_key(text))
    assert spark.range(1).select(words).first()[0] == ["\u00e9", "fi"]


def test_function_works_in_another_thread_and_session(spark):
    keys = []

    def run_queries():
        keys.append(spark.sql("SELECT match_key('A')").first()[0])
        keys.append(spark.newSession().range(1).select(match_key(F.lit("B"))).first()[0])

    thread = threading.Thread(target=run_queries)
    thread.start()
    thread.join()
    assert keys == ["a", "b"]


def test_generated_method_for_all_keys_is_below_jit_size_limit(names, capsys):
    names.select(
        [function("name") for function in (normalize, clean_name, match_key, loose_key)]
    ).explain("codegen")
    sizes = re.findall(r"maxMethodCodeSize:(\d+)", capsys.readouterr().out)
    assert sizes and max(map(int, sizes)) < 8000


@pytest.mark.slow
def test_compiled_keys_are_thread_safe_on_the_driver(spark):
    def has_correct_keys(task_index):
        rows = [(f"N\u00c9  {task_index} {row}",) for row in range(3000)]
        key_rows = small_frame(spark, rows, "name string").select(loose_key("name")).collect()
        return [row[0] for row in key_rows] == [f"ne{task_index}{row}" for row in range(3000)]

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(has_correct_keys, range(8)))


@pytest.mark.slow
@pytest.mark.parametrize("name", KEYS)
def test_jvm_matches_python_for_every_character(spark, unicode_17, name):
    characters = list_assigned_characters()
    texts = characters + [f"a{character}\u0301" for character in characters]
    chunks = [(texts[start : start + 5000],) for start in range(0, len(texts), 5000)]
    frame = small_frame(spark, chunks, "texts array<string>")
    keys = frame.select(F.transform("texts", lambda text: getattr(sparknames, name)(text)))
    jvm_keys = [key for row in keys.collect() for key in row[0]]
    python_key = get_python_function(name)
    assert not [
        ascii(text) for text, key in zip(texts, jvm_keys, strict=True) if key != python_key(text)
    ]


def test_committed_unicode_tables_match_icu(spark, unicode_17):
    tool = runpy.run_path(str(ROOT / "tools" / "make_unicode_tables.py"))
    assert tool["build_tables"]() == json.loads(tool["OUTPUT_PATH"].read_bytes())
