"""Verify the exceptions to their rules that lessons 11 to 14 and the atlas state."""

import pytest
from pyspark.errors import PySparkException
from pyspark.sql import functions as F

SWAP_IS_NO_OP = "regexp_replace('{0}', '([^,]+), ([^,]+)', '$2 $1') = '{0}'"
CLAIMS = {
    "round(jaro_winkler_similarity('\U00020bb7', '\U00020b9f'), 1)": 0.7,
    SWAP_IS_NO_OP.format("حداد، عمر"): True,
    SWAP_IS_NO_OP.format("王， 鹏"): True,
    "'Eva' < 'E\u0301mile' AND 'E\u0301mile' < 'Fay' AND '\u00c9mile' > 'zoe'": True,
    "'a\u00a0b' COLLATE UNICODE_CI = 'a b'": True,
    "'\uff21\uff4e\uff4e' COLLATE UNICODE_CI = 'Ann'": True,
    "'ユキ' COLLATE UNICODE_CI = 'ゆき'": True,
    "'a  b' COLLATE UNICODE_CI = 'a b'": False,
    "initcap('an-qi')": "An-qi",
    "initcap('an-qi' COLLATE UNICODE)": "An-Qi",
    "replace('Zoe\u0308', '\u00eb', 'x')": "Zoe\u0308",
    "replace('Zoe\u0308' COLLATE UNICODE, '\u00eb', 'x')": "Zox",
    "to_char(-12.5, '999.99')": " 12.50",
    "to_char(-12.5, 'S99.99') || to_char(-12.5, 'MI99.99')": "-12.50-12.50",
}


def test_sql_expressions_return_the_stated_values(small_data_spark):
    values = small_data_spark.sql(f"SELECT {', '.join(CLAIMS)}").collect()[0]
    assert dict(zip(CLAIMS, values, strict=True)) == CLAIMS


def test_instr_takes_a_start_and_an_occurrence(small_data_spark):
    position = F.instr(F.lit("a-b-c-d"), "-", start=3, occurrence=2)
    assert small_data_spark.range(1).select(position).first()[0] == 6


def test_btrim_reads_a_plain_string_as_a_column_name(small_data_spark):
    with pytest.raises(PySparkException, match="UNRESOLVED_COLUMN"):
        small_data_spark.range(1).select(F.btrim(F.lit("xax"), "x"))


def test_a_line_break_in_a_header_cell_needs_line_sep(small_data_spark, tmp_path):
    (path := tmp_path / "export.csv").write_bytes(b'"post\ncode",name\r\n1,Ann\r\n2,Bo\r\n')
    for options, expected in [({}, ["Ann\r", "Bo\r"]), ({"lineSep": "\r\n"}, ["Ann", "Bo"])]:
        table = small_data_spark.read.csv(
            str(path), header=True, escape='"', multiLine=True, **options
        )
        assert [row[1] for row in table.collect()] == expected
