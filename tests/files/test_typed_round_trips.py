"""Typed values round-trip through xlsx and Parquet as docs/files.md specifies, at any size."""

import datetime
import random
import struct
import subprocess
import sys
from decimal import Decimal

import pyarrow as pa
import pytest
from py4j.protocol import Py4JError

from sparknames.files import FileError, limits, read_table, write_table
from sparknames.files.arrow_conversion import to_arrow, to_spark, translate_memory_errors
from sparknames.files.reading import parse_file
from sparknames.files.writing import write_arrow_table

TEXT_FRAGMENTS = [
    *" \t\r\n'\"=+@0",
    "007",
    "NULL",
    "Total",
    "_x0041_",
    "e\u0301",
    "\U0001f600",
    "Mira",
]
MIN_DATETIME = datetime.datetime(1, 1, 2)


def generate_datetime(generator):
    days, seconds = (
        generator.randrange(3_652_000),
        generator.choice([0, generator.randrange(86_400)]),
    )
    return MIN_DATETIME + datetime.timedelta(
        days, seconds, generator.choice([0, generator.randrange(10**6)])
    )


def generate_float(generator):
    random_bits_float = struct.unpack("d", generator.randbytes(8))[0]
    rounded_float = round(generator.uniform(-999, 999), generator.randrange(16))
    return (
        generator.choice([random_bits_float, rounded_float])
        if random_bits_float == random_bits_float
        else 0.0
    )


# For each column: its Arrow type, a random value generator, and a parser for the cell text.
COLUMN_SPECS = {
    "name": (
        pa.string(),
        lambda generator: "".join(generator.choices(TEXT_FRAGMENTS, k=generator.randrange(4))),
        str,
    ),
    "id": (
        pa.int64(),
        lambda generator: generator.randint(-(2**63), 2**63 - 1) >> generator.randrange(64),
        int,
    ),
    "score": (pa.float64(), generate_float, float),
    "amount": (
        pa.decimal128(28, 6),
        lambda generator: Decimal(generator.randrange(10 ** generator.randrange(28))).scaleb(-6),
        Decimal,
    ),
    "active": (
        pa.bool_(),
        lambda generator: generator.random() < 0.5,
        {"TRUE": True, "FALSE": False}.get,
    ),
    "born": (
        pa.date32(),
        lambda generator: generate_datetime(generator).date(),
        datetime.date.fromisoformat,
    ),
    "seen": (pa.timestamp("us"), generate_datetime, datetime.datetime.fromisoformat),
}


def generate_table(seed, row_count):
    generator = random.Random(seed)
    fill_probabilities = [generator.choice([0, 0.3, 1, 1]) for _ in range(row_count)]
    return pa.table(
        {
            name: pa.array(
                [
                    generate_value(generator) if generator.random() < probability else None
                    for probability in fill_probabilities
                ],
                arrow_type,
            )
            for name, (arrow_type, generate_value, _) in COLUMN_SPECS.items()
        }
    )


def assert_round_trip(export, table, cells):
    rows = [
        {name: None if value == "" else value for name, value in row.items()}
        for row in table.to_pylist()
    ]
    expected_rows = [row for row in rows if set(row.values()) != {None}]
    actual_rows = [
        {name: value and COLUMN_SPECS[name][2](value) for name, value in row.items()}
        for row in cells.to_pylist()
    ]
    assert (cells.column_names, actual_rows) == (table.column_names, expected_rows)
    assert export.empty_rows == len(rows) - len(expected_rows)
    assert ("skips an empty row" in repr(export)) == (rows != expected_rows)


@pytest.mark.parametrize("seed", range(25))
def test_xlsx_round_trips_values_and_reports_empty_rows(tmp_path, seed):
    table = generate_table(seed, row_count=seed * 4)
    export = write_arrow_table(table, tmp_path / "a.xlsx", None)
    assert_round_trip(export, table, parse_file(export.path).cells)


def test_export_skips_title_and_total_detection(tmp_path):
    table = pa.table({"2024": ["name", "Al", "Total"], "2025": ["city", None, "3"]})
    parsed_table = parse_file(write_arrow_table(table, tmp_path / "a.xlsx", None).path)
    assert (parsed_table.cells, parsed_table.notes) == (table, [])


@pytest.mark.slow
def test_xlsx_and_parquet_round_trip_through_spark(spark, tmp_path):
    table = generate_table(99, row_count=400)
    df = to_spark(spark, table)
    reloaded_df = read_table(spark, write_table(df, tmp_path / "a.parquet").path)
    assert (reloaded_df.dtypes, to_arrow(reloaded_df).to_pylist()) == (df.dtypes, table.to_pylist())
    export = write_table(df, tmp_path / "a.xlsx")
    assert_round_trip(export, table, to_arrow(read_table(spark, export.path)))


def test_text_over_size_limit_is_rejected_before_collection(spark, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNCOMPRESSED_BYTES", 1_000_000)
    with pytest.raises(FileError, match="over 1 MB of memory.*df.write"):
        write_table(spark.range(20).selectExpr("repeat('x', 60000)"), tmp_path / "a.csv")


SMALL_HEAP_SCRIPT = """
import pyarrow as pa, pyarrow.parquet as pq
from pyspark.sql import SparkSession
from sparknames import read_table, write_table

spark = SparkSession.builder.master("local[2]").config("spark.driver.memory", "768m").getOrCreate()
table = pa.table({"name": [f"{number:01000}" for number in range(70_000)]})
pq.write_table(table, "in.parquet")
write_table(read_table(spark, "in.parquet").coalesce(1), "out.parquet")
print("equal:", pq.read_table("out.parquet").equals(table), flush=True)
write_table(spark.range(1).selectExpr("repeat('x', 700000000 + int(id))"), "huge.csv")
"""


@pytest.mark.slow
def test_small_heap_transfers_large_table_and_reports_out_of_memory(tmp_path):
    command = [sys.executable, "-c", SMALL_HEAP_SCRIPT]
    process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=240)
    assert "equal: True" in process.stdout, process.stderr
    assert "ran out of memory. Restart Python, and start Spark with more" in process.stderr


class UnprintableJavaError(Exception):
    def __str__(self):
        raise ConnectionRefusedError


@pytest.mark.parametrize(
    "error",
    [
        UnprintableJavaError(),
        Py4JError("py4j.reflection.TypeUtil.isInstanceOf does not exist in the JVM"),
    ],
    ids=["no message", "no reflection"],
)
def test_errors_from_exiting_jvm_are_reported_as_out_of_memory(error):
    with pytest.raises(FileError, match="has stopped, perhaps because"), translate_memory_errors():
        raise error
