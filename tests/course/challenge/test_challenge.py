"""Lesson 15's challenge is solvable for every seed, deterministic and scored correctly."""

import html
import re
import time
from collections import Counter
from hashlib import sha256
from unicodedata import normalize
from urllib.parse import unquote

import pytest
from pyspark.sql import functions as F

from sparknames import loose_key, match_key, small_frame
from sparknames.course import lessons
from sparknames.course.challenge import draw, exercise
from sparknames.course.challenge.exercise import score_pairs
from sparknames.course.challenge.name_lists import (
    CORRUPTIONS,
    CORRUPTIONS_NEEDING_REPAIR,
    generate_lists,
)
from sparknames.course.grading import VerdictStatus
from sparknames.course.lesson import Lesson
from sparknames.errors import UserFacingError

CHALLENGE = lessons.load_content(15).exercises["pairs"]
SEED_OFFSET = 100_000  # Exceeds every id and year, so rows of different seeds never join.
MARK_DIFFERENCE_KIND = "names that differ by an accent or a mark"

# The inverse of each corruption, in order of application. It is independent of the generator.
REPAIRS = {
    "percent escapes": unquote,
    "HTML entities": html.unescape,
    "mojibake": lambda text: text.encode("latin-1").decode() if "\u00c3" in text else text,
    "family name first": lambda text: re.sub("(.+), (.+)", r"\2 \1", text),
    "invisible characters": lambda text: re.sub("[\u200b\ufeff]", "", text),
    "odd spaces": lambda text: " ".join(text.split()),
    "apostrophes and hyphens": lambda text: text.replace("\u2019", "'").replace("\u2013", "-"),
    "decomposed letters": lambda text: normalize("NFC", text),
    "width and ligatures": lambda text: re.sub(
        "[\ufb00-\uff5e]", lambda match: normalize("NFKC", match[0]), text
    ),
    "letter case": lambda text: text.lower().replace("\u00df", "ss"),
}


@pytest.fixture(scope="module")
def lists_by_seed():
    return [generate_lists(seed) for seed in range(100)]


@pytest.fixture
def drawn_frames(small_data_spark, lesson_spark, monkeypatch):
    monkeypatch.setattr(exercise, "_seed", exercise._seed)  # Restore the seed at teardown.
    return draw(7)


def parse_feedback_counts(verdict):
    """Return the feedback table as {(mistake, kind): pair count}."""
    rows = [map(str.strip, line.split("|")) for line in verdict.details.text.splitlines()[2:]]
    return {(mistake, kind): int(pair_count) for mistake, kind, pair_count, _ in rows}


def get_feedback_kinds(verdict, mistake):
    return {kind for row_mistake, kind in parse_feedback_counts(verdict) if row_mistake == mistake}


@pytest.fixture(scope="module")
def score_all_seeds(spark, lists_by_seed):
    """A function that returns a join's verdict for every seed, using one query."""
    shop, club = (
        small_frame(
            spark,
            [
                (SEED_OFFSET * seed + row_id, row.text, SEED_OFFSET * seed + row.birth_year)
                for seed, lists in enumerate(lists_by_seed)
                for row_id, row in getattr(lists, side).items()
            ],
            f"{side}_id int, name string, born int",
        )
        for side in ("shop", "club")
    )

    def score_join(join):
        pairs = [set() for _ in lists_by_seed]
        for shop_id, club_id in join(shop, club).select("shop_id", "club_id").collect():
            pairs[shop_id // SEED_OFFSET].add((shop_id % SEED_OFFSET, club_id % SEED_OFFSET))
        return [*map(score_pairs, lists_by_seed, pairs, strict=True)]

    return score_join


def build_key_join(key_function):
    def join_lists(shop, club):
        shop, club = (df.withColumn("key", key_function("name")) for df in (shop, club))
        return shop.join(club, ["key", "born"])

    return join_lists


def test_solution_is_correct_for_every_seed(small_data_spark, score_all_seeds):
    verdicts = score_all_seeds(CHALLENGE.evaluate_answer(small_data_spark, CHALLENGE.solution))
    assert {verdict.status for verdict in verdicts} == {VerdictStatus.CORRECT}


def test_lower_and_trim_miss_five_corruption_kinds_for_every_seed(
    small_data_spark, score_all_seeds
):
    for verdict in score_all_seeds(build_key_join(lambda name: F.lower(F.trim(name)))):
        assert len(get_feedback_kinds(verdict, "missed")) == 5


def test_match_key_fails_only_on_unrepaired_names_and_placeholders(
    small_data_spark, lists_by_seed, score_all_seeds
):
    for lists, verdict in zip(
        lists_by_seed, score_all_seeds(build_key_join(match_key)), strict=True
    ):
        assert (
            get_feedback_kinds(verdict, "missed")
            == CORRUPTIONS_NEEDING_REPAIR.keys() & lists.pairs.values()
            != set()
        )
        assert get_feedback_kinds(verdict, "wrong merge") == {"rows with no name"}


def test_loose_key_produces_false_positives(small_data_spark, score_all_seeds):
    def join_first_ten_seeds(*lists):
        return build_key_join(loose_key)(*(df.filter(df.born < 10 * SEED_OFFSET) for df in lists))

    for verdict in score_all_seeds(join_first_ten_seeds)[:10]:
        assert parse_feedback_counts(verdict)["wrong merge", MARK_DIFFERENCE_KIND] == 2


def join_in_python(lists, corruption_kinds, use_birth_year=True):
    def compute_key(row):
        text = row.text
        for kind in corruption_kinds:
            text = REPAIRS[kind](text)
        return text, use_birth_year and row.birth_year

    club = [(compute_key(row), row_id) for row_id, row in lists.club.items() if row.name]
    shop = [(compute_key(row), row_id) for row_id, row in lists.shop.items() if row.name]
    return {
        (shop_id, club_id)
        for shop_key, shop_id in shop
        for club_key, club_id in club
        if shop_key == club_key
    }


def test_feedback_lists_exactly_the_unrepaired_kinds(lists_by_seed):
    assert REPAIRS.keys() == CORRUPTIONS.keys()
    for seed, lists in enumerate(lists_by_seed):
        unrepaired_kinds = {kind for bit, kind in enumerate(REPAIRS) if seed * 37 >> bit & 1}
        verdict = score_pairs(
            lists, join_in_python(lists, [kind for kind in REPAIRS if kind not in unrepaired_kinds])
        )
        assert parse_feedback_counts(verdict) == {
            ("missed", kind): 6 for kind in unrepaired_kinds & {*lists.pairs.values()}
        }
        name_only_verdict = score_pairs(lists, join_in_python(lists, REPAIRS, use_birth_year=False))
        assert parse_feedback_counts(name_only_verdict) == {("wrong merge", "namesakes"): 6}


def test_corruption_kinds_vary_by_seed_and_all_occur(lists_by_seed):
    kind_sets = [frozenset(lists.pairs.values()) - {""} for lists in lists_by_seed]
    assert len(set(kind_sets)) > 50
    assert set().union(*kind_sets) == CORRUPTIONS.keys()


def test_ids_and_birth_years_do_not_identify_pairs(lists_by_seed):
    for lists in lists_by_seed:
        assert max(Counter(club_id - shop_id for shop_id, club_id in lists.pairs).values()) < 10
        assert len({row.birth_year for row in lists.shop.values()}) <= 12


def test_generated_lists_match_recorded_hash(lists_by_seed):
    # Instructors reuse seeds across releases. This also fails if data/capstone_shop.csv changes.
    rows = [
        exercise._build_tables(lists)[side].rows
        for lists in lists_by_seed
        for side in ("shop", "club")
    ]
    assert sha256(ascii(rows).encode()).hexdigest()[:16] == "471e2888c2f94850"


@pytest.mark.parametrize("seed", ["7", 1.5, -1, 10**6, True, [7], ...])
def test_invalid_seed_raises_with_valid_range(seed):
    with pytest.raises(UserFacingError, match="A seed is a whole number from 0 to 999999"):
        draw(seed)


def test_random_draw_prints_seed_that_reproduces_it(drawn_frames, capsys):
    random_frames = draw()
    seed = int(re.findall(r"draw\((\d+)\)", capsys.readouterr().out)[-1])
    assert [df.collect() for df in draw(seed)] == [df.collect() for df in random_frames]
    assert [df.columns for df in random_frames] == [
        [f"{side}_id", "name", "born"] for side in ("shop", "club")
    ]


def test_dataframe_answer_is_graded_only_against_latest_draw(
    spark, drawn_frames, tmp_path, monkeypatch
):
    monkeypatch.setattr("sparknames.course.lesson.find_learner_directory", lambda: tmp_path)
    monkeypatch.delenv("SPARKNAMES_PROGRESS", raising=False)
    pairs = CHALLENGE.evaluate_answer(spark, CHALLENGE.solution)(*drawn_frames)
    Lesson(15).check("pairs", pairs)
    assert "Exercises solved: 1 of" in Lesson(15).score().text
    draw(8)
    verdict = CHALLENGE.grade_answer(spark, pairs)
    assert verdict.status is VerdictStatus.UNGRADABLE
    assert re.search(r"seed 8 have no `shop_id` \d{5}\. .* drawn again", verdict.message)


def test_known_mistake_is_recognised_for_each_seed(spark, drawn_frames):
    for seed in (1, 2):
        shop, club = draw(seed)
        assert (
            CHALLENGE.grade_answer(spark, shop.join(club, "name")).mistake is CHALLENGE.mistakes[0]
        )


def test_wrong_answer_type_or_columns_get_specific_message(spark, drawn_frames):
    shop, club = drawn_frames
    joined = shop.join(club, "name")
    for answer, expected_message in [
        (F.lower("name"), "needs the join itself"),
        (None, "needs the join itself"),
        (joined.collect(), "needs the join itself"),
        (shop, "exactly one column named `club_id`"),
        (joined.select("club_id", "shop_id").toDF("shop_id", "club_id"), "Keep each id"),
        (lambda shop, club: None, "should `return` a DataFrame"),
    ]:
        assert expected_message in CHALLENGE.grade_answer(spark, answer).message


def test_cross_join_is_scored_within_three_cpu_seconds(spark, drawn_frames):
    shop, club = drawn_frames
    start_time = time.process_time()
    verdict = CHALLENGE.grade_answer(spark, shop.crossJoin(club))
    assert time.process_time() - start_time < 3
    assert f"Missed: 0. Wrong merges: {shop.count() * club.count() - 80:,}." in verdict.message
    assert get_feedback_kinds(verdict, "wrong merge") == {
        *("different names", "namesakes", "rows with no name", MARK_DIFFERENCE_KIND)
    }
