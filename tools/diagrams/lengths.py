"""Draw one name on three aligned rulers: graphemes, code points and UTF-8 bytes."""

import regex

from sparknames.course.ui.display import format_code_point
from sparknames.keys.unicode_data import ucd

from .canvas import BLUE, CONTENT_WIDTH, GRAY, LEFT, RIGHT, Canvas
from .code_points import draw_code_point
from .datasets import read_customer_name

CUSTOMER_ID = 6


def draw_lengths(canvas: Canvas) -> float:
    name = read_customer_name(CUSTOMER_ID).split()[0]
    graphemes, encoded = regex.findall(r"\X", name), name.encode()
    byte_width = CONTENT_WIDTH / len(encoded)

    canvas.draw_heading(26, f"{len(graphemes)} graphemes")
    canvas.draw_text(RIGHT, 26, "what a reader sees", anchor="end")
    x: float = LEFT
    for grapheme in graphemes:
        width = len(grapheme.encode()) * byte_width
        canvas.draw_cell(x, 36, width, 48, grapheme, BLUE, size=30)
        x += width

    canvas.draw_heading(112, f"{len(name)} code points")
    canvas.draw_text(RIGHT, 112, "length", anchor="end", monospace=True)
    x = LEFT
    for char in name:
        width = len(char.encode()) * byte_width
        draw_code_point(canvas, x, 122, width, char)
        x += width

    canvas.draw_heading(216, f"{len(encoded)} bytes in UTF-8")
    canvas.draw_text(RIGHT, 216, "octet_length", anchor="end", monospace=True)
    for index, byte in enumerate(encoded):
        x = LEFT + index * byte_width
        canvas.draw_cell(x, 226, byte_width, 36, f"{byte:02X}", GRAY, size=18, monospace=True)

    mark = next(filter(ucd.combining, name))
    canvas.draw_text(LEFT, 286, f"{format_code_point(mark)} is the {ucd.name(mark).lower()}.")
    canvas.draw_text(LEFT, 304, "The dotted circle shows where its letter is.")
    canvas.draw_text(LEFT, 322, "The bytes are written in hexadecimal.")
    return 324
