import pyspark

from sparknames import Contract, start_spark


def test_contract_records_the_actual_versions(session):
    contract = Contract.of(session, "match_key")
    assert contract.spark_version == pyspark.__version__
    if contract.route == "python":
        assert (contract.icu_version, contract.unicode_version) == (None, "17.0")
    else:
        from sparknames.runtime.toolchain import find_spark_home

        assert (find_spark_home() / "jars" / f"icu4j-{contract.icu_version}.jar").is_file()
        unicode_by_icu_version = {"76": "16.0", "77": "16.0", "78": "17.0"}
        assert contract.unicode_version == unicode_by_icu_version[contract.icu_version[:2]]
    assert not Contract.from_json(contract.to_json()).check(session).rebuild


def test_start_spark_returns_the_active_session(session):
    assert start_spark() is session
