"""A write to a symbolic link changes its target, and the contract follows the target."""

import os
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from sparknames import Contract
from sparknames.files import FileError, read_contract
from sparknames.files.reading import parse_file
from sparknames.files.writing import write_arrow_table
from tests.support import ROOT

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows restricts symbolic links")

OLD_TABLE, NEW_TABLE = pa.table({"name": ["Al"]}), pa.table({"name": ["Bo"]})
OLD_CONTRACT, NEW_CONTRACT = (
    Contract.load(ROOT / "tests" / "released" / "0.2.0" / f"{policy}.contract.json")
    for policy in ("loose_key", "match_key")
)


def create_link(directory, extension):
    link, target = directory / f"latest{extension}", Path("archive", f"march{extension}")
    link.symlink_to(target)
    return link, directory / target


@pytest.mark.parametrize("extension", [".csv", ".xlsx", ".parquet"])
@pytest.mark.parametrize("target_exists", [True, False])
def test_overwrite_writes_the_target(tmp_path, extension, target_exists):
    link, target = create_link(tmp_path, extension)
    if target_exists:
        write_arrow_table(OLD_TABLE, target, OLD_CONTRACT)
    with pytest.raises(FileError, match="overwrite=True"):
        write_arrow_table(NEW_TABLE, link, NEW_CONTRACT)
    write_arrow_table(NEW_TABLE, link, NEW_CONTRACT, overwrite=True)
    assert link.is_symlink()
    assert (
        pq.read_table(target) if extension == ".parquet" else parse_file(target).cells
    ) == NEW_TABLE
    assert read_contract(link) == read_contract(target) == NEW_CONTRACT


@pytest.mark.parametrize("contract", [None, NEW_CONTRACT])
def test_stale_contracts_of_the_link_and_the_target_are_removed(tmp_path, contract):
    link, target = create_link(tmp_path, ".csv")
    write_arrow_table(OLD_TABLE, target, OLD_CONTRACT)
    (tmp_path / "latest.csv.contract.json").write_text(OLD_CONTRACT.to_json())
    write_arrow_table(NEW_TABLE, link, contract, overwrite=True)
    contracts = [Contract.load(path) for path in tmp_path.rglob("*.json")]
    assert contracts == ([contract] if contract else [])


def test_symlinked_contract_file_updates_its_target(tmp_path):
    link, target = create_link(tmp_path, ".csv")
    write_arrow_table(OLD_TABLE, target, OLD_CONTRACT)
    contract_link = tmp_path / "latest.csv.contract.json"
    contract_link.symlink_to(f"{target}.contract.json")
    write_arrow_table(NEW_TABLE, link, NEW_CONTRACT, overwrite=True)
    assert Contract.load(contract_link) == NEW_CONTRACT
