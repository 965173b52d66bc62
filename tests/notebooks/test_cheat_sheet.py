"""Every example on the cheat sheet evaluates to its documented result."""

import re

import pytest

from sparknames.course.paths import get_course_root


@pytest.mark.slow
def test_every_example_returns_its_documented_result(spark):
    lines = (get_course_root() / "docs/cheat-sheet.md").read_text(encoding="utf-8").splitlines()
    table_rows = [line for line in lines if re.match(r"\| (?!Rule |---)", line)]
    claims = [re.fullmatch(r"\| .+ \| `(.+)` \| `(.+)` \|", line).groups() for line in table_rows]
    values = spark.sql(
        "SELECT " + ", ".join(expression for claim in claims for expression in claim)
    ).first()
    examples = [example for example, _ in claims]
    assert len(examples) > 20
    actual, expected = (dict(zip(examples, values[offset::2], strict=True)) for offset in (0, 1))
    assert actual == expected
