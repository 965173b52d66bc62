"""Tests that decisions are matched to rows by content. They need no Spark."""

import random

import pytest

from sparknames.course.workbench.decision_views import render_history
from sparknames.course.workbench.fingerprints import hash_cell
from tests.course.workbench.support import HEADER, PEOPLE, get_text, open_decisions, write_rows

DECISIONS = {(1, 2): "no", (3, 4): "yes"}


@pytest.fixture
def open_modified_file(tmp_path):
    """Record `DECISIONS` on `PEOPLE`, and return a function that opens a modified file."""
    open_decisions(write_rows(tmp_path / "a.csv", PEOPLE)).record_decisions(DECISIONS)

    def write_and_open(rows, header=HEADER, file_name="b.csv", **options):
        return open_decisions(write_rows(tmp_path / file_name, rows, header), **options)

    return write_and_open


@pytest.mark.parametrize("file_name", ["a.csv", "renamed.csv", "saved.xlsx"])
def test_decisions_survive_saving_under_any_name_and_format(open_modified_file, file_name):
    decisions = open_modified_file(PEOPLE, file_name=file_name)
    assert decisions.by_pair == DECISIONS
    assert get_text(render_history(decisions)) == "Earlier decisions: 2 kept, 0 not kept."


def test_decisions_survive_added_removed_and_reordered_rows(open_modified_file):
    rows = [["9", "Anna Schmidt", ""], *PEOPLE[3::-1]]
    assert open_modified_file(rows).by_pair == {(4, 5): "no", (2, 3): "yes"}


@pytest.mark.parametrize(
    "header",
    [["email", "id", "name"], [*HEADER, "city"], ["name", "email"], ["ID", " Name", "email"]],
)
def test_decisions_survive_reordered_added_and_removed_columns(open_modified_file, header):
    records = [dict(zip(HEADER, row, strict=True)) for row in PEOPLE]
    rows = [[record.get(name.strip().lower(), "Cork") for name in header] for record in records]
    assert open_modified_file(rows, header).by_pair == DECISIONS


def test_unique_name_in_two_columns_identifies_a_row_after_a_column_is_removed(tmp_path):
    rows = [["Al", "Ray", "1"], ["Al", "Rey", "2"], ["Bo", "Ray", "3"], ["Bo", "Rey", "4"]]
    header = ["First", "Last", "id"]
    open_decisions(write_rows(tmp_path / "a.csv", rows, header)).record_decisions({(1, 2): "no"})
    path = write_rows(tmp_path / "b.csv", [row[:2] for row in rows[::-1]], header[:2])
    assert open_decisions(path).by_pair == {(3, 4): "no"}


def test_reassigned_id_does_not_identify_a_same_name_row_after_a_column_is_removed(
    open_modified_file,
):
    rows = [["2", "Anna Schmidt"], ["1", "Anna Schmidt"], *(row[:2] for row in PEOPLE[2:])]
    decisions = open_modified_file(rows, HEADER[:2])
    assert (1, 2) not in decisions.by_pair and decisions.held_ids == ({1, 2}, {1, 2})
    assert "a column was removed or renamed" in get_text(render_history(decisions))


def test_edited_row_is_reported_and_its_rejection_holds_the_rows(open_modified_file):
    rows = [PEOPLE[0], *PEOPLE[2:], ["2", "Anna Schmidt", "<b>@example.net"]]
    decisions = open_modified_file(rows)
    assert decisions.by_pair == {(2, 3): "yes"} and decisions.held_ids == ({1}, {5})
    text = get_text(render_history(decisions))
    assert "1 kept, 1 not kept" in text
    assert "noAnna Schmidt (row 2)Row 3 of a.csv was edited or removed." in text
    assert "Most similar now: Anna Schmidt (row 6)" in text

    decisions.record_decisions({(1, 5): "no"})
    assert decisions.list_unresolved() == open_modified_file(rows).list_unresolved() == []
    assert open_modified_file(PEOPLE).by_pair == DECISIONS


def test_rejection_is_held_when_every_name_was_edited(open_modified_file):
    decisions = open_modified_file(
        [[row_id, f"Person {row_id}", email] for row_id, _, email in PEOPLE]
    )
    assert decisions.by_pair == {} and decisions.held_ids == ({1}, {2})


def test_decisions_about_removed_rows_are_reported(tmp_path):
    rows = [[str(row_id), f"Person {row_id}", ""] for row_id in range(40)]
    open_decisions(write_rows(tmp_path / "a.csv", rows)).record_decisions({(1, 2): "yes"})
    text = get_text(render_history(open_decisions(write_rows(tmp_path / "b.csv", rows[2:]))))
    assert "0 kept, 1 not kept" in text and "Row 2 of a.csv was edited or removed" in text


def test_unrelated_file_with_the_same_header_and_ids_has_no_history(open_modified_file):
    decisions = open_modified_file(
        [[str(row_id), f"Person {row_id}", ""] for row_id in range(1, 6)]
    )
    assert (render_history(decisions), decisions.held_ids) == ("", (set(), set()))


def test_identical_rows_keep_decisions_only_while_their_count_is_unchanged(tmp_path):
    def open_names(*names):
        return open_decisions(write_rows(tmp_path / "a.csv", [[name] for name in names], ["name"]))

    open_names("Al Ray", "Al Ray", "Al Rey").record_decisions({(2, 3): "no"})
    assert open_names("Al Rey", "Al Ray", "Bo Ek", "Al Ray").by_pair == {(1, 4): "no"}
    for names in [("Al Ray", "Al Rey"), ("Al Ray", "Al Ray", "Al Ray", "Al Rey")]:
        decisions = open_names(*names)
        assert decisions.by_pair == {}
        assert "an identical row" in get_text(render_history(decisions))
    rows = [["Al Ray", "Cork"], ["Al Ray", "Gent"], ["Al Rey", "Cork"]]
    assert open_decisions(write_rows(tmp_path / "a.csv", rows, ["name", "city"])).by_pair == {}


def test_decisions_survive_swapped_files_and_do_not_apply_to_one_file(tmp_path):
    first = write_rows(tmp_path / "a.csv", PEOPLE)
    guests = [["Osk Tervo"], ["ANNA SCHMIDT"]]
    open_decisions(first, write_rows(tmp_path / "b.csv", guests, ["name"])).record_decisions(
        {(1, 2): "no"}
    )
    second = write_rows(tmp_path / "c.xlsx", guests[::-1], ["name"])
    assert open_decisions(second, first).by_pair == {(1, 1): "no"}
    assert open_decisions(first).by_pair == open_decisions(first, first).by_pair == {}


def test_latest_decision_applies_and_a_replaced_one_is_not_restored(open_modified_file):
    extended_rows = [[*row, "Cork"] for row in PEOPLE]
    open_modified_file(extended_rows, [*HEADER, "city"]).record_decisions(
        {(1, 2): "yes", (3, 4): ""}
    )
    assert open_modified_file(extended_rows, [*HEADER, "city"]).by_pair == {(1, 2): "yes"}
    extended_rows[0][3] = "Gent"
    assert open_modified_file(extended_rows, [*HEADER, "city"]).by_pair == {}


def test_decisions_survive_a_changed_row_range(open_modified_file):
    assert open_modified_file(PEOPLE, first_row=4).by_pair == {(1, 2): "yes"}
    assert open_modified_file(PEOPLE, last_row=3).by_pair == {(1, 2): "no"}


def test_parquet_values_hash_as_their_text():
    assert [*map(hash_cell, [7, 3.0, True, None])] == [*map(hash_cell, ["7", "3", "TRUE", ""])]


@pytest.mark.parametrize("seed", range(40))
def test_decision_is_kept_on_its_own_pair_or_reported(tmp_path, seed):
    generator = random.Random(seed)
    header = ["name", "email", "city"]

    def create_row(person):
        name = generator.choice(["Al Ray", "Bo Ek", "Cy Do", "Di Wu", f"Person {person}"])
        return [name, f"p{person}@example.org", generator.choice(["Cork", "Gent", ""])]

    rows = {person: create_row(person) for person in range(1, 21)}
    pairs = [tuple(sorted(generator.sample(list(rows), 2))) for _ in range(8)]
    original = {pair: generator.choice(["yes", "no"]) for pair in pairs}
    open_decisions(write_rows(tmp_path / "a.csv", rows.values(), header)).record_decisions(original)

    removed, edited = (set(generator.sample(list(rows), 3)) for _ in range(2))
    for person in edited:
        rows[person][1] = f"new{person}@example.org"
    rows |= {person: create_row(person) for person in range(21, 25)}
    people = generator.sample(sorted(rows.keys() - removed), len(rows) - len(removed))
    columns = generator.sample(range(4), k=generator.choice([2, 4]))
    columns += [column for column in (0, 1) if column not in columns]
    changed = [[[*rows[person], "x"][column] for column in columns] for person in people]
    path = tmp_path / f"b.{generator.choice(['csv', 'xlsx'])}"
    decisions = open_decisions(
        write_rows(path, changed, [[*header, "note"][column] for column in columns])
    )

    kept = {
        tuple(sorted(people[row_id - 1] for row_id in pair)): decision
        for pair, decision in decisions.by_pair.items()
    }
    assert kept == {
        pair: decision for pair, decision in original.items() if not {*pair} & (removed | edited)
    }
    held = {people[row_id - 1] for row_id in set.union(*decisions.held_ids)}
    for pair in original.keys() - kept.keys():
        assert original[pair] == "yes" or {*pair} - removed <= held
    assert len(decisions.list_unresolved()) == len(original) - len(kept)
