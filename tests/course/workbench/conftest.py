import pytest

from sparknames.course.workbench import WorkbenchJob
from sparknames.course.workbench.directories import CourseDirectories
from sparknames.runtime.launch import SMALL_DATA_CONFIG


@pytest.fixture
def job(spark, tmp_path):
    """A job whose Spark session is configured for low latency on small inputs."""
    original_config = {
        name: spark.conf.get(name) for name in SMALL_DATA_CONFIG if name.startswith("spark.sql.")
    }
    for name in original_config:
        spark.conf.set(name, SMALL_DATA_CONFIG[name])
    yield WorkbenchJob(lambda: spark, CourseDirectories(tmp_path))
    for name, value in original_config.items():
        spark.conf.set(name, value)
