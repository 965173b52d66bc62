"""Every later release must read the exports and contracts of release 0.2.0."""

import codecs
import json
from datetime import date

import pytest

from sparknames import Contract, match_key, read_table
from sparknames.files import read_contract

MEMBER_COLUMNS = ["id", "name", "note", "seats", "joined", "name_key"]
MEMBER_ROWS = [
    ("001", "Rene\u0301e Valk", "+49 30 1", 2, date(2026, 3, 1), "ren\u00e9e valk"),
    ("002", " Mira Voss ", "=1+1", -3, date(2026, 3, 2), "mira voss"),
    ("003", 'Osk "Oz", Tervo', "'=x", None, None, 'osk "oz", tervo'),
    ("004", "NULL", "a\nb", 0, date(2026, 3, 4), "null"),
    ("005", None, None, 5, None, None),
]
DELIMITED_EXPORTS = ["members.csv", "members.tsv", "members-exact.csv"]
STRING_EXPORTS = ["members.xlsx", *DELIMITED_EXPORTS]
MEMBER_EXPORTS = ["members.parquet", *STRING_EXPORTS]
RULES_VERSIONS = {"NFC": None, "clean_name": 1, "match_key": 1, "loose_key": 2}
CONTRACT_FILE_POLICIES = {
    **{f"{policy}.contract.json": policy for policy in RULES_VERSIONS},
    **{f"{file_name}.contract.json": "match_key" for file_name in DELIMITED_EXPORTS},
}


def build_expected_contract(policy):
    return Contract(
        policy=policy,
        rules_version=RULES_VERSIONS[policy],
        route="jvm",
        spark_version="4.3.0",
        icu_version="78.3",
        unicode_version="17.0",
    )


def collect_rows(df):
    return [tuple(row) for row in df.collect()]


def test_parquet_export_keeps_values_and_types(spark, release_directory):
    df = read_table(spark, release_directory / "members.parquet")
    expected_types = ["string", "string", "string", "int", "date", "string"]
    assert df.dtypes == list(zip(MEMBER_COLUMNS, expected_types, strict=True))
    assert collect_rows(df) == MEMBER_ROWS


@pytest.mark.parametrize("file_name", STRING_EXPORTS)
def test_export_is_read_as_strings(spark, release_directory, file_name):
    df = read_table(spark, release_directory / file_name)
    expected = [
        tuple(None if value is None else str(value) for value in row) for row in MEMBER_ROWS
    ]
    assert df.dtypes == [(column, "string") for column in MEMBER_COLUMNS]
    assert collect_rows(df) == expected


def test_workbook_export_is_read_without_warning(spark, release_directory, caplog):
    read_table(spark, release_directory / "members.xlsx")
    assert [record for record in caplog.records if record.name.startswith("sparknames")] == []


@pytest.mark.parametrize(
    ("file_name", "has_bom", "expected_cells"),
    [
        ("members.csv", True, [',"\'+49 30 1",', ',"\'=1+1",', ",\"''=x\","]),
        ("members.tsv", True, ['\t"\'+49 30 1"\t', '\t"\'=1+1"\t', "\t\"''=x\"\t"]),
        ("members-exact.csv", False, [",+49 30 1,", ",=1+1,", ",'=x,"]),
    ],
    ids=DELIMITED_EXPORTS,
)
def test_only_exact_export_lacks_bom_and_formula_guards(
    release_directory, file_name, has_bom, expected_cells
):
    """`read_table` removes both, so only the raw bytes show that the fixtures cover both cases."""
    content = (release_directory / file_name).read_bytes()
    assert content.startswith(codecs.BOM_UTF8) == has_bom
    assert [cell for cell in expected_cells if cell.encode() not in content] == []


@pytest.mark.parametrize("file_name", MEMBER_EXPORTS)
def test_stored_keys_equal_current_match_key(spark, release_directory, file_name):
    df = read_table(spark, release_directory / file_name)
    expected = [(row[-1], row[-1]) for row in MEMBER_ROWS]
    assert collect_rows(df.select("name_key", match_key("name"))) == expected


def test_two_file_export_keeps_outcomes_groups_and_reasons(spark, release_directory):
    df = read_table(spark, release_directory / "matched.xlsx")
    columns = ["outcome", "row_number", "second_row_number", "name_group", "reason"]
    assert len(df.columns) == 14
    assert collect_rows(df.select(columns)) == [
        ("match", "1", "1", "1", "the same name"),
        ("accepted", "3", "2", "3", "accents"),
        ("only in first", "2", None, "2", None),
        ("only in first", "4", None, "4", None),
        ("only in first", "5", None, "5", "has an undecided pair"),
        ("only in first", "6", None, "2", None),
        ("only in second", None, "3", None, None),
        ("only in second", None, "4", None, "has an undecided pair"),
        ("only in second", None, "5", None, None),
    ]


@pytest.mark.parametrize("file_name", [*MEMBER_EXPORTS, "matched.xlsx"])
def test_export_has_match_key_contract(release_directory, file_name):
    assert read_contract(release_directory / file_name) == build_expected_contract("match_key")


@pytest.mark.parametrize(("file_name", "policy"), CONTRACT_FILE_POLICIES.items())
def test_contract_file_of_format_version_1_loads(release_directory, file_name, policy):
    path = release_directory / file_name
    assert json.loads(path.read_bytes())["format_version"] == 1
    assert Contract.load(path) == read_contract(path) == build_expected_contract(policy)


@pytest.mark.parametrize("policy", RULES_VERSIONS)
def test_contract_requires_no_rebuild(spark, release_directory, policy):
    contract = Contract.load(release_directory / f"{policy}.contract.json")
    assert contract.check(spark).reasons == ()
