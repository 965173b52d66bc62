"""The review quiz of each course part, keyed by the number of the part's last lesson."""

from sparknames.course.grading import ERROR, Option, QuizQuestion

_STRINGS_QUIZ = [
    QuizQuestion(
        key="quiz_slice",
        question="This name starts with two spaces. What does the expression return?",
        code='F.upper(F.trim(F.substring(F.lit("  olaf marn"), 1, 4)))',
        options=[
            Option(
                "OL", "The two spaces are positions 1 and 2, and `substring` runs before `trim`."
            ),
            Option(
                "OLA",
                "`substring` counts from 1, not from 0, so it takes both spaces and two letters.",
            ),
            Option("OLAF", "You would get OLAF if `trim` ran first. Here `substring` runs first."),
        ],
        notebook="02_slice_and_search.ipynb",
        section="`substring` counts from 1, and each space has a position",
    ),
    QuizQuestion(
        key="quiz_padding",
        question=(
            "This name ends with a no-break space and then an ordinary space. What is its length "
            "after `trim`?"
        ),
        code=r'F.length(F.trim(F.lit("Ines\N{NO-BREAK SPACE} ")))',
        options=[
            Option(
                4, "`trim` removes only the ordinary space, U+0020. The no-break space remains."
            ),
            Option(5, "`trim` removes the ordinary space, and keeps the no-break space."),
            Option(6, "The ordinary space is the last character, so `trim` removes it."),
        ],
        notebook="01_case_and_spaces.ipynb",
        section="By default, `trim` removes only the ordinary space",
    ),
    QuizQuestion(
        key="quiz_join",
        question=(
            "Each table has one name that is displayed as Noël. How many rows does the join return?"
        ),
        code=r"""
            shop = spark.sql(r"SELECT 'No\u00ebl' AS name")
            club = spark.sql(r"SELECT 'Noe\u0308l' AS name")
            shop.join(club, "name").count()
        """,
        options=[
            Option(
                ERROR,
                "A row without a match causes no error. Count the rows to detect that some are "
                "missing.",
            ),
            Option(
                1,
                "A join compares the stored characters. They differ, although the names look the "
                "same.",
            ),
            Option(0, "The two strings differ, so the inner join drops the row without a warning."),
        ],
        notebook="00_start_here.ipynb",
        section="Two names can look the same and not be equal",
    ),
    QuizQuestion(
        key="quiz_bytes",
        question=(
            "A database column can store 5 bytes. How many bytes does this name of 4 letters need?"
        ),
        code='F.octet_length(F.lit("Иван"))',
        options=[
            Option(4, "`length` returns 4. In UTF-8, only ASCII characters take one byte each."),
            Option(8, "Each Cyrillic letter takes two bytes in UTF-8, so the name does not fit."),
            Option(
                12,
                "Most Han (Chinese) characters take three bytes, but these Cyrillic letters take "
                "two.",
            ),
        ],
        notebook="03_how_long_is_a_name.ipynb",
        section="`octet_length` counts bytes",
    ),
    QuizQuestion(
        key="quiz_null",
        question="A filter should keep every name that is not Bob. How many rows does it keep?",
        code="""
            names = spark.sql("SELECT * FROM VALUES ('BOB'), ('Ann'), (NULL) AS names(name)")
            names.filter(F.lower("name") != "bob").count()
        """,
        options=[
            Option(
                1,
                "The filter keeps only Ann. A comparison with NULL returns NULL, and a filter "
                "drops that row.",
            ),
            Option(
                2, "`NULL != 'bob'` returns NULL, not true, so the filter also drops the NULL row."
            ),
            Option(3, "`lower` turns BOB into bob, so the filter drops that row."),
        ],
        notebook="01_case_and_spaces.ipynb",
        section="`trim`, `lower`, `upper` and `==` return NULL if an input is NULL",
    ),
]

_NORMALIZATION_QUIZ = [
    QuizQuestion(
        key="quiz_one_side",
        question="This code compares a name with its own NFC form. Are the two strings equal?",
        code=r"""
            name = F.lit("Rene\N{COMBINING ACUTE ACCENT}e")
            normalize(name, F.lit("NFC")) == name
        """,
        options=[
            Option(True, "The strings would be equal only if the name were already in NFC."),
            Option(
                False,
                "NFC combined the e and its accent on the left side only. Normalize both sides of "
                "a comparison.",
            ),
        ],
        notebook="04_canonical_equivalence.ipynb",
        section="Normalize both sides of a join",
    ),
    QuizQuestion(
        key="quiz_default_form",
        question=(
            "The name contains the fi ligature, and the query gives no normalization form. What "
            "is the length of the result?"
        ),
        code=r"""spark.sql(r"SELECT length(normalize('Ra\ufb01q'))")""",
        options=[
            Option(4, "The default form is NFC, which keeps the ligature as one code point."),
            Option(5, "NFKC would split the ligature, but the default form is NFC."),
            Option(ERROR, "The form is an optional argument, both in SQL and in PySpark."),
        ],
        notebook="06_normalize_everywhere.ipynb",
        section="In SQL, `normalize` takes one argument or two",
    ),
    QuizQuestion(
        key="quiz_no_way_back",
        question=(
            "This code applies NFKC and then NFC to an area in square metres. What is the result?"
        ),
        code=r"""
            size = F.lit("60 m\N{SUPERSCRIPT TWO}")
            normalize(normalize(size, F.lit("NFKC")), F.lit("NFC"))
        """,
        options=[
            Option(
                "60 m",
                "NFKC does not delete the superscript. It replaces the superscript with an "
                "ordinary digit.",
            ),
            Option(
                "60 m\u00b2",
                "NFC combines letters with their marks. It cannot turn a digit back into a "
                "superscript.",
            ),
            Option(
                "60 m2",
                "NFKC replaced the superscript with an ordinary 2, and no form can reverse that "
                "change.",
            ),
        ],
        notebook="05_four_forms.ipynb",
        section="NFKC and NFKD remove information, so keep the original column",
    ),
    QuizQuestion(
        key="quiz_strip",
        question=(
            "This code decomposes a Polish name and removes the combining marks. What is the "
            "result?"
        ),
        code=r"""
            decomposed = normalize(F.lit("Wałęsa"), F.lit("NFKD"))
            F.regexp_replace(decomposed, r"\p{M}", "")
        """,
        options=[
            Option(
                "Wałesa",
                "The letter ę decomposes into e and a mark. The letter ł has no decomposition.",
            ),
            Option("Wasa", "The pattern removes only combining marks. It keeps every letter."),
            Option(
                "Walesa",
                "The stroke in ł is not a combining mark, so no form separates it from the letter.",
            ),
        ],
        notebook="05_four_forms.ipynb",
        section="No normalization form converts all text to ASCII",
    ),
    QuizQuestion(
        key="quiz_look_alike",
        question=(
            "This Oscar starts with a Cyrillic letter. After NFKC and `lower`, is it equal to the "
            "Latin oscar?"
        ),
        code=r"""
            typed = F.lit("\N{CYRILLIC CAPITAL LETTER O}scar")
            F.lower(normalize(typed, F.lit("NFKC"))) == "oscar"
        """,
        options=[
            Option(
                False,
                "The Cyrillic letter and the Latin O are different characters. `audit` reports "
                "such a name as having mixed scripts.",
            ),
            Option(
                True,
                "NFKC replaces variants of a letter, such as a full-width O. It does not replace "
                "the Cyrillic letter with a Latin one.",
            ),
        ],
        notebook="07_beyond_normalization.ipynb",
        section="Look-alike letters are different letters",
    ),
]

_MATCHING_QUIZ = [
    QuizQuestion(
        key="quiz_which_key",
        question="Which is the strictest key under which these two spellings are equal?",
        code="""
            a, b = F.lit("Ana-María Ruiz"), F.lit("ANA MARIA RUIZ")
            strict = F.when(match_key(a) == match_key(b), "match_key")
            strict.when(loose_key(a) == loose_key(b), "loose_key").otherwise("neither")
        """,
        options=[
            Option(
                "match_key",
                "`match_key` ignores letter case, but it keeps the accent and the hyphen.",
            ),
            Option(
                "loose_key",
                "Only `loose_key` ignores accents and hyphens. A person should review such a "
                "match.",
            ),
            Option(
                "neither",
                "The spellings differ only in case, an accent and a hyphen. `loose_key` ignores "
                "all three.",
            ),
        ],
        notebook="08_one_customer_one_key.ipynb",
        section="Join on the match key, and review the pairs that only the loose key finds",
    ),
    QuizQuestion(
        key="quiz_null_group",
        question=(
            "Three guests typed only punctuation as their name. How many groups does `groupBy` "
            "make?"
        ),
        code="""
            guests = spark.sql("SELECT * FROM VALUES ('-'), ('?'), ('...') AS guests(name)")
            guests.groupBy(match_key("name")).count().count()
        """,
        options=[
            Option(
                0,
                "`groupBy` does not drop rows with a NULL key. You must filter them out before "
                "you group.",
            ),
            Option(
                1,
                "Each key is NULL, and `groupBy` puts all NULL keys in one group. This wrongly "
                "merges three people.",
            ),
            Option(3, "A join treats NULL keys as different, but `groupBy` treats them as equal."),
        ],
        notebook="08_one_customer_one_key.ipynb",
        section="Deduplicate by giving each row a group id instead of deleting rows",
    ),
    QuizQuestion(
        key="quiz_udf",
        question=(
            "A Python UDF (user-defined function) returns the length of a name. What happens when "
            "the name is NULL?"
        ),
        code="""
            letters = F.udf(lambda name: len(name), "int")
            letters(F.lit(None).cast("string"))
        """,
        options=[
            Option(
                None,
                "A built-in function would return NULL. Spark calls a Python UDF even for NULL, "
                "and passes `None`.",
            ),
            Option(0, "Spark passes NULL to Python as `None`, not as the empty string."),
            Option(
                ERROR,
                "`len(None)` raises a `TypeError` in Python, and that error stops the whole job.",
            ),
        ],
        notebook="09_fast_and_reproducible.ipynb",
        section="A row UDF calls your Python function for every row, even for NULL",
    ),
    QuizQuestion(
        key="quiz_nearer",
        question=(
            "Tim and Tom are brothers. The two spellings of Mira's name belong to one person. "
            "Which pair has the smaller edit distance?"
        ),
        code="""
            brothers = F.levenshtein(F.lit("tim voss"), F.lit("tom voss"))
            mira = F.levenshtein(F.lit("mira voss"), F.lit("mira t. voss"))
            F.when(brothers < mira, "the brothers").when(mira < brothers, "Mira").otherwise("a tie")
        """,
        options=[
            Option(
                "the brothers",
                "The brothers' names are 1 edit apart, and Mira's are 3 apart. Any limit that "
                "matches Mira's names also matches the brothers.",
            ),
            Option(
                "a tie",
                "Each edit changes one character, so an added initial counts as several edits.",
            ),
            Option(
                "Mira",
                "Adding Mira's initial, a full stop and a space takes 3 edits. The brothers' "
                "names differ by 1.",
            ),
        ],
        notebook="11_near_matches.ipynb",
        section="No single limit on the edit distance suits every name",
    ),
    QuizQuestion(
        key="quiz_inferred",
        question=(
            "This code reads CSV with `inferSchema=True`. Which value does Spark read for the "
            "phone number?"
        ),
        code="""
            lines = spark.sparkContext.parallelize(["Ann Lee,+15550100"])
            spark.read.csv(lines, inferSchema=True).select("_c1")
        """,
        options=[
            Option(None, "Spark can read the value as a number, so the result is not NULL."),
            Option(
                "+15550100",
                "Spark keeps the + only if it reads the column as text, which it does without "
                "`inferSchema`.",
            ),
            Option(
                15550100, "Spark infers an integer column, so the + is lost while the file is read."
            ),
        ],
        notebook="10_your_own_data.ipynb",
        section="Read every column as text, because type inference can change values",
    ),
]

_ADVANCED_QUIZ = [
    QuizQuestion(
        key="quiz_badge",
        question=(
            "This code builds the text of a badge from a title and two names. The title is NULL. "
            "What is the result?"
        ),
        code='F.rpad(F.concat_ws(" ", F.lit(None), F.lit("Amara"), F.lit("Okafor")), 10, ".")',
        options=[
            Option(None, "`concat` would return NULL, but `concat_ws` skips the NULL title."),
            Option(
                "Amara Okafor",
                "The name has 12 characters, but this `rpad` call returns exactly 10.",
            ),
            Option(
                "Amara Okaf",
                "`concat_ws` skips the NULL, and `rpad` truncates the name to 10 characters.",
            ),
        ],
        notebook="12_build_and_take_apart.ipynb",
        section="`lpad` and `rpad` cut a string that is longer than the given length",
    ),
    QuizQuestion(
        key="quiz_first",
        question=(
            "`least` returns the name that sorts first. Which name does it return with the "
            "default collation?"
        ),
        code='F.least(F.lit("Émile"), F.lit("Zara"), F.lit("de Vries"))',
        options=[
            Option(
                "Zara",
                "The default order is by code point. A to Z come before lower-case and accented "
                "letters.",
            ),
            Option(
                "de Vries",
                "This name would be first with the `UNICODE` collation, which compares letters "
                "before accents and case.",
            ),
            Option("Émile", "The letter É is U+00C9, so it sorts after every ASCII letter."),
        ],
        notebook="13_sort_hash_and_mask.ipynb",
        section="By default, Spark sorts strings by code point, not alphabetically",
    ),
    QuizQuestion(
        key="quiz_replaced",
        question=(
            "These bytes are René in windows-1252, but the code reads them as UTF-8. What is the "
            "result?"
        ),
        code='F.make_valid_utf8(F.unhex(F.lit("52656EE9")).cast("string"))',
        options=[
            Option(
                "René",
                "To get René, you must call `decode` with the encoding that the bytes really have.",
            ),
            Option(
                "Ren\ufffd",
                "`make_valid_utf8` replaces the invalid byte with U+FFFD, so the letter é is lost.",
            ),
            Option(
                None,
                "`try_validate_utf8` would return NULL. `make_valid_utf8` replaces the invalid "
                "byte.",
            ),
        ],
        notebook="14_damaged_text.ipynb",
        section=(
            "Test for invalid UTF-8 with `spark.read.text`, because the CSV reader "
            "replaces invalid bytes"
        ),
    ),
    QuizQuestion(
        key="quiz_miss",
        question="Neither note contains an order number. Are the two extracted values equal?",
        code=r"""
            left = F.regexp_extract(F.lit("Thanks!"), r"#(\d+)", 1)
            right = F.regexp_extract(F.lit("Too late."), r"#(\d+)", 1)
            left == right
        """,
        options=[
            Option(
                None,
                "You would get NULL with `regexp_substr`, which returns NULL when the pattern "
                "does not match.",
            ),
            Option(
                False, "The notes differ, but `regexp_extract` returns the same value for both."
            ),
            Option(
                True,
                "`regexp_extract` returns the empty string for both notes, so a join would match "
                "them. Use `nullif` to turn the empty string into NULL.",
            ),
        ],
        notebook="12_build_and_take_apart.ipynb",
        section=(
            'If nothing matches, `regexp_extract` returns `""` and `regexp_substr` returns NULL'
        ),
    ),
    QuizQuestion(
        key="quiz_token",
        question=(
            "Two systems hash one customer's name in different letter case. Does `lower` make the "
            "two hashes equal?"
        ),
        code="""
            left, right = F.sha2(F.lit("Ann Lee"), 256), F.sha2(F.lit("ANN LEE"), 256)
            F.lower(left) == F.lower(right)
        """,
        options=[
            Option(
                True,
                "`lower` runs after `sha2`, so it receives the hexadecimal digits of each hash, "
                "not the name.",
            ),
            Option(
                False, "Different bytes give unrelated hashes. Clean the name before you hash it."
            ),
        ],
        notebook="13_sort_hash_and_mask.ipynb",
        section="A hash is computed from bytes, so clean and normalize a name before you hash it",
    ),
]

QUIZZES = {3: _STRINGS_QUIZ, 7: _NORMALIZATION_QUIZ, 11: _MATCHING_QUIZ, 15: _ADVANCED_QUIZ}
