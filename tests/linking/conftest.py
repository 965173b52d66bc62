import pytest

from sparknames import link, small_frame


@pytest.fixture
def link_rows(small_data_spark):
    """A function that links lists of names or of (name, *values). A row's id is its index.

    `columns` names the evidence columns. The result maps (left_id, right_id) to the result row.
    """

    def create_table(rows, columns):
        rows = [row if isinstance(row, tuple) else (row,) for row in rows]
        padded_rows = [
            (index, *row, *[None] * (len(columns) + 1 - len(row))) for index, row in enumerate(rows)
        ]
        schema = ", ".join(["id int", *(f"{column} string" for column in ("name", *columns))])
        return small_frame(small_data_spark, padded_rows, schema)

    def link_lists(*lists, columns=(), **options):
        tables = (create_table(rows, columns) for rows in lists)
        rows = link(*tables, also=columns, **options).collect()
        pairs = {(row.left_id, row.right_id): row for row in rows}
        assert len(pairs) == len(rows), "a pair occurs twice"
        return pairs

    return link_lists
