"""Draw four join types on two orders, and a repeated key that multiplies rows."""

from collections.abc import Sequence

from .canvas import BLUE, GRAY, LEFT, LINE_HEIGHT, RIGHT, WHITE, YELLOW, Canvas
from .datasets import read_rows_by_id

Row = tuple[str | int | None, ...]

ORDER_IDS, CUSTOMER_IDS = (1003, 1004), (2, 3)
ORDER_COLUMNS, CUSTOMER_COLUMNS = ("name", "order_id"), ("name", "id")
_COLUMN_WIDTHS = {"name": 90, "order_id": 66, "id": 44}
_ROW_HEIGHT = 22
_JOIN_LABELS = {
    "inner": ("Inner join", "Matched\norders"),
    "left": ("Left join", "Every order.\nNo match\ngives NULL"),
    "left_semi": ("Semi join", "Matched orders, with\nno added columns"),
    "left_anti": ("Anti join", "Unmatched orders"),
}


def read_tables() -> tuple[list[Row], list[Row], Row]:
    """Return the orders, the customers, and a new customer with the same name as one of them."""
    orders, customers = read_rows_by_id("orders", "order_id"), read_rows_by_id("customers")
    return (
        [(orders[order_id]["name"], order_id) for order_id in ORDER_IDS],
        [(customers[customer_id]["name"], customer_id) for customer_id in CUSTOMER_IDS],
        (customers[CUSTOMER_IDS[-1]]["name"], max(customers) + 1),
    )


def compute_join(
    orders: Sequence[Row], customers: Sequence[Row], join_type: str
) -> tuple[tuple[str, ...], list[Row]]:
    """Return the columns and the rows of `orders.join(customers, "name", join_type)`."""
    matches = [(order, [row[1] for row in customers if row[0] == order[0]]) for order in orders]
    if join_type in ("left_semi", "left_anti"):
        keeps_matched = join_type == "left_semi"
        return ORDER_COLUMNS, [order for order, ids in matches if bool(ids) == keeps_matched]
    unmatched_ids = {"inner": [], "left": [None]}[join_type]
    return (*ORDER_COLUMNS, "id"), [
        (*order, customer_id) for order, ids in matches for customer_id in ids or unmatched_ids
    ]


def _draw_table(
    canvas: Canvas, x: float, y: float, columns: Sequence[str], rows: Sequence[Row], fill: str
) -> float:
    for column_index, column in enumerate(columns):
        width = _COLUMN_WIDTHS[column]
        canvas.draw_cell(x, y, width, _ROW_HEIGHT, column, GRAY, bold=True)
        for row_number, row in enumerate(rows, start=1):
            text = "NULL" if row[column_index] is None else str(row[column_index])
            canvas.draw_cell(x, y + row_number * _ROW_HEIGHT, width, _ROW_HEIGHT, text, fill)
        x += width
    return y + (len(rows) + 1) * _ROW_HEIGHT


def draw_joins(canvas: Canvas) -> float:
    orders, customers, added_customer = read_tables()
    customers_x = RIGHT - sum(_COLUMN_WIDTHS[column] for column in CUSTOMER_COLUMNS)
    canvas.draw_heading(26, "orders")
    canvas.draw_heading(26, "customers", customers_x)
    _draw_table(canvas, LEFT, 34, ORDER_COLUMNS, orders, WHITE)
    y = _draw_table(canvas, customers_x, 34, CUSTOMER_COLUMNS, customers, WHITE) + 20
    canvas.draw_text(LEFT, y, "Each join below matches rows with equal names.")
    y += LINE_HEIGHT
    canvas.draw_text(LEFT, y, f"{orders[0][0]} does not equal {customers[0][0]}.")

    for join_type, (heading, description) in _JOIN_LABELS.items():
        columns, rows = compute_join(orders, customers, join_type)
        description_x = LEFT + sum(_COLUMN_WIDTHS[column] for column in columns) + 10
        canvas.draw_heading(y + 28, heading)
        canvas.draw_text(LEFT + 80, y + 28, f'"{join_type}"', monospace=True)
        canvas.draw_text(description_x, y + 53, description)
        y = _draw_table(canvas, LEFT, y + 36, columns, rows, BLUE)

    name, customer_id = added_customer
    columns, rows = compute_join(orders, [*customers, added_customer], "inner")
    canvas.draw_heading(y + 32, "Inner join with a repeated key")
    canvas.draw_text(LEFT, y + 51, f"If a new customer {customer_id} is also named {name}:")
    canvas.draw_text(LEFT + 210, y + 86, f"One order\ngives {len(rows)} rows")
    return _draw_table(canvas, LEFT, y + 60, columns, rows, YELLOW)
