"""Parquet files and directories are read with all rows and values unchanged, or rejected."""

import datetime
import os

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from sparknames.files import FileError, limits, read_table, write_table
from sparknames.files.parquet import check_size
from tests.files.spark_conf import override_spark_conf

requires_hadoop = pytest.mark.skipif(os.name == "nt", reason="df.write needs Hadoop's binaries")


def write_parquet_file(path, **columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), path)


def test_directory_is_read_completely_without_changing_spark_conf(spark, tmp_path, monkeypatch):
    part_names = ["2025/b.parquet", "_b.parquet", "a.parquet", "part-0", "zip=007/b.parquet"]
    part_names += ["zip=__HIVE_DEFAULT_PARTITION__/b.parquet", "zip=a%2Fb/b.parquet"]
    for part_name in part_names:
        write_parquet_file(tmp_path / part_name, name=[part_name] * 500)
    for marker in ("_SUCCESS", ".a.parquet.crc"):
        (tmp_path / marker).touch()
    monkeypatch.setattr(type(spark.conf), "set", lambda *arguments: pytest.fail(f"Set {arguments}"))
    df = read_table(spark, tmp_path)
    expected_zip_codes = [None, None, None, None, "007", None, "a/b"]
    assert df.collect() == [
        row for row in zip(part_names, expected_zip_codes, strict=True) for _ in range(500)
    ]
    with pytest.raises(FileError, match="read from this file"):
        write_table(df, tmp_path / "a.parquet", overwrite=True)


@pytest.mark.parametrize(
    ("file_name", "expected_message"),
    [
        ("more.csv", "more.csv in this directory is not Parquet"),
        ("_delta_log/0.json", "_delta_log"),
    ],
)
def test_directory_with_non_parquet_entry_is_rejected(tmp_path, file_name, expected_message):
    write_parquet_file(tmp_path / "a.parquet", name=["Mira"])
    (tmp_path / file_name).parent.mkdir(exist_ok=True)
    (tmp_path / file_name).write_text("name")
    with pytest.raises(FileError, match=expected_message):
        check_size(tmp_path)


def test_cell_limit_applies_to_sum_of_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 3)
    for name in "ab":
        write_parquet_file(tmp_path / f"{name}.parquet", id=[1, 2])
    with pytest.raises(FileError, match="more than 3 cells.*spark.read"):
        check_size(tmp_path)


@pytest.mark.parametrize("is_nested", [False, True])
def test_file_over_uncompressed_size_limit_is_rejected(tmp_path, is_nested):
    texts = pa.DictionaryArray.from_arrays(pa.array([0] * 12_000), ["x" * 100_000])
    column = pa.ListArray.from_arrays([0, 12_000], texts) if is_nested else texts
    pq.write_table(pa.table({"name": column}), tmp_path / "a.parquet", store_schema=False)
    with pytest.raises(FileError, match="The uncompressed file is over .* 800 MB.*spark.read"):
        check_size(tmp_path / "a.parquet")


def test_cell_length_limit_does_not_apply_to_parquet(spark, tmp_path):
    text = "x" * (limits.MAX_CELL_LENGTH + 1)
    write_parquet_file(tmp_path / "a.parquet", name=[text])
    assert read_table(spark, tmp_path / "a.parquet").collect() == [(text,)]


def test_delta_encoded_strings_count_at_decoded_size(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNCOMPRESSED_BYTES", 1_000_000)
    options = {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}
    pq.write_table(pa.table({"name": ["x" * 2_000] * 600}), tmp_path / "a.parquet", **options)
    with pytest.raises(FileError, match="The uncompressed file"):
        check_size(tmp_path / "a.parquet")


@pytest.mark.slow
@requires_hadoop
def test_spark_output_is_independent_of_file_name_and_time_zone(spark, tmp_path):
    query = """SELECT at, array(at) AS list, named_struct('n', 1, 'at', at) AS pair,
        map('k', array(at)) AS lookup, timestamp_ntz'2026-03-08 02:30:00' AS wall,
        date'9999-12-31' AS day, 1.50 AS amount
        FROM VALUES timestamp'9999-12-31 00:00:00Z', timestamp'2026-07-01 09:30:00.000001Z' t(at)"""
    spark.sql(query).coalesce(1).write.parquet(str(tmp_path / "out"))
    part = next((tmp_path / "out").glob("*.parquet"))
    assert pq.read_metadata(part).schema[0].physical_type == "INT96"
    for file_name, time_zone in {
        "_backup.parquet": "Asia/Tokyo",
        "at 09:30.parquet": "US/Eastern",
    }.items():
        part = part.rename(tmp_path / file_name)
        with override_spark_conf(spark, "spark.sql.session.timeZone", time_zone):
            actual, expected = read_table(spark, part), spark.sql(query)
            assert (actual.dtypes, actual.collect()) == (expected.dtypes, expected.collect())


@pytest.mark.slow
@requires_hadoop
def test_intervals_and_legacy_calendar_dates_are_rejected(spark, tmp_path):
    spark.sql("SELECT INTERVAL 2 MONTHS AS wait").write.parquet(str(tmp_path / "a"))
    with override_spark_conf(spark, "spark.sql.parquet.datetimeRebaseModeInWrite", "LEGACY"):
        spark.sql("SELECT array(date'1500-01-01') AS day").write.parquet(str(tmp_path / "b"))
    for directory_name, expected_message in {"a": "interval month", "b": "old calendar"}.items():
        with pytest.raises(FileError, match=f"{expected_message}.*spark.read.parquet"):
            read_table(spark, tmp_path / directory_name)


def test_arrow_types_are_cast_to_closest_spark_type(spark, tmp_path):
    timestamp = datetime.datetime(2026, 3, 1)
    write_parquet_file(
        tmp_path / "a.parquet",
        kind=pa.array(["a"]).dictionary_encode(),
        text=pa.array(["b"], pa.large_string()),
        sizes=pa.array([[2**64 - 1]], pa.large_list(pa.uint64())),
        seen=pa.array([{"at": timestamp}], pa.struct({"at": pa.timestamp("ms")})),
        exact=pa.array([1], pa.timestamp("ns")),
        nothing=pa.nulls(1),
    )
    assert read_table(spark, tmp_path / "a.parquet").collect() == [
        ("a", "b", [2**64 - 1], (timestamp,), "1970-01-01 00:00:00.000000001", None)
    ]


@pytest.mark.parametrize(
    "expression",
    ["INTERVAL 1 DAY", "INTERVAL 2 MONTHS", "array(INTERVAL 1 DAY)", "parse_json('1')"],
)
def test_lossy_type_is_rejected_for_parquet_and_written_as_text_to_xlsx(
    spark, tmp_path, request, expression
):
    if "json" in expression:
        request.getfixturevalue("spark_4")
    df = spark.sql(f"SELECT {expression} AS name")
    with pytest.raises(FileError, match="'name' would not keep its type.*Cast it to string"):
        write_table(df, tmp_path / "a.parquet")
    string_df = df.selectExpr("CAST(name AS string) AS name")
    assert read_table(spark, write_table(df, tmp_path / "a.xlsx").path).head() == string_df.head()
