"""Exercises and predictions of lesson 09, "Fast and reproducible"."""

from pyspark.sql import DataFrame

from sparknames.course.grading import (
    ERROR,
    ColumnExercise,
    ExerciseTable,
    Mistake,
    Option,
    Prediction,
    TableExercise,
)
from sparknames.course.measuring import has_python_udf


def _reject_python_udf(df: DataFrame) -> str | None:
    if has_python_udf(df):
        return "The plan has an `EvalPython` step. Which built-in functions can replace the UDF?"
    return None


def _require_python_udf(df: DataFrame) -> str | None:
    return (
        None if has_python_udf(df) else "This task asks for a UDF, but the plan has no Python step."
    )


EXERCISES = [
    ColumnExercise(
        key="decomposed",
        title="write a UDF that handles NULL",
        task="""
            Write a row UDF that returns `name` in NFD. Use Python's `unicodedata`. The UDF must
            give NULL for NULL, and the empty string for the empty string. This exercise needs
            Python, so it has no SQL answer.
        """,
        setup_code="import unicodedata",
        query_validator=_require_python_udf,
        starter="""
            @F.udf("string")
            def to_nfd(name):
                return ...


            decomposed = ...  # Call to_nfd on the column.
        """,
        cases=[
            ("Ren\u00e9e", "Rene\u0301e"),
            ("Bob", "Bob"),
            ("\ud55c", "\u1112\u1161\u11ab"),
            ("So\ufb01a", "So\ufb01a"),
            ("", ""),
            (None, None),
        ],
        hints=[
            "Spark passes NULL to your function as `None`. Test for `None` before you normalize.",
            'Return `None if name is None else ____`, and set `decomposed = to_nfd("name")`.',
        ],
        solution="""
            @F.udf("string")
            def to_nfd(name):
                return None if name is None else unicodedata.normalize("NFD", name)


            decomposed = to_nfd("name")
        """,
        explanation=(
            "Most built-in functions give NULL for NULL automatically. In a UDF, you must "
            "handle NULL yourself."
        ),
        mistakes=[
            Mistake(
                'F.udf(lambda name: unicodedata.normalize("NFD", name))("name")',
                "The UDF fails on the name that is NULL. Which Python value does your "
                "function receive for NULL?",
            ),
            Mistake(
                'F.udf(lambda name: unicodedata.normalize("NFD", name) if name else None)("name")',
                "NULL is handled, but the empty string also becomes NULL. How can you test "
                "for `None` only?",
            ),
            Mistake(
                'F.udf(lambda name: name and unicodedata.normalize("NFC", name))("name")',
                "The result is in NFC, so the accents are still composed with their letters. "
                "Which form does the task ask for?",
            ),
        ],
    ),
    ColumnExercise(
        key="initial",
        title="replace a UDF with built-in functions",
        task="""
            A job computes initials with a UDF that returns `name.strip(" ")[:1].upper()`. Compute
            the same result from `name` with built-in functions only. `substring(text, 1, 1)`
            returns the first code point of `text`.
        """,
        query_validator=_reject_python_udf,
        cases=[
            (" diana prince  ", "D"),
            ("BOB JONES", "B"),
            ("\u00e9lodie", "\u00c9"),
            ("  \u043e\u043b\u044c\u0433\u0430", "\u041e"),
            ("\u5c71\u7530", "\u5c71"),
            ("", ""),
            (None, None),
        ],
        hints=[
            "Each Python step has a matching built-in function: `trim`, `substring` and `upper`.",
            'The innermost function runs first: `F.upper(F.substring(F.trim("name"), '
            "____, ____))`. Positions in `substring` start at 1.",
        ],
        solution='F.upper(F.substring(F.trim("name"), 1, 1))',
        sql_solution=r"upper(substring(trim(name), 1, 1))",
        explanation=(
            "Spark compiles the three built-in functions into one loop in the JVM. Each "
            "of them gives NULL for NULL."
        ),
        mistakes=[
            Mistake(
                'F.udf(lambda name: name and name.strip(" ")[:1].upper())("name")',
                "The answer still runs Python. Which built-in functions remove spaces, take a "
                "part of a text and change the letter case?",
            ),
            Mistake(
                'F.upper(F.substring("name", 1, 1))',
                "Some initials are a space. Which step does the UDF take before it takes the "
                "first character?",
            ),
            Mistake(
                'F.substring(F.trim("name"), 1, 1)',
                "The letter is correct, but a small letter stays small. Which function makes "
                "it a capital?",
            ),
        ],
    ),
    ColumnExercise(
        key="not_nfc",
        title="test for NFC without a UDF",
        task="""
            Another UDF returns `name is not None and not unicodedata.is_normalized("NFC", name)`.
            Write the same test without a UDF. The result is true if `name` is not in NFC. It is
            false if `name` is in NFC or is NULL.
        """,
        query_validator=_reject_python_udf,
        cases=[
            ("Rene\u0301e", True),
            ("Ren\u00e9e", False),
            ("So\ufb01a", False),
            ("\u1112\u1161\u11ab", True),
            ("\u5c71\u7530", False),
            ("", False),
            (None, False),
        ],
        hints=[
            "A name is in NFC if `normalize` does not change it.",
            "`!=` gives NULL for a NULL name. `F.coalesce(condition, F.lit(False))` "
            "replaces that NULL with false. In SQL, write `coalesce(condition, false)`.",
        ],
        solution='F.coalesce(normalize("name") != F.col("name"), F.lit(False))',
        sql_solution=r"coalesce(normalize(name) != name, false)",
        explanation=(
            "When you replace a UDF, test the old and the new version on NULL, because "
            "they often differ there."
        ),
        mistakes=[
            Mistake(
                'normalize("name") != F.col("name")',
                "The result is correct for every name, but it is NULL for NULL. What does the "
                "UDF return for NULL?",
            ),
            Mistake(
                'F.coalesce(normalize("name", F.lit("NFKC")) != F.col("name"), F.lit(False))',
                "A name with a ligature gives true, although NFC does not change ligatures. "
                "Which form does the UDF test?",
            ),
        ],
    ),
    TableExercise(
        key="stale",
        title="find the stored keys that are out of date",
        task="""
            The table `stored` has the columns `id`, `name` and `key`. An older program made its
            keys. Return the rows whose `key` differs from the current `match_key` of `name`. If
            exactly one of the two keys is NULL, they differ. If both are NULL, they do not differ.
        """,
        starter="""
            def stale(stored):
                return ...
        """,
        tables={
            "stored": ExerciseTable(
                "id int, name string, key string",
                [
                    (1, "BOB JONES", "bob jones"),
                    (2, "Wei\u00dfner", "wei\u00dfner"),
                    (3, "\u5c71\u7530", None),
                    (4, "", ""),
                    (5, None, None),
                    (6, "\u041e\u043b\u044f ", "\u043e\u043b\u044f"),
                ],
            )
        },
        expected=ExerciseTable("id", [(2,), (3,), (4,)]),
        hints=[
            "Filter the rows with a comparison of `key` and the `match_key` of `name`.",
            "`a.eqNullSafe(b)` is never NULL, and `~` negates it. In SQL, write `NOT (a "
            "<=> b)` or `a IS DISTINCT FROM b`.",
        ],
        solution="""
            def stale(stored):
                return stored.filter(~F.col("key").eqNullSafe(match_key("name")))
        """,
        sql_solution=r"SELECT * FROM stored WHERE key IS DISTINCT FROM match_key(name)",
        explanation=(
            "Here two NULL keys must count as equal, so the comparison must be null-safe. "
            "Do not use a null-safe comparison to join names, because it joins all the "
            "rows that have no name."
        ),
        mistakes=[
            Mistake(
                'lambda stored: stored.filter(F.col("key") != match_key("name"))',
                "The rows in which exactly one of the two keys is NULL are missing. What does "
                "`!=` give if one side is NULL?",
            ),
            Mistake(
                'lambda stored: stored.filter(F.col("key").eqNullSafe(match_key("name")))',
                "The result has the rows whose key is still correct. How do you negate the "
                "condition?",
            ),
        ],
    ),
    TableExercise(
        key="survivors",
        title="keep the same duplicate on every run",
        is_optional=True,
        task="""
            `dropDuplicates` keeps the first row that it receives for each key, so its result can
            change between runs. Choose the rows by a fixed rule instead.

            The table `people` has the columns `id` and `name`. Return one column named `id`. It
            contains the lowest `id` for each `match_key`, and the `id` of every row whose key is
            NULL.
        """,
        starter="""
            def survivors(people):
                return ...
        """,
        tables={
            "people": ExerciseTable(
                "id int, name string",
                [
                    (7, "Mira Voss"),
                    (2, "MIRA  VOSS"),
                    (9, "\u5c71\u7530 \u82b1"),
                    (4, "\u5c71\u7530\u3000\u82b1"),
                    (5, "Bob"),
                    (6, None),
                    (8, ""),
                    (3, "???"),
                ],
            )
        },
        expected=ExerciseTable("id", [(2,), (3,), (4,), (5,), (6,), (8,)]),
        hints=[
            'Group by the key, and compute `F.min("id").alias("id")`. In SQL, write '
            "`min(id) AS id`.",
            "Grouping puts all NULL keys into one group. Add a second grouping column "
            "that is `id` if the key is NULL, and NULL otherwise.",
        ],
        solution="""
            def survivors(people):
                key = match_key("name")
                null_key_id = F.when(key.isNull(), F.col("id")).alias("null_key_id")
                return people.groupBy(key, null_key_id).agg(F.min("id").alias("id"))
        """,
        sql_solution=r"""
            SELECT min(id) AS id FROM people
            WHERE match_key(name) IS NOT NULL
            GROUP BY match_key(name)
            UNION ALL
            SELECT id FROM people WHERE match_key(name) IS NULL
        """,
        explanation=(
            "The lowest id does not depend on the order in which rows arrive. To keep "
            "each row with a NULL key, the PySpark solution adds a second grouping "
            "column, and the SQL solution adds a second query."
        ),
        mistakes=[
            Mistake(
                'lambda people: people.groupBy(match_key("name")).agg(F.min("id").alias("id"))',
                "Only one of the rows with a NULL key remains, although they may be different "
                "people. How can you keep each of them?",
            ),
            Mistake(
                'lambda people: people.groupBy("name").agg(F.min("id").alias("id"))',
                "Only identical names count as duplicates. Which function of `name` should "
                "you group by?",
            ),
            Mistake(
                """
                def survivors(people):
                    named = people.filter(match_key("name").isNotNull())
                    return named.groupBy(match_key("name")).agg(F.min("id").alias("id"))
                """,
                "The duplicates are removed, but the rows with a NULL key are missing too. "
                "How can you keep each of them?",
            ),
        ],
    ),
]

PREDICTIONS = [
    Prediction(
        key="udf_on_null",
        question=(
            "The built-in function `F.upper` gives NULL for NULL. What does this UDF give for NULL?"
        ),
        code="""
            to_upper = F.udf(lambda name: name.upper())
            to_upper(F.lit(None).cast("string"))
        """,
        options=[
            Option(
                None,
                "A built-in function would give NULL. But Spark calls a UDF for NULL too, and "
                "passes `None` to it.",
            ),
            Option(
                "NONE",
                "This result would need `str(name)`. The function receives the value `None`, "
                'not the text "None".',
            ),
            Option(
                ERROR,
                "`None` has no method `upper`, so Python raises an error. One missing name "
                "would stop the whole job.",
            ),
        ],
    ),
    Prediction(
        key="new_letter",
        question=(
            "Unicode 17 added this Chinese character, and classifies it as a letter. The "
            "code deletes every character that is not a letter. What is the length of the "
            "result?"
        ),
        code=r"""
            name = F.lit("\U000323b0")
            F.length(F.regexp_replace(name, r"[^\p{L}]", ""))
        """,
        options=[
            Option(
                1,
                "Spark's ICU4J library knows this character, but regular expressions do not "
                "use ICU4J.",
            ),
            Option(
                0,
                "Regular expressions use Java's older Unicode data. In that data the "
                "character is not a letter, so it is deleted.",
            ),
            Option(
                ERROR,
                "A character that Java does not know is still valid text, so Spark gives no "
                "error or warning.",
            ),
        ],
    ),
]
