"""Exercises and predictions of lesson 12, "Build and take apart"."""

import re

from sparknames.course.grading import (
    ERROR,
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
        key="full_name",
        title="build a full name",
        task="""
            Return the full name: `given`, one space, and `family`. First remove the spaces at both
            ends of each part. A part is missing if it is NULL, empty or only spaces. If one part
            is missing, return only the other part. If both parts are missing, return NULL.
        """,
        schema="given string, family string",
        excluded_kinds=WHITE_SPACE_KINDS,
        cases=[
            ("Maria", "Silva", "Maria Silva"),
            (" Mary Ann ", " Lee ", "Mary Ann Lee"),
            ("Wulandari", None, "Wulandari"),
            ("Charlie", "", "Charlie"),
            ("  ", "Okafor", "Okafor"),
            (None, "Петров", "Петров"),
            ("", " ", None),
            (None, None, None),
        ],
        hints=[
            "Trim each part. Then use `nullif` to change an empty part to NULL, so that "
            "`concat_ws` skips it.",
            "If both parts are NULL, `concat_ws` returns the empty string. Apply `nullif` "
            "to the result of `concat_ws` too.",
        ],
        solution="""
            given = F.nullif(F.trim("given"), F.lit(""))
            family = F.nullif(F.trim("family"), F.lit(""))
            full_name = F.nullif(F.concat_ws(" ", given, family), F.lit(""))
        """,
        sql_solution=r"""
            nullif(concat_ws(' ', nullif(trim(given), ''), nullif(trim(family), '')), '')
        """,
        explanation=(
            "Each inner `nullif` changes an empty part to NULL, so `concat_ws` skips that "
            "part. The outer `nullif` returns NULL when both parts are missing."
        ),
        mistakes=[
            Mistake(
                'F.concat(F.trim("given"), F.lit(" "), F.trim("family"))',
                "If one part is NULL, your whole result is NULL. Which function skips NULL "
                "arguments?",
            ),
            Mistake(
                'F.concat_ws(" ", "given", "family")',
                "Your answer skips NULL parts, but it keeps empty parts and the spaces at the "
                "ends of a part. Which functions remove those?",
            ),
            Mistake(
                'F.concat_ws(" ", F.trim("given"), F.trim("family"))',
                "Your answer adds a space even when one part is empty. Which function changes "
                "the empty string to NULL?",
            ),
            Mistake(
                'F.trim(F.concat_ws(" ", F.trim("given"), F.trim("family")))',
                "Your answer returns the empty string when both parts are missing. What does "
                "the task ask for in that case?",
            ),
        ],
    ),
    ColumnExercise(
        key="padded",
        title="pad a name without cutting it",
        task="""
            The packing list shows each name followed by full stops (`.`). Add full stops to the
            end of `name` until its `length` is 20. Return a longer name unchanged, and return NULL
            for NULL. Do not trim the name or change it in any other way.
        """,
        cases=[
            ("Maria Silva", "Maria Silva........."),
            ("Gustavo Henrique Albuquerque", "Gustavo Henrique Albuquerque"),
            ("김민준", "김민준................."),
            ("", "...................."),
            (None, None),
        ],
        hints=[
            "`rpad` is correct for short names, but it cuts long names. Test the length "
            "first, and return a long name without calling `rpad`.",
            'Complete `F.when(F.length("name") > 20, F.col("name")).otherwise(____)`. In '
            "SQL, complete `CASE WHEN length(name) > 20 THEN name ELSE ____ END`.",
        ],
        solution="""
            name = F.col("name")
            padded = F.when(F.length(name) > 20, name).otherwise(F.rpad(name, 20, "."))
        """,
        sql_solution=r"CASE WHEN length(name) > 20 THEN name ELSE rpad(name, 20, '.') END",
        explanation=(
            "`rpad` always returns exactly 20 characters here, so the solution does not "
            "call it for a longer name."
        ),
        mistakes=[
            Mistake(
                'F.rpad("name", 20, ".")',
                "The short names are correct, but the long names are cut to 20 characters. "
                "How can you return a long name unchanged?",
            ),
            Mistake(
                'F.lpad("name", 20, ".")',
                "The full stops are before the name. Which function adds them after the name?",
            ),
            Mistake(
                'F.when(F.length("name") <= 20, F.rpad("name", 20, "."))',
                "Your answer returns NULL for a long name. What should `otherwise` (in SQL, "
                "`ELSE`) return for such a name?",
            ),
            Mistake(
                'F.when(F.length("name") > 20, "name").otherwise(F.rpad("name", 20, "."))',
                'Your answer returns the word "name" for a long name. `when` reads a plain '
                "string as a constant value. How do you refer to the column instead?",
            ),
        ],
    ),
    ColumnExercise(
        key="suggested",
        title="find the addresses that start with the typed text",
        task="""
            The help desk's search box suggests e-mail addresses while a person types. Write a
            condition that is true when the address `stored` starts with the text `typed`. Ignore
            letter case. Do not treat any character of `typed` as a wildcard, and do not remove
            spaces.
        """,
        schema="typed string, stored string",
        is_condition=True,
        edge_case_set="email",
        excluded_kinds=["special case", "dotted i", "ligatures", "blank"],
        cases=[
            ("jose", "jose.garcia@example.com", True),
            ("ZOE.m", "Zoe.Martin@example.org", True),
            ("оля", "ОЛЯ@example.com", True),
            ("jose_", "jose.garcia@example.com", False),
            ("jose.", "jose_garcia@example.com", False),
            ("garcia", "jose.garcia@example.com", False),
            ("jose", "", False),
            ("jose", None, False),
            (None, "jose.garcia@example.com", False),
        ],
        hints=[
            "`like` and `ilike` would treat a typed `_` as a wildcard. Which function of "
            "this section compares the start of a string with plain text?",
            "`startswith` takes the whole string first and the prefix second. Apply "
            "`lower` to both arguments.",
        ],
        solution='F.startswith(F.lower("stored"), F.lower("typed"))',
        sql_solution=r"startswith(lower(stored), lower(typed))",
        explanation=(
            "`startswith` compares plain text, so no typed character is a wildcard. "
            "`lower` on both sides makes the comparison ignore letter case."
        ),
        mistakes=[
            Mistake(
                'F.startswith("stored", "typed")',
                "Your comparison is case-sensitive, but the search must ignore letter case. "
                "Which function can you apply to both columns?",
            ),
            Mistake(
                'F.startswith(F.lower("stored"), "typed")',
                "Your condition is false when the typed text has capital letters. Did you "
                "convert both columns to the same case?",
            ),
            Mistake(
                'F.startswith(F.lower("typed"), F.lower("stored"))',
                "Your condition tests whether `typed` starts with `stored`. Which of the two "
                "must be the first argument?",
            ),
            Mistake(
                'F.ilike("stored", F.concat("typed", F.lit("%")))',
                "Your condition treats a typed `_` or `%` as a wildcard. Which function "
                "compares plain text?",
            ),
        ],
    ),
    ColumnExercise(
        key="swapped",
        title='change "Last, First" to "First Last"',
        task="""
            Trim `name`. If the trimmed name has exactly one comma, with text before and after the
            comma, change `Last, First` to `First Last`. There can be zero or more spaces after the
            comma. Return every other name trimmed but not swapped, so that a person can review it.
        """,
        excluded_kinds=WHITE_SPACE_KINDS,
        precondition=lambda name: " ," not in name.strip(),
        cases=[
            ("Silva, Maria", "Maria Silva"),
            ("Kj\u00e6r, S\u00f8ren", "S\u00f8ren Kj\u00e6r"),
            ("van der Berg, Sanne", "Sanne van der Berg"),
            ("O'Brien,Sean", "Sean O'Brien"),
            (" Lee,   Mary Ann ", "Mary Ann Lee"),
            ("Moreau, Jean-Luc", "Jean-Luc Moreau"),
            ("Петров, Иван", "Иван Петров"),
            ("Baker, Jr., Tom", "Baker, Jr., Tom"),
            ("Wulandari, ", "Wulandari,"),
            (", Charlie", ", Charlie"),
            ("", ""),
            (None, None),
        ],
        hints=[
            "Start with the pattern `([^,]+), ([^,]+)`. Add `^` at its start and `$` at "
            "its end, so that it must match the whole name.",
            "In a pattern, a space followed by `*` matches zero or more spaces.",
        ],
        solution='F.regexp_replace(F.trim("name"), r"^([^,]+), *([^,]+)$", "$2 $1")',
        sql_solution=r"regexp_replace(trim(name), r'^([^,]+), *([^,]+)$', '$2 $1')",
        explanation=(
            "With `^` and `$`, the pattern must match the whole name, so it matches only "
            "a name with one comma. If the pattern does not match, `regexp_replace` "
            "returns its input unchanged."
        ),
        mistakes=[
            Mistake(
                'F.regexp_replace(F.trim("name"), r"([^,]+), *([^,]+)", "$2 $1")',
                "Your answer also changes a name that has two commas. Which two symbols make "
                "a pattern match only the whole name?",
            ),
            Mistake(
                'F.regexp_replace(F.trim("name"), r"^([^,]+), ([^,]+)$", "$2 $1")',
                "Your answer is correct only if there is exactly one space after the comma. "
                "Which symbol allows zero or more spaces?",
            ),
            Mistake(
                'F.regexp_replace(F.trim("name"), r"^([^,]+), +([^,]+)$", "$2 $1")',
                "Your answer does not swap a name that has no space after the comma. Which "
                'symbol means "zero or more"?',
            ),
            Mistake(
                'F.regexp_replace("name", r"^([^,]+), *([^,]+)$", "$2 $1")',
                "The spaces at the ends of the name are still in the result, and some are now "
                "in the middle. Which function must you apply before the swap?",
            ),
            Mistake(
                r'F.regexp_replace(F.trim("name"), r"^([^,]+), *([^,]+)$", r"\2 \1")',
                "Your result contains the digits 2 and 1 instead of the name. Python refers "
                "to a group as `\\1`. How does Spark refer to a group in a replacement?",
            ),
            Mistake(
                r'F.regexp_replace(F.trim("name"), r"(?U)(\w+), *(\w+)", "$2 $1")',
                "Your answer moves only one word on each side of the comma. Which pattern "
                "matches every character except a comma?",
            ),
        ],
    ),
    ColumnExercise(
        key="nickname",
        title="extract the nickname",
        task=r"""
            Some customers write a nickname in parentheses, as in `Robert (Bob) Jones`. Return the
            text inside the first pair of parentheses in `name`, unchanged and without the
            parentheses. If the name has no pair of parentheses, return NULL. In a pattern, `\(`
            and `\)` match the characters `(` and `)`, and do not make a group.
        """,
        excluded_kinds=["line breaks"],  # A regex dot does not match line terminators.
        # The task does not say what empty or nested brackets give.
        precondition=lambda name: not re.search(r"\(\)|\([^)]*\(", name),
        cases=[
            ("Robert (Bob) Jones", "Bob"),
            ("Maria Silva (Mia)", "Mia"),
            ("Aleksandra (Ola) Nowak (Mrs)", "Ola"),
            ("Jean-Luc (J. L.) Moreau", "J. L."),
            ("Иван (Ваня) Петров", "Ваня"),
            ("Zoe (Zoe\u0308) Martin", "Zoe\u0308"),
            ("Sofia (So\ufb01) Rossi", "So\ufb01"),
            ("Ken (Kenny Sato", None),
            ("Charlie", None),
            ("", None),
            (None, None),
        ],
        hints=[
            "Put a group between `\\(` and `\\)`. Inside the group, `[^)]+` matches the "
            "text up to the first closing parenthesis.",
            "`regexp_extract` returns that group, or the empty string if nothing matches. "
            "Use `nullif` to change the empty string to NULL.",
        ],
        solution=r'F.nullif(F.regexp_extract("name", r"\(([^)]+)\)", 1), F.lit(""))',
        sql_solution=r"nullif(regexp_extract(name, r'\(([^)]+)\)', 1), '')",
        explanation=(
            "Group 1 contains only the text between the parentheses. If nothing matches, "
            "`regexp_extract` returns the empty string, and `nullif` changes it to NULL."
        ),
        mistakes=[
            Mistake(
                r'F.regexp_extract("name", r"\(([^)]+)\)", 1)',
                "The nicknames are correct, but a name without a nickname gives the empty "
                "string. Which function changes that to NULL?",
            ),
            Mistake(
                r'F.regexp_substr("name", F.lit(r"\(([^)]+)\)"))',
                "Your answer returns the whole match, including the parentheses. Which "
                "function can return only one group?",
            ),
            Mistake(
                r'F.nullif(F.regexp_extract("name", r"\((.+)\)", 1), F.lit(""))',
                "Your match continues to the last closing parenthesis in the name. Which "
                "pattern stops at the first one?",
            ),
            Mistake(
                r'F.regexp_extract("name", r"\([^)]+\)", 1)',
                "The pattern has no group with the number that you asked for. `\\(` matches a "
                "character and does not start a group. Where must you add unescaped "
                "parentheses?",
            ),
        ],
    ),
    TableExercise(
        key="mentioned",
        title="list the order numbers in the comments",
        task="""
            The table `df` has the columns `id` and `comment`. In a comment, an order number is a
            `#` followed by one or more of the digits 0 to 9. Return one row for each occurrence of
            an order number, with the columns `id` and `number`. `number` is the digits as a
            string, without the `#`. Return no row for a comment that has no order number. In
            PySpark, write a function that takes `df`.
        """,
        starter="""
            def mentioned(df):
                return ...
        """,
        tables={
            "df": ExerciseTable(
                "id int, comment string",
                [
                    (1, "Order #1042 is late."),
                    (2, "I got #0077, not #31. Where is #31?"),
                    (3, "I waited 14 days for my # 1 gift."),
                    (4, "注文#5が届きません"),
                    (5, "Flat #\uff12"),
                    (6, ""),
                    (7, None),
                ],
            )
        },
        expected=ExerciseTable(
            "id, number", [(1, "1042"), (2, "0077"), (2, "31"), (2, "31"), (4, "5")]
        ),
        hints=[
            "Use `regexp_extract_all`. Put the `#` before a group, put `[0-9]+` inside "
            "the group, and extract group 1.",
            'Select `"id"` and `F.explode(____).alias("number")`. In SQL, select `id, '
            "explode(____) AS number`.",
        ],
        solution=r"""
            def mentioned(df):
                numbers = F.regexp_extract_all("comment", F.lit(r"#(\d+)"), 1)
                return df.select("id", F.explode(numbers).alias("number"))
        """,
        sql_solution=r"""
            SELECT id, explode(regexp_extract_all(comment, r'#(\d+)', 1)) AS number
            FROM df
        """,
        explanation=(
            "`regexp_extract_all` returns group 1 of every match, as an array. `explode` "
            "makes one row for each element, and no row for an empty array or for NULL."
        ),
        mistakes=[
            Mistake(
                r"""
                def mentioned(df):
                    numbers = F.regexp_extract_all("comment", F.lit(r"#\d+"), 0)
                    return df.select("id", F.explode(numbers).alias("number"))
                """,
                "Each number in your result still starts with `#`. How do you extract one "
                "group instead of the whole match?",
            ),
            Mistake(
                r"""
                def mentioned(df):
                    numbers = F.regexp_extract_all("comment", F.lit(r"(\d+)"), 1)
                    return df.select("id", F.explode(numbers).alias("number"))
                """,
                'Your result lists every number, including the 14 in "14 days". Which '
                "character must come before an order number?",
            ),
            Mistake(
                r"""
                def mentioned(df):
                    number = F.regexp_extract("comment", r"#(\d+)", 1).alias("number")
                    return df.select("id", number).filter("number != ''")
                """,
                "Your result has only the first order number of each comment. Which function "
                "returns all matches?",
            ),
            Mistake(
                r"""
                def mentioned(df):
                    numbers = F.regexp_extract_all("comment", F.lit(r"#(\d+)"), 1)
                    return df.select("id", F.explode_outer(numbers).alias("number"))
                """,
                "Your result has a row with NULL for a comment that has no order number. "
                "Which function makes no row for an empty array?",
            ),
        ],
    ),
]

PREDICTIONS = [
    Prediction(
        key="one_name",
        question=(
            "Wulandari has only one name, so her family name is NULL. What does `concat` return?"
        ),
        code='F.concat(F.lit("Wulandari"), F.lit(" "), F.lit(None))',
        options=[
            Option(
                "Wulandari ",
                "`concat` would return this if it treated NULL as the empty string. But NULL "
                "means that the value is unknown.",
            ),
            Option(
                "Wulandari",
                "`concat_ws` returns this, because it skips NULL arguments. `concat` does not "
                "skip them.",
            ),
            Option(None, "`concat` returns NULL if any of its arguments is NULL."),
        ],
    ),
    Prediction(
        key="too_long",
        question=(
            "A label has four digits for the customer number, so `lpad` changes 7 to "
            "0007. What does `lpad` return for the customer number 10427?"
        ),
        code='F.lpad(F.lit("10427"), 4, "0")',
        options=[
            Option(
                "10427",
                "Python's `zfill` returns this, because its length is a minimum. For `lpad`, "
                "4 is the exact length of the result.",
            ),
            Option(
                "0427",
                "`lpad` adds characters on the left, but it removes characters on the right.",
            ),
            Option(
                "1042",
                "`lpad` cuts a longer string to its first four characters, and gives no warning.",
            ),
            Option(
                ERROR, "`lpad` raises no error for a string that is too long. It cuts the string."
            ),
        ],
    ),
    Prediction(
        key="full_stop",
        question=(
            'This code splits `jose.garcia` with the separator `"."`. How many parts does '
            "`size` count?"
        ),
        code='F.size(F.split(F.lit("jose.garcia"), "."))',
        options=[
            Option(
                2,
                "Python's `str.split` returns two parts. Spark's `split` reads the separator "
                "as a regular expression.",
            ),
            Option(
                1,
                "There would be one part if the separator matched nowhere. But `.` matches "
                "every character of this string.",
            ),
            Option(
                12,
                "In a regular expression, `.` matches each of the 11 characters. These 11 "
                "separators give 12 empty parts.",
            ),
        ],
    ),
]
