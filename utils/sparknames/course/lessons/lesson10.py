"""Exercises and predictions of lesson 10, "Your own data"."""

from sparknames.course.grading import (
    ERROR,
    ColumnExercise,
    ExerciseTable,
    Mistake,
    Option,
    Prediction,
    TableExercise,
)

_IMPORTS_SOURCE = "from sparknames import clean_name, loose_key, match_key"
_PATHS_SOURCE = """
    from sparknames.course.paths import sample_file

    members_file = sample_file("members.csv")
    signups_file = sample_file("signups.csv")
"""
_PEOPLE_SCHEMA = "id int, name string"

EXERCISES = [
    ColumnExercise(
        key="is_changed",
        title="find the names that cleaning changes",
        task="""
            The club wants to know which rows to correct in its source system. Write a condition
            that is true if the `clean_name` of `name` differs from `name`. A blank name becomes
            NULL, so the condition is true for it. A NULL name stays NULL, so the condition is
            false for it.
        """,
        setup_code=_IMPORTS_SOURCE,
        is_condition=True,
        cases=[
            ("Mira Voss", False),
            ("MIRA VOSS", False),
            (" Mira Voss", True),
            ("Rene\u0301e", True),
            ("小野\u3000花", True),
            ("小野 花", False),
            ("   ", True),
            ("", True),
            (None, False),
        ],
        hints=[
            "`!=` gives NULL if either side is NULL, and a filter removes that row.",
            "`a.eqNullSafe(b)` is always true or false, and `~` negates it. In SQL, write "
            "`NOT (a <=> b)` or `a IS DISTINCT FROM b`.",
        ],
        solution='~F.col("name").eqNullSafe(clean_name("name"))',
        sql_solution=r"name IS DISTINCT FROM clean_name(name)",
        explanation=(
            "A null-safe comparison treats NULL as equal to NULL, and as different from any text."
        ),
        mistakes=[
            Mistake(
                'F.col("name") != clean_name("name")',
                "The condition is not true for blank names. What does `!=` give if one side "
                "is NULL?",
            ),
            Mistake(
                'F.col("name").eqNullSafe(clean_name("name"))',
                "The condition is true for the names that do not change. How do you negate a "
                "condition?",
            ),
            Mistake(
                '~F.col("name").eqNullSafe(match_key("name"))',
                "The condition is also true for clean names that contain a capital letter. "
                "Which function keeps the letter case?",
            ),
        ],
    ),
    TableExercise(
        key="shared_keys",
        title="list the keys that several rows share",
        task="""
            The check passes a table `members` with the columns `id` and `name`. Return one row
            for each
            `match_key` that two or more members have. Name the columns `key` and `count`, where
            `count` is the number of those members. Ignore the members whose key is NULL.
        """,
        starter="""
            def shared_keys(members):
                return ...
        """,
        setup_code=_IMPORTS_SOURCE,
        tables={
            "members": ExerciseTable(
                _PEOPLE_SCHEMA,
                [
                    (1, "Mira Voss"),
                    (2, " MIRA\u00a0VOSS"),
                    (3, "Mira Voss"),
                    (4, "Ольга"),
                    (5, "ОЛЬГА"),
                    (6, "Pe\u00f1a"),
                    (7, "Pena"),
                    (8, None),
                    (9, ""),
                    (10, "-"),
                ],
            )
        },
        expected=ExerciseTable("key, count", [("mira voss", 3), ("ольга", 2)]),
        hints=[
            'Add the key with `withColumn`, and then use `groupBy("key").count()`. In '
            "SQL, use `count(*)` with `GROUP BY key`.",
            "Remove the NULL keys before grouping, and remove the counts of 1 after "
            "grouping. In SQL, use `WHERE` for the first filter and `HAVING` for the "
            "second.",
        ],
        solution="""
            def shared_keys(members):
                keyed = members.withColumn("key", match_key("name")).filter(F.col("key").isNotNull())
                return keyed.groupBy("key").count().filter(F.col("count") > 1)
        """,  # noqa: E501
        sql_solution=r"""
            SELECT match_key(name) AS key, count(*) AS count
            FROM members
            WHERE match_key(name) IS NOT NULL
            GROUP BY key
            HAVING count(*) > 1
        """,
        explanation=(
            "Grouping puts all NULL keys into one group, so the solution removes them first."
        ),
        mistakes=[
            Mistake(
                """
                def shared_keys(members):
                    keyed = members.withColumn("key", match_key("name"))
                    return keyed.groupBy("key").count().filter(F.col("count") > 1)
                """,
                "The members with a NULL key are listed as one group. How can you remove "
                "those rows before grouping?",
            ),
            Mistake(
                """
                def shared_keys(members):
                    keyed = members.withColumn("key", match_key("name")).filter(F.col("key").isNotNull())
                    return keyed.groupBy("key").count().filter(F.col("count") > 0)
                """,  # noqa: E501
                "Keys that only one member has are listed too. Which counts mean that a key "
                "is shared?",
            ),
            Mistake(
                """
                def shared_keys(members):
                    keyed = members.withColumn("key", loose_key("name")).filter(F.col("key").isNotNull())
                    return keyed.groupBy("key").count().filter(F.col("count") > 1)
                """,  # noqa: E501
                "Names that differ in an accent got the same key. Which key keeps accents?",
            ),
        ],
    ),
    TableExercise(
        key="to_review",
        title="find the loose keys that need a review",
        task="""
            Group the table `members` by the `loose_key` of `name`. A group needs a review if it
            contains more than one different `match_key`. Return the loose keys of those groups, in
            a column named `loose`.
        """,
        starter="""
            def to_review(members):
                return ...
        """,
        setup_code=_IMPORTS_SOURCE,
        tables={
            "members": ExerciseTable(
                _PEOPLE_SCHEMA,
                [
                    (1, "Pe\u00f1a"),
                    (2, "PENA"),
                    (3, "Mira Voss"),
                    (4, "mira voss"),
                    (5, "Lena"),
                    (6, "Lena"),
                    (7, "Пётр"),
                    (8, "Петр"),
                    (9, ""),
                    (10, None),
                    (11, "D\u00b4Amato"),
                    (12, "D'Amato"),
                ],
            )
        },
        expected=ExerciseTable("loose", [("pena",), ("петр",)]),
        hints=[
            "Group by the loose key. Then count the different match keys in each group, "
            "not the rows.",
            '`F.count_distinct(match_key("name"))` counts the different match keys in a '
            "group. In SQL, write `count(DISTINCT match_key(name))`.",
        ],
        solution="""
            def to_review(members):
                keyed = members.withColumn("loose", loose_key("name"))
                counted = keyed.groupBy("loose").agg(F.count_distinct(match_key("name")).alias("keys"))
                return counted.filter(F.col("keys") > 1)
        """,  # noqa: E501
        sql_solution=r"""
            SELECT loose_key(name) AS loose
            FROM members
            GROUP BY loose
            HAVING count(DISTINCT match_key(name)) > 1
        """,
        explanation=(
            "A count of distinct values ignores NULL. So the group of rows without a name "
            "has the count 0, and the filter removes it."
        ),
        mistakes=[
            Mistake(
                """
                def to_review(members):
                    keyed = members.withColumn("loose", loose_key("name"))
                    counted = keyed.groupBy("loose").agg(F.count("*").alias("keys"))
                    return counted.filter(F.col("keys") > 1)
                """,
                "Groups are listed if they have several rows, even if all those rows have the "
                "same `match_key`. What should you count instead of the rows?",
            ),
            Mistake(
                """
                def to_review(members):
                    keyed = members.withColumn("loose", loose_key("name"))
                    counted = keyed.groupBy("loose").agg(F.count_distinct("name").alias("keys"))
                    return counted.filter(F.col("keys") > 1)
                """,
                "Groups are listed if their names differ in any way, even only in letter "
                "case. Which key's different values should you count?",
            ),
        ],
    ),
    TableExercise(
        key="newcomers",
        title="find the sign-ups that match no member",
        task="""
            The tables are `signups(id, name)` and `members(name)`. Return the `id` of each sign-up
            whose `match_key` is not equal to the `match_key` of any member. A sign-up without a
            name matches no member, so include it in the result.
        """,
        starter="""
            def newcomers(signups, members):
                return ...
        """,
        setup_code=_IMPORTS_SOURCE,
        tables={
            "signups": ExerciseTable(
                _PEOPLE_SCHEMA,
                [
                    (1, "JAN STRAUSS"),
                    (2, "Rene\u0301e Valk"),
                    (3, "Tomas Pena"),
                    (4, "小野\u3000花"),
                    (5, "Lena Brook"),
                    (6, ""),
                    (7, None),
                ],
            ),
            "members": ExerciseTable(
                "name string",
                [
                    ("Jan Strau\u00df",),
                    ("Ren\u00e9e Valk",),
                    ("Tom\u00e1s Pe\u00f1a",),
                    ("小野 花",),
                    ("",),
                    (None,),
                ],
            ),
        },
        expected=ExerciseTable("id", [(3,), (5,), (6,), (7,)]),
        hints=[
            "Compute `match_key` for the names of both tables, and join on it.",
            'A `"left_anti"` join keeps the rows of the left table that have no partner. '
            "In SQL, write `LEFT ANTI JOIN`.",
        ],
        solution="""
            def newcomers(signups, members):
                signup_keys = signups.withColumn("key", match_key("name"))
                member_keys = members.select(match_key("name").alias("key"))
                return signup_keys.join(member_keys, "key", "left_anti")
        """,
        sql_solution=r"""
            SELECT id
            FROM signups LEFT ANTI JOIN members ON match_key(signups.name) = match_key(members.name)
        """,
        explanation=(
            "A NULL key is not equal to any key in a join, so the sign-ups without a name "
            "stay in the result."
        ),
        mistakes=[
            Mistake(
                """
                def newcomers(signups, members):
                    signup_keys = signups.withColumn("key", F.col("name"))
                    member_keys = members.select(F.col("name").alias("key"))
                    return signup_keys.join(member_keys, "key", "left_anti")
                """,
                "Some listed sign-ups are members whose name was typed differently. What "
                "should you compare instead of the unchanged names?",
            ),
            Mistake(
                """
                def newcomers(signups, members):
                    signup_keys = signups.withColumn("key", loose_key("name"))
                    member_keys = members.select(loose_key("name").alias("key"))
                    return signup_keys.join(member_keys, "key", "left_anti")
                """,
                "Names that differ in an accent were matched. Which key keeps accents?",
            ),
            Mistake(
                """
                def newcomers(signups, members):
                    signup_keys = signups.withColumn("key", match_key("name"))
                    member_keys = members.select(match_key("name").alias("key"))
                    is_same_key = signup_keys["key"].eqNullSafe(member_keys["key"])
                    return signup_keys.join(member_keys, is_same_key, "left_anti")
                """,
                "A sign-up without a name was matched with a member without a name. Which "
                "comparison never joins two NULLs?",
            ),
        ],
    ),
    ColumnExercise(
        key="dotted_key",
        title="use a column whose name contains a dot",
        is_optional=True,
        task="""
            Another file has a column named `member.name`. Give the `match_key` of this column.
        """,
        starter="""
            # For a column called unit.price, you would write F.abs("`unit.price`").
            dotted_key = ...
        """,
        setup_code=_IMPORTS_SOURCE,
        schema="`member.name` string",
        cases=[
            (" Mira  VOSS", "mira voss"),
            ("Rene\u0301e Valk", "ren\u00e9e valk"),
            ("ОЛЬГА", "ольга"),
            ("", None),
            (None, None),
        ],
        hints=[
            "In PySpark, put the backticks inside the quotes of the Python string. In "
            "SQL, use the backticks without quotes.",
            "Put one backtick before `member` and one after `name`, and pass the result "
            "to `match_key`.",
        ],
        solution='match_key("`member.name`")',
        sql_solution=r"match_key(`member.name`)",
        explanation="Between backticks, every character is a part of the column's name.",
        mistakes=[
            Mistake(
                'match_key("member.name")',
                "Spark looked for a column named `member`. Which characters make the dot a "
                "part of the column's name?",
            ),
            Mistake(
                'loose_key("`member.name`")',
                "You selected the correct column, but the accents were removed. Which key "
                "keeps accents?",
            ),
        ],
    ),
]

PREDICTIONS = [
    Prediction(
        key="zeros",
        question="The first member number in the file is `00001`. Which value does Spark read?",
        setup_code=_PATHS_SOURCE,
        code='spark.read.csv(members_file, header=True, inferSchema=True).first()["member_no"]',
        options=[
            Option(
                "00001",
                "This is the result without `inferSchema=True`, because the column then stays "
                "text.",
            ),
            Option(
                1,
                "Spark infers that a column of digits contains numbers, and a number has no "
                "leading zeros.",
            ),
            Option(
                None,
                "Spark gives NULL for an empty cell, or for a cell that does not fit the "
                "column's type. This cell fits.",
            ),
        ],
    ),
    Prediction(
        key="legacy",
        question=(
            "The file is not UTF-8. The name in its first row is Renée Valk. Which value "
            "does Spark read?"
        ),
        setup_code=_PATHS_SOURCE,
        code='spark.read.csv(signups_file, header=True, sep=";").first()["Name"]',
        options=[
            Option(
                "Ren\ufffde Valk",
                "The file's byte for é is not valid UTF-8, so the name gets the replacement "
                "character U+FFFD. Spark gives no warning.",
            ),
            Option(
                "Ren\u00e9e Valk",
                "Spark assumes that the file is UTF-8. It does not detect the encoding.",
            ),
            Option(
                ERROR, "Spark's CSV reader does not reject invalid bytes, so it gives no error."
            ),
        ],
    ),
]
