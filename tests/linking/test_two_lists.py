"""The same lists on a classic and on a Connect session."""

from sparknames import group_pairs, link, read_table, small_frame
from tests.support import CASES_DIRECTORY

LISTS_DIRECTORY = CASES_DIRECTORY / "two-lists"
COLUMNS = {
    "name": "Full Name",
    "id": "Contact ID",
    "right_name": ["First Name", "Last Name"],
    "right_id": "Email Address",
}


def test_two_lists(session):
    lists = [read_table(session, LISTS_DIRECTORY / name) for name in ("crm.csv", "mailing.csv")]

    def list_verdicts(pairs):
        return sorted(
            (row.left_id, row.right_id.split("@")[0], row.verdict)
            for row in pairs.dropna(subset="score").collect()
        )

    other_pairs = [
        ("C-01", "jp", "match"),
        ("C-02", "zm", "review"),
        ("C-05", "to", "review"),
        ("C-07", "mv", "review"),
    ]
    namesake_pairs = [("C-03", "a.schmidt", "review"), ("C-04", "a.schmidt", "review")]
    assert list_verdicts(link(*lists, **COLUMNS)) == sorted(other_pairs + namesake_pairs)

    pairs = link(*lists, **COLUMNS, also=[("Email", "Email Address")]).cache()
    # José's two addresses differ, so his pair needs a review.
    reviews = [(*ids, "review") for *ids, _ in other_pairs]
    assert list_verdicts(pairs) == sorted([*reviews, ("C-04", "a.schmidt", "match")])
    assert sorted(row[:3] for row in group_pairs(pairs, same_list=False).collect()) == [
        ("left", "C-04", "C-04"),
        ("right", "a.schmidt@example.net", "C-04"),
    ]
    pairs.unpersist()


def test_duplicates_are_grouped_after_many_steps_and_no_view_is_left(session):
    rows = [(1, "Ann Lee", "1984-03-27"), (2, "ANN LEE", "27 Mar 1984"), (3, "Bo Ek", None)]
    people = small_frame(session, rows, "id int, name string, born string")
    for step in range(20):
        people = people.withColumn(f"copy{step}", people["id"])
    views = session.catalog.listTables()
    groups = group_pairs(link(people, also="born"), same_list=True)
    assert sorted((row.id, row.group) for row in groups.collect()) == [(1, 1), (2, 1)]
    assert session.catalog.listTables() == views
