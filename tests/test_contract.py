from dataclasses import replace

import pytest

from sparknames import Contract
from sparknames.contract import ContractError

# The format of the first release, which every later release must read.
FORMAT_1_JSON = """{"format_version": 1, "policy": "match_key", "rules_version": 1, "route": "jvm",
"spark_version": "4.3.0", "icu_version": "78.3", "unicode_version": "17.0"}"""


def test_format_version_1_is_readable():
    assert Contract.from_json(FORMAT_1_JSON) == Contract(
        "match_key", 1, "jvm", "4.3.0", "78.3", "17.0"
    )


@pytest.mark.parametrize(
    ("change", "rebuild", "expected_text"),
    [
        ({"rules_version": 99}, True, "Key rules: 99 then"),
        ({"unicode_version": "15.1"}, True, "Unicode: 15.1 then"),
        ({"unicode_version": None, "spark_version": "4.4.0"}, True, "Spark: 4.4.0 then"),
        ({"spark_version": "4.2.9"}, False, "Spark: 4.2.9 then"),
        ({"icu_version": "78.1"}, False, "ICU: 78.1 then"),
    ],
)
def test_check_reports_whether_to_rebuild(spark, change, rebuild, expected_text):
    check = replace(Contract.of(spark, "loose_key"), **change).check(spark)
    assert check.rebuild is rebuild
    assert bool(check) is not rebuild
    assert expected_text in repr(check)


def test_normalization_form_has_no_rules_version(spark):
    contract = Contract.of(spark, "nfkc")
    assert (contract.policy, contract.rules_version) == ("NFKC", None)
    with pytest.raises(ContractError, match="NFC, NFD, NFKC, NFKD, clean_name"):
        Contract.of(spark, "soundex")


def test_save_requires_overwrite_to_replace_different_content(tmp_path):
    first, path = Contract.from_json(FORMAT_1_JSON), tmp_path / "contract.json"
    second = replace(first, policy="loose_key")
    first.save(path)
    first.save(path)
    with pytest.raises(ContractError, match="overwrite=True"):
        second.save(path)
    assert Contract.load(path) == first
    second.save(path, overwrite=True)
    assert Contract.load(path) == second


def test_save_creates_parent_directories_and_reports_invalid_path(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    contract = Contract.from_json(FORMAT_1_JSON)
    contract.save("~/x/keys.json")
    assert Contract.load(tmp_path / "x/keys.json") == Contract.load("~/x/keys.json") == contract
    with pytest.raises(ContractError, match="Choose another path"):
        contract.save(tmp_path / "x/keys.json/below.json")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_load_accepts_bom_utf16_and_crlf(tmp_path, encoding):
    (tmp_path / "c.json").write_text(FORMAT_1_JSON, encoding=encoding, newline="\r\n")
    assert Contract.load(tmp_path / "c.json") == Contract.from_json(FORMAT_1_JSON)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not valid JSON"),
        ("[]", "no format_version"),
        ('{"format_version": 2}', "Upgrade"),
        ('{"format_version": 1}', "policy is missing"),
        (FORMAT_1_JSON.replace('"17.0"', "17"), "unicode_version"),
    ],
)
def test_invalid_json_error_names_the_cause(text, cause):
    with pytest.raises(ContractError, match=cause):
        Contract.from_json(text)
