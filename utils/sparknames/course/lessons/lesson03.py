"""Exercises and predictions of lesson 03, "How long is a name?"."""

from sparknames.course.grading import (
    WHITE_SPACE_KINDS,
    ColumnExercise,
    ExerciseTable,
    Mistake,
    Option,
    Prediction,
    TableExercise,
)

EXERCISES = [
    ColumnExercise(
        key="padding",
        title="count the spaces at the ends of a name",
        task="""
            Return the total number of ordinary spaces at the start and at the end of `name`.
        """,
        starter="""
            # You can subtract one Column from another with the - operator.
            padding = ...
        """,
        cases=[
            (" Alice Smith  ", 3),
            ("BOB JONES", 0),
            ("Mary  Ann Lee ", 1),
            ("  김민준", 2),
            ("   ", 3),
            ("", 0),
            (None, None),
        ],
        hints=[
            "`trim` removes exactly the spaces that you need to count.",
            "Subtract the length of the trimmed name from the length of `name`.",
        ],
        solution='F.length("name") - F.length(F.trim("name"))',
        sql_solution=r"length(name) - length(trim(name))",
        explanation=(
            "`trim` removes only the spaces at the ends, so the difference between the two "
            "lengths is the number of those spaces."
        ),
        mistakes=[
            Mistake(
                'F.length(F.trim("name")) - F.length("name")',
                "Your counts are negative. Which of the two lengths is larger?",
            ),
            Mistake(
                'F.length("name") - F.length(F.replace("name", F.lit(" "), F.lit("")))',
                "Your answer also counts the spaces between words. Which function removes spaces "
                "only at the ends?",
            ),
            Mistake(
                'F.length(F.trim("name"))',
                "Your answer returns the length after trimming. How many characters did `trim` "
                "remove?",
            ),
        ],
    ),
    ColumnExercise(
        key="needs_review",
        title="find the invalid country codes",
        task="""
            Write a condition that is true when `country_code` is NULL, or when its length after
            trimming is not 2. In PySpark, the operator for "or" is `|`, and each comparison needs
            its own parentheses, as in `(a > 1) | (b > 1)`. In SQL, the operator is `OR`.
        """,
        schema="country_code string",
        is_condition=True,
        excluded_kinds=[*WHITE_SPACE_KINDS, "decomposed"],
        cases=[
            ("US", False),
            (" gb ", False),
            ("USA", True),
            ("U ", True),
            ("РУС", True),
            ("  ", True),
            ("", True),
            (None, True),
        ],
        hints=[
            "First test whether the length of the trimmed code is `!= 2`.",
            (
                "For a NULL code, that test returns NULL, which is not true. Add the test "
                '`F.col("country_code").isNull()`, or `country_code IS NULL` in SQL.'
            ),
        ],
        solution='(F.length(F.trim("country_code")) != 2) | F.col("country_code").isNull()',
        sql_solution=r"length(trim(country_code)) != 2 OR country_code IS NULL",
        explanation=(
            "For a NULL code, both `== 2` and `!= 2` return NULL. So the condition needs a "
            "separate test for NULL."
        ),
        mistakes=[
            Mistake(
                'F.length(F.trim("country_code")) != 2',
                "Your condition is not true for a NULL code, because a comparison with NULL "
                "returns NULL. Which test finds NULL?",
            ),
            Mistake(
                '(F.length("country_code") != 2) | F.col("country_code").isNull()',
                "Your condition counts the spaces around the code. Which function must you apply "
                "before `length`?",
            ),
            Mistake(
                '(F.length(F.trim("country_code")) > 2) | F.col("country_code").isNull()',
                "Your condition finds codes that are too long, but not codes that are too short. "
                "Which operator finds both?",
            ),
        ],
    ),
    TableExercise(
        key="too_big",
        title="find the names that exceed a byte limit",
        task="""
            A delivery company can store at most 20 bytes of UTF-8 for a name. Return the rows of
            `df` whose `name` needs more than 20 bytes. Add a column `excess` with the number of
            bytes above that limit. In PySpark, complete the function.
        """,
        starter="""
            def too_big(df):
                return ...
        """,
        tables={
            "df": ExerciseTable(
                "name string",
                [
                    ("Alice Smith",),
                    ("Alexandra Richardson",),
                    ("Christopher Livingstone",),
                    ("Иван Петров",),
                    ("प्रिया सिंह",),
                    ("김민준",),
                    ("",),
                    (None,),
                ],
            )
        },
        expected=ExerciseTable(
            "name, excess", [("Christopher Livingstone", 3), ("Иван Петров", 1), ("प्रिया सिंह", 11)]
        ),
        hints=[
            "The limit is in bytes, so measure each name with `octet_length`.",
            (
                "Add `excess` with `withColumn`, and then keep the rows where `excess` is "
                "greater than 0. In SQL, select `... AS excess`, and test the number of bytes in "
                "`WHERE`."
            ),
        ],
        solution="""
            def too_big(df):
                measured = df.withColumn("excess", F.octet_length("name") - 20)
                return measured.filter(F.col("excess") > 0)
        """,
        sql_solution=r"""
            SELECT *, octet_length(name) - 20 AS excess FROM df WHERE octet_length(name) > 20
        """,
        explanation=(
            "`octet_length` counts bytes, and `length` does not. For example, the Russian and "
            "the Hindi test name both have 11 code points, but they need 21 and 31 bytes."
        ),
        mistakes=[
            Mistake(
                """
                def too_big(df):
                    return df.withColumn("excess", F.length("name") - 20).filter("excess > 0")
                """,
                "Your answer counts code points. Which function counts bytes?",
            ),
            Mistake(
                """
                def too_big(df):
                    measured = df.withColumn("excess", F.octet_length("name") - 20)
                    return measured.filter("excess >= 0")
                """,
                "Your result includes names of exactly 20 bytes, but those names fit. Which "
                "comparison excludes them?",
            ),
        ],
    ),
    ColumnExercise(
        key="badge",
        title="take the first three graphemes of a name",
        task="""
            A name badge can show three graphemes. Trim `name`, and return its first three
            graphemes. If the name has fewer graphemes, return the whole trimmed name. In a pattern,
            `{1,3}` repeats the previous item one to three times. The check does not test joined
            consonants, which an optional section below explains.
        """,
        excluded_kinds=[*WHITE_SPACE_KINDS, "conjuncts"],
        cases=[
            (" Alice Smith  ", "Ali"),
            ("Zoe\u0308 Martin", "Zoe\u0308"),
            ("E\u0301mile", "E\u0301mi"),
            ("\u1ecc\u0300\u1e63un", "\u1ecc\u0300\u1e63u"),
            ("सुनीता राव", "सुनीता"),
            ("Li", "Li"),
            ("", ""),
            (None, None),
        ],
        hints=[
            (
                r"`\X` matches one grapheme, and `regexp_extract` with the last argument 0 "
                "returns the whole match."
            ),
            r'Apply the pattern `r"^\X{1,3}"` to the trimmed name.',
            r"In SQL, write the pattern as `r'^\X{1,3}'`.",
        ],
        solution=r"""
            # Java's \X ends after a virama, so `joined` also matches the consonant after it.
            joined = r"(?<=[\u094d\u09cd\u0acd\u0b4d\u0c4d\u0d4d])(?=\p{L})\X"
            badge = F.regexp_extract(F.trim("name"), r"^(\X(" + joined + ")*){1,3}", 0)
        """,
        sql_solution=r"""
            regexp_extract(
              trim(name),
              r'^(\X((?<=[\u094d\u09cd\u0acd\u0b4d\u0c4d\u0d4d])(?=\p{L})\X)*){1,3}',
              0
            )
        """,
        explanation=(
            r"`\X` matches a letter together with its marks. The short pattern `^\X{1,3}` is "
            "correct for most scripts, and it passes the check. The longer pattern in this "
            "solution also keeps joined consonants together in six scripts of India. It "
            "continues a grapheme if a virama, the mark that joins consonants, is followed by a "
            "letter."
        ),
        mistakes=[
            Mistake(
                'F.substring(F.trim("name"), 1, 3)',
                "Your answer takes three code points, but a letter with a separate accent has "
                "two. Which pattern matches a whole grapheme?",
            ),
            Mistake(
                r'F.regexp_extract(F.trim("name"), r"^\X{3}", 0)',
                "Your answer returns the empty string for a name with fewer than three "
                "graphemes. How do you match one to three graphemes?",
            ),
            Mistake(
                r'F.regexp_extract("name", r"^\X{1,3}", 0)',
                "Your answer counts the spaces at the start of a name as graphemes. Which "
                "function must you apply first?",
            ),
        ],
    ),
]

PREDICTIONS = [
    Prediction(
        key="what_length_counts",
        question=(
            "`COMBINING DIAERESIS` adds two dots to the previous letter, so this string is "
            "displayed as Zoë. What does `length` return?"
        ),
        code=r'F.length(F.lit("Zoe\N{COMBINING DIAERESIS}"))',
        options=[
            Option(3, "A reader sees three letters, but `length` counts the two dots separately."),
            Option(
                4,
                "`length` counts Unicode characters, called code points. The two dots are a "
                "separate code point.",
            ),
            Option(
                5, "The string needs 5 bytes, but `length` does not count the bytes of a string."
            ),
        ],
    ),
    Prediction(
        key="emoji_initial",
        question=(
            "These two code points are displayed as one emoji: a thumb with a brown skin tone. "
            "What does `substring` return?"
        ),
        code=r"""
            thumb = F.lit("\N{THUMBS UP SIGN}\N{EMOJI MODIFIER FITZPATRICK TYPE-4}")
            F.substring(thumb, 1, 1)
        """,
        options=[
            Option(
                "\U0001f44d",
                "`substring` counts code points, as `length` does. The skin tone is the second "
                "code point.",
                label="The thumb without its skin tone",
            ),
            Option(
                "\U0001f44d\U0001f3fd",
                "The whole emoji is one grapheme, but it has two code points, and `substring` "
                "takes only the first.",
                label="The thumb with its skin tone",
            ),
            Option(
                "\ufffd",
                "A function that counts bytes could return a part of a code point. `substring` "
                "always returns whole code points.",
                label="A broken character",
            ),
        ],
    ),
]
