import pytest

from sparknames.runtime.launch import _read_external_spark_config


@pytest.mark.parametrize(
    "arguments",
    [
        "--master yarn --conf spark.a=b=c --driver-java-options '-Dx=1 -Dy=2'",
        "--master=yarn --conf=spark.a=b=c --driver-java-options='-Dx=1 -Dy=2'",
        "--master=yarn -c spark.a=b=c --conf spark.master=local --properties-file={properties}",
    ],
)
def test_every_submit_argument_syntax_is_parsed(arguments, monkeypatch, tmp_path):
    properties = tmp_path / "my.conf"
    properties.write_text("spark.driver.extraJavaOptions: -Dx=1 -Dy=2\nspark.a overridden\n")
    arguments = arguments.format(properties=properties.as_posix())
    monkeypatch.setenv("PYSPARK_SUBMIT_ARGS", f"{arguments} pyspark-shell")
    assert _read_external_spark_config() == {
        "spark.master": "yarn",
        "spark.a": "b=c",
        "spark.driver.extraJavaOptions": "-Dx=1 -Dy=2",
    }
