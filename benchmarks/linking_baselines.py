"""Baselines for `link`: tuned uses of Splink and RapidFuzz.

Each returns the columns `left_id`, `right_id` and `score`.
"""

import os
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from rapidfuzz import fuzz, process, utils
from splink import Linker, SettingsCreator, SparkAPI, block_on
from splink.comparison_library import LevenshteinAtThresholds

from sparknames.functions import match_key, tokenize_key

_NAME_PARTS = ("given", "family")
# The blank and dummy values of `customer_inputs`, after cleaning.
_DUMMY_VALUES: list[Any] = [
    *("", "noemail@example.com", "n/a", "shop@example.com", "0000000000", "9999999999"),
    *("2025550100", "1900-01-01", "1970-01-01", "00000", "99999"),
]


def _tokenize_name(name: str) -> list[str]:
    letters = (
        character
        for character in unicodedata.normalize("NFKD", name)
        if not unicodedata.combining(character)
    )
    return utils.default_process("".join(letters)).split()


def link_with_rapidfuzz(left: pd.DataFrame, right: pd.DataFrame) -> pd.DataFrame:
    """Score all pairs with RapidFuzz's fastest scorer, on sorted tokens without accents."""
    left_names, right_names = (
        [" ".join(sorted(_tokenize_name(name))) for name in table["name"]]
        for table in (left, right)
    )
    pair_batches = []
    for start in range(0, len(right_names), 1000):
        batch = right_names[start : start + 1000]
        scores = process.cdist(
            batch, left_names, scorer=fuzz.ratio, score_cutoff=75, dtype=np.uint8, workers=-1
        )
        rows, columns = np.divmod(np.flatnonzero(scores != 0), len(left_names))
        ids = {"left_id": left["id"].values[columns], "right_id": right["id"].values[start + rows]}
        pair_batches.append(pd.DataFrame({**ids, "score": scores[rows, columns]}))
    return pd.concat(pair_batches)


def _split_names(table: DataFrame, other_columns: dict[str, Column]) -> DataFrame:
    """Return `unique_id`, `given`, `family` and `other_columns`, with the same tokens as `link`."""
    reordered_name = F.regexp_replace("name", "^([^,]+), (.+)$", "$2 $1")
    words = F.split(tokenize_key(match_key(reordered_name)), " ")
    return table.select(
        F.col("id").alias("unique_id"),
        words[0].alias("given"),
        F.element_at(words, -1).alias("family"),
        *(column.alias(name) for name, column in other_columns.items()),
    )


def _train_and_predict(
    tables: list[DataFrame],
    settings: SettingsCreator,
    certain_columns: Sequence[str],
    training_columns: Sequence[str],
) -> DataFrame:
    """Assume that 70% of matches agree on `certain_columns`, and train on each other block."""
    # Splink's default of 100 partitions suits a cluster, and is slower on one machine.
    database = SparkAPI(
        spark_session=tables[0].sparkSession,
        num_partitions_on_repartition=2 * (os.cpu_count() or 1),
        register_udfs_automatically=False,
    )
    linker = Linker([database.register(table) for table in tables], settings, log_level="ERROR")
    training = linker.training
    training.estimate_probability_two_random_records_match([block_on(*certain_columns)], 0.7)
    training.estimate_u_using_random_sampling(1e6)
    for column in training_columns:
        training.estimate_parameters_using_expectation_maximisation(block_on(column), max_pairs=1e6)
    pairs = linker.inference.predict().as_spark_dataframe()
    return pairs.selectExpr("unique_id_l left_id", "unique_id_r right_id", "match_weight score")


def link_with_splink(*tables: DataFrame) -> DataFrame:
    """Train a model on given and family names, then link two tables or deduplicate one."""
    settings = SettingsCreator(
        link_type="link_only" if tables[1:] else "dedupe_only",
        comparisons=[LevenshteinAtThresholds(part, [1, 2]) for part in _NAME_PARTS],
        blocking_rules_to_generate_predictions=[
            block_on("family", "substr(given, 1, 3)"),
            block_on("given", "substr(family, 1, 3)"),
        ],
        retain_matching_columns=False,
    )
    names = [_split_names(table, {}) for table in tables]
    return _train_and_predict(names, settings, _NAME_PARTS, _NAME_PARTS)


def deduplicate_with_splink(customers: DataFrame) -> DataFrame:
    """Train a model on the name and on four evidence columns, then predict within one table."""
    phone = F.right(F.regexp_replace("phone", "[^0-9]", ""), F.lit(10))
    date_formats = "yyyy-MM-dd", "MM/dd/yyyy", "dd.MM.yyyy", "dd MMM yyyy"
    born = F.coalesce(*(F.try_to_timestamp("born", F.lit(text)) for text in date_formats))
    values = {
        "email": F.lower("email"),
        "phone": phone,
        "born": F.date_format(born, "yyyy-MM-dd"),
        "postcode": F.lpad("postcode", 5, "0"),
    }
    table = _split_names(customers, values)
    # Dummy values would form blocks of millions of pairs.
    table = table.replace(_DUMMY_VALUES, None)
    settings = SettingsCreator(
        link_type="dedupe_only",
        comparisons=[
            *(LevenshteinAtThresholds(part, [1, 2]) for part in _NAME_PARTS),
            *(LevenshteinAtThresholds(column, [1]) for column in values),
        ],
        blocking_rules_to_generate_predictions=[
            block_on("email"),
            block_on("phone"),
            block_on("given", "family"),
            block_on("born", "postcode"),
            block_on("born", "family"),
            block_on("born", "given"),
        ],
        retain_matching_columns=False,
    )
    return _train_and_predict([table], settings, ["email"], ["email", "phone"])
