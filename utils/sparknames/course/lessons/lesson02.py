"""Exercises and predictions of lesson 02, "Slice and search"."""

import re

from sparknames.course.grading import (
    ERROR,
    WHITE_SPACE_KINDS,
    ColumnExercise,
    Mistake,
    Option,
    Prediction,
)

EXERCISES = [
    ColumnExercise(
        key="serial",
        title="extract the serial number",
        task="""
            The last part of a product code is its serial number, such as `0042` in `ELC-2024-0042`.
            Extract those four characters from `product_code`. If a code ends before its serial
            number, return the empty string.
        """,
        starter="""
            # Choose pos and len in F.substring("product_code", pos, len).
            serial = ...
        """,
        schema="product_code string",
        # The task describes whole codes, and codes that end before the serial number.
        precondition=re.compile(
            r"\w{3}-[0-9]{4}-[0-9]{4}|\w{0,3}|\w{3}-[0-9]{0,4}|\w{3}-[0-9]{4}-"
        ).fullmatch,
        cases=[
            ("ELC-2024-0042", "0042"),
            ("HOM-2025-9130", "9130"),
            ("КНГ-2023-0107", "0107"),
            ("TOY-2024", ""),
            ("", ""),
            (None, None),
        ],
        hints=[
            "Count the positions in `ELC-2024-0042`. Start at 1, and count the hyphens too.",
            "The second hyphen is at position 9, and the serial number has 4 characters.",
        ],
        solution='F.substring("product_code", 10, 4)',
        sql_solution=r"substring(product_code, 10, 4)",
        explanation=(
            "Nine characters come before the serial number, so it starts at position 10. The "
            "result is a string, so it keeps its leading zeros."
        ),
        mistakes=[
            Mistake(
                'F.substring("product_code", 9, 4)',
                "Your substring starts one position too early. Does Spark count positions from 0 "
                "or from 1?",
            ),
            Mistake(
                'F.substring("product_code", -4, 4)',
                "Your answer takes the last four characters, which are the year in the "
                "incomplete code `TOY-2024`. At which position does a serial number start?",
            ),
        ],
    ),
    ColumnExercise(
        key="domain",
        title="extract the domain of an e-mail address",
        task="""
            Return all the text after the `@` in `email`, unchanged, even if that text is empty. If
            an address has no `@`, return NULL. A `when` without `otherwise`, or a SQL `CASE`
            without `ELSE`, returns NULL where its condition is not true.
        """,
        schema="email string",
        excluded_kinds=WHITE_SPACE_KINDS,
        precondition=lambda email: email.count("@") < 2 and len(email) < 100,
        cases=[
            ("ana@example.com", "example.com"),
            ("jean-luc.moreau@shop.example.org", "shop.example.org"),
            ("оля@пример.example", "пример.example"),
            ("no address given", None),
            ("", None),
            (None, None),
        ],
        hints=[
            (
                'Find the `@` with `at = F.instr("email", "@")`. The domain starts at position '
                "`at + 1`."
            ),
            (
                "`substring` stops at the end of the string, so a large `len`, such as 255, "
                "returns all the remaining text."
            ),
            (
                "Put the substring inside `F.when(at > 0, ...)`. In SQL, write `CASE WHEN "
                "instr(email, '@') > 0 THEN ... END`."
            ),
        ],
        solution="""
            at = F.instr("email", "@")
            domain = F.when(at > 0, F.substring("email", at + 1, 255))
        """,
        sql_solution=r"""
            CASE WHEN instr(email, '@') > 0 THEN substring(email, instr(email, '@') + 1) END
        """,
        explanation=(
            "`instr` returns 0 if there is no `@`. Without the condition, the substring would "
            "start at position 1 and return the whole string. In SQL, `substring` without a "
            "length returns all the remaining text."
        ),
        mistakes=[
            Mistake(
                'F.substring("email", F.instr("email", "@") + 1, 255)',
                "Your answer returns the whole string if there is no `@`. How do you return NULL "
                "in that case?",
            ),
            Mistake(
                """
                at = F.instr("email", "@")
                domain = F.when(at > 0, F.substring("email", at, 255))
                """,
                "Your result includes the `@`. At which position does the domain start?",
            ),
        ],
    ),
    ColumnExercise(
        key="mentions_refund",
        title="find the comments that mention a refund",
        task="""
            Write a condition that is true when `comment` contains the text `refund` at any
            position, in any letter case.
        """,
        schema="comment string",
        excluded_kinds=[
            "decomposed"
        ],  # The task does not specify a combining mark after the final d.
        is_condition=True,
        cases=[
            ("I would like a refund.", True),
            ("refund, please", True),
            ("Refund it", True),
            ("STILL NOT REFUNDED", True),
            ("Good value.", False),
            ("ありがとうございました。", False),
            ("", False),
            (None, False),
        ],
        hints=[
            "`contains` is case-sensitive, so first convert the comment to lower case.",
            (
                "Call `.contains(...)` on the lower-case Column. In SQL, write "
                "`contains(lower(comment), ...)`."
            ),
        ],
        solution='F.lower("comment").contains("refund")',
        sql_solution=r"contains(lower(comment), 'refund')",
        explanation=(
            "The comment and the search text are both in lower case, so one search finds "
            "`refund`, `Refund` and `REFUND`."
        ),
        mistakes=[
            Mistake(
                'F.col("comment").contains("refund")',
                "Your search is case-sensitive, so it misses `Refund` and `REFUND`. Which "
                "function converts them to `refund`?",
            ),
            Mistake(
                'F.instr(F.lower("comment"), "refund") > 1',
                "Your condition misses a match at the start of the comment. Which position does "
                "`instr` return for that match?",
            ),
            Mistake(
                'F.instr(F.lower("comment"), "refund") >= 0',
                "Your condition is true for every comment that is not NULL. What does `instr` "
                "return if there is no match?",
            ),
        ],
    ),
    ColumnExercise(
        key="last_word",
        title="extract the last word",
        task="""
            Return the last word of `name`. Ordinary spaces separate the words. A name may have one
            word or several words, and it may have spaces at its start and end. If a name is empty
            or has only spaces, return the empty string.
        """,
        excluded_kinds=WHITE_SPACE_KINDS,
        cases=[
            ("BOB JONES", "JONES"),
            (" Alice Smith  ", "Smith"),
            ("Charlie", "Charlie"),
            ("Mary  Ann   Lee", "Lee"),
            ("Иван Ильич Петров", "Петров"),
            ("", ""),
            (None, None),
        ],
        hints=[
            "`substring_index` counts parts from the end if its third argument is negative.",
            (
                "If a name ends with a space, the text after its last space is empty. So trim "
                "the name first."
            ),
        ],
        solution='F.substring_index(F.trim("name"), " ", -1)',
        sql_solution=r"substring_index(trim(name), ' ', -1)",
        explanation=(
            "With the count -1, `substring_index` returns the text after the last space. If the "
            "name has no space, it returns the whole name."
        ),
        mistakes=[
            Mistake(
                'F.get(F.split(F.trim("name"), " "), -1)',
                "Your answer returns NULL in every row. Which function of this lesson counts "
                "from the end if you pass a negative number?",
            ),
            Mistake(
                'F.substring_index("name", " ", -1)',
                "Your answer returns the empty string for names that end with a space. Which "
                "function removes those spaces?",
            ),
            Mistake(
                'F.substring_index(F.trim("name"), " ", 1)',
                "Your answer returns the first word. Which count makes `substring_index` start "
                "from the end?",
            ),
            Mistake(
                'F.split(F.trim("name"), " ")[1]',
                "Your answer fails for a name that has no second word. Which function can count "
                "words from the end?",
            ),
        ],
    ),
    ColumnExercise(
        key="plausible_name",
        title="accept names in any script",
        task=r"""
            The shop's sign-up form accepts only names that match `^[A-Za-z ]+$`, so it rejects real
            customers. Write a better condition on `name`, which is true when both tests pass:

            1. The name contains at least one letter.
            2. The name contains only letters of any script, combining marks, ordinary spaces,
               full stops (`.`), hyphens (`-`), straight apostrophes and curly apostrophes.

            In a pattern, `\u0027` is the straight apostrophe and `\u2019` is the curly apostrophe.
            Inside `[...]`, write the hyphen last, because a hyphen between two characters means a
            range, as in `A-Z`. Combine the two tests with `&` in PySpark, or with `AND` in SQL.
        """,
        is_condition=True,
        excluded_kinds=["line breaks"],  # Java's $ also matches before a final line feed.
        cases=[
            ("Sean O'Brien", True),
            ("Aoife O\u2019Connor", True),
            ("Jean-Luc Moreau", True),
            ("Mary J. Lee", True),
            ("Łukasz Wróbel", True),
            ("김민준", True),
            ("Zoe\u0308 Martin", True),
            ("प्रिया सिंह", True),
            ("guest18", False),
            ("ana@example.com", False),
            ("   ", False),
            ("", False),
            (None, False),
        ],
        hints=[
            (
                r"`\p{L}` matches any letter, and `\p{M}` matches any combining mark. Both work "
                "inside `[...]`."
            ),
            "List all the allowed characters inside `^[...]+$`, with the hyphen last.",
            r'The test `.rlike(r"\p{L}")` is true if the name contains a letter at any position.',
            (
                "In SQL, write each test as `name RLIKE r'...'`. A straight apostrophe would end "
                r"that string, so write it as `\u0027`."
            ),
        ],
        solution=r"""
            allowed = F.col("name").rlike(r"^[\p{L}\p{M} .'\u2019-]+$")
            plausible_name = allowed & F.col("name").rlike(r"\p{L}")
        """,
        sql_solution=r"name RLIKE r'^[\p{L}\p{M} .\u0027\u2019-]+$' AND name RLIKE r'\p{L}'",
        explanation=(
            r"`\p{L}` and `\p{M}` cover every script. Hindi names need `\p{M}` for their vowel "
            "signs. This rule still rejects some real names, so use it to mark rows for review, "
            "and never to refuse a customer."
        ),
        mistakes=[
            Mistake(
                r"""
                allowed = F.col("name").rlike(r"^[\p{L} .'\u2019-]+$")
                plausible_name = allowed & F.col("name").rlike(r"\p{L}")
                """,
                "Your condition rejects names with a separate accent or a Hindi vowel sign. "
                "Which pattern matches these combining marks?",
            ),
            Mistake(
                r"""
                allowed = F.col("name").rlike(r"^[\w .'\u2019-]+$")
                plausible_name = allowed & F.col("name").rlike(r"\p{L}")
                """,
                "Your condition accepts digits, and it rejects letters outside A to Z. Which "
                "pattern matches a letter of any script?",
            ),
            Mistake(
                r"""
                allowed = F.col("name").rlike(r"[\p{L}\p{M} .'\u2019-]+")
                plausible_name = allowed & F.col("name").rlike(r"\p{L}")
                """,
                "Your condition accepts every name that contains a letter. Which two symbols "
                "make a pattern match from the start to the end?",
            ),
            Mistake(
                r"""
                allowed = F.col("name").rlike(r"^[\p{L}\p{M} .'-]+$")
                plausible_name = allowed & F.col("name").rlike(r"\p{L}")
                """,
                "Your condition rejects the curly apostrophe, U+2019. Is that character inside "
                "your brackets?",
            ),
            Mistake(
                r"""F.col("name").rlike(r"^[\p{L}\p{M} .'\u2019-]+$")""",
                "Your condition accepts names that have only spaces or punctuation. Which test "
                "requires at least one letter?",
            ),
        ],
    ),
]

PREDICTIONS = [
    Prediction(
        key="position_zero",
        question=(
            "Spark's positions start at 1. What does `substring` return if you pass position 0?"
        ),
        code='F.substring(F.lit("Charlie"), 0, 5)',
        options=[
            Option("", "Position 0 does not exist, but `substring` still returns characters."),
            Option(
                "Char",
                "Some databases count position 0 as one of the five positions, and return four "
                "characters. Spark returns five.",
            ),
            Option(
                "Charl",
                "Spark treats position 0 as position 1. So a Python index gives the expected "
                "result here, but every larger index starts one character too early.",
            ),
            Option(ERROR, "`substring` raises no error for position 0."),
        ],
    ),
    Prediction(
        key="not_found",
        question="This name contains no space. What does `instr` return?",
        code='F.instr(F.lit("Charlie"), " ")',
        options=[
            Option(0, "Positions start at 1, so `instr` uses 0 to mean that there is no match."),
            Option(
                -1,
                "Python's `find` returns -1, because 0 is a valid index in Python. Spark's "
                "`instr` returns 0.",
            ),
            Option(None, "`instr` returns NULL only if one of its arguments is NULL."),
        ],
    ),
    Prediction(
        key="word_characters",
        question=(
            "This pattern matches a string that consists only of word characters. Does it match "
            "this Danish name?"
        ),
        code='F.lit("S\u00f8ren").rlike(r"^\\w+$")',
        options=[
            Option(
                True,
                "Python's `re` module finds a match here, but Spark uses Java's regular "
                "expressions.",
            ),
            Option(
                False,
                r"Spark uses Java's regular expressions. By default, Java's `\w` matches only A "
                "to Z, a to z, 0 to 9 and `_`.",
            ),
        ],
    ),
]
