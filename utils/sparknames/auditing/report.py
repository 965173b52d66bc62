"""Count each kind of problem in the text columns of a table, in one scan."""

from collections.abc import Callable, Iterable
from functools import reduce
from operator import add, or_

from pyspark.sql import Column, DataFrame, SparkSession, Window
from pyspark.sql import functions as F
from pyspark.sql.types import StringType

from sparknames.auditing import encoding_artifacts, mojibake, placeholders, spreadsheets
from sparknames.auditing.mixed_scripts import SINGLE_SCRIPT_BLOCKS, SINGLE_SCRIPT_WORDS
from sparknames.backends import jvm
from sparknames.backends.columns import (
    as_column,
    filter_without_pushdown,
    quote_column_name,
    require_spark_dataframe,
)
from sparknames.backends.jvm import JavaText
from sparknames.backends.udf import to_valid_utf8
from sparknames.functions import get_route, normalize
from sparknames.keys import characters as chars
from sparknames.keys.characters import CharSet
from sparknames.keys.rules import OUT_OF_CONTEXT_INVISIBLE, REDUNDANT_INVISIBLE

_REMEDIES = {
    "NULL": "Keep these rows, and never group them as one customer.",
    "blank": "clean_name and the keys turn these into NULL.",
    "padding": "clean_name removes it; trim removes only U+0020.",
    "odd white space": "clean_name leaves single, plain spaces.",
    "invisible characters": "clean_name removes all but joiners; match_key ignores them all.",
    "not NFC": "Normalize both sides of a comparison to NFC.",
    "compatibility characters": "Compare by NFKC or match_key, and store the original.",
    "ideographs that NFC replaces": "Display the original or clean_name; every form replaces them.",
    "mixed scripts in a word": "Review by eye: no key equates look-alike letters.",
    "likely mojibake": "Read the source again, in its right encoding.",
    "wrong encoding": "Read the source again, most likely as windows-1252. Cleaning loses letters.",
    "replacement characters": "The letters are lost here: go back to the source.",
    "invalid UTF-8": "Decode the bytes with their real encoding.",
    "lost letters": "Each question mark was a letter: go back to the source.",
    "undecoded escape": "Decode the HTML, URL or backslash escape before you clean.",
    "placeholder": "Turn these into NULL before you join on a key.",
    "scientific notation": "If this is an id, digits may be lost: export it again as text.",
    "spreadsheet quoting": "Remove the characters around the value before you join on it.",
}

# No name contains a C1 control. Windows-1252 has letters at these bytes: Ž decoded as Latin-1 is
# U+008E.
C1_CONTROL = CharSet.from_range("\x80", "\x9f")

_CLEAN_ASCII = CharSet.from_range(" ", "~") - encoding_artifacts.MARKER_CHARACTERS

# NFKC decomposes these Thai, Lao and Armenian letters, but they are the standard spelling.
STANDARD_COMPATIBILITY_LETTERS = "\u0e33\u0eb3\u0edc\u0edd\u0587"

# Joiners are significant in Persian, Sinhala and emoji, but have no effect after a Latin letter.
REDUNDANT_JOINER = (
    r"(?<![^\p{IsLatin}\p{IsCyrillic}\p{IsGreek} ])" + chars.JOINER_OR_SELECTOR.to_java_regex()
)


class _PortableText:
    """The predicates of `JavaText`, implemented with functions that every session supports."""

    def __init__(self, text: Column) -> None:
        self.text = text

    def has_any(self, characters: CharSet) -> Column:
        return self.text.rlike(characters.to_java_regex())

    def has_only(self, characters: CharSet) -> Column:
        return self.text.rlike(rf"^{characters.to_java_regex()}*\z")

    def is_normalized(self, form: str) -> Column:
        return normalize(self.text, form) == self.text


def _build_predicates(
    raw: Column, text: Column, matcher: JavaText | _PortableText
) -> dict[str, Column]:
    """Return the predicate for each problem, with its cheapest condition first.

    `text` and `matcher` are `raw` with invalid UTF-8 replaced.
    """
    space_class = chars.WHITE_SPACE.to_java_regex()
    has_odd_space = matcher.has_any(chars.WHITE_SPACE - CharSet.from_characters(" "))
    is_valid_utf8 = text.cast("binary") == raw.cast("binary")
    has_replacement = matcher.has_any(CharSet.from_characters("\N{REPLACEMENT CHARACTER}"))
    without_standard_letters = F.translate(text, STANDARD_COMPATIBILITY_LETTERS, "")
    is_single_block = reduce(or_, map(matcher.has_only, SINGLE_SCRIPT_BLOCKS))
    has_c1_control = matcher.has_any(C1_CONTROL)
    has_marker = matcher.has_any(encoding_artifacts.MARKER_CHARACTERS) & ~text.rlike(
        encoding_artifacts.STRUCTURED_TEXT
    )
    has_lost_letters = has_marker & text.rlike(encoding_artifacts.LOST_LETTERS)
    cleanable_problems = {
        "blank": matcher.has_only(chars.WHITE_SPACE | chars.INVISIBLE),
        "padding": _is_padded(text)
        | (has_odd_space & text.rlike(rf"^{space_class}|{space_class}\z")),
        "odd white space": has_odd_space | F.trim(text).contains("  "),
        "invisible characters": matcher.has_any(chars.INVISIBLE)
        & (
            matcher.has_any(REDUNDANT_INVISIBLE)
            | text.rlike(f"{REDUNDANT_JOINER}|{OUT_OF_CONTEXT_INVISIBLE.java_pattern}")
        ),
    }
    return {
        "NULL": raw.isNull(),
        **{name: predicate & ~has_c1_control for name, predicate in cleanable_problems.items()},
        "wrong encoding": has_c1_control,
        "not NFC": ~matcher.is_normalized("NFC"),
        "compatibility characters": ~matcher.is_normalized("NFKC")
        & (
            normalize(without_standard_letters, "NFC")
            != normalize(without_standard_letters, "NFKC")
        ),
        "ideographs that NFC replaces": matcher.has_any(chars.COMPATIBILITY_IDEOGRAPH),
        "mixed scripts in a word": ~(is_single_block | text.rlike(SINGLE_SCRIPT_WORDS)),
        "likely mojibake": matcher.has_any(mojibake.MOJIBAKE_MARKERS)
        & text.rlike(mojibake.MOJIBAKE),
        "replacement characters": has_replacement & is_valid_utf8,
        "invalid UTF-8": has_replacement & ~is_valid_utf8,
        "lost letters": has_lost_letters,
        "undecoded escape": has_marker & text.rlike(encoding_artifacts.ESCAPE),
        "placeholder": _is_placeholder_text(F.trim(text)) & ~has_lost_letters,
        "scientific notation": spreadsheets.is_scientific_notation(F.trim(text)),
        "spreadsheet quoting": spreadsheets.is_quoted(F.trim(text)),
    }


def _is_placeholder_text(text: Column) -> Column:
    """Return whether trimmed `text` is a placeholder. `lower` is a faster proxy for `match_key`."""
    is_exported_null = text.isin(*placeholders.EXPORTED_NULLS)
    matches = (
        is_exported_null
        | text.rlike(placeholders.PUNCTUATION_ONLY)
        | F.lower(text).rlike(placeholders.PLACEHOLDER)
    )
    return placeholders.may_start_placeholder(text) & matches


def _is_padded(text: Column) -> Column:
    return text.startswith(" ") | text.endswith(" ")


def _to_bitmask(predicates: dict[str, Column]) -> Column:
    bits = (
        F.when(predicates[name], 1 << index).otherwise(0) for index, name in enumerate(_REMEDIES)
    )
    return reduce(add, bits)


@jvm.cache_per_jvm
def _compile_jvm_bitmask(spark_version: str) -> Callable[[Column], Column]:
    def compute_bitmask(raw: Column) -> Column:
        decoded = JavaText.decode(raw)
        text = to_valid_utf8(raw, spark_version)
        bitmask = decoded.bind_variable(
            lambda matcher: _to_bitmask(_build_predicates(raw, text, matcher))
        )
        is_suspect = ~jvm.is_ascii(raw) | _is_suspect(raw, decoded)
        return F.when(is_suspect, bitmask).otherwise(0)

    return jvm.compile_function(compute_bitmask, "Integer")


def _is_suspect(raw: Column, matcher: JavaText | _PortableText) -> Column:
    """Return false for clean ASCII, which can skip all other predicates."""
    is_irregular = (
        raw.isNull() | ~matcher.has_only(_CLEAN_ASCII) | _is_padded(raw) | raw.contains("  ")
    )
    is_from_spreadsheet = spreadsheets.is_scientific_notation(raw) | spreadsheets.is_quoted(raw)
    return is_irregular | (raw == "") | _is_placeholder_text(raw) | is_from_spreadsheet


def _compute_bitmask(spark: SparkSession, raw: Column) -> Column:
    """Return a bitmask of the problems of `raw`, with bits in the order of `_REMEDIES`."""
    if get_route(spark, "match_key") == "jvm":
        return _compile_jvm_bitmask(spark.version)(raw)
    text = to_valid_utf8(raw, spark.version)
    bitmask = _to_bitmask(_build_predicates(raw, text, _PortableText(text)))
    return F.when(_is_suspect(raw, _PortableText(raw)), bitmask).otherwise(0)


def problems(col: Column | str) -> Column:
    """Return an array of the names of each value's problems, as `audit` counts them.

    >>> names = small_frame(spark, [("N/A ",), ("Na Li",)], "name string")
    >>> [row[0] for row in names.select(problems("name")).collect()]
    [['padding', 'placeholder'], []]
    """
    # The cast through binary drops any collation.
    raw = as_column(col).cast("string").cast("binary").cast("string")
    names = F.array(*map(F.lit, _REMEDIES))
    # As a lambda argument, the bitmask is evaluated once instead of once for each problem.
    bitmasks = F.array(_compute_bitmask(SparkSession.active(), raw))
    problem_names = F.transform(
        bitmasks, lambda bitmask: F.filter(names, lambda _, index: F.getbit(bitmask, index) == 1)
    )
    return problem_names[0].alias("problems")


def audit(df: DataFrame, column: Column | str | Iterable[Column | str] | None = None) -> DataFrame:
    """Return one row for each kind of problem in each selected column of `df`.

    `column` is a column, a list of columns, or None for all text columns. The result has the
    columns problem, count, example, remedy, column and share. A value is counted under every
    problem that it has. The example is the first value in binary order.

    >>> people = small_frame(spark, [(" Ann", "Oslo"), ("Bo", "N/A")], "name string, town string")
    >>> [(row.column, row.problem, row.share) for row in audit(people).collect()]
    [('name', 'padding', 0.5), ('town', 'placeholder', 0.5)]
    """
    require_spark_dataframe(df, "df")
    spark, raw = df.sparkSession, F.col("raw")
    names, values = _unpivot_columns(df, column)
    if get_route(spark, "match_key") == "jvm":
        values = values.withColumn("weight", F.lit(1))
    else:
        # A UDF receives every row, even under `when`, so aggregate all clean values into one row.
        suspect_value = (
            F.when(_is_suspect(raw, _PortableText(raw)), raw).otherwise("clean").alias("raw")
        )
        values = values.groupBy("column_index", suspect_value).agg(F.count("*").alias("weight"))
    # Pack the column index above the problem bits: Spark sorts one number much faster than two.
    index_bits = F.shiftleft(F.col("column_index").cast("long"), len(_REMEDIES))
    flagged = values.withColumn("bitmask", index_bits + _compute_bitmask(spark, raw))
    has_problem = F.col("bitmask") > index_bits
    # Keep the clean values of the first column only, which suffice to count the rows.
    flagged = filter_without_pushdown(flagged, has_problem | (index_bits == 0))
    problem_text = F.when(has_problem, to_valid_utf8(raw, spark.version)).alias("text")
    by_bitmask = flagged.select("bitmask", "weight", problem_text).groupBy("bitmask")
    counts = by_bitmask.agg(F.sum("weight").alias("weight"), F.min("text").alias("text"))
    summaries = ", ".join(
        f"named_struct('problem', '{name}', 'count', sum(IF(bitmask & {1 << bit} > 0, weight, 0)), "
        f"'example', min(IF(bitmask & {1 << bit} > 0, text, NULL)), 'remedy', '{remedy}')"
        for bit, (name, remedy) in enumerate(_REMEDIES.items())
    )
    # Few rows remain, and in one partition they need no further shuffle.
    by_column = counts.coalesce(1).groupBy(
        F.shiftright("bitmask", len(_REMEDIES)).alias("column_index")
    )
    summary = by_column.agg(
        F.expr(f"array({summaries}) AS summaries"), F.sum("weight").alias("row_count")
    )
    # Spark warns if a window has no partition.
    all_columns = Window.partitionBy(F.col("column_index") < 0)
    summary = summary.withColumn("row_count", F.max("row_count").over(all_columns))
    column_name = (
        F.array(*map(F.lit, names)).cast("array<string>")[F.col("column_index")].alias("column")
    )
    report = (
        summary.orderBy("column_index")
        .select(F.inline("summaries"), column_name, "row_count")
        .where("count > 0")
    )
    return report.withColumn("share", F.col("count") / F.col("row_count")).drop("row_count")


def _unpivot_columns(
    df: DataFrame, column: Column | str | Iterable[Column | str] | None
) -> tuple[list[str], DataFrame]:
    """Return the selected column names, and a DataFrame with one row for each of their values.

    Unpivoting keeps one copy of the predicates in the plan for any number of columns.
    """
    if column is not None:
        columns = [column] if isinstance(column, Column | str) else column
        # A dot in an existing column name is literal, not struct access.
        quoted_names = {name: quote_column_name(name) for name in df.columns}
        df = df.select(
            [
                as_column(quoted_names.get(col, col) if isinstance(col, str) else col)
                for col in columns
            ]
        )
    names_by_expression = {
        f"CAST(CAST(CAST(_{index} AS STRING) AS BINARY) AS STRING)": field.name
        for index, field in enumerate(df.schema)
        if column is not None or isinstance(field.dataType, StringType)
    }
    renamed = df.toDF(*(f"_{index}" for index in range(len(df.columns))))  # Names may repeat.
    elements = ", ".join(names_by_expression)
    unpivot_expression = (
        f"posexplode(CAST(array({elements}) AS ARRAY<STRING>)) AS (column_index, raw)"
    )
    return list(names_by_expression.values()), renamed.selectExpr(unpivot_expression)
