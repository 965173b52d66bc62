"""Exercises and predictions of lesson 04, "Canonical equivalence"."""

from sparknames.course.grading import (
    ColumnExercise,
    ExerciseTable,
    Mistake,
    Option,
    Prediction,
    TableExercise,
)

_KIM, _KIM_IN_JAMO = "\uae40", "\u1100\u1175\u11b7"

EXERCISES = [
    ColumnExercise(
        key="nfc_length",
        title="measure the length of a name in NFC",
        task="""
            Write an expression that returns the length of `name` in NFC, so that both spellings of
            a name have the same length. The function `length` counts the code points of a string.
        """,
        starter="""
            # normalize returns a Column, so it can be the argument of another function.
            nfc_length = ...
        """,
        cases=[
            ("Jos\u00e9", 4),
            ("Jose\u0301", 4),
            ("Nguye\u0302\u0303n", 6),
            (_KIM_IN_JAMO, 1),
            (" Bob", 4),
            ("So\ufb01a", 4),
            ("", 0),
            (None, None),
        ],
        hints=[
            "Normalize the name first, and then apply `length` to the result.",
            'Complete `F.length(____("name"))`. In SQL, complete `length(____(name))`.',
        ],
        solution='F.length(normalize("name"))',
        sql_solution=r"length(normalize(name))",
        explanation=(
            "Canonically equivalent names have the same code points in NFC, so they also have "
            "the same length."
        ),
        mistakes=[
            Mistake(
                'F.length("name")',
                "This is the length of the stored name, in which each combining mark counts "
                "separately. Which function must run before `length`?",
            ),
            Mistake(
                'F.length(normalize("name", F.lit("NFD")))',
                "This is the length in NFD, which separates letters from their marks. Which form "
                "combines them?",
            ),
            Mistake(
                'F.length(normalize("name", F.lit("NFKC")))',
                "This is the length in NFKC, which also replaces some other characters. Which "
                "form does the task ask for?",
            ),
            Mistake(
                'F.octet_length(normalize("name"))',
                "This is the number of bytes. Which function counts code points?",
            ),
        ],
    ),
    ColumnExercise(
        key="not_nfc",
        title="find the names that are not in NFC",
        task="""
            Before you normalize a column, it is useful to know which rows will change. Write a
            condition that is true when `name` is not already in NFC.
        """,
        is_condition=True,
        cases=[
            ("Jos\u00e9", False),
            ("Jose\u0301", True),
            ("\u212bberg", True),
            ("q\u0307\u0323", True),
            ("\u1ecc\u0300\u1e63un", False),
            (_KIM, False),
            (_KIM_IN_JAMO, True),
            ("", False),
            (None, False),
        ],
        hints=[
            "`normalize` does not change a name that is already in NFC.",
            "Use `!=` to compare the stored name with its NFC form. The stored name is "
            '`F.col("name")` in PySpark, and `name` in SQL.',
        ],
        solution='F.col("name") != normalize("name")',
        sql_solution=r"name != normalize(name)",
        explanation=(
            "`normalize` changes a string only if the string is not already in the requested form."
        ),
        mistakes=[
            Mistake(
                'normalize("name") != "name"',
                "The condition is true for every name, even for names in NFC. Does it compare "
                'with the column `name`, or with the text "name"?',
            ),
            Mistake(
                'F.col("name") == normalize("name")',
                "The condition is true for the names that are in NFC. Which operator gives the "
                "opposite result?",
            ),
            Mistake(
                'F.length("name") != F.length(normalize("name"))',
                "The condition finds only the names whose length changes. NFC can also reorder "
                "marks, which keeps the length. Can you compare the strings instead?",
            ),
            Mistake(
                'F.col("name") != normalize("name", F.lit("NFD"))',
                "The condition finds the names that are not in NFD. Which form does the task ask "
                "for?",
            ),
            Mistake(
                r'F.col("name").rlike(r"\p{M}")',
                "The condition finds the names that contain a combining mark. Some names in NFC "
                "contain marks, and some names without marks are not in NFC. Can you use "
                "`normalize` for the test?",
            ),
        ],
    ),
    TableExercise(
        key="with_customer",
        title="join orders to customers on normalized names",
        task="""
            Join `orders` (`order_id`, `name`) to `customers` (`id`, `name`), so that canonically
            equivalent names match. The result must contain the columns `order_id` and `id`.

            Keep every order. An order that matches no customer must have NULL as its `id`. A left
            join does this: in PySpark, pass `"left"` as the third argument of `join`.
        """,
        starter="""
            def with_customer(orders, customers):
                return ...
        """,
        tables={
            "orders": ExerciseTable(
                "order_id int, name string",
                [
                    (101, "Jose\u0301"),
                    (102, "Zo\u00eb"),
                    (103, _KIM_IN_JAMO),
                    (104, "Bob"),
                    (105, "Jose"),
                    (106, ""),
                    (107, None),
                ],
            ),
            "customers": ExerciseTable(
                "id int, name string",
                [(1, "Jos\u00e9"), (2, "Zoe\u0308"), (3, _KIM), (4, "Bob"), (5, None)],
            ),
        },
        expected=ExerciseTable(
            "order_id, id",
            [(101, 1), (102, 2), (103, 3), (104, 4), (105, None), (106, None), (107, None)],
        ),
        hints=[
            "Both tables have a column `name`. Write `orders.name` and `customers.name` to say "
            "which column you mean.",
            "Apply `normalize` to the name on each side of the join condition.",
            'Complete `orders.join(customers, ____ == ____, "left")`. In SQL, use `FROM orders '
            "LEFT JOIN customers ON ____ = ____`.",
        ],
        solution="""
            def with_customer(orders, customers):
                same = normalize(orders.name) == normalize(customers.name)
                return orders.join(customers, same, "left")
        """,
        sql_solution=r"""
            SELECT o.order_id, c.id
            FROM orders o LEFT JOIN customers c ON normalize(o.name) = normalize(c.name)
        """,
        explanation=(
            "Each table can contain either spelling of a name, so both sides must be converted "
            "to the same form."
        ),
        mistakes=[
            Mistake(
                """
                def with_customer(orders, customers):
                    same = normalize("name") == normalize("name")
                    return orders.join(customers, same, "left")
                """,
                "Both tables have a column `name`. How do you tell Spark which table's column "
                "you mean?",
            ),
            Mistake(
                """
                def with_customer(orders, customers):
                    same = orders.name == customers.name
                    return orders.join(customers, same, "left")
                """,
                "Only names with identical code points match. Which function gives equivalent "
                "spellings the same code points?",
            ),
            Mistake(
                """
                def with_customer(orders, customers):
                    same = normalize(orders.name) == customers.name
                    return orders.join(customers, same, "left")
                """,
                "Only customers whose name is stored in NFC are found. Did you also normalize "
                "the customers' names?",
            ),
            Mistake(
                """
                def with_customer(orders, customers):
                    same = orders.name == normalize(customers.name)
                    return orders.join(customers, same, "left")
                """,
                "Only orders whose name is stored in NFC match a customer. Did you also "
                "normalize the orders' names?",
            ),
            Mistake(
                """
                def with_customer(orders, customers):
                    same = normalize(orders.name) == normalize(customers.name)
                    return orders.join(customers, same, "inner")
                """,
                "The matches are correct, but the orders without a match are missing. Which join "
                "type keeps them?",
            ),
            Mistake(
                """
                def with_customer(orders, customers):
                    same = normalize(orders.name).eqNullSafe(normalize(customers.name))
                    return orders.join(customers, same, "left")
                """,
                "An order with a NULL name matched a customer with a NULL name, but they may be "
                "different people. Which comparison never matches NULL?",
            ),
        ],
    ),
    TableExercise(
        key="spelled_twice",
        title="list the names that have several spellings",
        task="""
            The table `df` has a column `name`. Return one row for each name that is stored in more
            than one spelling. The result has two columns: `nfc` is the name in NFC, and
            `spellings` is the number of different stored spellings.

            To count the different values of a column `x` in each group, use
            `F.count_distinct("x")` inside `agg`, or `count(DISTINCT x)` in SQL.
        """,
        starter="""
            def spelled_twice(df):
                return ...
        """,
        tables={
            "df": ExerciseTable(
                "name string",
                [
                    (name,)
                    for name in (
                        *("Zo\u00eb", "Zoe\u0308", "Zoe\u0308", "Bob", "Bob", "Jose\u0301"),
                        *("\u00c5sa", "\u212bsa", "A\u030asa", _KIM, _KIM_IN_JAMO, "", None, None),
                    )
                ],
            )
        },
        expected=ExerciseTable("nfc, spellings", [("Zo\u00eb", 2), ("\u00c5sa", 3), (_KIM, 2)]),
        hints=[
            'Group by `normalize("name").alias("nfc")`. In SQL, write `GROUP BY normalize(name)`.',
            "In each group, count the distinct values of the original column `name`.",
            "Keep the groups whose count is greater than 1. Use `filter` after `agg`, or "
            "`HAVING` in SQL.",
        ],
        solution="""
            def spelled_twice(df):
                groups = df.groupBy(normalize("name").alias("nfc"))
                counted = groups.agg(F.count_distinct("name").alias("spellings"))
                return counted.filter(F.col("spellings") > 1)
        """,
        sql_solution=r"""
            SELECT normalize(name) AS nfc, count(DISTINCT name) AS spellings
            FROM df
            GROUP BY normalize(name)
            HAVING count(DISTINCT name) > 1
        """,
        explanation=(
            "Grouping by the NFC form puts equivalent names in one group. The original column "
            "still contains the different spellings, so you can count them."
        ),
        mistakes=[
            Mistake(
                """
                def spelled_twice(df):
                    groups = df.groupBy(normalize("name").alias("nfc"))
                    return groups.agg(F.count("*").alias("spellings")).filter("spellings > 1")
                """,
                "The result counts rows, so two rows with the same spelling count as two "
                "spellings. Which function counts distinct values?",
            ),
            Mistake(
                """
                def spelled_twice(df):
                    groups = df.groupBy(normalize("name").alias("nfc"))
                    return groups.agg(F.count("name").alias("spellings")).filter("spellings > 1")
                """,
                "The result counts every name that is not NULL, including repeated spellings. "
                "Which function counts each spelling only once?",
            ),
            Mistake(
                """
                def spelled_twice(df):
                    groups = df.groupBy(normalize("name").alias("nfc"))
                    return groups.agg(F.count_distinct("name").alias("spellings"))
                """,
                "The counts are correct, but the result includes names that do not have several "
                "spellings. Which groups should you keep?",
            ),
        ],
    ),
    ColumnExercise(
        key="index_letter",
        is_optional=True,
        title="get the first letter of a name without its accent",
        task="""
            An alphabetical index lists Émile under E. Write an expression that decomposes `name`
            and returns the first code point of the result. Do not change the letter case, and use
            one of the two forms of this lesson.

            `substring(text, 1, 1)` returns the first code point of a text. Its arguments are the
            text, the start position and the length.
        """,
        cases=[
            ("\u00c9mile", "E"),
            ("E\u0301mile", "E"),
            ("\u212bberg", "A"),
            ("\u1ecc\u0300\u1e63un", "O"),
            ("Bob", "B"),
            ("\u0386\u03bd\u03bd\u03b1", "\u0391"),
            (_KIM, "\u1100"),
            ("", ""),
            (None, None),
        ],
        hints=[
            "Which form separates every base letter from its marks?",
            "Normalize first, and then apply `F.substring(____, 1, 1)`. In SQL, use "
            "`substring(____, 1, 1)`.",
        ],
        solution='F.substring(normalize("name", F.lit("NFD")), 1, 1)',
        sql_solution=r"substring(normalize(name, 'NFD'), 1, 1)",
        explanation=(
            "NFD puts the base letter before its marks. The result is correct for a French "
            "index, but not for every language: a Swedish index lists Å as a separate letter."
        ),
        mistakes=[
            Mistake(
                'F.substring(normalize("name"), 1, 1)',
                "The first letter still has its accent. Which form separates a letter from its "
                "accent?",
            ),
            Mistake(
                'F.substring(normalize("name", F.lit("NFKD")), 1, 1)',
                "This is the result for NFKD, which also replaces ligatures and full-width "
                "letters (see lesson 05). Which form only separates letters from their marks?",
            ),
            Mistake(
                'F.substring("name", 1, 1)',
                "The result is correct only for names that are stored decomposed. How can you "
                "decompose every name first?",
            ),
            Mistake(
                'normalize(F.substring("name", 1, 1), F.lit("NFD"))',
                "The result contains the letter and its mark. Should `substring` run before or "
                "after `normalize`?",
            ),
            Mistake(
                'F.substring(normalize("name", F.lit("NFD")), 0, 2)',
                "The result has two code points. How many does the task ask for?",
            ),
        ],
    ),
]

PREDICTIONS = [
    Prediction(
        key="one_each",
        question=(
            "This Yoruba letter is an O with a dot below and a grave accent. It is one grapheme, "
            "written here as three code points. How many code points does it have in NFC?"
        ),
        code=r'F.length(normalize(F.lit("O\u0323\u0300")))',
        options=[
            Option(
                1,
                "One code point would require a precomposed letter with both marks. Unicode has "
                "no such letter.",
            ),
            Option(
                2,
                "NFC combines the O with the dot. No precomposed letter has both marks, so the "
                "grave accent remains a separate code point.",
            ),
            Option(
                3,
                "Unicode has a precomposed O with a dot below, so NFC combines those two code "
                "points.",
            ),
        ],
    ),
    Prediction(
        key="hangul",
        question=(
            "The Korean name 김민준 has three syllables. How many code points does it have in NFD?"
        ),
        code=r'F.length(normalize(F.lit("\uae40\ubbfc\uc900"), F.lit("NFD")))',
        options=[
            Option(
                3,
                "The name has 3 code points in NFC. NFD separates each syllable into its letters.",
            ),
            Option(6, "A syllable has two or three letters. Each syllable of this name has three."),
            Option(
                9,
                "NFD separates each of these syllables into a consonant, a vowel and a final "
                "consonant.",
            ),
        ],
    ),
    Prediction(
        key="round_trip",
        question=(
            "This code converts the angstrom sign, U+212B, to NFD and then to NFC. Is the result "
            "equal to the original sign?"
        ),
        code=r"""
            sign = F.lit("\u212b")
            normalize(normalize(sign, F.lit("NFD")), F.lit("NFC")) == sign
        """,
        options=[
            Option(
                False,
                "NFD gives an A and a combining ring. NFC combines them into the letter U+00C5. "
                "No form returns U+212B.",
                label="false: the result is another code point",
            ),
            Option(
                True,
                "NFC does not restore the original code points. It returns the same spelling for "
                "all equivalent inputs.",
                label="true: composing undoes decomposing",
            ),
        ],
    ),
]
