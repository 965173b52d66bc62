"""`link` with evidence columns: what they find, and what they make safe."""

import json
from collections import defaultdict

import pytest

from sparknames import link, small_frame
from sparknames.linking.blocks import MAX_BLOCK_PAIRS
from tests.support import CASES_DIRECTORY

COLUMNS = ("email", "phone", "born", "postcode")
ACCEPTED_VERDICTS = {
    "match": {"match"},
    "review": {"review"},
    "proposed": {"match", "review"},
    "no match": {"review", None},
}


def load_case_groups():
    """Group the cases that can share one call: the same column, and no id or name in common."""
    lines = (CASES_DIRECTORY / "link-cases.jsonl").read_text(encoding="utf-8").splitlines()
    groups = defaultdict(list)
    for case in map(json.loads, lines):
        names = {row[1] for row in case["left"]}
        group_key = (case["column"], case["right"] is None)
        while any(names & {row[1] for row in other["left"]} for other in groups[group_key]):
            group_key += ("again",)
        groups[group_key].append(case)
    return [*groups.values()]


@pytest.mark.parametrize("cases", load_case_groups(), ids=lambda cases: cases[0]["kind"])
def test_case_gets_its_expected_verdict(small_data_spark, cases):
    column = cases[0]["column"]
    tables = [
        small_frame(
            small_data_spark,
            [
                (row_id and f"{index}-{row_id}", name, value)
                for index, case in enumerate(cases)
                for row_id, name, value in case[side]
            ],
            f"id string, name string, {column or 'unused'} string",
        )
        for side in ("left", "right")
        if cases[0][side]
    ]
    rows = link(*tables, also=[column] if column else []).collect()
    verdicts = {(row.left_id, row.right_id): row.verdict for row in rows}
    assert len(verdicts) == len(rows)
    for index, case in enumerate(cases):
        for left_id, right_id, expected in case["expected"]:
            verdict = verdicts.get((f"{index}-{left_id}", f"{index}-{right_id}"))
            assert verdict in ACCEPTED_VERDICTS[expected], case


# Two names, the columns that agree, the columns that differ, and the verdict within one list.
SCENARIOS = [
    ("Ada Thistle", "ADA THISTLE", "email", "", "match"),
    ("Bea Marlowe", "Bea Marlowe", "phone", "", "match"),
    ("Cy Rothwell", "Rothwell, Cy", "born", "email postcode", "match"),
    ("Dana Okoro", "Dana Okoro", "postcode", "", "review"),
    ("Emil Saar", "Emil Saar", "phone postcode", "born", "review"),
    ("Finn Aalto", "Finn Aalto", "phone postcode", "email", "review"),
    ("Fay Novak", "Fay Novak", "phone", "postcode", "match"),
    ("Zoë Müller", "Muller, Zoë", "phone", "", "match"),
    ("Lê Thị Hà", "Lê Thị Hạ", "phone born", "", "review"),
    ("Gita Sandstrom", "Gita Sandstorm", "email", "", "match"),
    ("Hugo Brandt", "Hugo T. Brandt", "born", "", "match"),
    ("Andrew Dyer", "Andy Dyer", "email phone born postcode", "", "review"),
    ("Mila Okonkwo", "Milo Okonkwo", "email phone born postcode", "", "review"),
    ("Daniel Voss", "Danielle Voss", "phone born postcode", "", "review"),
    ("Wang Wei", "Wang Lei", "email phone born postcode", "", "review"),
    ("Ivo Pereira Sr.", "Ivo Pereira Jr.", "email phone postcode", "", "review"),
    ("Jon Ashby", "Jon Ashby Jr.", "phone postcode", "", "review"),
    ("Mr. Kim Larsen", "Mrs. Kim Larsen", "email phone", "", "review"),
    ("Lena Quist", "L. Quist", "phone postcode", "", "review"),
    ("Nora Eklund", "N. Eklund", "phone born", "", "match"),
    ("Oskar", "Oskar", "email", "", "match"),
    ("Prakash", "Prakash", "phone", "", "review"),
    ("Unknown", "Rosa Tamm", "email", "", "review"),
    ("Sven Uddin", "Tara Uddin", "phone postcode", "born", None),
    ("Ulla Yilmaz", "Vito Yilmaz", "email phone postcode", "born", None),
]


def create_values(number):
    return {
        "email": f"box{number}@example.org",
        "phone": f"{200 + 11 * number}-555-{1000 + 111 * number}",
        "born": f"{1930 + number}-{1 + number % 12:02}-{13 + number % 15}",
        "postcode": f"{10_000 + 1_111 * number}",
    }


def test_match_needs_evidence_that_excludes_relatives(link_rows):
    rows = []
    for index, (*names, agreeing, differing, _) in enumerate(SCENARIOS):
        values, other_values = create_values(index), create_values(index + 37)
        changed = {column: other_values[column] for column in differing.split()}
        second = {column: values[column] for column in agreeing.split()} | changed
        rows += [(names[0], *values.values()), (names[1], *map(second.get, COLUMNS))]
    pairs = link_rows(rows, columns=COLUMNS)
    verdicts = {ids: row.verdict for ids, row in pairs.items() if row.score}
    assert [
        (*scenario[:-1], verdicts.get((2 * index, 2 * index + 1)))
        for index, scenario in enumerate(SCENARIOS)
    ] == SCENARIOS


def test_email_with_one_of_the_two_names_is_that_persons_own(link_rows):
    rows = [
        ("Imogen Pryce", "i.pryce@example.org", "1984-03-27"),
        ("Imogen Castellan", "i.pryce@example.org", "27 March 1984"),
        ("Sanne Drost", "drost@example.org", "2015-06-01"),
        ("Teun Drost", "drost@example.org", "2015-06-01"),
    ]
    pairs = link_rows(rows, columns=["email", "born"])
    assert {ids: row.verdict for ids, row in pairs.items()} == {(0, 1): "match", (2, 3): "review"}


def test_row_without_a_date_does_not_join_a_parent_and_a_child(link_rows):
    rows = [("Emil Saar", "202-555-0143", born) for born in ("1950-02-14", None, "1981-11-23")]
    pairs = link_rows(rows, columns=["phone", "born"])
    assert pairs and {row.verdict for row in pairs.values()} == {"review"}


def test_evidence_singles_out_orders_and_forbids(link_rows):
    left = [
        ("Ann Lee", "a@example.org"),
        ("Ann Lee", "b@example.org"),
        ("Bo Ek", "old@example.org"),
        ("Cy Roth", None),
        ("Di Haas", "n/a"),
        ("Eva Lindt", "e@example.org"),
        ("Eva Linde", "f@example.org"),
    ]
    right = [
        ("ann lee", " B@Example.org"),
        ("Bo Ek", "new@example.org"),
        ("Cy Roth", "c@example.org"),
        ("Di Haas", "d@example.org"),
        ("Eva Lind", "f@example.org"),
    ]
    pairs = link_rows(left, right, columns=["email"])
    assert {ids: (row.verdict, row.reason, row.email_agreement) for ids, row in pairs.items()} == {
        (1, 0): ("match", "the same name; email agrees", "agrees"),
        (2, 1): ("review", "the same name; email differs", "differs"),
        (3, 2): ("match", "the same name", None),
        (4, 3): ("match", "the same name", None),
        (5, 4): ("review", "one letter; email differs", "differs"),
        (6, 4): ("review", "one letter; email agrees", "agrees"),
    }
    assert pairs[6, 4].score > pairs[5, 4].score


def test_rare_value_weighs_more_than_a_common_one(link_rows):
    fillers = [(f"Filler{index} Row{index}", "Leeds") for index in range(200)]
    left = [("Ann Lee", "Leeds"), ("Bo Ek", "Ulm"), *fillers]
    pairs = link_rows(left, left[:2], columns=["city"])
    assert pairs[1, 1].score > pairs[0, 0].score


def test_evidence_finds_a_name_that_is_too_common_to_compare(link_rows):
    row_count = 4 * int(MAX_BLOCK_PAIRS**0.5)
    left = [("Ann Lee", f"{index}@example.org") for index in range(row_count)]
    right = [("Ann Lee", "7@example.org")] + [("Ann Lee", None)] * (row_count - 1)
    pairs = link_rows(left, right, columns=["email"])
    assert pairs.pop((7, 0)).verdict == "match"
    assert set(pairs) == {(index, None) for index in range(row_count) if index != 7} | {
        (None, index) for index in range(1, row_count)
    }


def test_address_that_many_rows_share_says_nothing(link_rows):
    names = [
        "Ann Lee",
        "Ann T. Lee",
        *(f"{chr(0x4E00 + 2 * n)}{chr(0x5E00 + n)}" for n in range(30)),
    ]
    pairs = link_rows([(name, "shop@example.org") for name in names], columns=["email"])
    assert {ids: (row.verdict, row.email_agreement) for ids, row in pairs.items()} == {
        (0, 1): ("review", None)
    }


def test_stated_kind_overrides_the_detected_one(link_rows):
    lists = [("Ann Lee", "00417")], [("Ann Lee", "417")]
    assert link_rows(*lists, columns=["code"])[0, 0].code_agreement == "agrees"
    pairs = link_rows(*lists, columns=["code"], kinds={"code": "text"})
    assert pairs[0, 0].code_agreement == "differs"
