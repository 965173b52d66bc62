"""`audit`, `link` and `group_pairs` say how to convert a pandas argument."""

import re

import pandas as pd
import pytest

from sparknames import audit, group_pairs, link, small_frame

PEOPLE = pd.DataFrame({"id": [1, 2], "name": ["Ann ", None]})


def test_pandas_dataframe_is_rejected_with_the_parameter_name(spark):
    spark_people = small_frame(spark, [(1, "Ann")], "id int, name string")
    for parameter_name, call in {
        "df": lambda: audit(PEOPLE),
        "left": lambda: link(PEOPLE, spark_people),
        "right": lambda: link(spark_people, PEOPLE),
        "pairs": lambda: group_pairs(PEOPLE, same_list=True),
    }.items():
        with pytest.raises(TypeError, match=re.escape(f"spark.createDataFrame({parameter_name})")):
            call()


@pytest.mark.parametrize("data", [PEOPLE, PEOPLE["name"]], ids=["DataFrame", "Series"])
def test_suggested_conversion_works_and_keeps_missing_values(spark, data):
    with pytest.raises(TypeError, match="not a pandas") as raised:
        audit(data)
    conversion = str(raised.value).split("`")[-2]
    (setting,) = re.findall(r"spark\.sql\.[\w.]+", str(raised.value))
    original_value = spark.conf.get(setting)
    spark.conf.set(setting, "true")
    try:
        report = audit(eval(conversion, {"spark": spark, "df": data}))
    finally:
        spark.conf.set(setting, original_value)
    assert [row.problem for row in report.collect()] == ["NULL", "padding"]


def test_other_types_are_rejected_without_a_conversion():
    with pytest.raises(TypeError, match=r"^`df` must be a Spark DataFrame, not list\.$"):
        audit(["Ann"])
