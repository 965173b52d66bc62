"""Score a key against the capstone's ground truth, and list the steps and recipes to try.

A pair is one row of the shop's list and one of the club's. It is joined if the two keys are equal
and not NULL. It is a true pair if both rows were generated from the same person.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, product
from typing import Any, NamedTuple
from weakref import WeakSet

from pyspark.sql import Column, DataFrame, SparkSession, Window
from pyspark.sql import functions as F
from pyspark.sql.types import StringType

from sparknames import normalize, small_frame
from sparknames.course import datasets, memory
from sparknames.course.charts import bar_chart
from sparknames.course.ui.display import View, render_paragraph, render_table
from sparknames.errors import UserFacingError

KeyExpression = Column | str | Callable[[Column], Column]

# Variants that no name key can match. They need record linkage or another column.
UNFINDABLE_VARIANTS = ("typo", "word order", "no name")
MAX_EXAMPLES = 4

_TEMP_VIEW_NAME = "sparknames_capstone_names"
_sessions_with_view: WeakSet[SparkSession] = WeakSet()


class CapstoneRecord(NamedTuple):
    """A row of either capstone list. Field access is faster than on a `pyspark.sql.Row`."""

    id: int
    name: str | None
    country_code: str
    born: str
    person_id: int
    name_id: int | None
    variant: str


RecordPair = tuple[CapstoneRecord, CapstoneRecord]


@cache
def _load_lists() -> tuple[list[CapstoneRecord], list[CapstoneRecord]]:
    shop, club = (datasets.read_rows(f"capstone_{list_name}") for list_name in ("shop", "club"))
    return [CapstoneRecord(**row.asDict()) for row in shop], [
        CapstoneRecord(**row.asDict()) for row in club
    ]


def _group_rows_by(
    get_value: Callable[[CapstoneRecord], Any],
) -> list[tuple[list[CapstoneRecord], list[CapstoneRecord]]]:
    """Group both lists by `get_value`, as (shop rows, club rows).

    Omits the group of None, and groups that have rows from only one list.
    """
    groups: dict[Any, tuple[list[CapstoneRecord], list[CapstoneRecord]]] = defaultdict(
        lambda: ([], [])
    )
    for list_index, records in enumerate(_load_lists()):
        for record in records:
            groups[get_value(record)][list_index].append(record)
    return [group for value, group in groups.items() if value is not None and all(group)]


@cache
def _get_ground_truth() -> tuple[list[RecordPair], list[RecordPair], list[RecordPair]]:
    """Return the true pairs that a key could match, the other true pairs, and namesake pairs."""
    true_pairs = [
        pair
        for group in _group_rows_by(lambda record: record.person_id)
        for pair in product(*group)
    ]
    same_name_pairs = [
        pair for group in _group_rows_by(lambda record: record.name_id) for pair in product(*group)
    ]
    return (
        [
            pair
            for pair in true_pairs
            if all(record.variant not in UNFINDABLE_VARIANTS for record in pair)
        ],
        [
            pair
            for pair in true_pairs
            if any(record.variant in UNFINDABLE_VARIANTS for record in pair)
        ],
        [(left, right) for left, right in same_name_pairs if left.person_id != right.person_id],
    )


def _describe_variants(pair: RecordPair) -> str:
    return ", ".join(sorted({record.variant for record in pair} - {"unchanged"})) or "none"


@dataclass(frozen=True, repr=False)
class Score:
    """A key's errors. `missed` and `wrong` exclude the errors that no name key can avoid."""

    findable: int
    missed_pairs: Sequence[RecordPair]
    wrong: int
    wrong_examples: Sequence[RecordPair]
    missed_anyway: int
    namesakes: int
    keyless: frozenset[int]

    @property
    def missed(self) -> int:
        return len(self.missed_pairs)

    def missed_view(self) -> View:
        """Render the false negative count, and one example pair for each most common cause."""

        def get_cause(pair: RecordPair) -> str:
            has_null_key = any(record.id in self.keyless for record in pair)
            return "the key erased the name" if has_null_key else _describe_variants(pair)

        cause_counts = Counter(map(get_cause, self.missed_pairs)).most_common(MAX_EXAMPLES)
        first_pair_by_cause = {get_cause(pair): pair for pair in reversed(self.missed_pairs)}
        rows = [
            (*(record.name for record in first_pair_by_cause[cause]), cause, count)
            for cause, count in cause_counts
        ]
        summary = render_paragraph(
            f"of {self.findable:,} pairs that a key could find.", f"Missed matches: {self.missed:,}"
        )
        return summary + render_table(["shop", "club", "cause", "pairs"], rows) if rows else summary

    def wrong_view(self) -> View:
        rows = [(left.name, right.name) for left, right in self.wrong_examples]
        summary = render_paragraph(
            "pairs of different people, excluding namesakes.", f"Wrong merges: {self.wrong:,}"
        )
        return summary + render_table(["shop", "club"], rows) if rows else summary

    def apart_view(self) -> View:
        return render_paragraph(
            f"{self.missed_anyway:,} true pairs missed through a typo, word order or a missing "
            f"name, and {self.namesakes:,} pairs of namesakes joined.",
            "Counted separately:",
        )

    def view(self) -> View:
        return self.missed_view() + self.wrong_view() + self.apart_view()

    def _repr_html_(self) -> str:
        return self.view()._repr_html_()

    def __repr__(self) -> str:
        return self.view().text


def _to_key_column(key: KeyExpression) -> Column:
    column = F.expr(key) if isinstance(key, str) else key
    if not isinstance(column, Column) and callable(column):
        column = column(F.col("name"))
    if not isinstance(column, Column):
        raise UserFacingError('A key is a Column made from `name`, such as F.lower("name").')
    return column


def _get_names_table() -> DataFrame:
    """Return both lists' ids and names, cached as a temporary view.

    Sending the rows to the JVM takes as long as scoring a key.
    """
    spark = memory.lesson_spark()
    if spark not in _sessions_with_view:
        rows = [(record.id, record.name) for records in _load_lists() for record in records]
        small_frame(spark, rows, "id int, name string").createOrReplaceTempView(_TEMP_VIEW_NAME)
        _sessions_with_view.add(spark)
    return spark.table(_TEMP_VIEW_NAME)


def _compute_keys_by_id(key: KeyExpression) -> dict[int, Any]:
    """Map each row id to a value that is equal in Python exactly when the keys are in Spark."""
    keyed_rows = _get_names_table().select("id", _to_key_column(key).alias("key"))
    if keyed_rows.schema["key"].dataType != StringType():
        # Python cannot compare under a collation, so Spark assigns group ids (one shuffle).
        group_id = F.min("id").over(Window.partitionBy("key"))
        keyed_rows = keyed_rows.select("id", F.when(F.col("key").isNotNull(), group_id))
    return dict(map(tuple, keyed_rows.collect()))


def _select_diverse_examples(pairs: Iterable[RecordPair]) -> list[RecordPair]:
    """Select up to `MAX_EXAMPLES` pairs, round-robin by country. Blank names form one group."""
    pairs_by_country: dict[str | None, list[RecordPair]] = defaultdict(list)
    distinct_pairs = {(left.name, right.name): (left, right) for left, right in pairs}.values()
    # Prefer unchanged rows, because extra spaces would distract from the letter that differs.
    for left, right in sorted(distinct_pairs, key=lambda pair: _describe_variants(pair) != "none"):
        pairs_by_country[left.country_code if left.name_id else None].append((left, right))
    ranked_groups = sorted(pairs_by_country.values(), key=len, reverse=True)
    return [
        group[index]
        for index in range(MAX_EXAMPLES)
        for group in ranked_groups
        if index < len(group)
    ][:MAX_EXAMPLES]


def score(key: KeyExpression) -> Score:
    """Run `key`, a Column made from `name`, on both lists and compare with the ground truth.

    >>> score(match_key("name")).wrong
    0
    """
    keys = _compute_keys_by_id(key)
    findable_pairs, unfindable_pairs, namesake_pairs = _get_ground_truth()

    def filter_unjoined(pairs: list[RecordPair]) -> list[RecordPair]:
        return [
            (shop_row, club_row)
            for shop_row, club_row in pairs
            if keys[shop_row.id] is None or keys[shop_row.id] != keys[club_row.id]
        ]

    missed_pairs, unavoidable_miss_count = (
        filter_unjoined(findable_pairs),
        len(filter_unjoined(unfindable_pairs)),
    )
    joined_namesake_count = len(namesake_pairs) - len(filter_unjoined(namesake_pairs))
    true_positive_count = (
        len(findable_pairs) + len(unfindable_pairs) - len(missed_pairs) - unavoidable_miss_count
    )
    # A coarse key can join a million pairs, so count them by group size and enumerate only a few.
    groups = _group_rows_by(lambda record: keys[record.id])
    false_positive_count = (
        sum(len(shop) * len(club) for shop, club in groups)
        - true_positive_count
        - joined_namesake_count
    )
    examples = _select_diverse_examples(
        pair for group in groups for pair in islice(_generate_false_pairs(*group), MAX_EXAMPLES)
    )
    null_key_ids = frozenset(row_id for row_id, value in keys.items() if value is None)
    return Score(
        len(findable_pairs),
        missed_pairs,
        false_positive_count,
        examples,
        unavoidable_miss_count,
        joined_namesake_count,
        null_key_ids,
    )


def _generate_false_pairs(
    shop: list[CapstoneRecord], club: list[CapstoneRecord]
) -> Iterable[RecordPair]:
    for left, right in product(shop, club):
        if left.person_id != right.person_id and (
            left.name_id is None or left.name_id != right.name_id
        ):
            yield left, right


def compare(keys: Mapping[str, KeyExpression]) -> View:
    """Return a chart of each key's missed matches and wrong merges.

    >>> compare({"match_key": match_key("name")})
    Mistakes that a key could avoid, in pairs (fewer is better)
    match_key  missed matches  ...
                 wrong merges   0
    """
    bars = {}
    for label, key in keys.items():
        result = score(key)
        bars[label] = {"missed matches": result.missed, "wrong merges": result.wrong}
    return bar_chart(bars, title="Mistakes that a key could avoid, in pairs (fewer is better)")


@dataclass(frozen=True)
class KeyStep:
    """One key transformation. `code` computes a new `key`, and is both displayed and executed."""

    label: str
    code: str
    lossy: bool = False


# "case" uses only `upper`, because on a real table Spark optimizes lower(upper(key)) to lower(key).
# Order matters: NFKC would decompose the acute accent (U+00B4) before "punctuation" replaces it,
# and any step can leave extra spaces or an empty string.
KEY_STEPS = {
    "invisibles": KeyStep("Remove format characters", r'F.regexp_replace(key, r"\p{Cf}", "")'),
    "punctuation": KeyStep(
        "Plain apostrophes and hyphens", r"""F.translate(key, "\u2019\u00b4\u2011\u2013", "''--")"""
    ),
    "nfkc": KeyStep("Normalize to NFKC", 'normalize(key, F.lit("NFKC"))'),
    "case": KeyStep("Ignore case", "F.upper(key)"),
    "accents": KeyStep(
        "Drop Latin and Greek accents",
        'F.regexp_replace(\n    normalize(key, F.lit("NFD")), '
        r'r"(?<=[\p{IsLatin}\p{IsGreek}])\p{M}+", ""'
        "\n)",
        lossy=True,
    ),
    "marks": KeyStep(
        "Drop every mark",
        r'F.regexp_replace(normalize(key, F.lit("NFD")), r"\p{M}", "")',
        lossy=True,
    ),
    "no_punctuation": KeyStep("Drop punctuation", r"""F.translate(key, "-'.", " ")""", lossy=True),
    "ascii": KeyStep("Keep only ASCII", r'F.regexp_replace(key, r"\P{ASCII}", "")', lossy=True),
    "spaces": KeyStep("Single spaces, trimmed", r'F.trim(F.regexp_replace(key, r"(?U)\s+", " "))'),
    "sort": KeyStep(
        "Sort the words", 'F.array_join(F.sort_array(F.split(key, " ")), " ")', lossy=True
    ),
    "null": KeyStep("NULL if no letter or digit", r'F.when(key.rlike(r"[\p{L}\p{N}]"), key)'),
}


def _build_fingerprint_key(name: Column) -> Column:
    """Approximate OpenRefine's fingerprint: the sorted, distinct words, without diacritics."""
    text = F.lower(normalize(F.trim(name), "NFKD"))
    text = F.regexp_replace(text, r"[\u0300-\u036f\p{Lm}\p{Sk}\p{P}]|(?U)(?!\s)\p{Cc}", "")
    text = F.translate(text, "łđðħıŧ", "lddhit")
    for letter, replacement in {"ß": "ss", "æ": "ae", "ø": "oe", "œ": "oe", "þ": "th"}.items():
        text = F.replace(text, F.lit(letter), F.lit(replacement))
    words = F.array_remove(F.split(text, r"(?U)\s+"), "")
    return F.array_join(F.array_sort(F.array_distinct(words)), " ")


def recipes() -> dict[str, Column]:
    """Return common keys of the column `name`, by label.

    Each trims, ignores case, and is NULL if the name has no letter or digit.
    """
    name = F.trim("name")
    keys = {
        "lower(trim())": F.lower(name),
        "NFKD, drop the marks": F.lower(F.regexp_replace(normalize(name, "NFKD"), r"\p{M}", "")),
        "fingerprint": _build_fingerprint_key(name),
        "UNICODE_CI_AI": F.collate(name, "UNICODE_CI_AI"),
    }
    return {label: F.when(name.rlike(r"[\p{L}\p{N}]"), key) for label, key in keys.items()}
