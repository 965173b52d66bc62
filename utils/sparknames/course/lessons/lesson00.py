"""Exercises and predictions of lesson 00, "Start here"."""

from sparknames.course.grading import (
    ColumnExercise,
    ExerciseTable,
    Mistake,
    Option,
    Prediction,
    TableExercise,
)

EXERCISES = [
    ColumnExercise(
        key="loud_name",
        title="convert names to upper case",
        task="""
            `F.lower("name")` returns the names in lower case. Replace `...` in the next cell with a
            Column that returns the names in upper case, and run the cell. Try a wrong answer too,
            to see the feedback.
        """,
        cases=[
            ("Alice Smith", "ALICE SMITH"),
            ("Charlie", "CHARLIE"),
            ("Ελενη", "ΕΛΕΝΗ"),
            ("김민준", "김민준"),
            ("", ""),
            (None, None),
        ],
        hints=[
            "Spark has a function for upper case, and you call it in the same way as `F.lower`.",
            "The function is `F.upper` in PySpark, and `upper` in SQL.",
        ],
        solution='F.upper("name")',
        sql_solution=r"upper(name)",
        explanation=(
            "`F.upper` takes a column's name and returns a Column. Spark computes that Column "
            "for each row."
        ),
        mistakes=[
            Mistake('F.lower("name")', "That gives small letters. Which function gives capitals?"),
            Mistake(
                'F.col("name")',
                "Your answer returns the names unchanged. Which function converts them to upper "
                "case?",
            ),
            Mistake(
                'F.upper(F.lit("name"))',
                "Your answer returns the text NAME in every row. How do you refer to the column "
                "`name` instead of the constant text?",
            ),
        ],
    ),
    TableExercise(
        key="lost_orders",
        title="find the orders that a join loses",
        task="""
            Return the rows of `orders` whose `name` is not equal to any `name` in `customers`.
            Include the orders whose name is missing (NULL). In PySpark, complete the function,
            which receives both DataFrames and returns a DataFrame.
        """,
        starter="""
            def lost_orders(orders, customers):
                return ...
        """,
        tables={
            "orders": ExerciseTable(
                "order_id int, name string",
                [(1, "Charlie"), (2, "Bob Jones"), (3, "김민준"), (4, "Ana "), (5, ""), (6, None)],
            ),
            "customers": ExerciseTable(
                "id int, name string",
                [(1, "Charlie"), (2, "BOB JONES"), (3, "김민준"), (4, "Ana"), (5, None)],
            ),
        },
        expected=ExerciseTable(
            "order_id, name", [(2, "Bob Jones"), (4, "Ana "), (5, ""), (6, None)]
        ),
        hints=[
            (
                "A left anti join keeps the rows of the first table that have no match in the "
                "second table."
            ),
            (
                'Add `"left_anti"` as the third argument of `orders.join(customers, "name")`, '
                "and `return` the result. In SQL, use `LEFT ANTI JOIN` with an `ON` condition."
            ),
        ],
        solution="""
            def lost_orders(orders, customers):
                return orders.join(customers, "name", "left_anti")
        """,
        sql_solution=r"""
            SELECT * FROM orders LEFT ANTI JOIN customers ON orders.name = customers.name
        """,
        explanation=(
            "A left anti join returns exactly the orders that an inner join drops. These include "
            "the orders whose name is NULL, because NULL matches nothing."
        ),
        mistakes=[
            Mistake(
                """
                def lost_orders(orders, customers):
                    return orders.join(customers, "name")
                """,
                "Your answer returns the orders that have a matching customer. Which join type "
                "returns the other orders?",
            ),
            Mistake(
                """
                def lost_orders(orders, customers):
                    return customers.join(orders, "name", "left_anti")
                """,
                "Your answer returns rows of `customers`, but the task asks for rows of "
                "`orders`. Which table must come first in the join?",
            ),
        ],
    ),
]

PREDICTIONS = [
    Prediction(
        key="case_counts",
        question=(
            "`F.lit` makes a Column from a constant Python value, and `==` compares two Columns. "
            "Are these two strings equal in Spark?"
        ),
        code='F.lit("Bob Jones") == F.lit("BOB JONES")',
        options=[
            Option(
                True, "Some databases ignore letter case by default, but Spark does not ignore it."
            ),
            Option(
                False,
                "Spark compares the strings character by character, and `o` is not equal to `O`.",
            ),
        ],
    ),
]
