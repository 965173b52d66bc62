"""Give the learner two generated lists, and score their join against the true pairs."""

import secrets
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from pyspark.sql import DataFrame, SparkSession

from sparknames.course import memory
from sparknames.course.challenge.name_lists import (
    CORRUPTIONS,
    ChallengeLists,
    classify_false_positive,
    generate_lists,
)
from sparknames.course.grading import Exercise, ExerciseTable, Verdict, VerdictStatus
from sparknames.course.grading.exercise import get_input_frame
from sparknames.course.grading.results import AnswerResult
from sparknames.course.grading.snippets import dedent_snippet
from sparknames.course.grading.table_exercise import (
    describe_sql_query,
    find_column_index,
    run_table_answer,
)
from sparknames.course.grading.verdict import UngradableAnswerError
from sparknames.course.ui.display import render_paragraph, render_table, show_output
from sparknames.errors import UserFacingError

_SEED_COUNT = 1_000_000
_ID_COLUMNS = ("shop_id", "club_id")
_seed = 319  # Module state, because `lesson.check` receives only the answer. `draw` sets it.


def _build_tables(lists: ChallengeLists) -> dict[str, ExerciseTable]:
    shop, club = (
        [(row_id, row.text, row.birth_year) for row_id, row in rows.items()]
        for rows in (lists.shop, lists.club)
    )
    schema = "_id int, name string, born int"
    return {
        "shop": ExerciseTable(f"shop{schema}", shop),
        "club": ExerciseTable(f"club{schema}", club),
    }


def _build_frames(spark: SparkSession, lists: ChallengeLists) -> dict[str, DataFrame]:
    return {
        name: get_input_frame(spark, input_table).alias(name)
        for name, input_table in _build_tables(lists).items()
    }


def draw(seed: int | None = None) -> tuple[DataFrame, DataFrame]:
    """Return the shop and club lists for `seed`, or for a random seed. The grader uses them."""
    global _seed
    seed = secrets.randbelow(_SEED_COUNT) if seed is None else seed
    if isinstance(seed, bool) or not isinstance(seed, Integral) or not 0 <= seed < _SEED_COUNT:
        raise UserFacingError(
            f"A seed is a whole number from 0 to {_SEED_COUNT - 1}, with no quotes, "
            "as in draw(42). Call draw() with no argument to use a random seed."
        )
    lists = generate_lists(_seed := int(seed))
    shop, club = _build_frames(memory.lesson_spark(), lists).values()
    summary = f"`shop` has {len(lists.shop)} rows, and `club` has {len(lists.club)} rows."
    show_output(
        render_paragraph(
            f"{summary} `draw({seed})` returns the same lists again.", lead=f"Seed {seed}."
        )
    )
    return shop, club


def score_pairs(lists: ChallengeLists, pairs: Collection[tuple[int, int]]) -> Verdict:
    """Count false negatives and false positives by kind. Rows would reveal the answer."""
    missed_counts = Counter(lists.pairs[pair] for pair in lists.pairs.keys() - pairs)
    false_match_counts = Counter(
        classify_false_positive(lists.shop[shop_id], lists.club[club_id])
        for shop_id, club_id in pairs
        if (shop_id, club_id) not in lists.pairs
    )
    summary = (
        f"You found {len(lists.pairs) - missed_counts.total()} of {len(lists.pairs)} true pairs"
    )
    if not missed_counts and not false_match_counts:
        kinds = ", ".join(kind for kind in CORRUPTIONS if kind in lists.pairs.values())
        return Verdict(
            VerdictStatus.CORRECT,
            f"{summary}, with no wrong merge. The names had these kinds of problem: {kinds}.",
        )
    rows = [("missed", "identical names", missed_counts[""], "08")] if missed_counts[""] else []
    rows += [
        ("missed", kind, missed_counts[kind], f"{CORRUPTIONS[kind][0]:02}")
        for kind in CORRUPTIONS
        if missed_counts[kind]
    ]
    rows += [
        ("wrong merge", kind, count, f"{lesson_number:02}")
        for (kind, lesson_number), count in sorted(false_match_counts.items())
    ]
    message = (
        f"{summary}. Missed: {missed_counts.total()}. Wrong merges: {false_match_counts.total():,}."
    )
    return Verdict(
        VerdictStatus.INCORRECT, message, render_table(["mistake", "kind", "pairs", "lesson"], rows)
    )


@dataclass(kw_only=True)
class JoinChallenge(Exercise):
    """The answer is the id pairs of the latest `draw`: a DataFrame, a function or SQL."""

    @property
    def tables(self) -> dict[str, ExerciseTable]:
        return _build_tables(generate_lists(_seed))

    def describe_sql_answer(self) -> str:
        return describe_sql_query(self.tables)

    def get_example_values(self) -> list[Any]:
        return [
            value
            for input_table in self.tables.values()
            for row in input_table.rows
            for value in row
        ]

    def run_answer(self, spark: SparkSession, answer: Any) -> AnswerResult:
        lists = generate_lists(_seed)
        if isinstance(answer, str) or callable(answer):
            answer = run_table_answer(spark, answer, _build_frames(spark, lists))
        if not isinstance(answer, DataFrame):
            raise UngradableAnswerError(
                "The check needs the join itself: a Spark DataFrame with `shop_id` and `club_id`. "
                "A Column with a key is not a DataFrame, and neither is the result of `show`, "
                "`collect` or `toPandas`."
            )
        id_columns = [answer[find_column_index(name, answer.columns)] for name in _ID_COLUMNS]
        # Drop the unmatched rows of an outer join, which are not pairs.
        pairs = answer.select(*id_columns).dropna().distinct().collect()
        for side, rows_by_id in enumerate([lists.shop, lists.club]):
            if unknown_ids := {pair[side] for pair in pairs} - rows_by_id.keys():
                raise UngradableAnswerError(
                    f"The lists of seed {_seed} have no `{_ID_COLUMNS[side]}` "
                    f"{min(unknown_ids, key=str)!r}. "
                    "Keep each id as `draw` returned it. If the lists were drawn again, run the "
                    "cells of your answer again, so that they use the new lists."
                )
        return AnswerResult(frozenset(pairs), pairs)

    def compare_results(self, result: AnswerResult, solution_result: AnswerResult) -> Verdict:
        verdict = score_pairs(
            generate_lists(_seed), [(shop_id, club_id) for shop_id, club_id in result.rows]
        )
        return Verdict(verdict.status, f"Seed {_seed}. {verdict.message}", verdict.details)

    def _get_cached_result(self, spark: SparkSession, code: str) -> AnswerResult:
        # The true pairs replace the solution's result. A mistake's result is cached per seed.
        cache_key = f"{dedent_snippet(code)}  # {_seed}"
        return (
            AnswerResult()
            if code == self.solution
            else super()._get_cached_result(spark, cache_key)
        )
