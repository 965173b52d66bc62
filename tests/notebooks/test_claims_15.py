"""Verify that the SQL solution of lesson 15's challenge works for many seeds, as its text says."""

from sparknames import small_frame
from sparknames.course import lessons
from sparknames.course.challenge.name_lists import generate_lists
from sparknames.course.grading.sql import run_query

SEED_OFFSET = 100_000  # Exceeds every id and year, so rows of different seeds never join.


def test_sql_solution_returns_the_true_pairs_for_100_seeds(small_data_spark):
    lists_by_offset = {SEED_OFFSET * seed: generate_lists(seed) for seed in range(100)}
    frames = {
        side: small_frame(
            small_data_spark,
            [
                (offset + row_id, row.text, offset + row.birth_year)
                for offset, lists in lists_by_offset.items()
                for row_id, row in getattr(lists, side).items()
            ],
            f"{side}_id int, name string, born int",
        )
        for side in ("shop", "club")
    }
    query = lessons.load_content(15).exercises["pairs"].sql_solution
    assert sorted(run_query(small_data_spark, query, frames).collect()) == sorted(
        (offset + shop_id, offset + club_id)
        for offset, lists in lists_by_offset.items()
        for shop_id, club_id in lists.pairs
    )
