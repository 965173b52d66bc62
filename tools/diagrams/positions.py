"""Draw the positions of a name, with the results of `substring` and `instr`."""

from dataclasses import dataclass

from sparknames.course.ui.display import SPACE_SYMBOL

from .canvas import CONTENT_WIDTH, LEFT, RIGHT, WHITE, YELLOW, Canvas
from .datasets import read_customer_name

CUSTOMER_ID = 1
_CELL_HEIGHT = 30


@dataclass(frozen=True)
class Example:
    sql: str
    result: str | int
    positions: range  # The 1-based positions to highlight.


def compute_examples(name: str) -> list[Example]:
    start, length = 1, 5
    positions = range(start, start + length)
    substring = "".join(name[position - 1] for position in positions)
    examples = [Example(f"substring(name, {start}, {length})", substring, positions)]
    for search_text in ("i", "Smith", "Jones"):
        position = name.find(search_text) + 1
        positions = range(position, position + len(search_text)) if position else range(0)
        examples.append(Example(f"instr(name, '{search_text}')", position, positions))
    return examples


def _draw_ruler(canvas: Canvas, y: float, name: str, highlighted: range) -> float:
    width = CONTENT_WIDTH / len(name)
    for position, char in enumerate(name.replace(" ", SPACE_SYMBOL), start=1):
        x = LEFT + (position - 1) * width
        fill = YELLOW if position in highlighted else WHITE
        canvas.draw_cell(x, y, width, _CELL_HEIGHT, char, fill, size=18, monospace=True)
        canvas.draw_text(x + width / 2, y + _CELL_HEIGHT + 17, str(position), anchor="middle")
    if highlighted:
        x = LEFT + (highlighted.start - 1) * width
        canvas.draw_box(x, y, len(highlighted) * width, _CELL_HEIGHT, "none", thick_border=True)
    return y + _CELL_HEIGHT + 17


def draw_positions(canvas: Canvas) -> float:
    name = read_customer_name(CUSTOMER_ID)
    canvas.draw_heading(26, f"The name has {len(name)} positions")
    canvas.draw_text(LEFT, 46, f"The symbol {SPACE_SYMBOL} shows a space.")
    y: float = 46
    for example in compute_examples(name):
        result = str(example.result).replace(" ", SPACE_SYMBOL)
        canvas.draw_text(LEFT, y + 32, example.sql, monospace=True)
        canvas.draw_text(RIGHT, y + 32, f"returns {result}", size=15, anchor="end", bold=True)
        y = _draw_ruler(canvas, y + 42, name, example.positions)
    return y
