"""Exercises and predictions of lesson 15, "The broken join"."""

from sparknames.course.challenge import JoinChallenge
from sparknames.course.grading import ExerciseTable, Mistake, Option, Prediction, TableExercise

EXERCISES = [
    JoinChallenge(
        key="pairs",
        title="join the two lists",
        task="""
            Return the `shop_id` and the `club_id` of each person who is on both lists, with no
            missed match and no wrong merge. The check ignores other columns, and rows in which an
            id is NULL. In PySpark, set `pairs` to a DataFrame, or to a function that takes `shop`
            and `club` and returns a DataFrame.
        """,
        starter="""
            # Check as often as you like. The first try could be shop.join(club, "name").
            pairs = ...
        """,
        hints=[
            "Join on the best key that you know, and run the check. Then look at the rows "
            "of each list that have no match. An anti join returns those rows: "
            '`"left_anti"` in PySpark, or `LEFT ANTI JOIN` in SQL.',
            "Sort the rows without a match by `born`, and compare the two lists. How do "
            "the two spellings of one name differ? `audit` detects some kinds of problem, "
            "but not all.",
            "Repair the names in both lists first, and compute the key last. A key "
            "changes characters that a repair needs, so a repair after the key can fail.",
            "To find wrong merges, look at the pairs in your result. Is each value really "
            "the name of a person? Do both names have the same accents? Which other "
            "column can show that two rows are different people?",
        ],
        solution=r"""
            def pairs(shop, club):
                def keyed(df):
                    text = F.coalesce(F.try_url_decode("name"), "name")
                    for entity, character in [("&#39;", "'"), ("&eacute;", "\u00e9")]:
                        text = F.replace(text, F.lit(entity), F.lit(character))
                    df = df.withColumn("text", text)

                    fits = ~F.col("text").rlike(r"[^\x00-\xff]")
                    reread = F.when(fits, F.try_validate_utf8(F.encode("text", "ISO-8859-1")))
                    text = F.regexp_replace(F.coalesce(reread, "text"), "(.+), (.+)", "$2 $1")
                    df = df.withColumn("key", match_key(text))
                    return df.filter(~F.col("key").isin("n/a", "unknown"))

                return keyed(shop).join(keyed(club), ["key", "born"])
        """,
        sql_solution=r"""
            WITH both_lists AS (
              SELECT shop_id, NULL AS club_id, name, born FROM shop
              UNION ALL
              SELECT NULL, club_id, name, born FROM club
            ), url_decoded AS (
              SELECT *, coalesce(try_url_decode(name), name) AS decoded FROM both_lists
            ), unescaped AS (
              SELECT *, replace(replace(decoded, '&#39;', "'"), '&eacute;', '\u00e9') AS text
              FROM url_decoded
            ), reread AS (
              SELECT *, CASE
                WHEN NOT text RLIKE r'[^\x00-\xff]'
                THEN try_validate_utf8(encode(text, 'ISO-8859-1'))
              END AS repaired
              FROM unescaped
            ), keyed AS (
              SELECT *,
                match_key(regexp_replace(coalesce(repaired, text), r'(.+), (.+)', '$2 $1')) AS key
              FROM reread
            )
            SELECT s.shop_id, c.club_id
            FROM keyed AS s JOIN keyed AS c ON s.key = c.key AND s.born = c.born
            WHERE s.shop_id IS NOT NULL AND c.club_id IS NOT NULL
              AND s.key NOT IN ('n/a', 'unknown')
        """,
        explanation=(
            "This solution works for every seed, and one seed needs only some of its "
            "steps. It repairs the names first, and each repair leaves the correct names "
            "in these lists unchanged. `match_key` keeps accents, so names that differ in "
            'an accent do not match. The filter removes the placeholders "N/A" and '
            '"unknown". The join on `born` separates different people who have the same '
            "name."
        ),
        mistakes=[
            Mistake(
                """
                def pairs(shop, club):
                    return shop.join(club, "name")
                """,
                "Your result has only the pairs whose names are identical strings. How do the "
                "names differ in the rows that have no match?",
            ),
            Mistake(
                """
                def pairs(shop, club):
                    return shop.join(club, "born")
                """,
                "Your result pairs each person with everyone who was born in the same year. "
                "How can you also compare the names?",
            ),
        ],
    ),
    TableExercise(
        key="odd_characters",
        title="count the unexpected characters",
        is_optional=True,
        task=r"""
            The table `df` has the column `name`. A character is unexpected if it is not a letter
            (`\p{L}`), a mark (`\p{M}`) or the ordinary space. Return one row for each different
            unexpected character, with the columns `character` and `count`. `count` is the number
            of times that the character occurs in all names. Do not clean the names first. In
            PySpark, write a function that takes `df`.
        """,
        starter="""
            def odd_characters(df):
                return ...
        """,
        tables={
            "df": ExerciseTable(
                "id int, name string",
                [
                    *enumerate(
                        ["Ann\tO'Neil", "D'Arcy--Roe", "मीना", "王\u3000芳", "", None], start=1
                    )
                ],
            )
        },
        expected=ExerciseTable("character, count", [("\t", 1), ("'", 2), ("-", 2), ("\u3000", 1)]),
        hints=[
            "`regexp_extract_all` and `explode` from lesson 12 make one row for each "
            "match of a pattern. Then group those rows and count them.",
            "`[^abc]` matches one character that is not a, b or c. Extract group 0, which "
            "is the whole match.",
        ],
        solution=r"""
            def odd_characters(df):
                found = F.regexp_extract_all("name", F.lit(r"[^\p{L}\p{M} ]"), 0)
                return df.select(F.explode(found).alias("character")).groupBy("character").count()
        """,
        sql_solution=r"""
            SELECT character, count(*) AS count
            FROM (
              SELECT explode(regexp_extract_all(name, r'[^\p{L}\p{M} ]', 0)) AS character FROM df
            )
            GROUP BY character
        """,
        explanation=(
            "The pattern lists the expected characters and matches all others. So it also "
            "finds characters that you did not know could occur."
        ),
        mistakes=[
            Mistake(
                r"""
                def odd_characters(df):
                    found = F.regexp_extract_all("name", F.lit(pattern), 0)
                    each = df.select(F.explode(found).alias("character"))
                    return each.groupBy("character").count()
                """.replace("pattern", pattern),
                feedback,
            )
            for pattern, feedback in [
                (
                    r'r"[^\p{L} ]"',
                    "Your result counts combining marks, such as accents and vowel signs. Which "
                    "character class matches them?",
                ),
                (
                    r'r"[^\p{L}\p{M}\s]"',
                    "Your result does not count tabs. The ordinary space is the only white space "
                    "that is expected. How do you write only that space in the pattern?",
                ),
                (
                    r'r"[^\p{L}\p{M} ]+"',
                    "Some rows of your result contain several characters. How do you make each "
                    "match exactly one character long?",
                ),
            ]
        ],
    ),
    TableExercise(
        key="crowded_keys",
        title="find the keys that multiply rows",
        is_optional=True,
        task="""
            The table `shop` has the columns `shop_id` and `key`, and the table `club` has
            `club_id` and `key`. Do not clean the keys. Return each `key` for which an inner join
            on `key` gives more than one row. Return that number of rows in a column called
            `count`. In PySpark, write a function that takes `shop` and `club`.
        """,
        starter="""
            def crowded_keys(shop, club):
                return ...
        """,
        tables={
            "shop": ExerciseTable(
                "shop_id int, key string",
                [*enumerate(["王伟", "王伟", "ito", "kim", "roy", "roy", "", None, None], start=1)],
            ),
            "club": ExerciseTable(
                "club_id int, key string",
                [*enumerate(["王伟", "王伟", "王伟", "ito", "ito", "kim", "", "", None], start=11)],
            ),
        },
        expected=ExerciseTable("key, count", [("王伟", 6), ("ito", 2), ("", 2)]),
        hints=[
            "A key can be repeated in one list or in both lists. A key that is in only "
            "one list gives no row in an inner join.",
            "Join the lists, and count the rows for each key. Or count the rows for each "
            "key in each list, and multiply the two counts.",
        ],
        solution="""
            def crowded_keys(shop, club):
                ours = shop.groupBy("key").agg(F.count("*").alias("ours"))
                theirs = club.groupBy("key").agg(F.count("*").alias("theirs"))
                both = ours.join(theirs, "key")
                sizes = both.withColumn("count", F.col("ours") * F.col("theirs"))
                return sizes.filter(F.col("count") > 1)
        """,
        sql_solution=r"""
            SELECT key, count(*) AS count
            FROM shop JOIN club USING (key)
            GROUP BY key
            HAVING count(*) > 1
        """,
        explanation=(
            "The PySpark solution counts each key in each list, and multiplies the two "
            "counts. The SQL solution counts the rows of the join, which gives the same "
            "numbers. Multiplying is faster for a key with very many pairs, because Spark "
            "does not have to create those pairs."
        ),
        mistakes=[
            Mistake(
                """
                def crowded_keys(shop, club):
                    return shop.groupBy("key").count().filter("count > 1")
                """,
                "Your result counts the rows in only the shop's list. How many rows of the "
                "club's list does each of those rows match?",
            ),
            Mistake(
                """
                def crowded_keys(shop, club):
                    return shop.join(club, "key").groupBy("key").count()
                """,
                "Your counts are correct, but your result includes the keys that give only "
                "one row. Which filter removes them?",
            ),
        ],
    ),
    TableExercise(
        key="failing",
        title="find the countries with a low match rate",
        is_optional=True,
        task="""
            The table `joined` has one row for each customer, with the columns `country_code` and
            `club_id`. `club_id` is NULL if the customer has no match. Return each `country_code`
            whose match rate is less than 0.75. Return that rate, not rounded, in a column called
            `share`. Do not clean the country codes, and treat NULL as a group too. In PySpark,
            write a function that takes `joined`.
        """,
        starter="""
            def failing(joined):
                return ...
        """,
        tables={
            "joined": ExerciseTable(
                "country_code string, club_id int",
                [
                    *(("IE", club_id) for club_id in (1, 2, 3, None)),
                    *(("日本", club_id) for club_id in (4, 4, None)),
                    *((code, None) for code in ("KR", " kr", "", None)),
                    ("PL", 5),
                ],
            )
        },
        expected=ExerciseTable(
            "country_code, share",
            [("日本", 2 / 3), ("KR", 0.0), (" kr", 0.0), ("", 0.0), (None, 0.0)],
        ),
        hints=[
            "Group the rows by `country_code`. For each group, you need two counts: the "
            "rows that have a match, and all rows.",
            "Divide the first count by the second inside `agg`, name the result `share`, "
            "and filter on it. In SQL, filter the groups with `HAVING`.",
        ],
        solution="""
            def failing(joined):
                share = (F.count("club_id") / F.count("*")).alias("share")
                return joined.groupBy("country_code").agg(share).filter(F.col("share") < 0.75)
        """,
        sql_solution=r"""
            SELECT country_code, count(club_id) / count(*) AS share
            FROM joined
            GROUP BY country_code
            HAVING share < 0.75
        """,
        explanation=(
            "The count of `club_id` skips NULL, so it is the number of rows with a match. "
            "The count of `*` is the number of all rows. The first count divided by the "
            "second is the match rate."
        ),
        mistakes=[
            Mistake(
                """
                def failing(joined):
                    share = (F.count("club_id") / F.count("*")).alias("share")
                    return joined.groupBy("country_code").agg(share).filter("share <= 0.75")
                """,
                "Your result includes a country whose match rate is exactly 0.75. Which "
                'operator means "less than"?',
            ),
            Mistake(
                """
                def failing(joined):
                    share = (F.count("club_id") / F.count("club_id")).alias("share")
                    return joined.dropna().groupBy("country_code").agg(share).filter("share < 0.75")
                """,
                "Your result has no rows, so the guard would never stop the job. Does your "
                "total include the rows that have no match?",
            ),
        ],
    ),
]

PREDICTIONS = [
    Prediction(
        key="row_count",
        question="Each list has four rows. How many rows does their inner join have?",
        code="""
            shop = small_frame(spark, [["Ana"], ["Li"], ["Li"], [None]], "name string")
            club = small_frame(spark, [["ANA"], ["Li"], ["Li"], [None]], "name string")
            shop.join(club, "name").count()
        """,
        options=[
            Option(
                2,
                "A join returns every pair of matching rows. Each of the two rows for Li in "
                "the shop's list matches both rows for Li in the club's list.",
            ),
            Option(
                4,
                "The result has four rows, like each list, so the count looks correct. But "
                "all four rows are for Li, and the other two customers are missing.",
            ),
            Option(
                5,
                "The join would have five rows if NULL matched NULL, or if Ana matched ANA. "
                "Neither pair matches.",
            ),
        ],
    ),
    Prediction(
        key="counted",
        question=(
            "After a left join, one of three customers has a match. What does `count` "
            "return for the column `club_id`?"
        ),
        code="""
            joined = small_frame(spark, [(1, 71), (2, None), (3, None)], "shop_id int, club_id int")
            joined.agg(F.count("club_id"))
        """,
        options=[
            Option(
                1,
                "With a column as its argument, `count` counts only the rows in which that "
                "column is not NULL.",
            ),
            Option(2, "`count` does not count NULL as a value. It skips both rows that have NULL."),
            Option(
                3,
                '`F.count("*")` returns this, because it counts all rows, including rows that '
                "contain NULL.",
            ),
        ],
    ),
]
