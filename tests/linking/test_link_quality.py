"""The quality of `link` on labelled lists and on generated customers."""

import pandas as pd
import pytest

from benchmarks.customer_inputs import EVIDENCE_COLUMNS, generate_customers, measure_matches
from sparknames import link
from tests.support import EXTERNAL_DATA_DIRECTORY, ROOT

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    "prefix",
    ["real-names/acl", *(f"labelled-lists/{name}" for name in ("dblp", "historical", "fec"))],
)
def test_labelled_list_gives_the_documented_figures(spark, prefix):
    paths = [EXTERNAL_DATA_DIRECTORY / f"{prefix}-{side}.csv" for side in ("left", "right")]
    if not all(path.is_file() for path in paths):
        pytest.skip(f"../shared/{prefix}-left.csv or its right-hand file is absent")
    left, right = (spark.read.csv(str(path), header=True, escape='"') for path in paths)
    pairs = link(left, right, also=left.columns[2:]).dropna(subset="score").toPandas()
    partners = pd.read_csv(paths[1], dtype=str, index_col="id")["partner"]
    pairs["partner"] = pairs["right_id"].map(partners)
    best = pairs[pairs["score"] == pairs.groupby("right_id")["score"].transform("max")]
    first_count = (best["left_id"] == best["partner"]).groupby(best["right_id"]).mean().sum()
    load = pairs[pairs["partner"].isna()]["right_id"].nunique() / partners.isna().sum()
    figures = f"| `{prefix.split('/')[1]}` | {first_count / partners.count():.1%} at {load:.1%} |"
    assert figures in (ROOT / "docs" / "linking.md").read_text(encoding="utf-8")


def test_matches_among_generated_customers_are_precise(spark):
    customers = generate_customers(10_000)
    pairs = link(spark.createDataFrame(customers), also=EVIDENCE_COLUMNS).toPandas()
    recall, precision, review_count = measure_matches(customers, pairs)
    assert recall > 0.73 and precision > 0.995 and review_count < 750
