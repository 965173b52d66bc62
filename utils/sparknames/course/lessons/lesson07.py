"""Exercises and predictions of lesson 07, "What normalization does not do"."""

import re

from sparknames.course.grading import (
    ERROR,
    WHITE_SPACE_KINDS,
    ColumnExercise,
    Mistake,
    Option,
    Prediction,
)
from sparknames.keys.unicode_data import ucd

_PAIR_SCHEMA = "typed string, stored string"

EXERCISES = [
    ColumnExercise(
        key="same_letters",
        title="compare two names and ignore letter case",
        task="""
            Write a condition that is true when `typed` and `stored` are equal apart from letter
            case. Either name can be in upper case, where ß is written as SS.

            Do not ignore any other difference: do not trim, normalize or remove accents.
        """,
        starter="""
            # Complete F.____("typed") == F.____("stored").
            same_letters = ...
        """,
        schema=_PAIR_SCHEMA,
        is_condition=True,
        excluded_kinds=["dotted i", "capital sharp s", "singletons", "ligatures"],
        cases=[
            ("BOB JONES", "Bob Jones", True),
            ("WEISSMANN", "Weißmann", True),
            ("Großer", "GROSSER", True),
            ("νίκοσ", "Νίκος", True),
            ("ОЛЬГА", "Ольга", True),
            ("José", "Jose", False),
            ("", "Bob", False),
            (None, None, False),
        ],
        hints=[
            "Which of `upper` and `lower` converts ß to two letters?",
            "Apply `F.upper` to each of the two columns. In SQL, use `upper`, and compare with "
            "`=`.",
        ],
        solution='F.upper("typed") == F.upper("stored")',
        sql_solution=r"upper(typed) = upper(stored)",
        explanation=(
            "`upper` converts both ß and ss to SS, and it converts both lower-case sigmas to the "
            "same letter. Unlike case folding, it makes the Turkish ı equal to i, and it does "
            "not convert the upper-case ẞ. The check does not test those letters."
        ),
        mistakes=[
            Mistake(
                'F.lower("typed") == F.lower("stored")',
                "ß does not match SS, which is the result of comparing with `lower`. Which "
                "function converts both to the same letters? Use only that function: if you nest "
                "two case functions, Spark runs the outer one and ignores the inner one.",
            ),
            Mistake(
                'F.upper("typed") == F.col("stored")',
                "The names match only if `stored` is already in upper case. Did you convert both "
                "columns?",
            ),
            Mistake(
                'F.col("typed") == F.col("stored")',
                "The comparison is case-sensitive. Which function converts both names to the "
                "same letter case?",
            ),
        ],
    ),
    ColumnExercise(
        key="single_spaced",
        title="clean white space and format characters",
        task=r"""
            Write an expression that cleans `name`. Remove the format characters (`\p{Cf}`).
            Replace each sequence of white-space characters with one ordinary space. The result
            must have no space at the start or the end. Do not normalize.
        """,
        cases=[
            (" Alice  Smith  ", "Alice Smith"),
            ("\tMaria Silva\r\n", "Maria Silva"),
            ("Anna\u00a0Nowak\u00a0", "Anna Nowak"),
            ("山田\u3000太郎", "山田 太郎"),
            ("\ufeffLena Hoff\u00admann", "Lena Hoffmann"),
            ("Omar \u200b Haddad", "Omar Haddad"),
            ("", ""),
            (None, None),
        ],
        hints=[
            r"Use `regexp_replace` twice, with the patterns `\p{Cf}` and `(?U)\s+`, and use "
            "`trim` once. In SQL, write each pattern as `r'...'`.",
            "If a format character is between two spaces, removing it leaves two spaces in a "
            "row. So remove the format characters first.",
        ],
        solution=r"""
            visible = F.regexp_replace("name", r"\p{Cf}", "")
            single_spaced = F.trim(F.regexp_replace(visible, r"(?U)\s+", " "))
        """,
        sql_solution=r"trim(regexp_replace(regexp_replace(name, r'\p{Cf}', ''), r'(?U)\s+', ' '))",
        explanation=(
            "The order matters. Removing format characters can put two spaces next to each "
            "other, so the white space is replaced second. That step can leave a space at the "
            "start or the end, so `trim` runs last. Invisible characters that are not format "
            "characters, such as variation selectors, remain."
        ),
        mistakes=[
            Mistake(
                r'F.trim(F.regexp_replace("name", r"(?U)\s+", " "))',
                "The white space is replaced, but the format characters remain. Which pattern "
                "matches them?",
            ),
            Mistake(
                r'F.trim(F.regexp_replace(F.regexp_replace("name", r"\p{Cf}", ""), r"\s+", " "))',
                r"Only ASCII white space is replaced. Which flag makes `\s` match all Unicode "
                "white space?",
            ),
            Mistake(
                r"""
                spaced = F.regexp_replace("name", r"(?U)\s+", " ")
                single_spaced = F.trim(F.regexp_replace(spaced, r"\p{Cf}", ""))
                """,
                "Two spaces remain where a format character was between them. Which replacement "
                "should run first?",
            ),
            Mistake(
                r"""
                visible = F.regexp_replace(F.trim("name"), r"\p{Cf}", "")
                single_spaced = F.regexp_replace(visible, r"(?U)\s+", " ")
                """,
                "A space remains at the start or the end. `trim` removes only ordinary spaces. "
                "Should it run before or after the replacements?",
            ),
        ],
    ),
    ColumnExercise(
        key="unaccented",
        title="remove the accents from Latin letters only",
        task=r"""
            Write an expression that removes the marks (`\p{M}`) from each Latin letter in `name`.
            A letter can be stored precomposed or decomposed. Keep all other marks, and return the
            result in NFC.

            In a pattern, `(?<=\p{IsLatin})` means "directly after a Latin letter".
        """,
        cases=[
            ("José García", "Jose Garcia"),
            ("Zoe\u0308", "Zoe"),
            ("Nguyễn", "Nguyen"),
            ("Łucja", "Łucja"),
            ("मीना", "मीना"),
            ("ゴトウ", "ゴトウ"),
            ("Андрей", "Андрей"),
            ("민수", "민수"),
            ("Studio M\u00b2", "Studio M\u00b2"),
            ("", ""),
            (None, None),
        ],
        hints=[
            "Use three steps: convert to NFD, remove the marks with `regexp_replace`, and "
            "convert to NFC.",
            r"A letter can have several marks, so the pattern is `(?<=\p{IsLatin})\p{M}+`. In "
            "SQL, write it as `r'...'`.",
        ],
        solution=r"""
            bare = F.regexp_replace(normalize("name", F.lit("NFD")), r"(?<=\p{IsLatin})\p{M}+", "")
            unaccented = normalize(bare, F.lit("NFC"))
        """,
        sql_solution=r"""
            normalize(
                regexp_replace(normalize(name, 'NFD'), r'(?<=\p{IsLatin})\p{M}+', ''),
                'NFC'
            )
        """,
        explanation=(
            "NFD separates the marks from their letters. The pattern removes only the marks that "
            "follow a Latin letter. NFC then combines the letters of other scripts with their "
            "marks again."
        ),
        mistakes=[
            Mistake(
                r"""
                apart = normalize("name", F.lit("NFKD"))
                bare = F.regexp_replace(apart, r"(?<=\p{IsLatin})\p{M}+", "")
                unaccented = normalize(bare)
                """,
                "Ligatures and superscripts are also replaced. Which form only separates letters "
                "from their marks?",
            ),
            Mistake(
                r'normalize(F.regexp_replace(normalize("name", F.lit("NFD")), r"\p{M}", ""))',
                "The marks are removed from every script, which changes Hindi and Japanese "
                "names. How can the pattern require a Latin letter before the marks?",
            ),
            Mistake(
                r'F.regexp_replace(normalize("name", F.lit("NFD")), r"(?<=\p{IsLatin})\p{M}+", "")',
                "The correct marks are removed, but names in other scripts are still decomposed. "
                "Which form must the result have?",
            ),
            Mistake(
                r'normalize(F.regexp_replace("name", r"(?<=\p{IsLatin})\p{M}+", ""))',
                "A precomposed é keeps its accent, because it contains no separate mark. Which "
                "form separates the accent from the letter?",
            ),
            Mistake(
                r"""
                apart = normalize("name", F.lit("NFD"))
                bare = F.regexp_replace(apart, r"(?<=\p{IsLatin})\p{M}", "")
                unaccented = normalize(bare)
                """,
                "A letter with two accents keeps one of them. How can the pattern match one or "
                "more marks?",
            ),
        ],
    ),
    ColumnExercise(
        key="mixed",
        title="find words that mix Latin and Cyrillic letters",
        task=r"""
            Write a condition that is true when `name` contains a Latin letter directly next to a
            Cyrillic letter, in either order.

            `\p{IsLatin}` and `\p{IsCyrillic}` each match one letter. The pattern `AB` matches `A`
            followed by `B`, and the pattern `A|B` matches `A` or `B`.
        """,
        is_condition=True,
        # The task does not say whether a mark separates two letters, or which script a symbol has.
        excluded_kinds=["decomposed", "rare marks", "dotted i", "superscripts", "styled letters"],
        cases=[
            ("\u0410lex Turner", True),
            ("Meliss\u0430 Ball", True),
            ("Ив\u0061н", True),
            ("Alex Turner", False),
            ("Иван Петров", False),
            ("Иван Smith", False),
            ("José", False),
            ("", False),
            (None, False),
        ],
        hints=[
            "Use `F.col(\"name\").rlike(pattern)`. In SQL, write `name RLIKE r'...'`.",
            r"`\p{IsLatin}\p{IsCyrillic}` matches one order of the letters. Add `|` and then the "
            "other order.",
        ],
        solution=r'F.col("name").rlike(r"\p{IsLatin}\p{IsCyrillic}|\p{IsCyrillic}\p{IsLatin}")',
        sql_solution=r"name RLIKE r'\p{IsLatin}\p{IsCyrillic}|\p{IsCyrillic}\p{IsLatin}'",
        explanation=(
            "Two scripts in one word usually indicate an error. A name whose words are in "
            "different scripts can be correct, so the pattern requires adjacent letters."
        ),
        mistakes=[
            Mistake(
                r'F.col("name").contains(r"\p{IsLatin}\p{IsCyrillic}")',
                "The condition finds no name. Which function reads its argument as a pattern "
                "instead of plain text?",
            ),
            Mistake(
                r'F.col("name").rlike(r"\p{IsCyrillic}")',
                "The condition finds every name with a Cyrillic letter, including correct "
                "Russian names. How can the pattern also require a Latin letter next to it?",
            ),
            Mistake(
                r'F.col("name").rlike(r"\p{IsCyrillic}") & F.col("name").rlike(r"\p{IsLatin}")',
                "The condition also finds names that have the two scripts in separate words. How "
                "can one pattern require adjacent letters?",
            ),
            Mistake(
                r'F.col("name").rlike(r"\p{IsCyrillic}\p{IsLatin}")',
                "The condition misses a Cyrillic letter at the end of a Latin word. Does the "
                "pattern include both orders?",
            ),
            Mistake(
                r'F.col("name").rlike(r"\p{IsLatin}\p{IsCyrillic}")',
                "The condition misses a Cyrillic letter at the start of a Latin word. Does the "
                "pattern include both orders?",
            ),
        ],
    ),
    ColumnExercise(
        key="same_in_turkish",
        is_optional=True,
        title="compare two names with a Turkish collation",
        task="""
            Write a condition that is true when `typed` and `stored` are equal under Turkish rules.
            Ignore letter case, and ignore spaces at the start and the end. Do not ignore accents.
            The language code for Turkish is `tr`.
        """,
        schema=_PAIR_SCHEMA,
        is_condition=True,
        # The task does not specify these kinds, and a collation ignores some of them.
        excluded_kinds=[
            *WHITE_SPACE_KINDS,
            "special case",
            "capital sharp s",
            "format characters",
            "other invisibles",
            "mark order",
            "width",
            "ligatures",
            "superscripts",
            "styled letters",
        ],
        # Turkish has no rule for a capital I with an accent.
        precondition=lambda *texts: (
            not re.search(r"I[\u0300-\u0306\u0308-\u036f]", ucd.normalize("NFD", " ".join(texts)))
        ),
        cases=[
            ("YILDIZ", "Yıldız", True),
            ("İPEK", "ipek", True),
            (" Işık", "IŞIK  ", True),
            ("C\u0327elik", "ÇELİK", True),
            ("ОЛЬГА", "Ольга", True),
            ("Kıran", "Kiran", False),
            ("Kâmil", "Kamil", False),
            ("", "Işık", False),
            (None, None, False),
        ],
        hints=[
            "The collation `tr_CI` uses Turkish rules and ignores letter case. It does not "
            "ignore spaces, so apply `trim` to both names.",
            'One side of the comparison is `F.collate(F.trim("typed"), "tr_CI")`. In SQL, it is '
            "`trim(typed) COLLATE tr_CI`.",
        ],
        solution='F.collate(F.trim("typed"), "tr_CI") == F.trim("stored")',
        sql_solution=r"trim(typed) COLLATE tr_CI = trim(stored)",
        explanation=(
            "`tr_CI` makes I equal to ı, and İ equal to i. If one side has a collation, Spark "
            "uses it for the whole comparison. `tr_CI_RTRIM` cannot replace `trim`, because it "
            "does not ignore spaces at the start."
        ),
        mistakes=[
            Mistake(
                'F.collate("typed", "tr_CI") == F.col("stored")',
                "The letters are compared correctly, but spaces at the start or the end prevent "
                "a match. Which function removes them?",
            ),
            Mistake(
                'F.collate("typed", "tr_CI_RTRIM") == F.col("stored")',
                "Spaces at the end are ignored, but spaces at the start prevent a match. Which "
                "function removes both?",
            ),
            Mistake(
                'F.collate(F.trim("typed"), "UNICODE_CI") == F.trim("stored")',
                "I is treated as the upper case of i, which is wrong in Turkish. Which language "
                "code should the collation have?",
            ),
            Mistake(
                'F.collate(F.trim("typed"), "tr_CI_AI") == F.trim("stored")',
                "The comparison also ignores accents. Which part of a collation's name causes "
                "that?",
            ),
            Mistake(
                'F.upper(F.trim("typed")) == F.upper(F.trim("stored"))',
                "ı and i are treated as the same letter. Which function lets you choose the "
                "rules of a language?",
            ),
        ],
    ),
]

PREDICTIONS = [
    Prediction(
        key="zero_width",
        question=(
            "This name contains a zero-width space. The code applies NFKC, and then replaces "
            "white space with an ordinary space. What is the result?"
        ),
        code=r"""
            name = normalize(F.lit("Om\N{ZERO WIDTH SPACE}ar"), F.lit("NFKC"))
            F.regexp_replace(name, r"(?U)\s+", " ")
        """,
        options=[
            Option(
                "Omar",
                "No normalization form removes a zero-width space, and the pattern does not "
                "match it.",
            ),
            Option(
                "Om ar",
                "A no-break space would give this result. Unicode does not classify the "
                "zero-width space as white space.",
            ),
            Option(
                "Om\u200bar",
                "The zero-width space is a format character and not white space, so neither step "
                "changes it.",
            ),
        ],
    ),
    Prediction(
        key="vowels",
        question=(
            "These are two different Hindi names, Meena and Mona. The code removes all combining "
            "marks. What is the result?"
        ),
        code=r"""
            names = F.lit("मीना मोना")
            F.regexp_replace(normalize(names, F.lit("NFKD")), r"\p{M}", "")
        """,
        options=[
            Option(
                "मीना मोना",
                "The names have no accents, but their vowel signs are combining marks, so the "
                "pattern removes them.",
                label="Both are unchanged",
            ),
            Option(
                "मन मन",
                "The vowel signs are combining marks. Only the consonants m and n remain, so the "
                "two names become equal.",
                label="The same two consonants, twice",
            ),
            Option(
                " ",
                "The consonants are letters and not marks, so the pattern does not remove them.",
                label="Only the space",
            ),
        ],
    ),
    Prediction(
        key="mark_order",
        question=(
            "Both strings are an a with a dot below and a dot above. Only the order of the two "
            "marks differs, so the strings are equal in NFC. Are they equal under the `UNICODE` "
            "collation?"
        ),
        code=r'F.collate(F.lit("a\u0323\u0307"), "UNICODE") == F.lit("a\u0307\u0323")',
        options=[
            Option(
                False,
                "This collation does not sort the marks of a letter as normalization does. "
                "Normalize the strings before you compare them.",
            ),
            Option(
                True,
                "The collation makes most canonically equivalent strings equal, such as the two "
                "spellings of é. It does not make these two strings equal.",
            ),
            Option(
                ERROR,
                "The comparison is valid. If one side has a collation, Spark uses it for both "
                "sides.",
            ),
        ],
    ),
]
