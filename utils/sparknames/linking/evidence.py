"""The kinds of evidence: how each is detected, normalized and compared."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from sparknames.auditing.placeholders import EXPORTED_NULLS, is_placeholder
from sparknames.backends.columns import resolve_column, split_codegen_method
from sparknames.functions import match_key

AGREES, NEAR, DIFFERS = "agrees", "near", "differs"

_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_MONTH = rf"(?:{_MONTHS})[a-z]*\.?"
_DAY = r"[0-9]{1,2}(?:st|nd|rd|th)?"
_YEAR = "(?:1[6-9]|20)[0-9]{2}"
_TIME = "(?:[ t][0-9]{1,2}:.*)?"

# These patterns match a whole match key, in Java and in Python. The first that matches decides.
KIND_PATTERNS = {
    "email": r".+@.+\..+",
    "date": (
        rf"(?:{_YEAR}[-/.][0-9]{{1,2}}[-/.][0-9]{{1,2}}|{_YEAR}(?:[01][0-9][0-3][0-9])?"
        rf"|(?:[0-3]?[0-9][-/.] ?){{2}}(?:{_YEAR}|[0-9]{{2}})"
        rf"|(?:{_DAY}[-. ]+{_MONTH}|{_MONTH} {_DAY})[-, ]+[0-9]{{2,4}}){_TIME}"
    ),
    "postcode": (
        r"[0-9]{3,7}|[0-9]{5}-[0-9]{3,4}|[0-9]{2,4}[- ][0-9]{2,4}|[0-9]{4} ?[a-z]{2}"
        r"|[a-z]{1,2}[0-9][a-z0-9]? ?[0-9][a-z][a-z0-9]"
    ),
    "phone": r"(?:tel:? ?)?\+?(?:[-./() ]*[0-9]){7,15}(?: ?(?:x|ext\.?) ?[0-9]+)?",
}
KINDS = (*KIND_PATTERNS, "text")

_DUMMY_PATTERNS = {
    "email": r"^(?:no[-_.]?(?:e?-?mail|reply|ne|body)?|test|unknown|n/?a|null|dummy|x+)@|^[^@]*$",
    "date": r"^(?:0|9999|1111|19[07]00101$|19010101$|1899(?:1230|3012)$|17530101$)",
    "postcode": r"^(?:9{4,}|1{5,}|12345)?$",
    "phone": r"^.{0,5}$|([0-9])\1{6}$|^1?123456789?0?$|^9876543210?$",
    "text": r"^(?:0{3,}|9{4,})$",
}
# A country or area code is often omitted, so phone numbers are counted and blocked by their end.
_PHONE_SUFFIX_LENGTH = 9
_SAMPLE_ROW_COUNT = 1000
_FIRST_TWO_DIGIT_YEAR = 1930  # Fixed, so that a result does not depend on today's date.


@dataclass(frozen=True)
class Evidence:
    """A column of evidence. `label` is its name in the left table."""

    label: str
    kind: str


def format_value(table: DataFrame, column: str) -> Column:
    """Return `column` as text, in which a whole number has no fraction or exponent."""
    value = resolve_column(table, column)
    text = value.cast("string")
    # pandas reads a column of digits that has blanks as floating-point numbers.
    if dict(table.dtypes).get(column) in ("float", "double"):
        is_whole = (value == F.rint(value)) & (F.abs(value) < 1e18)
        text = F.when(is_whole, value.cast("long").cast("string")).when(~F.isnan(value), text)
    return F.when(text.endswith(".0"), F.regexp_replace(text, r"^([0-9]+)\.0$", "$1")).otherwise(
        text
    )


def build_key(text: Column) -> Column:
    """Return the match key of `text`, or NULL if `text` is an exported NULL, such as "nan"."""
    return match_key(F.when(~F.trim(text).isin(*EXPORTED_NULLS), text))


def _sample_keys(table: DataFrame, columns: Sequence[str]) -> DataFrame:
    """Return `index` and `key` for the values of the fullest rows, the same in any row order."""
    texts = [resolve_column(table, column).cast("string") for column in columns]
    filled_count = F.size(F.filter(F.array(*texts), lambda text: text != ""))
    sample = table.orderBy(filled_count.desc(), F.xxhash64(*texts)).limit(_SAMPLE_ROW_COUNT)
    raw_values = F.array(*(format_value(sample, column) for column in columns))
    values = sample.select(F.posexplode(raw_values).alias("index", "text"))
    return values.select("index", split_codegen_method(build_key(F.col("text"))).alias("key"))


def detect_kinds(sources: Sequence[tuple[DataFrame, Sequence[str]]]) -> list[str]:
    """Return the most frequent kind of each evidence column. Each source is a table's columns."""
    values = reduce(
        lambda left, right: left.union(right), (_sample_keys(*source) for source in sources)
    )
    key = F.col("key")
    kind = reduce(
        lambda otherwise, item: F.when(key.rlike(f"^(?:{item[1]})$"), item[0]).otherwise(otherwise),
        reversed(KIND_PATTERNS.items()),
        F.lit("text"),
    )
    rows = values.where(~is_placeholder(key)).groupBy("index", kind).count().collect()
    counts = Counter({(index, kind): count for index, kind, count in rows})
    return [
        max(reversed(KINDS), key=lambda kind: counts[index, kind])
        for index in range(len(sources[0][1]))
    ]


def _normalize_email(key: Column) -> Column:
    return F.regexp_replace(key, r"^mailto:|^.*<|>$| ", "")


def _normalize_phone(key: Column) -> Column:
    """Keep the digits, without an extension, a trunk prefix "(0)" or leading zeros."""
    digits = F.regexp_replace(key, r"(?:x|ext\.?) ?[0-9]+$|\(0\)|[^0-9]", "")
    return F.regexp_replace(digits, "^0+", "")


def _normalize_postcode(key: Column) -> Column:
    """Keep letters and digits, without a ZIP+4 extension or the zeros that a spreadsheet drops."""
    return F.regexp_replace(key, r"^0+|(?<=^[0-9]{5})-[0-9]{4}$|[^\p{L}\p{N}]", "")


def _normalize_date(key: Column) -> Column:
    """Return eight digits: the year, then month and day in the order in which they were written.

    A value that is not a whole date, such as a year, is returned unchanged.
    """

    def parse_field(field: Column) -> Column:
        month = F.find_in_set(field, F.lit(_MONTHS.replace("|", ",")))
        return F.when(field < "a", field.cast("int")).otherwise(month)

    def format_date(fields: Column) -> Column:
        first, second, third = (F.get(fields, index) for index in range(3))
        year = F.when(first > 31, first).otherwise(third)
        full_year = _FIRST_TWO_DIGIT_YEAR + F.pmod(year - _FIRST_TWO_DIGIT_YEAR, F.lit(100))
        year = F.when(year < 100, full_year).otherwise(year)
        number = year * 10_000 + F.when(first > 31, second * 100 + third).otherwise(
            first * 100 + second
        )
        return F.when(third.isNotNull() & ~key.startswith("000"), number.cast("string"))

    separated = F.regexp_replace(key, "^([0-9]{4})([0-9]{2})([0-9]{2})$", "$1-$2-$3")
    fields = F.regexp_extract_all(separated, F.lit(f"[0-9]{{1,4}}|{_MONTHS}"), 0)
    # The outer `transform` evaluates its one element once, however often `format_date` uses it.
    dates = F.transform(F.array(F.transform(fields, parse_field)), format_date)
    return F.coalesce(dates[0], key)


_NORMALIZERS: dict[str, Callable[[Column], Column]] = {
    "email": _normalize_email,
    "date": _normalize_date,
    "postcode": _normalize_postcode,
    "phone": _normalize_phone,
    "text": lambda key: key,
}


def normalize_value(key: Column, kind: str) -> Column:
    """Return the form in which values of `kind` are compared, or NULL for a placeholder."""
    return F.when(~is_placeholder(key), _NORMALIZERS[kind](key))


def remove_dummy(value: Column, kind: str) -> Column:
    """Return the normalized `value`, or NULL if it is a dummy, such as 0000000000."""
    return F.when(~value.rlike(_DUMMY_PATTERNS[kind]), value)


def _swap_day_and_month(date: Column) -> Column:
    """Return the other reading of a normalized date. 03/04/1984 can mean March or April."""
    return F.concat(F.substring(date, 1, 4), F.substring(date, 7, 2), F.substring(date, 5, 2))


def hash_value(value: Column, kind: str, index: int) -> Column:
    """Return the hash by which the normalized `value` of evidence column `index` is counted."""
    if kind == "phone":
        value = F.right(value, F.lit(_PHONE_SUFFIX_LENGTH))
    elif kind == "date":
        value = F.least(value, _swap_day_and_month(value))
    return F.when(value.isNotNull(), F.xxhash64(value, F.lit(index)))


def compare_values(left: Column, right: Column, kind: str) -> Column:
    """Return AGREES, NEAR or DIFFERS for two normalized values, or NULL if one is missing."""

    def is_one_edit_from(other: Column) -> Column:
        # One character may be all that distinguishes two short codes.
        return (F.length(left) > 4) & (F.length(other) > 4) & (F.levenshtein(left, other, 1) == 1)

    agrees, is_near = left == right, is_one_edit_from(right)
    if kind == "email":
        is_near = F.lit(False)  # ann1@ and ann2@ are two people.
    elif kind == "phone":
        agrees = left.endswith(right) | right.endswith(left)
    elif kind == "date":
        agrees |= (F.length(right) == len("yyyymmdd")) & (left == _swap_day_and_month(right))
        is_near |= is_one_edit_from(_swap_day_and_month(right))
    elif kind == "postcode":
        is_near |= F.substring(left, 1, 3) == F.substring(right, 1, 3)  # The same district.
    is_known = left.isNotNull() & right.isNotNull()
    return F.when(agrees, AGREES).when(is_near, NEAR).when(is_known, DIFFERS)
