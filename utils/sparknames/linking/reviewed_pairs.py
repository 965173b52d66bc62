"""Read the ids, verdicts and decisions of pairs that may have passed through a spreadsheet."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import DataType, IntegralType, LongType, NumericType, StringType

from sparknames.backends.columns import resolve_column
from sparknames.linking.evidence import format_value

_NUMBER = r"^-?[0-9]+(\.[0-9]+)?$"
_ROUNDED_NUMBER = r"^[0-9]\.[0-9]+E\+[0-9]+$"  # As a spreadsheet shows a long number.


def get_common_id_type(pairs: DataFrame) -> DataType:
    """Return a type that can hold both `left_id` and `right_id`."""
    left_type, right_type = (field.dataType for field in pairs.select("left_id", "right_id").schema)
    if left_type == right_type:
        return left_type
    if isinstance(left_type, IntegralType) and isinstance(right_type, IntegralType):
        return LongType()
    if isinstance(left_type, NumericType) and isinstance(right_type, NumericType):
        return pairs.select(F.coalesce("left_id", "right_id")).schema[0].dataType
    return StringType()


def build_node(pairs: DataFrame, id_column: str, side: str) -> Column:
    """Return a value that identifies and orders a row, whatever the type of `id_column`.

    The ids 2, 2.0 and "2" give one node, and "9" sorts before "10".
    """
    text = format_value(pairs, id_column)
    message = "The id %s was rounded by a spreadsheet, so it may stand for several rows."
    text = F.when(
        text.rlike(_ROUNDED_NUMBER), F.raise_error(F.format_string(message, text))
    ).otherwise(text)
    number = F.when(text.rlike(_NUMBER), text.cast("double"))
    return F.struct(F.lit(side).alias("side"), number.alias("number"), text.alias("text"))


def _parse_word(column: Column, true_word: str, false_word: str, subject: str) -> Column:
    """Return true, false or NULL. Letter case and white space are ignored."""
    text = column.cast("string")
    word = F.lower(F.regexp_replace(text, r"(?U)\s", ""))
    message = F.format_string(f"A {subject} is {true_word}, {false_word} or empty, not '%s'.", text)
    return F.when(word.isin(true_word, false_word), word == true_word).when(
        word != "", F.raise_error(message)
    )


def parse_verdict() -> Column:
    """Return whether the verdict is `match`."""
    return _parse_word(F.col("verdict"), "match", "review", "verdict")


def parse_decision(pairs: DataFrame) -> Column:
    """Return true for yes, false for no, and NULL for no decision or no decision column."""
    similar_names = [name for name in pairs.columns if "decision" in name.lower()]
    names = [name for name in similar_names if name.strip().lower() == "decision"] or similar_names
    if names[1:]:
        raise ValueError(f"pairs must have one column named decision; got {names}.")
    if not names:
        return F.lit(None).cast("boolean")
    return _parse_word(resolve_column(pairs, names[0]), "yes", "no", "decision")
