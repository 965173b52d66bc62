"""Draw the blocks of one blocking rule in the grid of all pairs."""

from dataclasses import dataclass

from sparknames.backends.udf import get_python_function

from .canvas import BLUE, LEFT, RIGHT, WHITE, Canvas
from .datasets import read_rows_by_id

# Rows with the same blocking key are adjacent, so that each block is one rectangle.
SHOP_IDS = (86, 490, 711, 634, 402, 69)
CLUB_IDS = (5060, 5073, 5136, 5387, 5476, 5222)
_CELL_SIZE, _GRID_TOP, _LEGEND_SIZE = 32, 146, 20


@dataclass(frozen=True)
class Pair:
    row_index: int
    column_index: int
    blocking_key: str | None  # None if the two names have different blocking keys.
    is_same_person: bool


def read_records() -> tuple[list[dict[str, str]], list[dict[str, str]]]:
    shop, club = read_rows_by_id("near_shop"), read_rows_by_id("near_club")
    return [shop[row_id] for row_id in SHOP_IDS], [club[row_id] for row_id in CLUB_IDS]


def compute_pairs(shop: list[dict[str, str]], club: list[dict[str, str]]) -> list[Pair]:
    """Return every pair of records, blocked on the last word of the name's `match_key`."""
    match_key = get_python_function("match_key")
    shop_keys, club_keys = (
        [(match_key(record["name"]) or "").rpartition(" ")[2] for record in records]
        for records in (shop, club)
    )
    return [
        Pair(
            row_index,
            column_index,
            shop_key if shop_key == club_key else None,
            shop[row_index]["person_id"] == club[column_index]["person_id"],
        )
        for row_index, shop_key in enumerate(shop_keys)
        for column_index, club_key in enumerate(club_keys)
    ]


def _draw_grid(canvas: Canvas, left: float, pairs: list[Pair]) -> None:
    for pair in pairs:
        x, y = left + pair.column_index * _CELL_SIZE, _GRID_TOP + pair.row_index * _CELL_SIZE
        canvas.draw_box(x, y, _CELL_SIZE, _CELL_SIZE, BLUE if pair.blocking_key else WHITE)
        if pair.is_same_person:
            is_compared = pair.blocking_key is not None
            canvas.draw_circle(x + _CELL_SIZE / 2, y + _CELL_SIZE / 2, filled=is_compared)
    for blocking_key in sorted({pair.blocking_key for pair in pairs if pair.blocking_key}):
        block = [pair for pair in pairs if pair.blocking_key == blocking_key]
        canvas.draw_box(
            left + block[0].column_index * _CELL_SIZE,
            _GRID_TOP + block[0].row_index * _CELL_SIZE,
            len({pair.column_index for pair in block}) * _CELL_SIZE,
            len({pair.row_index for pair in block}) * _CELL_SIZE,
            "none",
            thick_border=True,
        )


def _draw_legend(canvas: Canvas, y: float, pairs: list[Pair]) -> float:
    compared = [pair for pair in pairs if pair.blocking_key]
    found_count = sum(pair.is_same_person for pair in compared)
    missed_count = sum(pair.is_same_person for pair in pairs) - found_count
    canvas.draw_box(LEFT, y, _LEGEND_SIZE, _LEGEND_SIZE, BLUE, thick_border=True)
    canvas.draw_circle(LEFT + _LEGEND_SIZE / 2, y + 36, filled=True)
    canvas.draw_circle(LEFT + _LEGEND_SIZE / 2, y + 62, filled=False)
    labels = [
        f"Same last word: {len(compared)} of {len(pairs)} pairs compared",
        f"True pair (same person), compared: {found_count}",
        f"True pair, never compared: {missed_count}",
    ]
    for index, label in enumerate(labels):
        canvas.draw_text(LEFT + _LEGEND_SIZE + 10, y + 15 + index * 26, label)
    return y + 72


def draw_blocking(canvas: Canvas) -> float:
    shop, club = read_records()
    pairs = compute_pairs(shop, club)
    left = RIGHT - len(club) * _CELL_SIZE
    canvas.draw_text(left - 8, _GRID_TOP - 26, "Columns: club\nRows: shop", anchor="end", bold=True)
    for index, record in enumerate(shop):
        canvas.draw_text(
            left - 8, _GRID_TOP + index * _CELL_SIZE + 21, record["name"], anchor="end"
        )
    for index, record in enumerate(club):
        x = left + index * _CELL_SIZE + 21
        canvas.draw_text(x, _GRID_TOP - 8, record["name"], vertical=True)
    _draw_grid(canvas, left, pairs)
    return _draw_legend(canvas, _GRID_TOP + len(shop) * _CELL_SIZE + 16, pairs)
