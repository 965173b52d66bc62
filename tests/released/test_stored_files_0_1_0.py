"""Every later release must read the files of release 0.1.0 completely. Never edit them."""

from pathlib import Path

import pyarrow.parquet as pq
import pytest

from sparknames import Contract, match_key, read_table
from sparknames.files import read_contract

RELEASE_DIRECTORY = Path(__file__).with_name("0.1.0")
EXPORTS = ["members.csv", "members.xlsx", "members.parquet"]


@pytest.mark.parametrize("file_name", EXPORTS)
def test_export_is_read_completely(spark, file_name):
    expected = pq.read_table(RELEASE_DIRECTORY / "members.parquet").to_pylist()
    assert [
        row.asDict() for row in read_table(spark, RELEASE_DIRECTORY / file_name).collect()
    ] == expected


@pytest.mark.parametrize("file_name", EXPORTS)
def test_stored_keys_equal_current_match_key(spark, file_name):
    assert read_contract(RELEASE_DIRECTORY / file_name) == Contract(
        "match_key", 1, "jvm", "4.3.0", "78.3", "17.0"
    )
    keys = (
        read_table(spark, RELEASE_DIRECTORY / file_name)
        .select("name_key", match_key("name"))
        .collect()
    )
    assert [row[0] for row in keys] == [row[1] for row in keys]


@pytest.mark.parametrize("policy", ["NFC", "clean_name", "match_key"])
def test_contract_loads_and_requires_no_rebuild(spark, policy):
    contract = Contract.load(RELEASE_DIRECTORY / f"{policy}.contract.json")
    assert contract.policy == policy
    assert not contract.check(spark).rebuild


def test_loose_key_contract_loads_and_requires_a_rebuild(spark):
    result = Contract.load(RELEASE_DIRECTORY / "loose_key.contract.json").check(spark)
    assert result.reasons == ("Key rules: 1 then, 2 now.",)
