"""Inspect the analyzed plan of a classic DataFrame."""

import contextlib
from collections.abc import Iterator
from typing import Any

from pyspark.sql import DataFrame

from sparknames.backends.jvm.catalyst import INTERNAL_API_ERRORS


def iterate_scala(collection: Any) -> Iterator[Any]:
    iterator = collection.iterator()
    while iterator.hasNext():
        yield iterator.next()


def get_analyzed_plan(df: DataFrame) -> Any:
    java_frame: Any = df._jdf
    return java_frame.queryExecution().analyzed()


def unpersist_checkpoint(checkpoint: DataFrame) -> None:
    """Remove the stored blocks of a checkpoint, which `DataFrame.unpersist` does not do."""
    get_analyzed_plan(checkpoint).rdd().unpersist(False)


def list_scanned_files(df: DataFrame) -> Iterator[str]:
    """Yield the URI of each file that `df` or a subquery reads, before any optimization."""
    root = get_analyzed_plan(df)
    for plan in [root, *iterate_scala(root.subqueriesAll())]:
        for leaf in iterate_scala(plan.collectLeaves()):
            with contextlib.suppress(*INTERNAL_API_ERRORS):  # The source has no files.
                if leaf.nodeName() == "LogicalRelation":
                    yield from leaf.relation().inputFiles()
                elif leaf.nodeName() == "DataSourceV2Relation":
                    yield from leaf.table().fileIndex().inputFiles()
