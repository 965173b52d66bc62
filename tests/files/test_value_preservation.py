"""Values that openpyxl, Arrow or Spark would silently change are preserved."""

import datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from sparknames.files import FileError, read_table, write_table
from sparknames.files.reading import parse_file
from tests.files.spark_conf import override_spark_conf


@pytest.mark.parametrize("epoch", [WINDOWS_EPOCH, MAC_EPOCH])
def test_dates_before_1900_are_preserved(tmp_path, epoch):
    values = [
        datetime.date(1885, 3, 1),
        datetime.datetime(1812, 6, 24, 9, 30),
        datetime.time(8),
        -5,
    ]
    workbook = openpyxl.Workbook()
    workbook.epoch = epoch
    for row in [("name", "born"), *(("Mira", value) for value in values)]:
        workbook.active.append(row)
    workbook.save(tmp_path / "old.xlsx")
    assert parse_file(tmp_path / "old.xlsx").cells["born"].to_pylist() == list(map(str, values))


@pytest.mark.parametrize("file_encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_byte_order_mark_overrides_encoding_argument(tmp_path, file_encoding):
    (tmp_path / "a.csv").write_text("id,name\n1,Ren\u00e9\n", encoding=file_encoding)
    assert parse_file(tmp_path / "a.csv", "cp1252").cells.to_pylist() == [
        {"id": "1", "name": "Ren\u00e9"}
    ]


def test_json_error_suggests_working_spark_read_call(spark, tmp_path):
    path = tmp_path / "a.json"
    path.write_text('[\n {"name": "Al"},\n {"name": "Bo"}\n]')
    with pytest.raises(FileError, match=r"spark.read.json\(path, multiLine=True\)"):
        read_table(spark, path)
    assert [row.name for row in spark.read.json(str(path), multiLine=True).collect()] == [
        "Al",
        "Bo",
    ]


def test_space_before_quote_is_named_in_error(tmp_path):
    (tmp_path / "a.csv").write_text('id, name\n1, "Smith, John"\n')
    with pytest.raises(FileError, match="no space before"):
        parse_file(tmp_path / "a.csv")


def test_csv_starting_with_par1_is_not_detected_as_parquet(tmp_path):
    (tmp_path / "a.csv").write_text("PAR1,name\n1,Mira\n")
    assert parse_file(tmp_path / "a.csv").cells.column_names == ["PAR1", "name"]


def test_partitioned_directory_keeps_all_columns_and_leading_zeros(spark, tmp_path):
    for partition, columns in {
        "zip=007": {"name": ["a"]},
        "zip=7": {"name": ["b"], "x": [1]},
    }.items():
        (tmp_path / partition).mkdir()
        pq.write_table(pa.table(columns), tmp_path / partition / "part.parquet")
    assert [row.asDict() for row in read_table(spark, tmp_path).collect()] == [
        {"name": "a", "x": None, "zip": "007"},
        {"name": "b", "x": 1, "zip": "7"},
    ]


def test_unsupported_types_are_cast_and_conflicting_parts_are_rejected(spark, tmp_path):
    table = pa.table(
        {"at": pa.array([datetime.time(8)], pa.time32("s")), "n": pa.array([200], "u1")}
    )
    pq.write_table(table, tmp_path / "a.parquet")
    assert read_table(spark, tmp_path / "a.parquet").first()[:] == ("08:00:00.000", 200)
    pq.write_table(pa.table({"n": ["text"]}), tmp_path / "b.parquet")
    with pytest.raises(FileError, match="cannot read these parts as one table"):
        read_table(spark, tmp_path)


@pytest.mark.parametrize("file_name", ["out.csv", "out.xlsx"])
def test_timestamps_and_floats_are_written_as_show_prints_them(spark, tmp_path, file_name):
    with override_spark_conf(spark, "spark.sql.session.timeZone", "America/New_York"):
        df = spark.sql("SELECT timestamp'2020-01-01 22:00:00' AS name, 0.1F AS id")
        write_table(df, tmp_path / file_name)
    assert parse_file(tmp_path / file_name).cells.to_pylist() == [
        {"name": "2020-01-01 22:00:00", "id": "0.1"}
    ]
