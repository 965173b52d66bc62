import random

import pytest

from sparknames import group_pairs, small_frame

SCHEMA = "left_id int, right_id int, verdict string, decision string"


@pytest.fixture
def find_groups(small_data_spark):
    def group_rows(rows, same_list=True, schema=SCHEMA):
        groups = group_pairs(small_frame(small_data_spark, rows, schema), same_list=same_list)
        return {(row.side, row.id): row.group or row.conflict for row in groups.collect()}

    return group_rows


def test_decision_overrides_the_verdict_and_a_rejected_pair_stops_a_chain(find_groups):
    rows = [
        (1, 2, "match", None),
        (3, 4, "match", " No"),
        (5, 6, "review", "YES\u00a0"),
        (7, 8, "review", ""),
        (9, None, "review", "yes"),
        (10, 11, "match", None),
        (11, 12, "review", "yes"),
        (12, 10, None, "no"),
    ]
    conflict = "A chain joins 10 and 12, which were rejected."
    assert {id: group for (_, id), group in find_groups(rows).items()} == {
        **{1: 1, 2: 1, 5: 5, 6: 5},
        **dict.fromkeys([10, 11, 12], conflict),
    }


def test_two_lists_may_use_the_same_ids_or_ids_of_two_types(find_groups):
    rows = [(1, "2", "match"), (2, "1", "match")]
    assert find_groups(rows, False, "left_id int, right_id string, verdict string") == {
        ("left", "1"): "1",
        ("right", "2"): "1",
        ("left", "2"): "2",
        ("right", "1"): "2",
    }


def test_unclear_decision_is_refused(find_groups):
    with pytest.raises(Exception, match="yes, no or empty, not 'maybe'"):
        find_groups([(1, 2, "review", "maybe")])


def test_groups_are_the_connected_rows(find_groups):
    rng = random.Random(2)
    chain = rng.sample(range(200, 240), 40)
    edges = [tuple(rng.sample(range(1, 120), 2)) for _ in range(70)]
    edges += zip(chain, chain[1:], strict=False)
    members = {}
    for edge in edges:
        joined = set().union(*(members.get(id, {id}) for id in edge))
        members |= dict.fromkeys(joined, joined)
    assert find_groups([(*edge, "match", None) for edge in edges]) == {
        ("left", id): min(group) for id, group in members.items()
    }


@pytest.mark.parametrize("column", ["Decision ", "decisions", "my decision (yes/no)"])
def test_decision_column_may_be_renamed_and_a_verdict_capitalized(find_groups, column):
    rows = [(1, 2, "match", "no"), (3, 4, "Match ", None)]
    schema = f"left_id int, right_id int, verdict string, `{column}` string"
    assert find_groups(rows, schema=schema) == {("left", 3): 3, ("left", 4): 3}


def test_two_decision_columns_or_an_unknown_verdict_are_refused(find_groups):
    with pytest.raises(ValueError, match="one column named decision"):
        find_groups([(1, 2, "match", "no", "yes")], schema=f"{SCHEMA}, `decision ` string")
    with pytest.raises(Exception, match="match, review or empty, not 'matched'"):
        find_groups([(1, 2, "matched", None)])


@pytest.mark.parametrize(
    ("types", "ids"),
    [
        (("int", "bigint"), [(9, 10), (10, 11)]),
        (("int", "double"), [(9, 10.0), (10, 11.0)]),
        (("string", "string"), [("9", "10.0"), ("10", "11.0")]),
    ],
)
def test_groups_do_not_depend_on_the_type_of_the_ids(find_groups, types, ids):
    schema = "left_id {}, right_id {}, verdict string".format(*types)
    groups = find_groups([(*pair, "match") for pair in ids], schema=schema)
    assert {float(row_id): float(group) for (_, row_id), group in groups.items()} == {
        9: 9,
        10: 9,
        11: 9,
    }


def test_id_that_stands_for_two_people_does_not_join_their_partners(find_groups):
    schema = "left_id string, right_id string, left_name string, verdict string, decision string"
    with pytest.raises(Exception, match=r"4.10233E\+15 was rounded"):
        find_groups([("4.10233E+15", "7", "Ann Lee", "match", None)], False, schema)
    rows = [
        ("1", "7", "Ann Lee", "match", None),
        ("1", "8", "Bo Ek", "match", None),
        ("2", "5", "Cy Roth", "match", None),
        ("2", "6", "Cy Haas", "match", "yes"),
    ]
    conflict = "The id 1 is matched under two different names."
    assert {row_id: group for (_, row_id), group in find_groups(rows, False, schema).items()} == {
        **dict.fromkeys("178", conflict),
        **dict.fromkeys("256", "2"),
    }


def test_only_the_result_stays_stored(small_data_spark):
    def list_stored_rdds():
        return {*small_data_spark.sparkContext._jsc.getPersistentRDDs()}

    rows = [(index, index + 1, "match", None) for index in range(20)]
    stored_before = list_stored_rdds()
    groups = group_pairs(small_frame(small_data_spark, rows, SCHEMA), same_list=True)
    assert len(list_stored_rdds() - stored_before) == 1
    assert groups.count() == 21


def test_checkpoint_directory_is_used_if_set(small_data_spark, find_groups, tmp_path):
    context = small_data_spark.sparkContext
    context.setCheckpointDir(str(tmp_path))
    try:
        assert find_groups([(1, 2, "match", None)]) == {("left", 1): 1, ("left", 2): 1}
    finally:
        context._jsc.sc().setCheckpointDir(None)
    assert list(tmp_path.rglob("part-*"))
