"""Find the connected components of a graph."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from sparknames.linking.checkpoints import create_checkpoint, release_checkpoint


def find_components(edges: DataFrame) -> DataFrame:
    """Return a checkpoint of each `node` with the smallest node connected to it, as `root`.

    `edges` has the columns `source` and `target`, with source < target. Large-star and small-star
    steps alternate until each component is a star, which takes few rounds even for a long chain:
    Kiveris et al., "Connected Components in MapReduce and Beyond" (2014).
    """
    source, target, root = map(F.col, ("source", "target", "root"))
    same_source = Window.partitionBy(source)
    checkpoints: list[DataFrame] = []
    while True:
        reverse_edge = F.struct(target.alias("source"), source.alias("target"))
        neighbours = edges.select(F.inline(F.array(F.struct(source, target), reverse_edge)))
        neighbours = neighbours.withColumns(
            {
                "root": F.least(source, F.min(target).over(same_source)),
                "degree": F.count("*").over(same_source),
            }
        )
        is_finished = neighbours.where((root < source) & (F.col("degree") > 1)).isEmpty()
        if is_finished:
            next_table = neighbours.select(source.alias("node"), root)
        else:
            large_star = neighbours.where(source < target).select(root.alias("source"), target)
            with_root = large_star.withColumn(
                "root", F.min(source).over(Window.partitionBy(target))
            )
            small_star = with_root.select(
                root.alias("source"), F.explode(F.array(source, target)).alias("target")
            )
            next_table = small_star.where(source < target)
        checkpoints.append(edges := create_checkpoint(next_table.distinct()))
        if checkpoints[1:]:
            release_checkpoint(checkpoints.pop(0))
        if is_finished:
            return edges
