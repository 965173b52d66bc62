"""Exercises and predictions of lesson 06, "normalize everywhere"."""

from sparknames.course.grading import (
    ERROR,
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
        key="key_sql",
        title="write a search key in SQL",
        task="""
            Write a SQL expression that converts `name` to NFKC and then to lower case. Do not
            write `SELECT` or `FROM`.

            Put the expression in the Python string below, or in a cell whose first line is
            `%%sql key_sql`.
        """,
        starter="""
            # For example: "upper(trim(name))"
            key_sql = "..."
        """,
        requires_sql=True,
        cases=[
            ("BOB", "bob"),
            ("So\ufb01a", "sofia"),
            ("\uff2b\uff45\uff4e", "ken"),
            ("Jose\u0301", "jos\u00e9"),
            ("\U0001d400nna", "anna"),
            (_KIM_IN_JAMO, _KIM),
            ("", ""),
            (None, None),
        ],
        hints=[
            "In SQL, write a column name without quotes, and write the form in single quotes.",
            "Complete `lower(normalize(____, '____'))`.",
        ],
        solution="\"lower(normalize(name, 'NFKC'))\"",
        explanation="SQL nests the same functions in the same order as PySpark does.",
        mistakes=[
            Mistake(
                '"lower(normalize(name))"',
                "The result is in NFC, which is the default form. How do you request another form?",
            ),
            Mistake(
                '"lower(normalize(name, NFKC))"',
                "Spark looked for a column called NFKC. Which quotes mark a value as text in SQL?",
            ),
            Mistake(
                "\"lower(normalize('name', 'NFKC'))\"",
                "Every row returns the word `name`, because SQL reads a word in quotes as text. "
                "How do you refer to a column?",
            ),
            Mistake(
                "\"normalize(lower(name), 'NFKC')\"",
                "The result contains an upper-case letter, because NFKC converts a mathematical "
                "bold A to an ordinary A. Which function should run last?",
            ),
        ],
    ),
    TableExercise(
        key="orders_sql",
        title="join on normalized names in SQL",
        task="""
            Write a query that joins `orders` (`order_id`, `name`) to `customers` (`id`, `name`),
            so that names match if they are equal in NFKC. Return the columns `order_id` and `id`.
            Keep the orders that match no customer.

            Put the query in the Python string below, or in a cell whose first line is
            `%%sql orders_sql`.
        """,
        starter='''
            orders_sql = """
                SELECT ...
            """
        ''',
        requires_sql=True,
        tables={
            "orders": ExerciseTable(
                "order_id int, name string",
                [(101, "\uff2b\uff45\uff4e"), (102, "Sofia"), (103, _KIM), (104, ""), (105, None)],
            ),
            "customers": ExerciseTable(
                "id int, name string", [(1, "Ken"), (2, "So\ufb01a"), (3, _KIM_IN_JAMO), (4, None)]
            ),
        },
        expected=ExerciseTable(
            "order_id, id", [(101, 1), (102, 2), (103, 3), (104, None), (105, None)]
        ),
        hints=[
            "Start with `SELECT o.order_id, c.id FROM orders o LEFT JOIN customers c ON`.",
            "In the join condition, apply `normalize` to both names, with the same form.",
        ],
        solution='''
            orders_sql = """
                SELECT o.order_id, c.id
                FROM orders o LEFT JOIN customers c ON normalize(o.name, 'NFKC') = normalize(c.name, 'NFKC')
            """
        ''',  # noqa: E501
        explanation=(
            "You can use `normalize` in a join condition, like any built-in function. `LEFT "
            "JOIN` keeps the orders that match no customer."
        ),
        mistakes=[
            Mistake(
                '''
                orders_sql = """
                    SELECT o.order_id, c.id
                    FROM orders o LEFT JOIN customers c ON normalize(o.name, 'NFKC') = c.name
                """
                ''',
                "Only customers whose name is stored in NFKC are found. Did you also normalize "
                "the customers' names?",
            ),
            Mistake(
                '''
                orders_sql = """
                    SELECT o.order_id, c.id
                    FROM orders o LEFT JOIN customers c ON o.name = normalize(c.name, 'NFKC')
                """
                ''',
                "Only orders whose name is stored in NFKC match a customer. Did you also "
                "normalize the orders' names?",
            ),
            Mistake(
                '''
                orders_sql = """
                    SELECT o.order_id, c.id
                    FROM orders o LEFT JOIN customers c ON normalize(o.name) = normalize(c.name)
                """
                ''',
                "Names with ligatures or full-width letters did not match. Which form does the "
                "task ask for?",
            ),
            Mistake(
                '''
                orders_sql = """
                    SELECT o.order_id, c.id
                    FROM orders o JOIN customers c ON normalize(o.name, 'NFKC') = normalize(c.name, 'NFKC')
                """
                ''',  # noqa: E501
                "The orders that match no customer are missing. Which join type keeps them?",
            ),
        ],
    ),
    ColumnExercise(
        key="delivered",
        title="use each row's form, with NFC as the default",
        task="""
            Each row has a `name` and a normalization `form`. Write an expression that returns the
            name in that form. If `form` is NULL, return the name in NFC.
        """,
        schema="name string, form string",
        excluded_kinds=["bad forms"],
        precondition=lambda name, form: form.upper() in ("NFC", "NFD", "NFKC", "NFKD"),
        cases=[
            ("Zo\u00eb", "NFD", "Zoe\u0308"),
            ("Zoe\u0308", "nfc", "Zo\u00eb"),
            ("So\ufb01a", "NFKC", "Sofia"),
            ("So\ufb01e\u0301", None, "So\ufb01\u00e9"),
            (_KIM, "nfkd", _KIM_IN_JAMO),
            ("", "NFD", ""),
            (None, "NFC", None),
        ],
        hints=[
            "`coalesce(a, b)` returns `a`, or `b` if `a` is NULL. It has the same name in "
            "PySpark and in SQL.",
            "Apply `coalesce` to the form, and pass the result to `normalize`. The default is "
            "`F.lit(\"NFC\")` in PySpark, and `'NFC'` in SQL.",
        ],
        solution='normalize("name", F.coalesce("form", F.lit("NFC")))',
        sql_solution=r"normalize(name, coalesce(form, 'NFC'))",
        explanation=(
            "The form can be any expression, so `coalesce` can supply the default for each row."
        ),
        mistakes=[
            Mistake(
                'normalize("name", F.col("form"))',
                "The result is NULL when `form` is NULL. How can you replace that NULL with the "
                "default form?",
            ),
            Mistake(
                'normalize("name")',
                "Every result is in NFC. Does your expression use the column `form`?",
            ),
            Mistake(
                'F.coalesce(normalize("name", F.col("form")), "name")',
                "When `form` is NULL, the result is the stored name without normalization. Which "
                "form should that name have?",
            ),
        ],
    ),
    ColumnExercise(
        key="guarded",
        title="return NULL for an invalid form",
        task="""
            One invalid value in the column `form` stops the whole job. Write an expression that
            returns `name` in the row's form if that form is valid, and returns NULL otherwise.

            The valid forms are NFC, NFD, NFKC and NFKD, in any letter case. A form with an extra
            space is invalid.
        """,
        schema="name string, form string",
        cases=[
            ("Zo\u00eb", "NFD", "Zoe\u0308"),
            ("So\ufb01a", "nfkc", "Sofia"),
            (_KIM_IN_JAMO, "Nfc", _KIM),
            (_KIM, "NFKD", _KIM_IN_JAMO),
            ("Bob", "UTF-8", None),
            ("Bob", "", None),
            ("Bob", None, None),
            ("", "NFC", ""),
            (None, "NFC", None),
        ],
        hints=[
            'To test the form, use `F.upper("form").isin("NFC", "NFD", "NFKC", "NFKD")`. In SQL, '
            "use `upper(form) IN (...)`.",
            "`F.when(condition, value)` returns NULL if the condition is not true. In SQL, write "
            "`CASE WHEN condition THEN value END`.",
        ],
        solution="""
            known = F.upper("form").isin("NFC", "NFD", "NFKC", "NFKD")
            guarded = F.when(known, normalize("name", F.col("form")))
        """,
        sql_solution=r"""
            CASE
                WHEN upper(form) IN ('NFC', 'NFD', 'NFKC', 'NFKD') THEN normalize(name, form)
            END
        """,
        explanation=(
            "Spark calls `normalize` only for the rows whose form is valid. The other rows get "
            "NULL, so you can find and report them later."
        ),
        mistakes=[
            Mistake(
                'normalize("name", F.col("form"))',
                "`normalize` received an invalid form and raised an error. How can you test the "
                "form first?",
            ),
            Mistake(
                """
                known = F.col("form").isin("NFC", "NFD", "NFKC", "NFKD")
                guarded = F.when(known, normalize("name", F.col("form")))
                """,
                "The result is NULL for a valid form in lower case, such as `nfkc`. Does your "
                "test ignore letter case?",
            ),
        ],
    ),
]

PREDICTIONS = [
    Prediction(
        key="small_letters",
        question=(
            "The text is the fi ligature, and the form NFKC is written in lower case. What does "
            "the query return?"
        ),
        code=r"""spark.sql(r"SELECT normalize('\ufb01', 'nfkc')")""",
        options=[
            Option(
                "fi",
                "The form can be in any letter case, so the query applies NFKC and replaces the "
                "ligature.",
                label="two letters, f and i",
            ),
            Option(
                "\ufb01",
                "NFC would keep the ligature, but `normalize` reads `nfkc` as NFKC.",
                label="the ligature, unchanged",
            ),
            Option(
                ERROR,
                "Python's `unicodedata.normalize` rejects a form in lower case, but the SQL "
                "function accepts it.",
            ),
        ],
    ),
    Prediction(
        key="null_form",
        question="The name is Bob, and the form is NULL. What does the query return?",
        code="""spark.sql("SELECT normalize('Bob', CAST(NULL AS STRING))")""",
        options=[
            Option(
                "Bob",
                "The default form applies when the second argument is omitted, not when it is "
                "NULL.",
            ),
            Option(
                None, "Like most Spark functions, `normalize` returns NULL if any argument is NULL."
            ),
            Option(ERROR, "An invalid form raises an error, but a NULL form does not."),
        ],
    ),
]
