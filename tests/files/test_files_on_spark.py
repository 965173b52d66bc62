"""End-to-end tests of `read_table` and `write_table` on a Spark session."""

import datetime
import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pyspark
import pytest
from pyspark.sql import functions as F

from sparknames import Contract, small_frame
from sparknames.files import FileError, read_contract, read_table, write_table

CASES_DIRECTORY = Path(__file__).parents[1] / "cases" / "files"
EXPECTED_NAMES = json.loads(
    (CASES_DIRECTORY / "expected-name-column.json").read_text(encoding="utf-8")
)
EXTENSIONS = ["xlsx", "csv", "parquet"]


@pytest.fixture
def names_df(spark):
    return small_frame(spark, [("017", "Mira")], "id string, name string")


@pytest.mark.slow
@pytest.mark.parametrize("case_file", EXPECTED_NAMES)
def test_case_file_has_expected_names_and_round_trips(spark, tmp_path, case_file):
    df = read_table(spark, CASES_DIRECTORY / case_file, "cp1252" if "1252" in case_file else None)
    rows = df.collect()
    assert [row["name"] for row in rows] == EXPECTED_NAMES[case_file]
    for file_name in ("copy.xlsx", "copy.parquet"):
        reloaded_df = read_table(spark, write_table(df, tmp_path / file_name).path)
        assert (reloaded_df.columns, reloaded_df.collect()) == (df.columns, rows)


def test_skipped_titles_and_escaped_formulas_are_logged(spark, tmp_path, caplog):
    read_table(spark, CASES_DIRECTORY / "title-rows.csv")
    write_table(
        read_table(spark, CASES_DIRECTORY / "text-that-looks-like-code.csv"), tmp_path / "out.csv"
    )
    assert "title-rows.csv: Skipped line 1 as a title: 'Customer export'" in caplog.text
    assert "out.csv: Guarded 2 cells" in caplog.text


@pytest.mark.slow
@pytest.mark.parametrize("extension", EXTENSIONS)
def test_special_column_names_and_contract_round_trip(spark, tmp_path, extension):
    (tmp_path / "in.csv").write_text("a.b,c `d`,name,Name,name\n1,2,3,4,5\n")
    df = read_table(spark, tmp_path / "in.csv").select("*", F.lit("6").alias("NAME"))
    contract = Contract.of(spark, "match_key")
    path = write_table(df, tmp_path / "new" / f"out.{extension}", contract=contract).path
    reloaded_df = read_table(spark, path)
    assert reloaded_df.columns == ["a.b", "c `d`", "name", "Name_2", "name_3", "NAME_4"]
    assert list(reloaded_df.first()) == list("123456")
    assert read_contract(path) == contract

    with pytest.raises(FileError, match="already exists.*overwrite=True"):
        write_table(df, path)
    write_table(df.limit(0), path, overwrite=True)
    assert read_table(spark, path).count() == 0
    with pytest.raises(FileError, match="No contract"):
        read_contract(path)


@pytest.mark.slow
@pytest.mark.parametrize("extension", EXTENSIONS)
def test_write_rejects_input_of_read_table(spark, names_df, tmp_path, extension):
    path = write_table(names_df, tmp_path / f"list [1].{extension}").path
    original_bytes = path.read_bytes()
    derived_df = names_df.join(read_table(spark, path).select(F.upper("name").alias("id")), "id")
    (tmp_path / "sub").mkdir()
    with pytest.raises(FileError, match="read from this file"):
        write_table(derived_df, tmp_path / "sub" / ".." / path.name, overwrite=True)
    assert path.read_bytes() == original_bytes


def test_write_rejects_input_of_spark_read(spark, names_df, tmp_path):
    path = write_table(names_df, tmp_path / "my list.parquet").path
    with pytest.raises(FileError, match="read from this file"):
        write_table(spark.read.parquet(str(path)), path, overwrite=True)


@pytest.mark.slow
def test_input_is_detected_in_subquery_cache_and_pruned_scan(spark, tmp_path):
    path = tmp_path / "my list.csv"
    path.write_text("name\nMira\n")
    sources = [spark.read.csv(str(path), header=True), read_table(spark, path)]
    subquery_sql = (
        "SELECT 1 AS id WHERE EXISTS (SELECT 1 WHERE 'a' < (SELECT max(name) FROM {source}))"
    )
    derived_dfs = [spark.sql(subquery_sql, source=source) for source in sources]
    derived_dfs += [df for source in sources for df in (source.cache().limit(1), source.limit(0))]
    original_stdout = sys.stdout

    def assert_write_rejected(df):
        with pytest.raises(FileError, match="read from this file"):
            write_table(df, path, overwrite=True)
        return sys.stdout

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(assert_write_rejected, derived_dfs * 2)) == {original_stdout}
    assert path.read_text() == "name\nMira\n"
    (tmp_path / "other.csv").write_text("old")
    assert write_table(derived_dfs[2], tmp_path / "other.csv", overwrite=True).rows == 1
    for source in sources:
        source.unpersist()


def test_read_contract_loads_json_file(spark, tmp_path):
    contract = Contract.of(spark, "match_key")
    contract.save(tmp_path / "keys.json")
    assert read_contract(tmp_path / "keys.json") == contract


@pytest.mark.slow
def test_row_order_is_preserved_across_partitions(spark, tmp_path):
    numbers_df = spark.range(25_000, numPartitions=7).select(F.col("id").cast("string"))
    write_table(numbers_df, tmp_path / "a.csv")
    write_table(read_table(spark, tmp_path / "a.csv"), tmp_path / "b.parquet")
    assert pq.read_table(tmp_path / "b.parquet")["id"].to_pylist() == [*map(str, range(25_000))]

    (tmp_path / "parts").mkdir()
    for part_index, ids in enumerate([[0], list(range(1, 500))]):
        pq.write_table(pa.table({"id": ids}), tmp_path / "parts" / f"part-{part_index}.parquet")
    assert [row.id for row in read_table(spark, tmp_path / "parts").collect()] == [*range(500)]


@pytest.mark.parametrize(
    "file_name", ["a[1].parquet", "{a1,b} 100%20#.parquet", "_a.parquet", "a.csv"]
)
def test_parquet_path_is_not_treated_as_glob(spark, tmp_path, file_name):
    pq.write_table(pa.table({"id": [0]}), tmp_path / "a1.parquet")
    pq.write_table(pa.table({"id": [1]}), tmp_path / file_name)
    df = read_table(spark, tmp_path / file_name)
    assert [row.id for row in df.collect()] == [1]


def test_parquet_with_duplicate_names_and_nanosecond_type_is_read(spark, tmp_path):
    timestamps = pa.array([datetime.datetime(2026, 3, 1)], pa.timestamp("ns"))
    pq.write_table(
        pa.table({"name": ["a"], "Name": ["b"], "seen": timestamps}), tmp_path / "a.parquet"
    )
    row = read_table(spark, tmp_path / "a.parquet").first()
    assert row.asDict() == {"name": "a", "Name_2": "b", "seen": datetime.datetime(2026, 3, 1)}


def test_error_messages_include_file_name(spark, tmp_path):
    (tmp_path / "cut.parquet").write_bytes(b"PAR1" + b"\0" * 20)
    with pytest.raises(FileError, match="cut.parquet: The Parquet file is damaged"):
        read_table(spark, tmp_path / "cut.parquet")
    with pytest.raises(FileError, match="gone.csv: There is no such file"):
        read_table(spark, tmp_path / "gone.csv")
    with pytest.raises(FileError, match="no Parquet files"):
        read_table(spark, CASES_DIRECTORY)


@pytest.mark.slow
def test_oversized_table_is_rejected_before_collection(spark, tmp_path):
    with pytest.raises(FileError, match="1,048,575 rows"):
        write_table(spark.range(10**12, numPartitions=2), tmp_path / "out.xlsx")


@pytest.mark.slow
@pytest.mark.skipif(pyspark.__version__ < "4", reason="PySpark 3.5 includes no Connect server")
def test_round_trip_and_input_detection_over_spark_connect(tmp_path, monkeypatch):
    from sparknames.course.elsewhere import spark_connect

    monkeypatch.setattr(
        "sparknames.files.arrow_conversion._MAX_CHUNK_BYTES", 2_000_000
    )  # Two chunks.
    expected = [f" {number:05}" for number in range(25_000)]
    (tmp_path / "in.csv").write_text("\n".join(["name", *expected]))
    with spark_connect() as remote_session:
        df = read_table(remote_session, tmp_path / "in.csv")
        with pytest.raises(FileError, match="read from this file"):
            write_table(df, tmp_path / "in.csv", overwrite=True)
        (tmp_path / "my 100% list.csv").write_text("Mira")
        csv_df = remote_session.read.csv(str(tmp_path / "my 100% list.csv"))
        subquery_df = remote_session.sql(
            "SELECT (SELECT max(_c0) FROM {source}) AS name", source=csv_df
        )
        for derived_df in (subquery_df, csv_df.cache().limit(1)):
            with pytest.raises(FileError, match="read from this file"):
                write_table(derived_df, tmp_path / "my 100% list.csv", overwrite=True)
        csv_df.unpersist()
        reloaded_df = read_table(remote_session, write_table(df, tmp_path / "a[1].parquet").path)
        assert [row.name for row in reloaded_df.collect()] == expected


def test_documented_example_runs(spark, tmp_path, monkeypatch):
    project_root = Path(__file__).parents[2]
    shutil.copytree(project_root / "data" / "samples", tmp_path / "data" / "samples")
    monkeypatch.chdir(tmp_path)
    markdown = (project_root / "docs" / "files.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", markdown, re.DOTALL)[1], {"spark": spark})
    assert read_table(spark, "exports/signups.xlsx").first()["name_key"] == "ren\u00e9e valk"


def test_import_does_not_load_heavy_dependencies():
    heavy_modules = {"pyarrow", "pandas", "xlsxwriter", "openpyxl"}
    code = f"import sys, sparknames.files; assert not {heavy_modules} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
