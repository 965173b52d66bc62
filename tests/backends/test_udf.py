"""Test execution outside the driver: separate JVMs, and workers that lack optional packages."""

import unicodedata

import pyarrow
import pytest
from pyspark import cloudpickle

from sparknames.backends import udf, udf_worker
from sparknames.backends.versions import parse_version
from sparknames.keys.characters import NEW_NORMALIZATION_CHARACTERS
from sparknames.keys.unicode_data import ucd
from tests.support.scripts import run_script

# U+1ADD is new in Unicode 17, and does not block composition with the accent.
UNICODE_17_TEXT = "e\u1add\u0301"


@pytest.mark.slow
def test_functions_run_on_executors_in_separate_jvms(tmp_path):
    code = """
        from pyspark.sql import functions as F
        from sparknames import clean_name, loose_key, normalize, start_spark
        config = {f"spark.{role}.extraJavaOptions": "-XX:TieredStopAtLevel=1"
                  for role in ("driver", "executor")}
        spark = start_spark("local-cluster[2,1,1024]", config=config)
        names = spark.range(100, numPartitions=4).select(
            F.when(F.col("id") % 2 == 0, "Rene\\u0301e").otherwise("Ren\\u00e9e").alias("name"))
        keys = [normalize("name"), F.expr("match_key(name)"), loose_key("name")]
        keys.append(clean_name(F.concat("name", F.lit("\\ufa19"))))
        print(ascii([tuple(row) for row in names.groupBy(keys).count().collect()]))
        spark.stop()
    """
    expected = [("Ren\u00e9e", "ren\u00e9e", "renee", "Ren\u00e9e\ufa19", 100)]
    assert run_script(code, cwd=tmp_path) == ascii(expected)


def run_on_minimal_worker(spark, name, texts, old_pyarrow):
    """Run a UDF's body in a process that cannot import `sparknames` or `unicodedata2`."""
    code = f"""
        import pickle, sys, unicodedata
        sys.modules["sparknames"] = sys.modules["unicodedata2"] = None
        import pyarrow as pa, pyarrow.compute as pc
        if {old_pyarrow}:  # Before version 26, pyarrow decomposed for every form.
            original = pc.utf8_normalize
            pc.utf8_normalize = lambda text, form: original(text, form=form.replace("C", "D"))
        try:
            result = pickle.loads(sys.stdin.buffer.read())(pa.array({texts!a}))
            print(ascii(pa.array(result).to_pylist()))
        except RuntimeError as error:
            print(error)
    """
    return run_script(code, input=cloudpickle.dumps(udf.build_udf(name, spark.version).func))


@pytest.mark.parametrize(
    ("name", "expected"), [("normalize", "Ren\u00e9e \ua7cb"), ("loose_key", "renee\u0264")]
)
def test_udf_runs_with_old_pyarrow_and_without_sparknames(spark, name, expected):
    output = run_on_minimal_worker(spark, name, ["Rene\u0301e \ua7cb", None], old_pyarrow=True)
    assert output == ascii([expected, None])


@pytest.mark.parametrize("old_pyarrow", [True, False])
def test_character_unknown_to_worker_is_normalized_correctly_or_raises(spark, old_pyarrow):
    output = run_on_minimal_worker(spark, "normalize", [UNICODE_17_TEXT], old_pyarrow)
    pyarrow_composes = not old_pyarrow and parse_version(pyarrow.__version__) >= (26,)
    if pyarrow_composes or unicodedata.combining("\u1add"):
        assert output == ascii([ucd.normalize("NFC", UNICODE_17_TEXT)])
    else:
        assert "U+1ADD" in output and "Install unicodedata2" in output


def test_old_database_never_uses_unicode_18_mappings_from_pyarrow(monkeypatch):
    if parse_version(pyarrow.__version__) < (26,):
        pytest.skip("this pyarrow cannot compose")
    monkeypatch.setattr(udf_worker, "load_database", lambda: unicodedata.ucd_3_2_0)
    normalize = udf_worker.load_normalizer("".join(NEW_NORMALIZATION_CHARACTERS))
    # U+209D is unassigned in Unicode 17, and has a compatibility mapping in Unicode 18.
    text = f"{UNICODE_17_TEXT}\u209d\u0301\ua7f1"
    assert normalize("NFKC", text) == ucd.normalize("NFKC", text) == "\u00e9\u1add\u209d\u0301S"
