"""Exercises and predictions of lesson 08, "One customer, one key"."""

from sparknames.course.grading import (
    ColumnExercise,
    ExerciseTable,
    Mistake,
    Option,
    Prediction,
    TableExercise,
)

_INPUT_TABLES = {
    "shop": ExerciseTable(
        "shop_id int, name string",
        [
            (1, "Zoe\u0308 Martin"),
            (2, " BOB JONES"),
            (3, "José Peña"),
            (4, "ｺﾞﾄｳ"),
            (5, "Пётр"),
            (6, ""),
            (7, None),
            (8, "मीना"),
            (9, "Nils Hägg"),
        ],
    ),
    "club": ExerciseTable(
        "club_id int, name string",
        [
            (11, "Zoë Martin"),
            (12, "Bob Jones"),
            (13, "Jose Pena"),
            (14, "ゴトウ"),
            (15, "Петр"),
            (16, " "),
            (17, None),
            (18, "मोना"),
            (19, "NILS HÄGG"),
            (20, "Nils Hagg"),
        ],
    ),
}

EXERCISES = [
    ColumnExercise(
        key="or_null",
        title="give NULL for a missing name",
        task=r"""
            Return `name` unchanged if it contains a letter or a digit. Otherwise return NULL. The
            pattern `[\p{L}\p{N}]` matches a letter or a digit of any script.
        """,
        starter="""
            # F.when(condition, value) gives NULL wherever the condition is not true.
            or_null = ...
        """,
        cases=[
            ("bob jones", "bob jones"),
            ("o'shea", "o'shea"),
            ("김민준", "김민준"),
            ("42", "42"),
            ("-", None),
            ("???", None),
            ("", None),
            (None, None),
        ],
        hints=[
            'The condition is `F.col("name").rlike(...)`, with the pattern in a raw '
            "string. In SQL it is `name RLIKE r'...'`.",
            'Use `F.when(condition, F.col("name"))` without `otherwise`. In SQL, use '
            "`CASE WHEN condition THEN name END` without `ELSE`.",
        ],
        solution=r'F.when(F.col("name").rlike(r"[\p{L}\p{N}]"), F.col("name"))',
        sql_solution=r"CASE WHEN name RLIKE r'[\p{L}\p{N}]' THEN name END",
        explanation=(
            "A placeholder contains no letter or digit, so it becomes NULL. A NULL key "
            "joins no row."
        ),
        mistakes=[
            Mistake(
                'F.nullif("name", F.lit(""))',
                "The empty string becomes NULL, but a placeholder such as `-` does not. How "
                "can you test that the name contains a letter or a digit?",
            ),
            Mistake(
                r'F.when(F.col("name").rlike(r"\w"), F.col("name"))',
                "Only ASCII letters and digits are recognized, so names in other scripts "
                "become NULL. Which pattern matches a letter of any script?",
            ),
            Mistake(
                r'F.when(F.col("name").rlike(r"[\p{L}\p{N}]"), "name")',
                'Every name became the text "name". How do you refer to the column `name` instead?',
            ),
            Mistake(
                r'F.when(F.col("name").rlike(r"[\p{L}\p{N}]"), F.col("name")).otherwise("")',
                "A missing name became the empty string, and empty strings join each other. "
                "Which value joins no row?",
            ),
        ],
    ),
    ColumnExercise(
        key="same_name",
        title="compare two names by their keys",
        task=r"""
            Return true if the columns `a` and `b` contain the same name. Apply these rules to both:

            - Ignore letter case, format characters and the differences that NFKC removes.
            - Ignore white space at both ends, and treat any white space between words as one space.
            - Treat `\u2019` and `\u00b4` as `'`. Treat `\u2011` and `\u2013` as `-`.
            - Names that differ in an accent or in other punctuation are different.
            - A value without a letter or a digit is not equal to any value.
        """,
        starter="""
            def same_name(a, b):
                return ...
        """,
        schema="a string, b string",
        is_condition=True,
        excluded_kinds=["dotted i", "capital sharp s", "other invisibles", "rare punctuation"],
        cases=[
            ("Zoe\u0308 Martin", "Zoë Martin", True),
            ("Jörg Heß", " JÖRG\tHESS", True),
            ("ｺﾞﾄｳ ｹﾝ", "ゴトウ\u3000ケン", True),
            ("\ufeffОльга", "Ольга\u200b", True),
            ("O\u2019Shea", "O'Shea", True),
            ("O'Shea", "O\u00b4Shea", True),
            ("Lloyd\u2013Hale", "Lloyd-Hale", True),
            ("\U0001d400nna", "anna", True),
            ("Peña", "Pena", False),
            ("मीना", "मोना", False),
            ("-", "-", False),
            ("", " ", False),
            (None, None, False),
        ],
        hints=[
            "Compute the same key for `a` and for `b`, and compare the two keys. In "
            "PySpark, write a second function that makes the key of one Column. In SQL, "
            "write the expression twice.",
            "Use this order: remove format characters, replace punctuation, normalize to "
            "NFKC, apply `upper`, clean the spaces, and test for a letter or a digit.",
        ],
        solution=r"""
            def build_key(key):
                key = F.regexp_replace(key, r"\p{Cf}", "")
                key = F.translate(key, "\u2019\u00b4\u2011\u2013", "''--")
                key = normalize(key, F.lit("NFKC"))
                key = F.upper(key)
                key = F.trim(F.regexp_replace(key, r"(?U)\s+", " "))
                key = F.when(key.rlike(r"[\p{L}\p{N}]"), key)
                return key


            def same_name(a, b):
                return build_key(a) == build_key(b)
        """,
        sql_solution=r"""
            trim(regexp_replace(upper(normalize(
              translate(regexp_replace(a, r'\p{Cf}', ''), '\u2019\u00b4\u2011\u2013', "''--"),
              'NFKC')), r'(?U)\s+', ' '))
            = trim(regexp_replace(upper(normalize(
              translate(regexp_replace(b, r'\p{Cf}', ''), '\u2019\u00b4\u2011\u2013', "''--"),
              'NFKC')), r'(?U)\s+', ' '))
            AND normalize(a, 'NFKC') RLIKE r'[\p{L}\p{N}]'
        """,
        explanation=(
            "Both names must go through the same steps. This key also treats the Turkish "
            "letter ı as equal to i. `match_key` treats them as different."
        ),
        mistakes=[
            Mistake(
                r"""
                def build_key(key):
                    key = F.regexp_replace(key, r"\p{Cf}", "")
                    key = F.translate(key, "\u2019\u00b4\u2011\u2013", "''--")
                    key = normalize(key, F.lit("NFKC"))
                    key = F.upper(key)
                    key = F.trim(F.regexp_replace(key, r"(?U)\s+", " "))
                    return key


                def same_name(a, b):
                    return build_key(a) == build_key(b)
                """,
                "Real names are compared correctly, but two placeholders or blanks count as "
                "the same name. Which step gives NULL for a value without a letter or a "
                "digit?",
            ),
            Mistake(
                r"""
                def build_key(key):
                    key = F.regexp_replace(key, r"\p{Cf}", "")
                    key = normalize(key, F.lit("NFKC"))
                    key = F.translate(key, "\u2019\u00b4\u2011\u2013", "''--")
                    key = F.upper(key)
                    key = F.trim(F.regexp_replace(key, r"(?U)\s+", " "))
                    key = F.when(key.rlike(r"[\p{L}\p{N}]"), key)
                    return key


                def same_name(a, b):
                    return build_key(a) == build_key(b)
                """,
                "A name with `´` does not match the same name with an apostrophe, because "
                "NFKC turns `´` into a space and an accent. Which step must come before NFKC?",
            ),
            Mistake(
                r"""
                def build_key(key):
                    key = F.regexp_replace(key, r"\p{Cf}", "")
                    key = F.translate(key, "\u2019\u00b4\u2011\u2013", "''--")
                    key = F.upper(key)
                    key = normalize(key, F.lit("NFKC"))
                    key = F.trim(F.regexp_replace(key, r"(?U)\s+", " "))
                    key = F.when(key.rlike(r"[\p{L}\p{N}]"), key)
                    return key


                def same_name(a, b):
                    return build_key(a) == build_key(b)
                """,
                "NFKC can produce small letters, and they are not converted to capitals. "
                "Which must come first, NFKC or `upper`?",
            ),
            Mistake(
                r"""
                def build_key(key):
                    key = F.translate(key, "\u2019\u00b4\u2011\u2013", "''--")
                    key = normalize(key, F.lit("NFKC"))
                    key = F.upper(key)
                    key = F.trim(F.regexp_replace(key, r"(?U)\s+", " "))
                    key = F.when(key.rlike(r"[\p{L}\p{N}]"), key)
                    return key


                def same_name(a, b):
                    return build_key(a) == build_key(b)
                """,
                "Names that differ only in a format character count as different. Which step "
                "removes a zero-width space?",
            ),
            Mistake(
                r"""
                def build_key(key):
                    key = F.regexp_replace(key, r"\p{Cf}", "")
                    key = F.translate(key, "\u2019\u00b4\u2011\u2013", "''--")
                    key = normalize(key, F.lit("NFKC"))
                    key = F.upper(key)
                    key = F.trim(F.regexp_replace(key, r"(?U)\s+", " "))
                    key = F.when(key.rlike(r"[\p{L}\p{N}]"), key)
                    return key


                def same_name(a, b):
                    return build_key(a) == b
                """,
                "Only `a` was converted to a key. Did you apply the same steps to `b`?",
            ),
            Mistake(
                r"""
                def build_key(key):
                    key = F.regexp_replace(key, r"\p{Cf}", "")
                    key = F.translate(key, "\u2019\u00b4\u2011\u2013", "''--")
                    key = normalize(key, F.lit("NFKC"))
                    key = F.lower(key)
                    key = F.trim(F.regexp_replace(key, r"(?U)\s+", " "))
                    key = F.when(key.rlike(r"[\p{L}\p{N}]"), key)
                    return key


                def same_name(a, b):
                    return build_key(a) == build_key(b)
                """,
                "ß does not match SS. Which case function gives both the same spelling? Use "
                "only that function: if you nest two case functions, Spark runs the outer one "
                "and skips the inner one.",
            ),
        ],
    ),
    TableExercise(
        key="with_club",
        title="join the lists and keep every shop row",
        task="""
            The tables are `shop(shop_id, name)` and `club(club_id, name)`. Return the columns
            `shop_id` and `club_id` for the rows that have the same `match_key`. Also return each
            shop row that has no match, with NULL as its `club_id`.
        """,
        starter="""
            def with_club(shop, club):
                return ...
        """,
        tables=_INPUT_TABLES,
        expected=ExerciseTable(
            "shop_id, club_id",
            [
                (1, 11),
                (2, 12),
                (4, 14),
                (9, 19),
                *((unmatched_id, None) for unmatched_id in (3, 5, 6, 7, 8)),
            ],
        ),
        hints=[
            "The join condition compares `match_key(shop.name)` with `match_key(club.name)`.",
            'A left join keeps the shop rows that have no partner. Pass `"left"` as the '
            "third argument of `join`, or write `LEFT JOIN` in SQL.",
        ],
        solution="""
            def with_club(shop, club):
                return shop.join(club, match_key(shop.name) == match_key(club.name), "left")
        """,
        sql_solution=r"""
            SELECT shop_id, club_id
            FROM shop LEFT JOIN club ON match_key(shop.name) = match_key(club.name)
        """,
        explanation=(
            "A left join keeps every shop row. Two NULL keys are not equal in a join, so "
            "rows without a name get no partner."
        ),
        mistakes=[
            Mistake(
                """
                def with_club(shop, club):
                    return shop.join(club, match_key(shop.name) == match_key(club.name))
                """,
                "The pairs are correct, but the shop rows without a partner are missing. "
                "Which type of join keeps them?",
            ),
            Mistake(
                """
                def with_club(shop, club):
                    return shop.join(club, match_key(shop.name) == club.name, "left")
                """,
                "The key of the shop's name is compared with the club's unchanged name. Which "
                "function must you apply to both names?",
            ),
            Mistake(
                """
                def with_club(shop, club):
                    same = match_key(shop.name).eqNullSafe(match_key(club.name))
                    return shop.join(club, same, "left")
                """,
                "Rows with NULL keys are joined to each other, although they may be different "
                "people. Which comparison never joins two NULLs?",
            ),
            Mistake(
                """
                def with_club(shop, club):
                    return shop.join(club, loose_key(shop.name) == loose_key(club.name), "left")
                """,
                "Names that differ in an accent were joined. Which key keeps accents?",
            ),
        ],
    ),
    TableExercise(
        key="to_review",
        title="list the pairs that need a review",
        task="""
            Use the tables of exercise 3. First find the shop rows whose `match_key` is not equal
            to the `match_key` of any club row. Then pair those shop rows with the club rows that
            have the same `loose_key`. Return the columns `shop_id` and `club_id`.
        """,
        starter="""
            def to_review(shop, club):
                return ...
        """,
        tables=_INPUT_TABLES,
        expected=ExerciseTable("shop_id, club_id", [(3, 13), (5, 15)]),
        hints=[
            'A `"left_anti"` join on `match_key` keeps only the shop rows that have no '
            "partner. In SQL, write `LEFT ANTI JOIN`.",
            "Join the remaining shop rows with `club` again, this time on `loose_key`. In "
            "SQL, you can name the first result with `WITH unmatched AS (...)`.",
        ],
        solution="""
            def to_review(shop, club):
                left = shop.join(club, match_key(shop.name) == match_key(club.name), "left_anti")
                return left.join(club, loose_key(left.name) == loose_key(club.name))
        """,
        sql_solution=r"""
            WITH unmatched AS (
              SELECT * FROM shop LEFT ANTI JOIN club ON match_key(shop.name) = match_key(club.name)
            )
            SELECT shop_id, club_id
            FROM unmatched JOIN club ON loose_key(unmatched.name) = loose_key(club.name)
        """,
        explanation=(
            "The first join removes the shop rows that already have a match. So the "
            "reviewer sees only the rows that still need a decision."
        ),
        mistakes=[
            Mistake(
                """
                def to_review(shop, club):
                    return shop.join(club, loose_key(shop.name) == loose_key(club.name))
                """,
                "The result has every pair with equal loose keys, including pairs with equal "
                "match keys. Which shop rows must you remove first?",
            ),
            Mistake(
                """
                def to_review(shop, club):
                    close = shop.join(club, loose_key(shop.name) == loose_key(club.name))
                    return close.filter(match_key(shop.name) != match_key(club.name))
                """,
                "Some listed shop rows already have a partner with the same `match_key`. "
                "Which type of join removes those shop rows completely?",
            ),
        ],
    ),
    TableExercise(
        key="grouped",
        title="give duplicates the same group id",
        task="""
            The table `df` has the columns `id` and `name`. Keep every row, and add the column
            `group_id`. Its value is the lowest `id` among the rows that have the same `match_key`.
            If a row's key is NULL, its `group_id` is its own `id`.

            One method is to group by the key, compute `min` of `id` for each group, and join that
            result back to the rows.
        """,
        starter="""
            def grouped(df):
                return ...
        """,
        setup_code="from pyspark.sql import Window",
        tables={
            "df": ExerciseTable(
                "id int, name string",
                [
                    *enumerate(["Bob Jones", None, "ゴトウ", "BOB JONES ", "", "ｺﾞﾄｳ"], start=1),
                    *enumerate(["コトウ", "-", None], start=7),
                ],
            )
        },
        expected=ExerciseTable(
            "id, name, group_id",
            [
                (1, "Bob Jones", 1),
                (2, None, 2),
                (3, "ゴトウ", 3),
                (4, "BOB JONES ", 1),
                (5, "", 5),
                (6, "ｺﾞﾄｳ", 3),
                (7, "コトウ", 7),
                (8, "-", 8),
                (9, None, 9),
            ],
        ),
        hints=[
            "Add the key as a column. Then "
            '`groupBy("key").agg(F.min("id").alias("first_id"))` gives the lowest id for '
            "each key. In SQL, use `min(id)` with `GROUP BY key`.",
            "Use a left join on the key. A row with a NULL key gets NULL as its "
            "`first_id`, and `coalesce` can replace that NULL with `id`.",
        ],
        solution="""
            def grouped(df):
                keyed = df.withColumn("key", match_key("name"))
                firsts = keyed.groupBy("key").agg(F.min("id").alias("first_id"))
                joined = keyed.join(firsts, "key", "left")
                return joined.withColumn("group_id", F.coalesce("first_id", "id"))
        """,
        sql_solution=r"""
            WITH keyed AS (SELECT id, name, match_key(name) AS key FROM df),
                 first_ids AS (SELECT key, min(id) AS first_id FROM keyed GROUP BY key)
            SELECT id, name, coalesce(first_id, id) AS group_id
            FROM keyed LEFT JOIN first_ids USING (key)
        """,
        explanation=(
            "Grouping puts all NULL keys into one group. But the join matches no row with "
            "that group, so `coalesce` gives each of those rows its own id."
        ),
        mistakes=[
            Mistake(
                """
                def grouped(df):
                    same_key = Window.partitionBy(match_key("name"))
                    return df.withColumn("group_id", F.min("id").over(same_key))
                """,
                "All rows with a NULL key got the same group id, although they may be "
                "different people. Which id should each of them get?",
            ),
            Mistake(
                """
                def grouped(df):
                    keyed = df.withColumn("key", match_key("name"))
                    firsts = keyed.groupBy("key").agg(F.min("id").alias("group_id"))
                    return keyed.join(firsts, "key")
                """,
                "The rows with a NULL key are missing. Which type of join keeps them?",
            ),
            Mistake(
                """
                def grouped(df):
                    keyed = df.withColumn("key", match_key("name"))
                    firsts = keyed.groupBy("key").agg(F.min("id").alias("group_id"))
                    return keyed.join(firsts, "key", "left")
                """,
                "Every row is kept, but `group_id` is NULL where the key is NULL. Which "
                "function replaces a NULL with the row's own `id`?",
            ),
        ],
    ),
]

PREDICTIONS = [
    Prediction(
        key="blanks",
        question=(
            "Two guests have a NULL name, and two guests typed only spaces. The code "
            "joins the table with itself on the trimmed name. How many pairs does it "
            "find?"
        ),
        code="""
            guests = small_frame(spark, [[None], [None], [" "], ["   "]], "name string")
            keys = guests.select(F.trim("name").alias("key"))
            keys.join(keys, "key").count()
        """,
        options=[
            Option(
                0,
                "The NULL keys join no row. But trimmed spaces become the empty string, and "
                "empty strings are equal.",
            ),
            Option(
                2, "Each of the two empty keys joins itself, and it also joins the other empty key."
            ),
            Option(4, "Two empty keys on each side make 2 × 2 pairs. The NULL keys make no pairs."),
            Option(
                8,
                "This would be the result if NULL were equal to NULL. In a join, two NULLs "
                "are not equal.",
            ),
        ],
    ),
    Prediction(
        key="null_group",
        question=(
            "Three different guests gave no name, so their keys are NULL. How many rows "
            "remain after `dropDuplicates`?"
        ),
        code="""
            guests = small_frame(spark, [(1, None), (2, None), (3, None)], "id int, key string")
            guests.dropDuplicates(["key"]).count()
        """,
        options=[
            Option(
                1,
                "`dropDuplicates` treats all NULL keys as equal, so it deletes two of the "
                "three guests.",
            ),
            Option(
                3,
                "A join treats NULL keys as different, but `dropDuplicates` and `groupBy` "
                "treat them as equal.",
            ),
            Option(
                0,
                "`dropna` would delete all three rows. `dropDuplicates` keeps one row of each "
                "group.",
            ),
        ],
    ),
]
