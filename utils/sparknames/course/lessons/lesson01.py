"""Exercises and predictions of lesson 01, "Case and spaces"."""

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
        key="quiet_name",
        title="convert a name to lower case and trim it",
        task="""
            Write an expression that returns `name` in lower case, with no spaces at the start or
            end. The check runs your expression on its own test names.
        """,
        starter="""
            # You can pass one function's result to another, as in F.ltrim(F.upper("name")).
            quiet_name = ...
        """,
        excluded_kinds=WHITE_SPACE_KINDS,
        cases=[
            (" Alice Smith  ", "alice smith"),
            ("BOB JONES", "bob jones"),
            ("  Mary  Ann Lee", "mary  ann lee"),
            ("ИВАН ПЕТРОВ ", "иван петров"),
            (" 김민준 ", "김민준"),
            ("", ""),
            (None, None),
        ],
        hints=[
            "`lower` changes the letter case, and `trim` removes the spaces at both ends.",
            (
                'Pass the result of one function to the other: `F.trim(F.____("name"))`, or '
                "`trim(____(name))` in SQL."
            ),
        ],
        solution='F.trim(F.lower("name"))',
        sql_solution=r"trim(lower(name))",
        explanation=(
            "`lower` changes only letters, and `trim` removes only spaces. So you can apply them "
            "in either order."
        ),
        mistakes=[
            Mistake(
                'F.lower("name")',
                "The case is right. The spaces at the ends remain. Which function removes them?",
            ),
            Mistake(
                'F.trim("name")',
                "Your answer removes the spaces but keeps the upper-case letters. Which function "
                "converts them to lower case?",
            ),
            Mistake(
                'F.ltrim(F.lower("name"))',
                "Your answer removes spaces only at the start. Which function removes them at "
                "both ends?",
            ),
            Mistake(
                'F.trim(F.upper("name"))',
                "Your answer returns upper case. Which function returns lower case?",
            ),
            Mistake(
                'F.replace(F.lower("name"), F.lit(" "), F.lit(""))',
                "Your answer also removes the spaces between words. Which function removes "
                "spaces only at the ends?",
            ),
        ],
    ),
    ColumnExercise(
        key="is_british",
        title="test a country code",
        task="""
            Write a condition that is true when `country_code` is `GB`. Ignore letter case, and
            ignore spaces at the start and end. The comparison operator is `==` in PySpark and `=`
            in SQL.
        """,
        schema="country_code string",
        is_condition=True,
        excluded_kinds=WHITE_SPACE_KINDS,
        cases=[
            ("GB", True),
            ("gb ", True),
            (" GB ", True),
            ("Gb", True),
            ("GBR", False),
            ("G B", False),
            ("日本", False),
            ("", False),
            (None, False),
        ],
        hints=[
            "Clean the code with `upper` and `trim`, and then compare the result with `GB`.",
            'Complete `F.trim(F.upper(____)) == "GB"`.',
            "In SQL, complete `trim(upper(____)) = 'GB'`.",
        ],
        solution='F.trim(F.upper("country_code")) == "GB"',
        sql_solution=r"trim(upper(country_code)) = 'GB'",
        explanation=(
            "After cleaning, each code has only one spelling, so one comparison is enough."
        ),
        mistakes=[
            Mistake(
                'F.col("country_code") == "GB"',
                "Your condition is true only for the exact text `GB`. Which two functions must "
                "clean the code before the comparison?",
            ),
            Mistake(
                'F.upper("country_code") == "GB"',
                "Your condition ignores letter case, but not spaces. Which function removes the "
                "spaces?",
            ),
            Mistake(
                'F.trim("country_code") == "GB"',
                "Your condition ignores spaces, but not letter case. Which function converts "
                "`gb` to `GB`?",
            ),
            Mistake(
                'F.trim(F.lower("country_code")) == "GB"',
                "Your condition is not true for any row, even for `GB`. Do both sides of the "
                "comparison have the same letter case?",
            ),
        ],
    ),
    ColumnExercise(
        key="same_email",
        title="compare two e-mail addresses",
        task="""
            The columns `typed` and `stored` each contain an e-mail address. Write a condition that
            is true when the two addresses are equal. In both columns, ignore letter case and spaces
            at the start and end. Two missing addresses (NULL) must not count as equal.
        """,
        schema="typed string, stored string",
        is_condition=True,
        edge_case_set="email",
        excluded_kinds=[*WHITE_SPACE_KINDS, "blank", "special case", "dotted i", "ligatures"],
        cases=[
            ("ana@example.com", "ana@example.com", True),
            (" Ana@Example.com", "ana@example.com", True),
            ("bob@example.com", "BOB@EXAMPLE.COM", True),
            ("li@example.org", "li@example.org  ", True),
            ("ОЛЯ@example.com ", " оля@example.com", True),
            ("ana@example.com", "ana@example.org", False),
            ("", "ana@example.com", False),
            (None, "ana@example.com", False),
            (None, None, False),
        ],
        hints=[
            "Both columns can contain upper-case letters and extra spaces, so clean both columns.",
            (
                "Apply `trim` and `lower` to `typed` and to `stored`. Compare the results with "
                "`==`, or with `=` in SQL."
            ),
        ],
        solution='F.lower(F.trim("typed")) == F.lower(F.trim("stored"))',
        sql_solution=r"lower(trim(typed)) = lower(trim(stored))",
        explanation=(
            "The solution cleans both sides in the same way. If an address is NULL, the "
            "comparison returns NULL, and a filter drops that row."
        ),
        mistakes=[
            Mistake(
                'F.lower(F.trim("typed")) == F.col("stored")',
                "Your condition cleans only `typed`. What happens if `stored` has upper-case "
                "letters or extra spaces?",
            ),
            Mistake(
                'F.col("typed") == F.lower(F.trim("stored"))',
                "Your condition cleans only `stored`. What happens if `typed` has upper-case "
                "letters or extra spaces?",
            ),
            Mistake(
                'F.lower("typed") == F.lower("stored")',
                "Your condition ignores letter case, but not spaces. Which function removes the "
                "spaces?",
            ),
            Mistake(
                'F.lower(F.trim("typed")).eqNullSafe(F.lower(F.trim("stored")))',
                "Your condition is true when both addresses are NULL. Which comparison operator "
                "returns NULL in that case?",
            ),
        ],
    ),
    ColumnExercise(
        key="stripped",
        title="trim four kinds of white space",
        task=r"""
            Remove these characters from both ends of `name`: the ordinary space, the tab, the
            no-break space (U+00A0), and the ideographic space (U+3000). The ideographic space is
            the wide space of Japanese and Chinese text. You can write it as `\u3000` in a Python or
            SQL string. Remove no other characters, and do not change the text between the ends.
        """,
        cases=[
            (" Alice Smith  ", "Alice Smith"),
            ("\tMaria Silva", "Maria Silva"),
            ("Anna\u00a0Nowak\u00a0", "Anna\u00a0Nowak"),
            ("\u3000山田\u3000太郎\u3000", "山田\u3000太郎"),
            (" \t Omar Haddad\u00a0 ", "Omar Haddad"),
            ("\t", ""),
            ("", ""),
            (None, None),
        ],
        hints=[
            (
                "The second argument of `F.trim` lists the characters to remove. Put that string "
                "inside `F.lit`. In SQL, write `trim(BOTH 'characters' FROM name)`."
            ),
            (
                "The list replaces the default, so it must contain all four characters, "
                "including the ordinary space."
            ),
        ],
        solution=r'F.trim("name", F.lit(" \t\N{NO-BREAK SPACE}\N{IDEOGRAPHIC SPACE}"))',
        sql_solution=r"trim(BOTH ' \t\u00A0\u3000' FROM name)",
        explanation=(
            "At each end, `trim` removes characters until it reaches a character that is not in "
            "the list. The order of the list does not matter."
        ),
        mistakes=[
            Mistake(
                'F.trim("name")',
                "Your answer removes only the ordinary space. How do you give `trim` a list of "
                "characters to remove?",
            ),
            Mistake(
                r'F.trim("name", F.lit(" \t\N{NO-BREAK SPACE}"))',
                "Your answer keeps the ideographic space, U+3000. Is that character in your list?",
            ),
            Mistake(
                r'F.trim("name", F.lit("\t\N{NO-BREAK SPACE}\N{IDEOGRAPHIC SPACE}"))',
                "Your answer keeps ordinary spaces. Your list replaces the default of `trim`, so "
                "which character must you add?",
            ),
            Mistake(
                r'F.trim(F.translate("name", "\t\u00a0\u3000", "   "))',
                "Your answer also changes the white space between words. Which function changes "
                "only the ends of a string?",
            ),
            Mistake(
                r'F.trim("name", " \t\N{NO-BREAK SPACE}\N{IDEOGRAPHIC SPACE}")',
                "Spark read your list of characters as a column name. Which function makes a "
                "Column from a constant string?",
            ),
        ],
    ),
    TableExercise(
        key="per_country",
        title="count customers by country",
        task="""
            The table `df` has a column `country_code`. Return one row for each country, with two
            columns: `country` is the code, trimmed and in upper case, and `count` is the number of
            rows. Omit the codes that are NULL, empty or only spaces. In PySpark, complete the
            function.
        """,
        starter="""
            def per_country(df):
                return ...
        """,
        excluded_kinds=WHITE_SPACE_KINDS,
        tables={
            "df": ExerciseTable(
                "id int, country_code string",
                [*enumerate(["US", " us", "us ", "gb", "GB", "日本", "  ", "", None], start=1)],
            )
        },
        expected=ExerciseTable("country, count", [("US", 3), ("GB", 2), ("日本", 1)]),
        hints=[
            (
                "Use three steps: add the cleaned code as a column, filter the rows, and then "
                "group and count."
            ),
            (
                'After trimming, a code that had only spaces is `""`. The condition `!= ""` is '
                "not true for that code, and it is not true for NULL."
            ),
            (
                'End with `.groupBy("country").count()`. In SQL, select `count(*) AS count`, and '
                "end with `GROUP BY country`."
            ),
        ],
        solution="""
            def per_country(df):
                cleaned = df.withColumn("country", F.trim(F.upper("country_code")))
                return cleaned.filter(F.col("country") != "").groupBy("country").count()
        """,
        sql_solution=r"""
            SELECT trim(upper(country_code)) AS country, count(*) AS count
            FROM df
            WHERE trim(country_code) != ''
            GROUP BY country
        """,
        is_optional=True,
        explanation=(
            'The condition `!= ""` is false for an empty code, and NULL for a missing code. The '
            "filter drops the row in both cases."
        ),
        mistakes=[
            Mistake(
                """
                def per_country(df):
                    return df.groupBy(F.trim(F.upper("country_code")).alias("country")).count()
                """,
                "Your result has a group for NULL and a group for the empty string. How do you "
                "remove those rows before you group?",
            ),
            Mistake(
                """
                def per_country(df):
                    cleaned = df.withColumn("country", F.trim(F.upper("country_code")))
                    return cleaned.dropna().groupBy("country").count()
                """,
                "Your result omits NULL, but it has a group for the empty string. Which "
                "condition removes both?",
            ),
            Mistake(
                """
                def per_country(df):
                    given = df.filter(F.col("country_code") != "")
                    return given.groupBy(F.trim(F.upper("country_code")).alias("country")).count()
                """,
                "Your result counts the codes that consist only of spaces. Does your filter test "
                "the code before or after trimming?",
            ),
        ],
    ),
]

PREDICTIONS = [
    Prediction(
        key="order",
        question=(
            "Cleaning often uses both `upper` and `trim`. This code applies them in both orders. "
            "Are the two results equal?"
        ),
        code="""
            name = F.lit(" mary  ann ")
            F.trim(F.upper(name)) == F.upper(F.trim(name))
        """,
        options=[
            Option(
                False,
                "Neither function changes the spaces between words, so both orders keep the two "
                "inner spaces.",
                label="false: one order loses the inner spaces",
            ),
            Option(
                True,
                "`upper` changes only letters, and `trim` removes only the spaces at the ends.",
                label="true: both give the same string",
            ),
            Option(None, "A comparison returns NULL only if one of its sides is NULL."),
        ],
    ),
    Prediction(
        key="tab",
        question="This name starts with a tab and ends with a space. What does `trim` return?",
        code=r'F.trim(F.lit("\tMaria "))',
        options=[
            Option(
                "Maria",
                "Python's `strip` returns this result. Spark's `trim` does not remove a tab.",
            ),
            Option(
                "\tMaria", "`trim` removes the ordinary space, and it keeps all other white space."
            ),
            Option(
                "\tMaria ",
                "`trim` handles each end separately. It stops at the tab at the start, but it "
                "still removes the space at the end.",
            ),
        ],
    ),
    Prediction(
        key="sharp_s",
        question=(
            "The German letter ß, called sharp s, is a lower-case letter. What does this "
            "expression return?"
        ),
        code='F.lower(F.upper(F.lit("Strau\u00df")))',
        options=[
            Option(
                "strauss",
                "`upper` replaces ß with SS, and `lower` then converts SS to ss.",
            ),
            Option(
                "strau\u00df",
                "`lower` alone returns this result. Here `upper` runs first, and it replaces ß "
                "with SS.",
            ),
            Option(
                "straus",
                "This result has the original length, but `upper` replaces ß with two letters.",
            ),
        ],
    ),
]
