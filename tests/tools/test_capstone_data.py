"""The capstone's lists equal their script's output, and have the properties the lesson needs."""

import runpy
import subprocess
import sys
from collections import Counter, defaultdict

import pytest
import regex

from sparknames.course.datasets import read_rows
from sparknames.course.matching import UNFINDABLE_VARIANTS
from sparknames.course.paths import get_course_root

TOOLS_DIRECTORY = get_course_root() / "tools"
SHOP_ROWS, CLUB_ROWS = read_rows("capstone_shop"), read_rows("capstone_club")
ALL_ROWS = SHOP_ROWS + CLUB_ROWS


@pytest.fixture
def script_globals(monkeypatch):
    monkeypatch.syspath_prepend(TOOLS_DIRECTORY)
    return runpy.run_path(str(TOOLS_DIRECTORY / "make_capstone.py"))


def group_values(column, by):
    groups = defaultdict(set)
    for row in ALL_ROWS:
        if row.variant != "no name":
            groups[row[by]].add(row[column])
    return groups


@pytest.mark.slow
def test_script_reproduces_the_committed_files_without_sparknames(tmp_path):
    launcher = "import runpy, sys; sys.modules['sparknames'] = None; sys.argv.pop(0)\n"
    launcher += "runpy.run_path(sys.argv[0], run_name='__main__')"
    subprocess.run(
        [sys.executable, "-c", launcher, "make_capstone.py", tmp_path],
        cwd=TOOLS_DIRECTORY,
        check=True,
    )
    committed_paths = (get_course_root() / "data").glob("capstone*")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        path.name: path.read_bytes() for path in committed_paths
    }


def test_lists_have_enough_rows_countries_and_scripts():
    assert len({row.id for row in ALL_ROWS}) == len(ALL_ROWS) > 2500
    assert len({row.country_code for row in ALL_ROWS}) >= 24
    scripts = "Latin Cyrillic Greek Arabic Hebrew Devanagari Thai Han Hangul Katakana"
    for name in scripts.split():
        assert sum(bool(regex.search(rf"\p{{{name}}}", row.name or "")) for row in ALL_ROWS) > 50, (
            name
        )


def test_every_variant_occurs_and_matches_its_label(script_globals):
    variants = script_globals["VARIANTS"]
    assert {row.variant for row in ALL_ROWS} == {*variants, *UNFINDABLE_VARIANTS, "unchanged"}
    original_names = {row.name_id: row.name for row in ALL_ROWS if row.variant == "unchanged"}
    for row in ALL_ROWS:
        if row.variant in variants and row.name_id in original_names:
            transform, *_ = variants[row.variant]
            assert row.name == transform(original_names[row.name_id]) != original_names[row.name_id]


def test_identical_names_have_one_name_id():
    assert all(len(ids) == 1 for ids in group_values("name_id", by="name").values())


def test_namesakes_differ_in_their_year_of_birth():
    people, years = group_values("person_id", by="name_id"), group_values("born", by="name_id")
    assert sum(len(ids) > 1 for ids in people.values()) == 12
    assert all(len(years[name]) == len(ids) for name, ids in people.items())


def test_look_alikes_are_different_people_in_both_lists(script_globals):
    person_ids = {row.name: row.person_id for row in ALL_ROWS if row.variant == "unchanged"}
    shared_ids = {row.person_id for row in SHOP_ROWS} & {row.person_id for row in CLUB_ROWS}
    for _, *templates, shared_parts in script_globals["LOOK_ALIKES"]:
        for shared_part in shared_parts.split("|"):
            assert (
                len(
                    {person_ids[template.format(shared_part)] for template in templates}
                    & shared_ids
                )
                == 2
            )


@pytest.mark.parametrize("list_rows", [SHOP_ROWS, CLUB_ROWS], ids=["shop", "club"])
def test_each_list_has_duplicates_and_missing_names(list_rows):
    assert sum(count > 1 for count in Counter(row.person_id for row in list_rows).values()) > 20
    missing_names = [row.name for row in list_rows if row.variant == "no name"]
    assert {None, "   ", "-"} <= set(missing_names)
