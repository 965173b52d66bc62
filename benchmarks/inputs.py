"""Generate names and comments with Faker, and store them as Parquet, like a real job's input."""

import random
import unicodedata
from collections.abc import Callable
from functools import cache
from pathlib import Path

from faker import Faker
from pyspark.sql import DataFrame, SparkSession

from sparknames.course.measuring import many_names

_LOCALES = (
    "en_US en_IE de_DE fr_FR es_ES pt_BR pl_PL cs_CZ tr_TR vi_VN ru_RU uk_UA el_GR "
    "ar_AA fa_IR he_IL hi_IN th_TH ja_JP zh_CN ko_KR"
)

_PERTURBATIONS: list[Callable[[str], str]] = [
    str.upper,
    " {}  ".format,
    "{}\t".format,
    "{}\u200b".format,
    lambda name: name.replace(" ", "  "),
    lambda name: name.replace(" ", "\u00a0"),
    lambda name: unicodedata.normalize("NFD", name),
]


@cache
def generate_name_pool(messy_fraction: float = 0.1) -> list[str]:
    """Return names from 21 locales. The fraction `messy` has case, space or Unicode changes."""
    Faker.seed(2027)
    rng = random.Random(2027)
    names = [faker.name() for faker in map(Faker, _LOCALES.split()) for _ in range(2000)]
    return [
        rng.choice(_PERTURBATIONS)(name) if rng.random() < messy_fraction else name
        for name in names
    ]


def _round_trip_parquet(df: DataFrame, directory: Path) -> DataFrame:
    path = str(directory / "input.parquet")
    # Dictionary encoding would compress the repeated names, which real, distinct names do not
    # allow.
    df.write.option("parquet.enable.dictionary", "false").parquet(path, mode="overwrite")
    return df.sparkSession.read.parquet(path)


def generate_names(
    spark: SparkSession,
    directory: Path,
    row_count: int,
    non_ascii_fraction: float,
    messy_fraction: float = 0.1,
) -> DataFrame:
    return _round_trip_parquet(
        many_names(spark, row_count, non_ascii_fraction, generate_name_pool(messy_fraction)),
        directory,
    )


def generate_comments(spark: SparkSession, directory: Path, row_count: int) -> DataFrame:
    """Return texts of about 500 characters, half of which contain a non-ASCII name."""
    Faker.seed(2027)
    faker = Faker("en_US")
    texts = [f"{faker.text(400)} {name} {faker.text(150)}" for name in generate_name_pool()[::20]]
    return _round_trip_parquet(many_names(spark, row_count, 0.5, texts), directory)
