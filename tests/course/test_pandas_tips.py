"""A pandas idiom in an answer gets its PySpark spelling as feedback."""

import pandas as pd
import pytest
from pyspark.sql import functions as F

from sparknames import normalize, small_frame
from sparknames.course import pandas_tips
from sparknames.course.grading import VerdictStatus
from tests.course.lessons.exercise_index import EXERCISES

COLUMN_IDIOMS = {
    "name.str.strip().str.upper()": "F.trim(",
    "name.str.len()": "F.length(",
    "(name\n.str\n.split(F.lit(' ').cast('string')))": "F.split(",
    "F.upper(name.str.replace('-', ' ', regex=False))": "F.replace(",
    "name.str.swapcase()": "does not have the method",
    "name.str.contains('a')": "has no `.str`",
    "name.str.contains('a', case=False)": "has no `.str`",
    "name.str[:3]": "F.substring(",
    "name.str[0]": "F.substring(",
    "name.apply(lambda text: text.upper())": "F.udf",
    "name.map({'a': 'b'})": "F.when(",
    "name.isna()": ".isNull()",
    "name.astype(str)": ".cast(",
    "name.astype('str')": ".cast(",
    "name.value_counts()": ".groupBy(",
    "name['name'].fillna('')": "F.coalesce(",
    "len(name)": "F.length(",
}
TABLE_IDIOMS = {
    "shop.merge(club, on='name')": "df.join(",
    "pd.merge(shop, club)": "df.join(",
    "shop.sort_values('name')": "df.orderBy(",
    "shop.drop_duplicates('name')": "df.dropDuplicates([",
    "shop.drop_duplicates(subset=['name'], keep='first')": "df.dropDuplicates([",
    "shop.drop(columns='name')": 'df.drop("name")',
    "shop.loc[shop.name == 'Ann']": "df.filter(",
    "shop.assign(key=1)": "df.withColumn(",
    "shop.rename(columns={'name': 'key'})": "df.withColumnRenamed(",
    "shop[shop.name.notna()]": ".isNotNull()",
    "shop.groupby('name').size()": ".count()",
    "shop.groupby('name')['name'].min()": ".agg(",
    "shop.reset_index()": "has no index",
    "len(shop)": "df.count()",
}


@pytest.mark.parametrize(
    ("exercise_name", "parameters", "idioms"),
    [("00-loud_name", "name", COLUMN_IDIOMS), ("08-with_club", "shop, club", TABLE_IDIOMS)],
    ids=["column", "table"],
)
def test_verdict_gives_the_pyspark_spelling(small_data_spark, exercise_name, parameters, idioms):
    for idiom, expected in idioms.items():
        answer = eval(f"lambda {parameters}: {idiom}", {"F": F, "pd": pd})
        verdict = EXERCISES[exercise_name].grade_answer(small_data_spark, answer)
        assert verdict.status is VerdictStatus.INCORRECT, idiom
        assert expected in verdict.message, idiom


def test_item_assignment_gets_with_column(small_data_spark):
    with pytest.raises(TypeError) as raised:
        small_data_spark.range(1)["key"] = F.lit(1)
    assert "df.withColumn(" in pandas_tips.get_pandas_tip(raised.value)


@pytest.mark.parametrize(
    "code",
    ["df.nmae", "F.lower()", "df.select('nmae')", "pd.Series(['a']).str.lower(1)", "[].merge"],
)
def test_other_errors_get_no_tip(small_data_spark, code):
    with pytest.raises(Exception) as raised:
        eval(code, {"df": small_data_spark.range(1), "F": F, "pd": pd})
    assert pandas_tips.get_pandas_tip(raised.value) == ""


def test_every_spelling_is_valid_pyspark(small_data_spark):
    df = small_frame(small_data_spark, [(1, "Ann Lee")], "id int, name string")
    scope = {"df": df, "other": df.select("name"), "F": F, "normalize": normalize}
    for spelling in {
        *pandas_tips.COLUMN_SPELLINGS.values(),
        *pandas_tips.DATAFRAME_SPELLINGS.values(),
        *pandas_tips.ARGUMENT_SPELLINGS.values(),
        *pandas_tips.OPERATOR_SPELLINGS.values(),
    }:
        # Spark resolves the names and the types when it creates a DataFrame.
        eval(spelling if spelling.startswith("df.") else f"df.select({spelling})", scope)
