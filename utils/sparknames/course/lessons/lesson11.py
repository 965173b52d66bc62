"""Exercises and predictions of lesson 11, "Near matches"."""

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

# A copy of the notebook's `words`, which the solution calls.
_WORDS_SOURCE = r"""
    def words(name):
        decomposed = normalize(match_key(name), F.lit("NFD"))
        return F.split(F.regexp_replace(decomposed, r"[\u0300-\u036f.]", ""), "[ -]+")
"""

EXERCISES = [
    ColumnExercise(
        key="edits",
        title="count the edits between two keys",
        task="""
            The columns `a` and `b` contain names. Give the edit distance between the `match_key`
            of `a` and the `match_key` of `b`. The two spellings of José then have the distance 0,
            and a missing accent counts as one edit.
        """,
        schema="a string, b string",
        cases=[
            ("Jos\u00e9", "Jose\u0301", 0),
            ("Jos\u00e9", "Jose", 1),
            (" ANNA  BERG", "Anna Berg", 0),
            ("Anna Berg", "Ana Burg", 2),
            ("Anna Berg", "Anna M. Berg", 3),
            ("Наталья", "НАТАЛИЯ", 1),
            ("", "Anna", None),
            (None, "Anna", None),
        ],
        hints=[
            "Apply `match_key` to each name, and pass the two results to `levenshtein`.",
            'Complete `F.levenshtein(____("a"), ____("b"))`. In SQL, complete '
            "`levenshtein(____(a), ____(b))`.",
        ],
        solution='F.levenshtein(match_key("a"), match_key("b"))',
        sql_solution=r"levenshtein(match_key(a), match_key(b))",
        explanation=(
            "`match_key` removes differences of case, spacing and normalization, so "
            "`levenshtein` counts only the other differences."
        ),
        mistakes=[
            Mistake(
                'F.levenshtein("a", "b")',
                "Differences of letter case and spacing count as edits. Which function should "
                "you apply to each name first?",
            ),
            Mistake(
                'F.levenshtein(F.lower("a"), F.lower("b"))',
                "Letter case is ignored, but the two spellings of José still have the "
                "distance 2. Which key also normalizes?",
            ),
            Mistake(
                'F.levenshtein(match_key("a"), "b")',
                "Only `a` was converted to a key. Did you apply `match_key` to `b` too?",
            ),
            Mistake(
                'F.levenshtein(loose_key("a"), loose_key("b"))',
                "A missing accent does not count as an edit. Which key keeps accents?",
            ),
        ],
    ),
    ColumnExercise(
        key="similarity",
        title="convert the edit distance to a score",
        task="""
            The columns `a` and `b` already contain keys, so compare them unchanged. Give 1 - (edit
            distance / length of the longer text). Give NULL if both texts are empty. The function
            `greatest` gives the larger of two values.
        """,
        schema="a string, b string",
        cases=[
            ("anna", "anna", 1.0),
            ("li", "wu", 0.0),
            ("jon", "john", 0.75),
            ("marta", "mara", 0.8),
            ("олег", "олек", 0.75),
            ("", "anna", 0.0),
            ("", "", None),
            (None, "anna", None),
        ],
        hints=[
            'The longer length is `F.greatest(F.length("a"), F.length("b"))`. In SQL, it '
            "is `greatest(length(a), length(b))`.",
            "Division by 0 is an error in Spark 4. The function `try_divide(x, y)` gives "
            "NULL instead.",
        ],
        solution="""
            longer = F.greatest(F.length("a"), F.length("b"))
            similarity = 1 - F.try_divide(F.levenshtein("a", "b"), longer)
        """,
        sql_solution=r"1 - try_divide(levenshtein(a, b), greatest(length(a), length(b)))",
        explanation=(
            "The edit distance is never larger than the length of the longer text, so the "
            "score is between 0 and 1."
        ),
        mistakes=[
            Mistake(
                '1 - F.levenshtein("a", "b") / F.greatest(F.length("a"), F.length("b"))',
                "Two empty texts have the length 0, and the division by 0 fails. Which "
                "function gives NULL instead of an error? See `try_divide`.",
            ),
            Mistake(
                """
                edits = F.levenshtein(match_key("a"), match_key("b"))
                similarity = 1 - edits / F.greatest(F.length("a"), F.length("b"))
                """,
                "The edits are counted between the match keys of `a` and `b`. Which texts "
                "does this task compare?",
            ),
            Mistake(
                'F.try_divide(F.levenshtein("a", "b"), F.greatest(F.length("a"), F.length("b")))',
                "Equal texts get the score 0, but they should get 1. What must you subtract "
                "the fraction from?",
            ),
            Mistake(
                '1 - F.try_divide(F.levenshtein("a", "b"), F.length("a"))',
                "The score is correct only if `a` is the longer text. Which length must you "
                "divide by if `b` is longer?",
            ),
            Mistake(
                '1 - F.try_divide(F.levenshtein("a", "b"), F.length(F.greatest("a", "b")))',
                "`greatest` of two texts gives the text that sorts last, which may be the "
                "shorter one. Which two numbers should you compare instead?",
            ),
        ],
    ),
    TableExercise(
        key="rare_pairs",
        title="skip the blocks of common words",
        task="""
            A common word, such as Wang, makes a very large block. The tables are
            `shop_words(shop_id, word)` and `club_words(club_id, word)`. Return `shop_id` and
            `club_id` for each pair that shares a word, and return each pair only once. Ignore
            every word that is in more than two rows of `shop_words`.
        """,
        starter="""
            def rare_pairs(shop_words, club_words):
                return ...
        """,
        tables={
            "shop_words": ExerciseTable(
                "shop_id int, word string",
                [
                    *[(1, "mei"), (2, "jun"), (3, "ping"), (1, "wang"), (2, "wang"), (3, "wang")],
                    *[(4, "anna"), (4, "berg"), (5, "anna"), (6, "иван"), (7, ""), (8, None)],
                ],
            ),
            "club_words": ExerciseTable(
                "club_id int, word string",
                [
                    *[(51, "mei"), (51, "wang"), (52, "anna"), (52, "berg")],
                    *[(53, "иван"), (54, "иван"), (55, "иван"), (56, None)],
                ],
            ),
        },
        excluded_kinds=["blank"],
        expected=ExerciseTable(
            "shop_id, club_id", [(1, 51), (4, 52), (5, 52), (6, 53), (6, 54), (6, 55)]
        ),
        hints=[
            'First find the rare words: use `shop_words.groupBy("word").count()`, and '
            "then a filter. In SQL, use `GROUP BY word` with `HAVING`.",
            'In the filter, refer to the count as `F.col("count")`. Then join the rare '
            "words with both tables on `word`.",
            'End with `.select("shop_id", "club_id").distinct()`. In SQL, use `SELECT DISTINCT`.',
        ],
        solution="""
            def rare_pairs(shop_words, club_words):
                rare = shop_words.groupBy("word").count().filter(F.col("count") <= 2)
                pairs = shop_words.join(rare, "word").join(club_words, "word")
                return pairs.select("shop_id", "club_id").distinct()
        """,
        sql_solution=r"""
            SELECT DISTINCT shop_id, club_id
            FROM shop_words JOIN club_words USING (word)
            WHERE word IN (SELECT word FROM shop_words GROUP BY word HAVING count(*) <= 2)
        """,
        explanation=(
            "Mei Wang is still found, because the word Mei is rare. A name that has only "
            "common words is not found."
        ),
        mistakes=[
            Mistake(
                """
                def rare_pairs(shop_words, club_words):
                    pairs = shop_words.join(club_words, "word")
                    return pairs.select("shop_id", "club_id").distinct()
                """,
                "Pairs that share only a common word, such as Wang, are still listed. How can "
                "you count the shop rows for each word?",
            ),
            Mistake(
                """
                def rare_pairs(shop_words, club_words):
                    rare = shop_words.groupBy("word").count().filter(F.col("count") <= 2)
                    return shop_words.join(rare, "word").join(club_words, "word")
                """,
                "The pairs are correct, but a pair that shares two words is listed twice. How "
                "do you remove repeated rows?",
            ),
            Mistake(
                """
                def rare_pairs(shop_words, club_words):
                    rare = shop_words.groupBy("word").count().filter(F.col("count") < 2)
                    pairs = shop_words.join(rare, "word").join(club_words, "word")
                    return pairs.select("shop_id", "club_id").distinct()
                """,
                "A word that is in exactly two shop rows was ignored. Does your comparison "
                "keep a count of 2?",
            ),
            Mistake(
                """
                def rare_pairs(shop_words, club_words):
                    sizes = shop_words.groupBy("word").count()
                    return sizes.filter(sizes.count <= 2)
                """,
                "A method was compared with a number, because `df.count` is a method of the "
                "DataFrame. How else can you refer to the column `count`?",
            ),
        ],
    ),
    ColumnExercise(
        key="evidence",
        title="use an e-mail address as evidence",
        task="""
            Compare the columns `shop_email` and `club_email`. Ignore letter case and the spaces at
            both ends. Give the text `unknown` if either address is NULL, is empty or contains only
            spaces. Otherwise give the text `same` or `different`.
        """,
        schema="shop_email string, club_email string",
        edge_case_set="email",
        excluded_kinds=[*WHITE_SPACE_KINDS, "special case", "dotted i", "ligatures"],
        cases=[
            ("ana@example.com", " Ana@Example.com", "same"),
            ("ОЛЯ@example.com ", "оля@example.com", "same"),
            ("ana@example.com", "ana@example.org", "different"),
            ("ana@example.com", None, "unknown"),
            ("ana@example.com", " ", "unknown"),
            ("", "ana@example.com", "unknown"),
            ("", "", "unknown"),
            (None, None, "unknown"),
        ],
        hints=[
            'Apply `trim` and `lower` to both addresses. `F.nullif(address, F.lit(""))` '
            "turns an empty address into NULL. In SQL, write `nullif(address, '')`.",
            "If either side is NULL, neither `==` nor `!=` is true. Use `when` twice, and "
            "then `otherwise`. In SQL, use `CASE` with two `WHEN` parts and `ELSE`.",
        ],
        solution="""
            one = F.nullif(F.lower(F.trim("shop_email")), F.lit(""))
            other = F.nullif(F.lower(F.trim("club_email")), F.lit(""))
            known = F.when(one == other, "same").when(one != other, "different")
            evidence = known.otherwise("unknown")
        """,
        sql_solution=r"""
            CASE
              WHEN nullif(trim(shop_email), '') IS NULL THEN 'unknown'
              WHEN nullif(trim(club_email), '') IS NULL THEN 'unknown'
              WHEN lower(trim(shop_email)) = lower(trim(club_email)) THEN 'same'
              ELSE 'different'
            END
        """,
        explanation=(
            "A missing address is not evidence that two rows are one person, and it is "
            "not evidence that they are two people."
        ),
        mistakes=[
            Mistake(
                """
                one, other = F.lower(F.trim("shop_email")), F.lower(F.trim("club_email"))
                known = F.when(one == other, "same").when(one != other, "different")
                evidence = known.otherwise("unknown")
                """,
                "NULL gives `unknown`, but two blank addresses give `same`. How can you treat "
                "a blank address as missing?",
            ),
            Mistake(
                """
                one, other = F.lower(F.trim("shop_email")), F.lower(F.trim("club_email"))
                blank = F.when((one == "") | (other == ""), "unknown")
                evidence = blank.when(one == other, "same").otherwise("different")
                """,
                "A blank address gives `unknown`, but a NULL address can give `different`. "
                "Which result should a NULL address give?",
            ),
            Mistake(
                """
                one, other = F.lower(F.trim("shop_email")), F.lower(F.trim("club_email"))
                evidence = F.when(one == other, "same").otherwise("different")
                """,
                "No pair gets `unknown`. Which result should a missing address give?",
            ),
            Mistake(
                """
                one, other = match_key("shop_email"), match_key("club_email")
                known = F.when(one == other, "same").when(one != other, "different")
                evidence = known.otherwise("unknown")
                """,
                "Missing addresses are handled, but some differences inside an address are "
                "ignored too. Which two functions ignore only letter case and the spaces at "
                "both ends?",
            ),
        ],
    ),
    ColumnExercise(
        key="overlap",
        title="compute the Jaccard similarity of two names",
        is_optional=True,
        task=r"""
            The columns `a` and `b` contain names. Split each name with this lesson's function
            `words`. Give the number of words that both names have, divided by the number of
            different words in both names together.

            SQL cannot call the Python function `words`. This SQL expression gives the words of
            `a`:

            ```sql
            split(regexp_replace(normalize(match_key(a), 'NFD'), r'[\u0300-\u036f.]', ''), '[ -]+')
            ```
        """,
        schema="a string, b string",
        setup_code=_WORDS_SOURCE,
        cases=[
            ("Anna Berg", "BERG Anna", 1.0),
            ("Anna", "Anna Berg", 0.5),
            ("Anna Berg", "Anna Maria Berg-Lind", 0.5),
            ("Anna M. Berg", "Anna K. Berg", 0.5),
            ("Jos\u00e9 Luis Vega", "Jose Rey", 0.25),
            ("Иван Петров", "Олег Орлов", 0.0),
            ("", "Anna", None),
            (None, "Anna", None),
        ],
        hints=[
            'Start with the two arrays of words. In PySpark, they are `words("a")` and '
            '`words("b")`.',
            "Divide the `size` of their `array_intersect` by the `size` of their `array_union`.",
        ],
        solution="""
            one, other = words("a"), words("b")
            overlap = F.size(F.array_intersect(one, other)) / F.size(F.array_union(one, other))
        """,
        sql_solution=r"""
            size(array_intersect(
              split(regexp_replace(normalize(match_key(a), 'NFD'), r'[\u0300-\u036f.]', ''),
                '[ -]+'),
              split(regexp_replace(normalize(match_key(b), 'NFD'), r'[\u0300-\u036f.]', ''),
                '[ -]+')
            )) / size(array_union(
              split(regexp_replace(normalize(match_key(a), 'NFD'), r'[\u0300-\u036f.]', ''),
                '[ -]+'),
              split(regexp_replace(normalize(match_key(b), 'NFD'), r'[\u0300-\u036f.]', ''),
                '[ -]+')
            ))
        """,
        explanation=(
            "Each word that only one of the names has makes the divisor larger, so it "
            "lowers the score."
        ),
        mistakes=[
            Mistake(
                """
                one, other = words("a"), words("b")
                both = F.size(F.array_intersect(one, other))
                overlap = both / F.least(F.size(one), F.size(other))
                """,
                "A name whose words are all in a longer name still gets the score 1. Which "
                "number of words should you divide by?",
            ),
            Mistake(
                """
                one, other = words("a"), words("b")
                overlap = F.size(F.array_intersect(one, other)) / (F.size(one) + F.size(other))
                """,
                "Equal names get only 0.5, because the divisor counts each shared word twice. "
                "Which function gives each different word once?",
            ),
            Mistake(
                'F.size(F.array_intersect("a", "b")) / F.size(F.array_union("a", "b"))',
                "`a` and `b` are strings, but the array functions need arrays. How does this "
                "lesson split a name into words?",
            ),
        ],
    ),
]

PREDICTIONS = [
    Prediction(
        key="two_joses",
        question="Both of these strings are displayed as José. What is their edit distance?",
        code=r'F.levenshtein(F.lit("Jos\u00e9"), F.lit("Jose\u0301"))',
        options=[
            Option(
                0,
                "The strings look the same, but `levenshtein` compares code points, and those "
                "differ.",
            ),
            Option(
                1,
                "Inserting the combining accent is one edit. But the letter before the accent "
                "also differs, which needs a second edit.",
            ),
            Option(
                2, "One edit replaces é with e, and a second edit inserts the combining accent."
            ),
        ],
    ),
    Prediction(
        key="twins",
        question=(
            "Daniel Ross and Daniela Ross are twins. Anna Berg and Anna Maria Berg are "
            "one person. Which pair gets the higher score?"
        ),
        code="""
            twins = F.jaro_winkler_similarity(F.lit("daniel ross"), F.lit("daniela ross"))
            anna = F.jaro_winkler_similarity(F.lit("anna berg"), F.lit("anna maria berg"))
            F.when(twins > anna, "the twins").when(anna > twins, "Anna").otherwise("neither")
        """,
        options=[
            Option(
                "Anna",
                "The score does not recognize a middle name. It treats the middle name as six "
                "extra characters.",
            ),
            Option(
                "the twins",
                "The twins' names differ by only one letter, as a name and its typo do.",
            ),
            Option(
                "neither",
                "Both pairs start with equal characters, but the rest of the text also "
                "affects the score.",
            ),
        ],
    ),
    Prediction(
        key="sounds",
        question="The Soundex code of Emile is E540. What does `soundex` give for Émile?",
        code='F.soundex(F.lit("\u00c9mile"))',
        options=[
            Option(
                "E540",
                "This would be the result without the accent. `soundex` does not remove accents.",
            ),
            Option(
                "\u00c9540",
                "A code starts with the first letter of the name, but only if that letter is "
                "one of A to Z.",
            ),
            Option(
                "\u00c9mile",
                "`soundex` returns a text unchanged if the text does not start with one of "
                "the letters A to Z.",
            ),
            Option(ERROR, "`soundex` gives no error or warning for a name that it cannot encode."),
        ],
    ),
]
