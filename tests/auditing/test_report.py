import csv
import json
from collections import Counter
from pathlib import Path

import pytest
from pyspark.sql import functions as F

from sparknames import audit, match_key, small_frame
from sparknames.auditing import problems
from sparknames.auditing.placeholders import PHRASES, is_placeholder
from tests.support import EXTERNAL_DATA_DIRECTORY

PROBLEM_VALUES = {
    "NULL": [None],
    "blank": ["", "  ", "\u00a0\u200b"],
    "padding": [" Mira", "Mira ", "Mira\n", "\u3000\u5c71\u7530"],
    "odd white space": ["Mira  Voss", "Mira\tVoss", "Mira\u00a0Voss", "\u041e\u043b\u044f  \u041c"],
    "invisible characters": ["Mi\u200bra", "Mira\x00", "Mi\u200dra", "\u200cMira", "A\U000e0041"],
    "not NFC": ["Rene\u0301e", "\u1112\u1161", "\u212bsa", "\u30b3\u3099"],
    "compatibility characters": ["So\ufb01a", "\uff21nna", "\uff7a", "\u0132sbrand"],
    "ideographs that NFC replaces": ["\ufa19\u91ce", "\U0002f800"],
    "mixed scripts in a word": [
        "\u0410lex",
        "Ni\u03bao",
        "A\u0301\u043b",
        "\u13aa\u0041",
        "\u0915a",
    ],
    "likely mojibake": [
        *(
            name.encode().decode(encoding)
            for name in ("Ren\u00e9e", "\u0141ucja", "\u041e\u043b\u0435\u0433", "O\u2019Varra")
            for encoding in ("latin-1",)
        ),
        *(
            name.encode().decode("cp1252")
            for name in ("\u00c9va", "Vi\u1ec7t", "\u0218erbu", "H\u01b0ng", "\u5c71\u7530")
        ),
        "\u041e\u043b\u0435\u0433".encode().decode("cp1251"),
        "\u00c9va".encode().decode("cp1251"),
        *(
            name.encode().decode("mac_roman")
            for name in ("Ren\u00e9e", "\u0141ucja", "O\u2019Varra", "\u0418\u0432\u0430\u043d")
        ),
    ],
    "wrong encoding": [name.encode("cp1252").decode("latin-1") for name in ("Žofia", "O’Varra…")],
    "replacement characters": ["Ren\ufffde"],
    "lost letters": [
        *("Mu?oz", "MU?OZ", "?ukasz", "O?Varra", "Jos? Ruiz", "JOS? RUIZ", "Ivan Petrovi?"),
        *("Ren? van der Valk", "????? ??????", "Voss, Zo?", "Nguy?n V?n"),
    ],
    "undecoded escape": [
        *("Ren&eacute;e", "REN&EACUTE;E", "Ren&#xE9;e", "&Lstrok;ucja", "Voss &amp; Sons"),
        *("Ren%C3%A9e", "Ren%E9e", "O%27Varra", r"Ren\xc3\xa9e", r"Ren\303\251e", r"O\'Varra"),
        *(r"Mira\n", r"Mira\tVoss", r"Mira \U0001F600"),
    ],
    "placeholder": [
        *("NULL", "null", "NaN", "nan", "none", r"\N", "<NA>", "(null)", "#REF!", "None None"),
        *("N/A", "n.a.", "-", "--", "\u2014", "?", ".", "xxx", "XXXX XXXX", "Test Test"),
        *("No Name", "Unknown, Unknown", "[not provided]", "Unbekannt", "NÃO INFORMADO"),
        *("Неизвестно", "不明"),
    ],
    "scientific notation": ["4.10233E+15", "4,10233E+15", "4.10233e+15", "1E+11", "4.10233E15"],
    "spreadsheet quoting": ['="03301"', '=""', '=T("03301")', "'03301", "'+49 30 1"],
}

VALID_NAMES = [
    "Mira Voss",
    *("Null", "Na", "NA", "Nan", "None", "Nil", "Na Na", "Nan Nan", "Anna Null", "N. A. Voss"),
    *("Testa", "Mira Test", "Xu", "X", "Unknown Pleasures Ltd"),
    "Luk\u00e1\u0161 MAT\u00da\u0160",
    "JOS\u00c9\u2019S",
    "JO\u00c3O \u00c5sa",
    "\u5c71\u7530\u3055\u304f\u3089\u30e6\u30fc\u30ad \u4f50\u3005\u6728",
    "\u91d1\ud55c\uc194",
    "Olga \u041e\u043b\u044c\u0433\u0430-Smith",
    "\u041c\u0430\u0440\u02bc\u044f\u043d\u0430",
    "Hawai\u02bbi",
    "\u0e17\u0e2d\u0e07\u0e04\u0e33 \u0531\u0580\u0587\u056b\u056f",
    "\u06af\u0644\u200c\u0646\u0627\u0632",
    "\u0633\u064e\u0645\u0650\u064a\u0631",
    "\u0db4\u0dca\u200d\u0dbb\u0dd2\u0dba\u0dcf",
    "\u092e\u0940\u0928\u093e",
    "\u2d5c\u2d30\u2d4e",
    "\u845b\U000e0100\u57ce",
    "Mira \U0001f469\u200d\U0001f4bb",
]

# Valid values from columns other than names.
VALID_NON_NAMES = [
    *("https://example.org/a%20b?q=c&amp;d", "example.org/find?name", "/files/a%20b", "a.php?id=3"),
    *("mira%voss@example.org", "test@example.org", "0", "-1", "1.5", "12%", "10%20", "2027-01-02"),
    *("100%Acrylic", "AT&T; Voss&Sons; R&D", r"C:\new\x64a", r"SALES\tom", "$", "+", "XXL"),
    *('{"name": "Ren\\u00e9e"}', "<p>Tom &amp; Jerry</p>", "Why?", "Is it Mira?", "Pourquoi ?"),
    *("Where is my order???", "WHERE IS IT?", "Late again? Call me.", "what is this ???"),
    *("4E15", "12E3456", "5e10", "1.5 EUR", "4102330000000000", "'t Hart", "'90s", "=1+1"),
    *("\u00bfQu\u00e9 tal?", "\u597d\u5417?\u8c22\u8c22"),
]
ALL_VALUES = [
    *(text for texts in PROBLEM_VALUES.values() for text in texts),
    *VALID_NAMES,
    *VALID_NON_NAMES,
]


def test_each_problem_is_counted_per_column(session):
    valid_values = VALID_NAMES + VALID_NON_NAMES
    row_count = len(valid_values) + max(map(len, PROBLEM_VALUES.values()))
    columns = [(texts + valid_values * 2)[:row_count] for texts in PROBLEM_VALUES.values()]
    schema = ", ".join(f"`{problem}` string" for problem in PROBLEM_VALUES)
    report = audit(small_frame(session, list(zip(*columns, strict=True)), schema)).collect()
    matching_rows = [row for row in report if row.problem == row.column]
    assert {row.problem: (row["count"], row.example, row.share) for row in matching_rows} == {
        problem: (
            len(texts),
            min(texts, key=lambda text: (text or "").encode()),
            len(texts) / row_count,
        )
        for problem, texts in PROBLEM_VALUES.items()
    }
    assert [row.column for row in matching_rows] == list(PROBLEM_VALUES)
    assert all(row.remedy for row in report)


def test_problems_agrees_with_audit_counts(create_names_frame, evaluate_columns):
    problems_by_row = evaluate_columns(ALL_VALUES, problems("name"))
    counts = {
        row.problem: row["count"] for row in audit(create_names_frame(ALL_VALUES), "name").collect()
    }
    assert Counter(name for names in problems_by_row for name in names) == counts
    assert set(PROBLEM_VALUES) <= set(counts)
    assert [text for text, names in zip(ALL_VALUES, problems_by_row, strict=True) if not names] == [
        *VALID_NAMES,
        *VALID_NON_NAMES,
    ]
    rows = (
        create_names_frame(ALL_VALUES)
        .where(F.array_contains(problems("name"), "placeholder"))
        .collect()
    )
    assert sorted(row.name for row in rows) == sorted(PROBLEM_VALUES["placeholder"])


def test_problems_matches_labelled_values(evaluate_columns):
    lines = (Path(__file__).parents[1] / "cases" / "audit-values.jsonl").read_text("utf-8")
    cases = [json.loads(line) for line in lines.splitlines()]
    problems_by_row = evaluate_columns([case["value"] for case in cases], problems("name"))
    for case, names in zip(cases, problems_by_row, strict=True):
        assert [case["problem"] in name for name in names] == [True] * bool(case["problem"]), case


def test_match_key_of_every_phrase_is_a_placeholder(evaluate_columns):
    phrases = [phrase.upper() for phrase in PHRASES.split("|")]
    actual = evaluate_columns(
        [*phrases, *VALID_NAMES, None, "-"], is_placeholder(match_key("name"))
    )
    assert actual == [True] * len(phrases) + [False] * len(VALID_NAMES) + [None, None]


def test_real_names_have_at_most_five_false_positives(create_names_frame):
    paths = sorted((EXTERNAL_DATA_DIRECTORY / "real-names").glob("*.csv"))
    if not paths:
        pytest.skip("the real names are not in ../shared/real-names")
    lines_by_file = [path.read_text("utf-8").splitlines() for path in paths]
    names = [row["name"] for file_lines in lines_by_file for row in csv.DictReader(file_lines)]
    report = audit(create_names_frame(names), "name").collect()
    heuristic_problems = ("placeholder", "lost letters", "undecoded escape", "likely mojibake")
    assert len(names) > 20_000
    assert sum(row["count"] for row in report if row.problem in heuristic_problems) <= 5


def test_wrong_encoding_remedy_does_not_recommend_clean_name(create_names_frame):
    letters = "ŠšŽžŒœŸ’…".encode("cp1252").decode("latin-1")
    report = audit(
        create_names_frame([text for letter in letters for text in (letter, f" {letter}ofia")]),
        "name",
    ).collect()
    assert [row[:2] for row in report] == [("wrong encoding", 18)]
    assert "Read the source again" in report[0].remedy and "clean_name" not in report[0].remedy


def test_valid_names_have_no_problems(create_names_frame):
    report = audit(create_names_frame(VALID_NAMES), "name")
    assert report.columns == ["problem", "count", "example", "remedy", "column", "share"]
    assert report.collect() == audit(create_names_frame([]), "name").collect() == []


def test_invalid_utf8_is_not_a_replacement_character(session):
    invalid_utf8 = session.sql("SELECT CAST(X'52656EE965' AS STRING) AS name")
    assert [row[:3] for row in audit(invalid_utf8, "name").collect()] == [
        ("invalid UTF-8", 1, "Ren\ufffde")
    ]


def test_column_may_be_a_name_with_special_characters_or_a_column(session):
    table = small_frame(session, [(" a", 1)], "x string, text int").toDF("full.`name`", "text")
    assert [row.problem for row in audit(table, "full.`name`").collect()] == ["padding"]
    assert audit(table, F.col("text")).collect() == []


def test_audit_defaults_to_text_columns_and_accepts_a_list(session):
    table = small_frame(session, [(" a", None, "-")], "a string, b int, c string")

    def list_problems(df, *columns):
        return [(row.column, row.problem) for row in audit(df, *columns).collect()]

    assert list_problems(table.toDF("it's", "b", "it's")) == [
        ("it's", "padding"),
        ("it's", "placeholder"),
    ]
    assert list_problems(table, ["c", F.col("b")]) == [("c", "placeholder"), ("b", "NULL")]
    assert list_problems(table.select("b")) == []


def test_collation_does_not_hide_problems(spark_4, create_names_frame):
    names = create_names_frame(["Rene\u0301e"]).select(
        F.collate("name", "UNICODE_CI_AI").alias("name")
    )
    assert [row.problem for row in audit(names).collect()] == ["not NFC"]


def test_plan_has_one_scan_and_one_copy_of_the_predicates(session, capsys):
    def explain_audit(column_count):
        audit(
            session.range(5).selectExpr(
                [f"string(id + {offset})" for offset in range(column_count)]
            )
        ).explain()
        return capsys.readouterr().out

    wide_plan = explain_audit(10)
    assert wide_plan.count("Range (") == 1
    assert len(wide_plan) < 1.5 * len(explain_audit(1))
