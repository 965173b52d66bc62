"""Detection, normalization and comparison of each kind of evidence."""

import pytest
from pyspark.sql import functions as F

from sparknames import small_frame
from sparknames.linking import evidence

VALUES_BY_KIND = {
    "email": ["Ann@Example.org", "a.b+c@mail.example.net"],
    "date": ["1984-03-27", "03/27/1984", "27.3.84", "27 Mar 1984", "March 27, 1984", "19840327"],
    "postcode": ["03301", "03301-1234", "ZZ9 4QT", "1012 AB", "K1A 0B1", "123-4567"],
    "phone": ["(202) 555-0143", "+49 (0)30 1234567", "2025550143 x12", "０９０-１２３４-５６７８"],
    "text": ["Leeds", "4 Elm Row", "F"],
}
AGREEMENTS_BY_KIND = {
    "email": [
        (" Ann@Example.org", "Ann Lee <ann@example.org>", "agrees"),
        ("ann1@example.org", "ann2@example.org", "differs"),
        *((dummy, dummy, None) for dummy in ("noemail@example.org", "n/a", "NULL", "-", "ask")),
    ],
    "date": [
        *(("1984-03-27 00:00:00", text, "agrees") for text in VALUES_BY_KIND["date"]),
        ("1984-03-04", "04/03/1984", "agrees"),
        ("1984-03-27", "28.03.1984", "near"),
        ("1984-03-27", "1951-08-27", "differs"),
        ("1984", "1984", "agrees"),
        ("1984", "1985", "differs"),
        *(
            (dummy, dummy, None)
            for dummy in ("1900-01-01", "01/01/1970", "0000-00-00", "0001-01-01")
        ),
    ],
    "postcode": [
        ("03301-1234", "3301", "agrees"),
        ("ZZ9 4QT", "zz94qt", "agrees"),
        ("ZZ9 4QT", "ZZ9 8AB", "near"),
        ("10115", "80331", "differs"),
        *((dummy, dummy, None) for dummy in ("00000", "99999")),
    ],
    "phone": [
        ("+49 (0)30 1234568", "030 1234568", "agrees"),
        ("+45 20 12 34 56", "20123456", "agrees"),
        ("2025550143.0", "202-555-0143 ext. 7", "agrees"),
        ("202-555-0143", "302-555-0143", "near"),
        ("202-555-0143", "415-555-0199", "differs"),
        *((dummy, dummy, None) for dummy in ("0000000000", "(999) 999-9999", "123-456-7890", "1")),
    ],
    "text": [("Köln", "KÖLN ", "agrees"), ("Leeds", "Leads", "near"), ("M", "F", "differs")],
}


def test_kind_is_detected_from_values_and_types(small_data_spark):
    cases = [(kind, F.lit(value)) for kind, values in VALUES_BY_KIND.items() for value in values]
    cases += [("date", F.current_timestamp()), ("phone", F.lit(2025550143.0))]
    table = small_data_spark.range(3).select(
        [
            # Placeholders in most rows must not hide the kind.
            F.when(F.col("id") == 0, value.cast("string") if index < len(cases) - 2 else value)
            .otherwise("n/a" if index < len(cases) - 2 else None)
            .alias(f"column{index}")
            for index, (_, value) in enumerate(cases)
        ]
    )
    assert evidence.detect_kinds([(table, table.columns)]) == [kind for kind, _ in cases]


@pytest.mark.parametrize("kind", AGREEMENTS_BY_KIND)
def test_values_are_compared_by_their_kind(small_data_spark, kind):
    rows = [row[:2] for row in AGREEMENTS_BY_KIND[kind]]
    table = small_frame(small_data_spark, rows, "first string, second string")
    for column in ("first", "second"):
        value = F.col(f"{column}_value")
        for step in [
            evidence.build_key(evidence.format_value(table, column)),
            evidence.normalize_value(value, kind),
            evidence.remove_dummy(value, kind),
        ]:
            table = table.withColumn(f"{column}_value", step)
    agreement = evidence.compare_values(F.col("first_value"), F.col("second_value"), kind)
    results = table.select("first", "second", agreement).collect()
    assert [*map(tuple, results)] == AGREEMENTS_BY_KIND[kind]
