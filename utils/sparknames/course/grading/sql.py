"""Inspect a learner's SQL, and run it on the grader's tables."""

import re
import uuid
from collections.abc import Mapping
from contextlib import ExitStack

from pyspark.sql import DataFrame, SparkSession

_QUOTED_PATTERN = r"""\b[rR]'[^']*'|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`"""


def clean_statement(text: str) -> str:
    """Return `text` without comments and trailing semicolons.

    >>> clean_statement("SELECT '--;' /* why */; -- done")
    "SELECT '--;'"
    """
    text = re.sub(
        rf"(?s)({_QUOTED_PATTERN})|--[^\n]*|/\*.*?\*/", lambda match: match[1] or " ", text
    )
    return re.sub(r"[\s;]+$", "", text).strip()


def remove_quoted_text(text: str) -> str:
    """Return the statement in `text` without string literals and quoted identifiers."""
    return re.sub(f"(?s){_QUOTED_PATTERN}", " ", clean_statement(text))


def find_lost_escape(text: str) -> str:
    r"""Return the first regex escape whose backslash a SQL string literal in `text` drops.

    >>> find_lost_escape(r"a RLIKE r'\d' OR a RLIKE '\\w\t\p{L}'")
    '\\p'
    """
    for literal in re.findall(f"(?s){_QUOTED_PATTERN}", clean_statement(text)):
        if literal[0] in "'\"":
            for escape in re.findall(r"\\.", literal):
                if escape[1] not in "\\'\"0nrtuU%_":
                    return escape
    return ""


def run_query(spark: SparkSession, text: str, frames: Mapping[str, DataFrame]) -> DataFrame:
    """Run `text` with `frames` bound as CTEs, which shadow existing views but replace none."""
    views = {name: f"check_{uuid.uuid4().hex}" for name in frames}
    with ExitStack() as stack:
        for name, view in views.items():
            frames[name].createTempView(view)
            stack.callback(spark.catalog.dropTempView, view)
        cte_definitions = ", ".join(
            f"`{name}` AS (SELECT * FROM {view})" for name, view in views.items()
        )
        return spark.sql(f"WITH {cte_definitions} ({clean_statement(text)})")
