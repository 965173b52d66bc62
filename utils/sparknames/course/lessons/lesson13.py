"""Exercises and predictions of lesson 13, "Sort, hash and mask"."""

from hashlib import sha256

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
from sparknames.course.grading.edge_case_rows import EDGE_CASE_KINDS
from sparknames.keys.unicode_data import ucd


def _hash_text(text: str) -> str:
    return sha256(text.encode()).hexdigest()


_UNSORTED_ROWS = [
    (1, "\u00c5berg"),
    (2, None),
    (3, "Zoe"),
    (4, "BOB"),
    (5, "adam"),
    (6, "bob"),
    (7, "\u00d6stman"),
    (8, "Иван"),
    (9, ""),
    (10, "\u00c4rling"),
]


def _build_sort_source(sort_keys: str) -> str:
    return f"def swedish_list(df):\n    return df.orderBy({sort_keys})"


def _build_lookup_source(token: str, join_type: str = "left") -> str:
    return f"""
        def look_up(export, guesses):
            known = guesses.withColumn("token", {token})
            return export.join(known, "token", "{join_type}").select("order_id", "name")
    """


EXERCISES = [
    ColumnExercise(
        key="first_shelf",
        title="find the names from A to L",
        task="""
            In Berlin, the first shelf holds the parcels for names from A to L. Write a condition
            that is true when the trimmed `name` sorts before `"M"` by the rules of German. An
            empty name sorts before every letter, so the condition is true for an empty name too.
        """,
        is_condition=True,
        excluded_kinds=WHITE_SPACE_KINDS,
        # A single lowercase m sorts before M, although it is not in the range A to L.
        precondition=lambda name: [*filter(str.isalnum, name)] != ["m"],
        cases=[
            ("Bob", True),
            ("adam", True),
            ("\u00c5berg", True),
            ("\u0141ukasz", True),
            ("Lyons", True),
            ("M", False),
            ("maas", False),
            (" Zoe", False),
            ("\u00d6stman", False),
            ("Иван", False),
            ("", True),
            (None, False),
        ],
        hints=[
            "The operator `<` uses the collation of the column, as sorting does. The "
            "collation for German is `de`.",
            'Complete `F.collate(F.____("name"), ____) < "M"`. In SQL, complete '
            "`____(name) COLLATE ____ < 'M'`.",
        ],
        solution='F.collate(F.trim("name"), "de") < "M"',
        sql_solution=r"trim(name) COLLATE de < 'M'",
        explanation=(
            "The operator `<` uses the German collation. Without `trim`, a name that "
            "starts with a space would sort before A."
        ),
        mistakes=[
            Mistake(
                'F.trim("name") < "M"',
                "Your condition is false for adam and Åberg, because `<` compares code points "
                "by default. How do you make it use the German order?",
            ),
            Mistake(
                'F.upper(F.trim("name")) < "M"',
                "Your condition is true for adam but false for Åberg, because the code point "
                "of Å is greater than that of M. Which collation sorts Å with A?",
            ),
            Mistake(
                'F.collate("name", "de") < "M"',
                "Your condition is true for a Zoe whose name starts with a space. Which "
                "function removes that space?",
            ),
            Mistake(
                'F.collate(F.trim("name"), "sv") < "M"',
                "Your condition sorts Åberg after Z, as Swedish does. What is the collation "
                "for German?",
            ),
        ],
    ),
    TableExercise(
        key="swedish_list",
        title="sort names in Swedish order",
        task="""
            The table `df` has the columns `id` and `name`, and the names are already trimmed.
            Return its rows sorted by `name` in Swedish order. Treat names that differ only in
            letter case as equal, and sort equal names by `id`, lowest first. Put NULL names last.
            In PySpark, write a function that takes `df`.
        """,
        starter="""
            def swedish_list(df):
                return ...
        """,
        is_ordered=True,
        # Use only letters, because feedback on the order of other characters is hard to read.
        excluded_kinds=sorted(
            EDGE_CASE_KINDS - {"plain", "null", "repeats", "case", "accents", "decomposed"}
        ),
        precondition=lambda name: name == name.strip(),
        tables={"df": ExerciseTable("id int, name string", _UNSORTED_ROWS)},
        expected=ExerciseTable(
            "id, name", [_UNSORTED_ROWS[row_id - 1] for row_id in (9, 5, 4, 6, 3, 1, 10, 7, 8, 2)]
        ),
        hints=[
            "The collation for Swedish is `sv`. Add the suffix `_CI` to make a collation "
            "ignore letter case.",
            "Sort by two values: first the collated name with `.asc_nulls_last()` (in "
            "SQL, `NULLS LAST`), and then `id`.",
        ],
        solution=_build_sort_source('F.collate("name", "sv_CI").asc_nulls_last(), "id"'),
        sql_solution=r"""
            SELECT id, name
            FROM df
            ORDER BY name COLLATE sv_CI NULLS LAST, id
        """,
        explanation=(
            "`sv_CI` sorts the names in Swedish order and ignores letter case. `id` sets "
            "the order of the rows whose names are equal under that collation."
        ),
        mistakes=[
            Mistake(
                _build_sort_source('F.collate("name", "sv_CI"), "id"'),
                "Your result starts with the NULL names. How do you sort NULL last?",
            ),
            Mistake(
                _build_sort_source('F.collate("name", "sv").asc_nulls_last(), "id"'),
                "Your sort treats bob and BOB as different names. Which suffix makes a "
                "collation ignore letter case?",
            ),
            Mistake(
                _build_sort_source('F.collate("name", "sv_CI").asc_nulls_last()'),
                "Rows with equal names are not in the order of their ids. Which second column "
                "must you sort by?",
            ),
            Mistake(
                _build_sort_source('F.collate("name", "sv_CI_AI").asc_nulls_last(), "id"'),
                "Your sort treats names that differ in an accent as equal. Which suffix "
                "ignores only letter case?",
            ),
            Mistake(
                _build_sort_source('F.collate("name", "UNICODE_CI").asc_nulls_last(), "id"'),
                "Your result has Åberg among the names that start with A, but Swedish sorts Å "
                "after Z. What is the collation for Swedish?",
            ),
            Mistake(
                _build_sort_source('F.col("name").asc_nulls_last(), "id"'),
                "Your result has Zoe before adam, which is the order of the code points. "
                "Which collation gives the Swedish order?",
            ),
        ],
    ),
    ColumnExercise(
        key="name_token",
        title="return NULL as the token of a blank name",
        task="""
            After trimming, all blank names have the same hash, so the analyst would count those
            customers as one person. Trim `name`, convert it to upper case, normalize it to NFC,
            and return its SHA-256 hash. If the trimmed name is empty or NULL, return NULL. In
            PySpark, write a function that takes the Column `name`.
        """,
        starter="""
            def name_token(name):
                return ...
        """,
        excluded_kinds=WHITE_SPACE_KINDS,
        cases=[
            (" Alice Smith  ", _hash_text("ALICE SMITH")),
            ("Zo\u00eb", _hash_text("ZO\u00cb")),
            ("ZOE\u0308", _hash_text("ZO\u00cb")),
            ("王鹏", _hash_text("王鹏")),
            ("  ", None),
            ("", None),
            (None, None),
        ],
        hints=[
            "Clean the name first and hash it last, as the Column `token` above does. "
            "Then add a condition for blank names.",
            '`F.when(F.trim(name) != "", ____)` returns NULL when its condition is not '
            "true. In SQL, `CASE WHEN trim(name) != '' THEN ____ END` does the same.",
        ],
        solution="""
            def name_token(name):
                cleaned = normalize(F.upper(F.trim(name)))
                return F.when(cleaned != "", F.sha2(cleaned, 256))
        """,
        sql_solution=r"""
            CASE WHEN trim(name) != '' THEN sha2(normalize(upper(trim(name))), 256) END
        """,
        explanation=(
            "The solution tests the name, not the hash, because the hash of the empty "
            "string has 64 digits like every other hash."
        ),
        mistakes=[
            Mistake(
                'F.when(F.trim("name") != "", F.sha2(normalize(F.lower(F.trim("name"))), 256))',
                "Your results are the hashes of the names in lower case. Which letter case "
                "does the task ask for?",
            ),
            Mistake(
                'F.sha2(normalize(F.upper(F.trim("name"))), 256)',
                "Your answer returns a token for a blank name, because the empty string also "
                "has a hash. How can you return NULL for such a name?",
            ),
            Mistake(
                'F.when(F.trim("name") != "", F.sha2(F.upper(F.trim("name")), 256))',
                "Your answer returns different tokens for the two spellings of Zoë. Which "
                "function gives both spellings the same bytes?",
            ),
            Mistake(
                'F.when(F.col("name") != "", F.sha2(normalize(F.upper(F.trim("name"))), 256))',
                "Your answer returns a token for a name that has only spaces. Do you test for "
                "the empty string before or after trimming?",
            ),
            Mistake(
                'F.when(F.trim("name") != "", F.sha2(normalize(F.trim("name")), 256))',
                "Your token is correct only for names without lower-case letters. Which "
                "cleaning step is missing?",
            ),
        ],
    ),
    TableExercise(
        key="look_up",
        title="identify the customers in an export",
        task="""
            Before you send an export, test whether guessed names can identify its customers. The
            table `export` has the columns `order_id` and `token`. Each token is the SHA-256 hash
            of a name in lower case and in NFD, with no other cleaning. The table `guesses` has the
            column `name`.

            For every order, return `order_id` and the guessed `name` that has the same token,
            spelled as in `guesses`. If no guess matches an order, return NULL as its `name`. If
            several guesses match, return one row for each of them. In PySpark, write a function
            that takes `export` and `guesses`.
        """,
        starter="""
            def look_up(export, guesses):
                return ...
        """,
        encoders={"token": [lambda name: _hash_text(ucd.normalize("NFD", name.lower()))]},
        tables={
            "export": ExerciseTable(
                "order_id int, token string",
                [
                    (1, _hash_text("bob jones")),
                    (2, _hash_text("zoe\u0308")),
                    (3, _hash_text("王鹏")),
                    (4, _hash_text("una")),
                    (5, _hash_text("bob jones")),
                    (6, None),
                    (7, _hash_text("\uff4b\uff45\uff4e")),
                    (8, _hash_text(" eve")),
                ],
            ),
            "guesses": ExerciseTable(
                "name string",
                [
                    (name,)
                    for name in ["Bob Jones", "Zo\u00eb", "王鹏", "\uff2b\uff45\uff4e", " Eve"]
                    + ["Ada", "", None]
                ],
            ),
        },
        expected=ExerciseTable(
            "order_id, name",
            [
                (1, "Bob Jones"),
                (2, "Zo\u00eb"),
                (3, "王鹏"),
                (4, None),
                (5, "Bob Jones"),
                (6, None),
                (7, "\uff2b\uff45\uff4e"),
                (8, " Eve"),
            ],
        ),
        hints=[
            "Compute a token for each guess, with the same steps that made the tokens of "
            "the export. Then join on the token.",
            '`normalize(____, F.lit("NFD"))` returns NFD. In SQL, write `normalize(____, '
            "'NFD')`. A left join keeps every order.",
        ],
        solution=_build_lookup_source('F.sha2(normalize(F.lower("name"), F.lit("NFD")), 256)'),
        sql_solution=r"""
            SELECT order_id, name
            FROM export
            LEFT JOIN guesses ON token = sha2(normalize(lower(name), 'NFD'), 256)
        """,
        explanation=(
            "Different cleaning steps do not protect the names. There are only a few "
            "common ways to clean a name, and a person who guesses can try all of them."
        ),
        mistakes=[
            Mistake(
                _build_lookup_source(
                    'F.sha2(normalize(F.lower("name"), F.lit("NFD")), 256)', "inner"
                ),
                "Your result does not have the orders that match no guess. Which type of join "
                "keeps them?",
            ),
            Mistake(
                _build_lookup_source('F.sha2(normalize(F.upper(F.trim("name"))), 256)', "inner"),
                "Your result has only the names that have no letter case. This export was not "
                "cleaned like `token` in the lesson. Which steps does the task name?",
            ),
            Mistake(
                _build_lookup_source('F.sha2(F.lower("name"), 256)'),
                "Your answer does not find Zoë. Which normalization form did the export use "
                "before hashing?",
            ),
            Mistake(
                _build_lookup_source('F.sha2(normalize(F.upper(F.trim("name"))), 256)'),
                "Your answer finds only the names that have no letter case. Which letter case "
                "and which normalization form did this export use?",
            ),
        ],
    ),
    ColumnExercise(
        key="screen_name",
        title="hide a short name completely",
        is_optional=True,
        task=r"""
            The initial of a short name such as 王鹏 shows half of that name. Trim `name`. If the
            trimmed name has at least three graphemes, return its first grapheme and four
            asterisks, as in `A****`. If it has fewer graphemes, or is NULL, return five asterisks.
            To count graphemes, use `regexp_count` with the pattern `\X`, as in lesson 03.
        """,
        excluded_kinds=[*WHITE_SPACE_KINDS, "conjuncts"],
        cases=[
            (" Alice Smith  ", "A****"),
            ("Bob", "B****"),
            ("E\u0301mile", "E\u0301****"),
            ("김민준", "김****"),
            ("王鹏", "*****"),
            ("Le\u0302", "*****"),
            ("Li ", "*****"),
            ("", "*****"),
            (None, "*****"),
        ],
        hints=[
            'The number of graphemes is `F.regexp_count(F.trim("name"), F.lit(r"\\X"))`. '
            "In SQL, it is `regexp_count(trim(name), r'\\X')`.",
            "Use `when` (in SQL, `CASE WHEN`) for a name with at least three graphemes. "
            "Return five asterisks in `otherwise` (in SQL, `ELSE`), which also handles "
            "NULL.",
        ],
        solution=r"""
            trimmed = F.trim("name")
            size = F.regexp_count(trimmed, F.lit(r"\X"))
            shown = F.concat(F.regexp_extract(trimmed, r"^\X", 0), F.repeat(F.lit("*"), 4))
            screen_name = F.when(size > 2, shown).otherwise("*****")
        """,
        sql_solution=r"""
            CASE
              WHEN regexp_count(trim(name), r'\X') >= 3
              THEN regexp_extract(trim(name), r'^\X', 0) || '****'
              ELSE '*****'
            END
        """,
        explanation=(
            "The condition is not true for a short name or for NULL, so both get five "
            "asterisks. Every result has five graphemes, so it does not show the length "
            "of the name."
        ),
        mistakes=[
            Mistake(
                r'F.concat(F.regexp_extract(F.trim("name"), r"^\X", 0), F.lit("****"))',
                "Your answer shows the initial of 王鹏, which is half of the name. Which names "
                "must get five asterisks?",
            ),
            Mistake(
                r"""
                shown = F.concat(F.regexp_extract(F.trim("name"), r"^\X", 0), F.lit("****"))
                screen_name = F.when(F.length(F.trim("name")) > 2, shown).otherwise("*****")
                """,
                "Your answer shows the initial of a name that has two letters and one "
                "combining mark. Are you counting code points or graphemes?",
            ),
            Mistake(
                r"""
                size = F.regexp_count(F.trim("name"), F.lit(r"\X"))
                shown = F.concat(F.substring(F.trim("name"), 1, 1), F.lit("****"))
                screen_name = F.when(size > 2, shown).otherwise("*****")
                """,
                "Your answer removes the accent from Émile's initial. Which pattern matches a "
                "whole grapheme?",
            ),
            Mistake(
                r"""
                size = F.regexp_count(F.trim("name"), F.lit(r"\X"))
                shown = F.concat(F.regexp_extract(F.trim("name"), r"^\X", 0), F.lit("****"))
                screen_name = F.when(size < 3, "*****").otherwise(shown)
                """,
                "Your answer returns NULL for a NULL name. A NULL condition selects the "
                "`otherwise` branch (in SQL, `ELSE`). What must that branch return?",
            ),
        ],
    ),
]

PREDICTIONS = [
    Prediction(
        key="default_order",
        question="In which order does Spark sort these four names?",
        code="""
            rows = [("Zoe",), ("adam",), ("\u00c5berg",), ("Bob",)]
            small_frame(spark, rows, "name string").orderBy("name")
        """,
        options=[
            Option(
                ["\u00c5berg", "adam", "Bob", "Zoe"],
                "An English or German reader expects this order. Spark uses it only if you "
                "choose a collation such as `UNICODE`.",
                label="\u00c5berg, adam, Bob, Zoe",
            ),
            Option(
                ["adam", "Bob", "Zoe", "\u00c5berg"],
                "A Swedish reader expects this order. By default, Spark does not use the "
                "alphabet of any language.",
                label="adam, Bob, Zoe, \u00c5berg",
            ),
            Option(
                ["Bob", "Zoe", "adam", "\u00c5berg"],
                "Spark compares the numbers of the code points: B is 66, Z is 90, a is 97 and "
                "Å is 197.",
                label="Bob, Zoe, adam, \u00c5berg",
            ),
        ],
    ),
    Prediction(
        key="collated_hash",
        question=(
            "These two spellings of Zoë are equal under the collation `UNICODE`. Are "
            "their hashes equal too?"
        ),
        code=r"""
            nfc = F.collate(F.lit("Zo\u00eb"), "UNICODE")
            nfd = F.collate(F.lit("Zoe\u0308"), "UNICODE")
            F.sha2(nfc, 256) == F.sha2(nfd, 256)
        """,
        options=[
            Option(
                True,
                "The hashes would be equal if `sha2` used the collation. But `sha2` uses only "
                "the bytes.",
            ),
            Option(
                False,
                "A collation does not change the bytes of a string, and `sha2` computes the "
                "hash from the bytes.",
            ),
            Option(
                ERROR, "`sha2` accepts a string that has a collation, and ignores the collation."
            ),
        ],
    ),
    Prediction(
        key="mask_han",
        question="Wang Peng writes his name in Chinese characters. What does `mask` return?",
        code='F.mask(F.lit("王鹏"))',
        options=[
            Option(
                "XX",
                "`mask` writes `X` only for upper-case letters, and Chinese characters have "
                "no letter case.",
            ),
            Option(
                "xx",
                "`mask` writes `x` only for lower-case letters, and Chinese characters have "
                "no letter case.",
            ),
            Option(
                "王鹏",
                "By default, `mask` keeps every character that is not an upper-case letter, a "
                "lower-case letter or a digit.",
            ),
        ],
    ),
]
