import math

import pytest

from sparknames import small_frame


def test_small_frame_preserves_text(spark, capsys):
    texts = ["${spark.master}", "'\"\\", "\0\r\n", "", None, "\U0001f469", "{}"]
    frame = small_frame(spark, [(text,) for text in texts], "`a.b` string")
    assert [row[0] for row in frame.collect()] == texts
    frame.explain()
    assert "LocalTableScan" in capsys.readouterr().out


def test_small_frame_accepts_dicts_and_rejects_duplicate_column_names(spark):
    assert small_frame(spark, [{"b": "x", "a": 1}], "a int, b string").first()[:] == (1, "x")
    with pytest.raises(ValueError, match="duplicate column name"):
        small_frame(spark, [("x", "y")], "a string, a string")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("value", "data_type"),
    [(math.nan, "string"), (-math.inf, "double"), (1e10, "string"), (b"Ann", "binary")],
)
def test_small_frame_matches_create_data_frame(spark, value, data_type):
    rows, schema = [(value,)], f"value {data_type}"
    assert small_frame(spark, rows, schema).first() == spark.createDataFrame(rows, schema).first()


@pytest.mark.parametrize(
    ("value", "data_type"),
    [("A\ud800", "string"), (["\udfff"], "array<string>"), ("QW5u", "binary")],
)
def test_small_frame_rejects_values_that_json_would_alter(spark, value, data_type):
    with pytest.raises((TypeError, ValueError), match="surrogate|BinaryType"):
        small_frame(spark, [(value,)], f"value {data_type}")
