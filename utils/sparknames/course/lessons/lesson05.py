"""Exercises and predictions of lesson 05, "Four forms side by side"."""

from sparknames.course.grading import (
    ColumnExercise,
    ExerciseTable,
    Mistake,
    Option,
    Prediction,
    TableExercise,
)
from sparknames.keys.unicode_data import ucd

_FULL_WIDTH_KEN = "\uff2b\uff45\uff4e"
_HALF_WIDTH_YAMADA, _YAMADA = "\uff94\uff8f\uff80\uff9e", "\u30e4\u30de\u30c0"


def _has_no_combining_mark(*texts: str) -> bool:
    """Return whether NFKC leaves no combining mark, which a substring match could split off."""
    return not any(map(ucd.combining, ucd.normalize("NFKC", " ".join(texts))))


EXERCISES = [
    ColumnExercise(
        key="country",
        title="clean country codes that contain full-width letters",
        task="""
            Lesson 01 cleaned `country_code` with `upper` and `trim`. Write an expression that does
            the same, and that also converts compatibility characters to ordinary characters. For
            example, a full-width `jp` followed by a full-width space must become `JP`. Use a form
            that combines letters with their marks.
        """,
        starter="""
            # Nest three functions. The order of the functions affects the result.
            country = ...
        """,
        schema="country_code string",
        excluded_kinds=["tabs", "line breaks"],
        cases=[
            (" us", "US"),
            ("\uff2a\uff30", "JP"),
            ("\uff4a\uff50\u3000", "JP"),
            ("\u00a0gb", "GB"),
            ("\u65e5\u672c", "\u65e5\u672c"),
            ("", ""),
            (None, None),
        ],
        hints=[
            "NFKC converts full-width letters to ordinary letters. It also converts full-width "
            "and no-break spaces to the ordinary space.",
            "`trim` removes only ordinary spaces, so `normalize` must run first. Make it the "
            "innermost function.",
            "The form is `F.lit(\"NFKC\")` in PySpark, and `'NFKC'` in SQL.",
        ],
        solution='F.trim(F.upper(normalize("country_code", F.lit("NFKC"))))',
        sql_solution=r"trim(upper(normalize(country_code, 'NFKC')))",
        explanation=(
            "`normalize` runs first, so `upper` and `trim` receive ordinary letters and ordinary "
            "spaces."
        ),
        mistakes=[
            Mistake(
                'F.trim(F.upper(normalize("country_code")))',
                "The full-width letters are unchanged. Which forms replace compatibility "
                "characters?",
            ),
            Mistake(
                'normalize(F.trim(F.upper("country_code")), F.lit("NFKC"))',
                "A space remains at the start or the end. `trim` removes only ordinary spaces. "
                "Should it run before or after NFKC?",
            ),
            Mistake(
                'F.trim(normalize("country_code", F.lit("NFKC")))',
                "The letters and spaces are converted, but some letters are still in lower case. "
                "Which function converts them to upper case?",
            ),
        ],
    ),
    ColumnExercise(
        key="loses_detail",
        title="find the names from which NFKC removes information",
        task="""
            Write a condition that is true when `name` contains a compatibility character, so that
            NFKC changes the name more than NFC does. The condition must be false for a name that
            only has separate combining marks.
        """,
        is_condition=True,
        cases=[
            ("Studio M\u00b2", True),
            ("So\ufb01a", True),
            (_HALF_WIDTH_YAMADA, True),
            (_YAMADA, False),
            ("Jose\u0301", False),
            ("Jos\u00e9", False),
            ("\u212bberg", False),
            ("", False),
            (None, False),
        ],
        hints=[
            "Do not compare the NFKC form with the stored name. That comparison also finds the "
            "names that only NFC would change.",
            "Use `!=` to compare two normalization forms of the same name. The operator is the "
            "same in SQL.",
        ],
        solution='normalize("name", F.lit("NFKC")) != normalize("name", F.lit("NFC"))',
        sql_solution=r"normalize(name, 'NFKC') != normalize(name, 'NFC')",
        explanation=(
            "Both forms combine letters with their marks. Their results differ only if NFKC "
            "replaces a compatibility character."
        ),
        mistakes=[
            Mistake(
                'normalize("name", F.lit("NFKC")) != F.col("name")',
                "The condition is also true for names that only have separate combining marks. "
                "Which form should you compare the NFKC form with?",
            ),
            Mistake(
                'F.length(normalize("name", F.lit("NFKC"))) != F.length(normalize("name"))',
                "The condition finds only the names whose length changes. NFKC can replace one "
                "character with one other character. Can you compare the strings instead?",
            ),
            Mistake(
                'normalize("name", F.lit("NFKD")) != normalize("name", F.lit("NFC"))',
                "The condition is also true for names with ordinary accents, as when a "
                "decomposed form is compared with a composed form. Which two forms are both "
                "composed?",
            ),
        ],
    ),
    ColumnExercise(
        key="found",
        title="search names with a query that a user typed",
        task="""
            The columns are `name` and `query`. Write a condition that is true when the name
            contains the query. Ignore differences in letter case and in compatibility characters,
            such as full-width letters and ligatures.

            Do not remove accents, spaces or punctuation. For example, the query `Jose` must not
            find `José`.
        """,
        schema="name string, query string",
        is_condition=True,
        excluded_kinds=["blank", "special case", "dotted i", "capital sharp s"],
        precondition=_has_no_combining_mark,
        cases=[
            ("So\ufb01a Rossi", "sofia", True),
            ("Ken Sato", _FULL_WIDTH_KEN, True),
            (_HALF_WIDTH_YAMADA, _YAMADA[1:], True),
            ("Jose\u0301", "JOS\u00c9", True),
            ("Jos\u00e9", "Jose", False),
            ("\U0001d400nna", "anna", True),
            ("", "Ken", False),
            (None, "Ken", False),
        ],
        hints=[
            "Clean both columns in the same way. Then use `name.contains(query)` in PySpark, or "
            "`contains(name, query)` in SQL.",
            "Use a composed form. In a decomposed form, the first four code points of José are "
            "Jose.",
            'Clean each column with `F.lower(normalize(____, F.lit("NFKC")))`, or with '
            "`lower(normalize(____, 'NFKC'))` in SQL.",
        ],
        solution="""
            name = F.lower(normalize("name", F.lit("NFKC")))
            query = F.lower(normalize("query", F.lit("NFKC")))
            found = name.contains(query)
        """,
        sql_solution=r"contains(lower(normalize(name, 'NFKC')), lower(normalize(query, 'NFKC')))",
        explanation=(
            "NFKC keeps each accent combined with its letter, so `Jose` does not find `José`. "
            "`lower` runs after NFKC, because NFKC converts some symbols to upper-case letters."
        ),
        mistakes=[
            Mistake(
                'F.lower(normalize("name", F.lit("NFKC"))).contains(F.lower("query"))',
                "A query in full-width letters does not find its name. Did you also normalize "
                "the query?",
            ),
            Mistake(
                """
                name = F.lower(normalize("name", F.lit("NFKD")))
                found = name.contains(F.lower(normalize("query", F.lit("NFKD"))))
                """,
                "A query without an accent finds a name with an accent, because a decomposed "
                "form stores the accent after the letter. Which form combines them?",
            ),
            Mistake(
                'F.lower(normalize("name")).contains(F.lower(normalize("query")))',
                "Ligatures and full-width letters do not match ordinary letters. Which form "
                "replaces them?",
            ),
            Mistake(
                'normalize("name", F.lit("NFKC")).contains(normalize("query", F.lit("NFKC")))',
                "The search is case-sensitive, because normalization does not ignore letter "
                "case. Which function do you also need?",
            ),
            Mistake(
                """
                name = normalize(F.lower("name"), F.lit("NFKC"))
                found = name.contains(normalize(F.lower("query"), F.lit("NFKC")))
                """,
                "`lower` does not change a mathematical bold A, and NFKC then converts it to an "
                "upper-case A. Which of the two functions should run first?",
            ),
        ],
    ),
    ColumnExercise(
        key="first_relation",
        is_optional=True,
        title="classify the difference between two names",
        task="""
            The columns `a` and `b` contain names. Write an expression that returns the first label
            in this list that applies:

            1. `"identical"` if the stored names are equal.
            2. `"canonical"` if the names are equal in NFC.
            3. `"compatible"` if the names are equal in NFKC.
            4. `"different"` in all other cases, including when one name or both names are NULL.
        """,
        schema="a string, b string",
        cases=[
            ("Bob", "Bob", "identical"),
            ("Jos\u00e9", "Jose\u0301", "canonical"),
            ("\u1100\u1175\u11b7", "\uae40", "canonical"),
            ("So\ufb01a", "Sofia", "compatible"),
            (_YAMADA, _HALF_WIDTH_YAMADA, "compatible"),
            ("Bob", "BOB", "different"),
            ("", "", "identical"),
            (None, None, "different"),
        ],
        hints=[
            "Write `F.when(condition, value).when(...)`, and end with `.otherwise(value)`. In "
            "SQL, write `CASE WHEN ... THEN ... ELSE ... END`.",
            "Spark uses the first condition that is true, so write the conditions in the order "
            "of the task.",
        ],
        solution="""
            first_relation = (
                F.when(F.col("a") == F.col("b"), "identical")
                .when(normalize("a") == normalize("b"), "canonical")
                .when(normalize("a", F.lit("NFKC")) == normalize("b", F.lit("NFKC")), "compatible")
                .otherwise("different")
            )
        """,
        sql_solution=r"""
            CASE
                WHEN a = b THEN 'identical'
                WHEN normalize(a) = normalize(b) THEN 'canonical'
                WHEN normalize(a, 'NFKC') = normalize(b, 'NFKC') THEN 'compatible'
                ELSE 'different'
            END
        """,
        explanation=(
            "Names that meet one condition also meet the later conditions, so the order matters. "
            "A comparison with NULL is never true, so NULL gets the default label."
        ),
        mistakes=[
            Mistake(
                """
                nfkc = F.lit("NFKC")
                first_relation = (
                    F.when(F.col("a") == F.col("b"), "identical")
                    .when(normalize("a", nfkc) == normalize("b", nfkc), "compatible")
                    .when(normalize("a") == normalize("b"), "canonical")
                    .otherwise("different")
                )
                """,
                "Names that are equal in NFC get the label `compatible`, because they are also "
                "equal in NFKC. Which condition should come first?",
            ),
            Mistake(
                """
                nfkc = F.lit("NFKC")
                first_relation = (
                    F.when(F.col("a") == F.col("b"), "identical")
                    .when(normalize("a") == normalize("b"), "canonical")
                    .when(normalize("a", nfkc) == normalize("b", nfkc), "compatible")
                )
                """,
                "Different names get NULL instead of a label. How do you give a default value "
                "for rows where no condition is true?",
            ),
        ],
    ),
    TableExercise(
        key="for_review",
        is_optional=True,
        title="list the names that are equal only in NFKC",
        task="""
            Before the shop matches names in NFKC, a person should check the names that only NFKC
            makes equal. The table `df` has a column `name`.

            Group the names by their NFKC form. Keep each group that contains at least two names
            that are **different in NFC**. Return the NFKC form of those groups, in a column called
            `key`.
        """,
        starter="""
            def for_review(df):
                return ...
        """,
        tables={
            "df": ExerciseTable(
                "name string",
                [
                    (name,)
                    for name in (
                        *(
                            "Studio M\u00b2",
                            "Studio M2",
                            _YAMADA,
                            _HALF_WIDTH_YAMADA,
                            _FULL_WIDTH_KEN,
                        ),
                        *("Zo\u00eb", "Zoe\u0308", "Bob", "Bob", "", None, None),
                    )
                ],
            )
        },
        expected=ExerciseTable("key", [("Studio M2",), (_YAMADA,)]),
        hints=[
            "Group by the NFKC form. In each group, count the distinct NFC forms.",
            'Use `F.count_distinct(normalize("name"))` inside `agg`, and then `filter`. In SQL, '
            "use `HAVING count(DISTINCT normalize(name)) > 1`.",
        ],
        solution="""
            def for_review(df):
                groups = df.groupBy(normalize("name", F.lit("NFKC")).alias("key"))
                counted = groups.agg(F.count_distinct(normalize("name")).alias("names"))
                return counted.filter(F.col("names") > 1)
        """,
        sql_solution=r"""
            SELECT normalize(name, 'NFKC') AS key
            FROM df
            GROUP BY normalize(name, 'NFKC')
            HAVING count(DISTINCT normalize(name)) > 1
        """,
        explanation=(
            "Names that are equal in NFC are the same text, so nobody needs to check them. "
            "Counting distinct NFC forms counts such names only once."
        ),
        mistakes=[
            Mistake(
                """
                def for_review(df):
                    groups = df.groupBy(normalize("name", F.lit("NFKC")).alias("key"))
                    return groups.agg(F.count_distinct("name").alias("n")).filter("n > 1")
                """,
                "The result includes groups whose spellings are all equal in NFC. How can you "
                "count those spellings as one name?",
            ),
            Mistake(
                """
                def for_review(df):
                    groups = df.groupBy(normalize("name", F.lit("NFKC")).alias("key"))
                    return groups.count().filter("count > 1")
                """,
                "The result includes names that are repeated with the same spelling. Are you "
                "counting rows, or distinct names?",
            ),
        ],
    ),
]

PREDICTIONS = [
    Prediction(
        key="power",
        question=(
            "This text is ten to the power of three, written with a superscript. What is its "
            "NFKC form?"
        ),
        code=r'normalize(F.lit("10\N{SUPERSCRIPT THREE}"), F.lit("NFKC"))',
        options=[
            Option(
                "10\u00b3",
                "NFC keeps the superscript. NFKC replaces it, because it is a compatibility "
                "character.",
            ),
            Option(
                "10^3",
                "This result would keep the meaning, but NFKC only replaces the superscript with "
                "an ordinary digit.",
            ),
            Option(
                "103",
                "NFKC replaces the superscript with an ordinary 3, so the text no longer means "
                "one thousand.",
            ),
            Option("1000", "Normalization replaces characters. It does not calculate values."),
        ],
    ),
    Prediction(
        key="acute",
        question=(
            "Liam D\u00b4Arcy typed an acute accent, U+00B4, instead of an apostrophe. This code "
            "applies NFKC to his surname, splits the result at each space, and counts the parts. "
            "How many parts are there?"
        ),
        code=r'F.size(F.split(normalize(F.lit("D\u00b4Arcy"), F.lit("NFKC")), " "))',
        options=[
            Option(
                1,
                "There would be one part if NFKC kept the accent, or converted it to an "
                "apostrophe. NFKC does neither.",
            ),
            Option(
                2,
                "NFKC converts U+00B4 to a space and a combining accent, so the surname has two "
                "parts.",
            ),
        ],
    ),
    Prediction(
        key="ae",
        question=(
            "The letter æ in Kjær looks like a ligature of a and e. What is the NFKD form of "
            "this name?"
        ),
        code='normalize(F.lit("Kj\u00e6r"), F.lit("NFKD"))',
        options=[
            Option(
                "Kj\u00e6r",
                "Unicode defines æ as a separate letter, not as a ligature, so no form changes it.",
            ),
            Option(
                "Kjaer",
                "People often write æ as ae, but that is a spelling convention and not a part of "
                "normalization.",
            ),
            Option("Kjar", "Normalization does not replace æ with a similar ASCII letter."),
        ],
    ),
]
