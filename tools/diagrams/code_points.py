"""Draw one code point as a box with its glyph and its number."""

from sparknames.course.ui.display import format_code_point
from sparknames.keys.unicode_data import ucd

from .canvas import BLUE, LINE_HEIGHT, YELLOW, Canvas

BOX_HEIGHT = 66


def format_glyph(char: str) -> str:
    """Return `char`, on a dotted circle if it is a combining mark, as Unicode's charts show it."""
    return f"\N{DOTTED CIRCLE}{char}" if ucd.combining(char) else char


def draw_code_point(
    canvas: Canvas, x: float, y: float, width: float, char: str, note: str = ""
) -> float:
    """Draw the box of `char`, with the lines of `note` at its bottom. Return its bottom edge."""
    height = BOX_HEIGHT + LINE_HEIGHT * len(note.splitlines())
    center = x + width / 2
    canvas.draw_box(x, y, width, height, YELLOW if ucd.combining(char) else BLUE)
    canvas.draw_text(center, y + 32, format_glyph(char), size=30, anchor="middle")
    canvas.draw_text(center, y + 57, format_code_point(char), anchor="middle")
    if note:
        canvas.draw_text(center, y + 57 + LINE_HEIGHT, note, anchor="middle")
    return y + height
