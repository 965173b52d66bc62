"""`group_pairs`: from matches and accepted pairs to groups of rows."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from sparknames.backends.columns import require_spark_dataframe
from sparknames.functions import match_key
from sparknames.linking.checkpoints import create_checkpoint, release_checkpoint
from sparknames.linking.components import find_components
from sparknames.linking.reviewed_pairs import (
    build_node,
    get_common_id_type,
    parse_decision,
    parse_verdict,
)


def group_pairs(pairs: DataFrame, *, same_list: bool) -> DataFrame:
    """Return `side`, `id`, `group` and `conflict` for each row that is joined to another.

    `pairs` is `link`'s table, and `same_list` says whether it was given one list. A `decision`
    column of yes, no or nothing overrides the verdict. A group is named after its smallest left id.
    If a chain would join a rejected pair, or an id is matched under two different names, `group` is
    NULL and `conflict` gives the cause.

    >>> rows = [(1, 2, "match", None), (2, 3, "review", "yes"), (3, 4, "review", None)]
    >>> schema = "left_id int, right_id int, verdict string, decision string"
    >>> groups = group_pairs(small_frame(spark, rows, schema), same_list=True)
    >>> sorted((row.id, row.group) for row in groups.collect())
    [(1, 1), (2, 1), (3, 1)]
    """
    require_spark_dataframe(pairs, "pairs")
    edges = create_checkpoint(_list_edges(pairs, same_list))
    components = find_components(edges.where("is_joined").select("source", "target"))
    groups = create_checkpoint(_describe_groups(edges, components))
    release_checkpoint(edges)
    release_checkpoint(components)
    return groups


def _list_edges(pairs: DataFrame, same_list: bool) -> DataFrame:
    """Return each pair of nodes once, with `is_joined`, `is_rejected` and its two `ends`."""
    id_type = get_common_id_type(pairs)

    def build_end(prefix: str, side: str) -> Column:
        has_name = f"{prefix}_name" in pairs.columns
        name = F.col(f"{prefix}_name") if has_name else F.lit(None)
        return F.struct(
            build_node(pairs, f"{prefix}_id", side).alias("node"),
            F.col(f"{prefix}_id").cast(id_type).alias("id"),
            name.cast("string").alias("name"),
        )

    ends = F.array(build_end("left", "left"), build_end("right", "left" if same_list else "right"))
    rows = pairs.dropna(subset=["left_id", "right_id"]).select(
        F.sort_array(ends).alias("ends"),
        parse_decision(pairs).alias("decision"),
        parse_verdict().alias("is_match"),
    )
    source, target = (F.col("ends")[index]["node"] for index in range(2))
    # A decision overrides the verdict even from a row of its own, with the ids in either order.
    edges = rows.groupBy(source.alias("source"), target.alias("target")).agg(
        F.coalesce(F.max("decision"), F.max("is_match")).alias("is_joined"),
        (~F.min("decision")).alias("is_rejected"),
        F.min("ends").alias("ends"),
    )
    return edges.where(
        (F.col("source") < F.col("target")) & (F.col("is_joined") | F.col("is_rejected"))
    )


def _describe_groups(edges: DataFrame, components: DataFrame) -> DataFrame:
    ends = edges.select("*", F.inline("ends")).join(components, "node")
    same_edge = Window.partitionBy("root", "source", "target")
    is_inside = F.col("is_rejected") & (F.count("*").over(same_edge) == 2)
    rejection = F.format_string(
        "A chain joins %s and %s, which were rejected.", "source.text", "target.text"
    )
    ends = ends.repartition("root").withColumn("conflict", F.when(is_inside, rejection))
    # A reviewer who accepted a pair has seen its names, so only undecided matches count.
    key = match_key(F.when(F.isnull("is_rejected"), F.col("name")))
    nodes = (
        ends.withColumn("key", key)
        .groupBy("root", "node")
        .agg(
            F.min("id").alias("id"),
            F.min("conflict").alias("conflict"),
            (F.min("key") != F.max("key")).alias("has_two_names"),
        )
    )
    two_names = F.format_string("The id %s is matched under two different names.", "node.text")
    conflict = F.coalesce("conflict", F.when(F.col("has_two_names"), two_names))
    same_group = Window.partitionBy("root")
    nodes = nodes.withColumn("conflict", F.min(conflict).over(same_group))
    root_id = F.max(F.when(F.col("node") == F.col("root"), F.col("id"))).over(same_group)
    group = F.when(F.isnull("conflict"), root_id)
    return nodes.select("node.side", "id", group.alias("group"), "conflict")
