"""Draw the path of one value through a built-in function and through a Python UDF."""

from itertools import pairwise

from .canvas import BLUE, CENTER, CONTENT_WIDTH, LEFT, RIGHT, YELLOW, Canvas
from .datasets import read_customer_name

CUSTOMER_ID = 5
_STEP_HEIGHT, _ROW_SPACING = 28, 50


def _draw_built_in_path(canvas: Canvas, name: str) -> None:
    canvas.draw_heading(26, "Built-in function: 1 step")
    canvas.draw_box(LEFT, 36, CONTENT_WIDTH, 70, BLUE)
    canvas.draw_text(LEFT + 10, 56, "JVM", bold=True)
    canvas.draw_text(LEFT + 10, 86, name, size=18)
    canvas.draw_arrow((LEFT + 60, 80), (CENTER - 54, 80))
    canvas.draw_cell(CENTER - 50, 66, 100, _STEP_HEIGHT, "F.upper", monospace=True)
    canvas.draw_arrow((CENTER + 54, 80), (RIGHT - 66, 80))
    canvas.draw_text(RIGHT - 10, 86, name.upper(), size=18, anchor="end")


def _draw_udf_path(canvas: Canvas, name: str) -> float:
    lane_width, step_width, top, lane_height = 132, 116, 148, 266
    jvm_x, python_x = LEFT + lane_width / 2, RIGHT - lane_width / 2
    first_y = top + 92
    last_y = first_y + 2 * _ROW_SPACING
    steps = [
        (jvm_x, first_y, "Serialize"),
        (python_x, first_y, "Deserialize"),
        (python_x, first_y + _ROW_SPACING, "name.upper()"),
        (python_x, last_y, "Serialize"),
        (jvm_x, last_y, "Deserialize"),
    ]
    canvas.draw_heading(top - 10, f"Python UDF: {len(steps)} steps")
    for x, heading, fill in [(jvm_x, "JVM", BLUE), (python_x, "Python process", YELLOW)]:
        canvas.draw_box(x - lane_width / 2, top, lane_width, lane_height, fill)
        canvas.draw_text(x - lane_width / 2 + 10, top + 20, heading, bold=True)

    half_width, half_height = step_width / 2, _STEP_HEIGHT / 2
    for number, (x, y, label) in enumerate(steps, start=1):
        text = f"{number}. {label}"
        canvas.draw_cell(x - half_width, y - half_height, step_width, _STEP_HEIGHT, text)
    for (x, y, _), (next_x, next_y, _) in pairwise(steps):
        if x == next_x:
            canvas.draw_arrow((x, y + half_height), (x, next_y - half_height))
        else:
            offset = half_width if next_x > x else -half_width
            canvas.draw_arrow((x + offset, y), (next_x - offset, y))
            canvas.draw_text(CENTER, y - 10, "bytes", anchor="middle")

    canvas.draw_text(jvm_x, first_y - 44, name, size=18, anchor="middle")
    canvas.draw_arrow((jvm_x, first_y - 38), (jvm_x, first_y - half_height))
    canvas.draw_arrow((jvm_x, last_y + half_height), (jvm_x, last_y + 38))
    canvas.draw_text(jvm_x, last_y + 60, name.upper(), size=18, anchor="middle")
    return top + lane_height


def draw_udf_path(canvas: Canvas) -> float:
    name = read_customer_name(CUSTOMER_ID).split()[0]
    _draw_built_in_path(canvas, name)
    return _draw_udf_path(canvas, name)
