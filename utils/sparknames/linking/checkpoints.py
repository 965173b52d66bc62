"""Compute a DataFrame once and store it, so that later steps start from a short plan."""

import contextlib
from uuid import uuid4

from pyspark.sql import DataFrame

from sparknames.backends import jvm


def create_checkpoint(table: DataFrame) -> DataFrame:
    """Store `table` in the checkpoint directory if one is set, else on the executors."""
    spark = table.sparkSession
    if jvm.is_classic(spark):
        has_directory = spark.sparkContext.getCheckpointDir()
        return table.checkpoint() if has_directory else table.localCheckpoint()
    # Over Connect, a checkpoint fails on a deeply nested plan, but not on a view of that plan.
    view_name = f"sparknames_{uuid4().hex}"
    table.createTempView(view_name)
    try:
        view = spark.table(view_name)
        has_directory = spark.conf.get("spark.checkpoint.dir", None)
        return view.checkpoint() if has_directory else view.localCheckpoint()
    finally:
        spark.catalog.dropTempView(view_name)


def release_checkpoint(checkpoint: DataFrame) -> None:
    """Free the executors' storage for `checkpoint`, which must not be used again.

    Over Connect, the client does this when the DataFrame is garbage collected.
    """
    if jvm.is_classic(checkpoint.sparkSession):
        with contextlib.suppress(*jvm.INTERNAL_API_ERRORS):
            jvm.unpersist_checkpoint(checkpoint)
