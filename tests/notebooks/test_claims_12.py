"""Verify the statements of lesson 12 and its widget that no cell demonstrates."""

from pyspark.sql import functions as F

from sparknames import small_frame

CLAIMS = {
    "concat_ws(' ', NULL, NULL)": "",
    "concat_ws(' ', NULL, 'Lee')": "Lee",
    "concat('Ann', ' ', NULL)": None,
    r"'\w\.'": "w.",
    r"r'\w\.'": r"\w\.",
    "format_string('%4s', 'Albuquerque')": "Albuquerque",
    "format_string('%04d', CAST(NULL AS INT))": "null",
    "lpad('Albuquerque', 4, '.')": "Albu",
    "locate('-', 'A-B-C') = instr('A-B-C', '-')": True,
    "'ab' LIKE 'a'": False,
    "'a' LIKE 'a%'": True,
    "'\u7530' LIKE '_'": True,
    "'\u00c9VA' ILIKE '\u00e9va'": True,
    "startswith('Zoe', 'zoe') OR endswith('a.COM', '.com') OR endswith('a.com', '_com')": False,
    r"'\n' RLIKE '.'": False,
    "btrim(' -a- ', '- ') = trim(BOTH '- ' FROM ' -a- ') AND btrim(' a ') = 'a'": True,
    "regexp_replace('ab', '((a)b)', '$2-$1')": "a-ab",
    "regexp_replace('\u7530, \u82b1', '([^,]+), ([^,]+)', '$2 $1')": "\u82b1 \u7530",
    "regexp_extract('a', '(b)', 1) IS NOT NULL": True,
    "regexp_extract('a', '(b)', 1) = regexp_extract('c', '(b)', 1)": True,
    "regexp_instr('ab cd', '(ab) (cd)', 2)": 1,
}


def test_sql_expressions_return_the_stated_values(small_data_spark):
    values = small_data_spark.sql(f"SELECT {', '.join(CLAIMS)}").collect()[0]
    assert dict(zip(CLAIMS, values, strict=True)) == CLAIMS


def test_only_explode_outer_keeps_a_row_with_no_match(small_data_spark):
    notes = small_frame(small_data_spark, [("none",), (None,)], "comment string")
    matches = F.regexp_extract_all("comment", F.lit(r"\d"), 0)
    assert notes.select(F.explode(matches)).collect() == []
    assert notes.select(F.explode_outer(matches)).collect() == [(None,), (None,)]
