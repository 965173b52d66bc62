"""`link` on unusual ids, invalid arguments and other session settings."""

import re

import pytest
from pyspark.sql import functions as F

from benchmarks.customer_inputs import EVIDENCE_COLUMNS, generate_customers
from sparknames import group_pairs, link, small_frame
from sparknames.linking import pairs as pairs_module

SCHEMA = "id int, name string"


def test_each_name_of_an_id_is_linked_and_a_pair_occurs_once(small_data_spark):
    left = [(1, "Ann Lee"), (1, "ANN LEE"), (1, "Ann B. Lee"), (1, "Ann Roth"), (None, None)]
    right = [("7", "Ann Lee"), ("8", "Ann B. Roth")]
    pairs = link(
        small_frame(small_data_spark, left, SCHEMA),
        small_frame(small_data_spark, right, "id string, name string"),
    )
    assert sorted((row.left_id, row.right_id, row.verdict) for row in pairs.collect()) == [
        (1, "7", "match"),
        (1, "8", "review"),
    ]


def test_invalid_argument_is_named(small_data_spark):
    table = small_frame(small_data_spark, [(None, "Ann Lee"), (1, "Ann Lee")], SCHEMA)
    with pytest.raises(Exception, match="needs an id for every row"):
        link(table, table)
    with pytest.raises(Exception, match="`surname` cannot be resolved"):
        link(table, name="surname")
    with pytest.raises(ValueError, match="at least one column"):
        link(table, name=[])
    with pytest.raises(ValueError, match="no such list"):
        link(table, right_name="name")
    with pytest.raises(TypeError, match="a pair of names"):
        link(table, also=[F.col("id")])
    with pytest.raises(ValueError, match="not in also"):
        link(table, kinds={"id": "text"})
    with pytest.raises(ValueError, match="must be one of email, "):
        link(table, also="id", kinds={"id": "number"})


def test_reserved_keywords_may_be_enforced(small_data_spark):
    setting = "spark.sql.ansi.enforceReservedKeywords"
    rows = [(1, "Ann Lee", "ann@example.org"), (2, "ANN LEE", "ann@example.org")]
    table = small_frame(small_data_spark, rows, f"{SCHEMA}, `e.mail` string")
    small_data_spark.conf.set(setting, "true")
    try:
        groups = group_pairs(link(table, also="e.mail"), same_list=True).collect()
    finally:
        small_data_spark.conf.unset(setting)
    assert sorted((row.id, row.group) for row in groups) == [(1, 1), (2, 1)]


@pytest.mark.slow
def test_result_does_not_depend_on_row_order_or_partitions(spark):
    customers = generate_customers(600).drop(columns="person_id")
    tables = (
        spark.createDataFrame(customers),
        spark.createDataFrame(customers.sample(frac=1, random_state=1)).repartition(3),
    )
    first, second = ({*link(table, also=EVIDENCE_COLUMNS).collect()} for table in tables)
    assert len(first) > 100 and first == second


@pytest.mark.slow
def test_no_generated_method_is_too_long_for_the_jvm_to_compile(spark, capsys, monkeypatch):
    stages, create_checkpoint = [], pairs_module.create_checkpoint
    monkeypatch.setattr(
        pairs_module,
        "create_checkpoint",
        lambda table: stages.append(table) or create_checkpoint(table),
    )
    table = spark.createDataFrame(generate_customers(50))
    pairs = link(table, table, also=EVIDENCE_COLUMNS)
    assert pairs.collect()  # Adaptive execution generates the code only now.
    for stage in [*stages, pairs]:
        stage.explain("codegen")
    sizes = re.findall(r"maxMethodCodeSize:(\d+)", capsys.readouterr().out)
    assert 2000 < max(map(int, sizes)) < 8000
