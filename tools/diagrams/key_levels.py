"""Draw the nested sets of spellings that each comparison treats as equal to one name."""

from collections.abc import Callable
from functools import partial

from sparknames.backends.udf import get_python_function
from sparknames.course.ui.display import render_visible_text
from sparknames.keys.unicode_data import ucd

from .canvas import BLUE, CONTENT_WIDTH, LEFT, WHITE, Canvas
from .datasets import read_customer_name

CUSTOMER_ID = 5
# Ordered from the strictest comparison to the loosest.
KEY_FUNCTIONS: dict[str, Callable[[str], str | None]] = {
    "Equal strings": str,
    "Equal in NFC": partial(ucd.normalize, "NFC"),
    "Equal in NFKC": partial(ucd.normalize, "NFKC"),
    "Equal match_key": get_python_function("match_key"),
    "Equal loose_key": get_python_function("loose_key"),
}
_NO_MATCH_HEADING = "No match"
_INSET, _LEVEL_HEIGHT = 7, 56


def create_spellings(name: str) -> dict[str, str]:
    """Return variants of `name`, each with a description of its difference."""
    decomposed = ucd.normalize("NFD", name)
    return {
        name: "identical",
        decomposed: "combining marks",
        name.replace(" ", "\N{NO-BREAK SPACE}"): "no-break space",
        name.upper(): "upper case",
        "".join(char for char in decomposed if not ucd.combining(char)): "no accents",
        name.replace("ar", "ra"): "typing error",
    }


def find_strictest_level(name: str, spelling: str) -> str:
    """Return the heading of the first comparison under which `spelling` equals `name`."""
    levels = (level for level, key in KEY_FUNCTIONS.items() if key(spelling) == key(name))
    return next(levels, _NO_MATCH_HEADING)


def draw_key_levels(canvas: Canvas) -> float:
    name = read_customer_name(CUSTOMER_ID)
    spellings = create_spellings(name)
    spelling_by_level = {find_strictest_level(name, spelling): spelling for spelling in spellings}
    level_count = len(KEY_FUNCTIONS)
    canvas.draw_heading(26, f"Compared with {name}")
    # The outermost box is drawn first, because each box covers the center of the previous one.
    for index in reversed(range(level_count)):
        inset = (level_count - 1 - index) * _INSET
        height = (index + 1) * _LEVEL_HEIGHT + index * _INSET
        fill = WHITE if index % 2 else BLUE
        canvas.draw_box(LEFT + inset, 38 + inset, CONTENT_WIDTH - 2 * inset, height, fill)
    top, text_inset = 38 + (level_count - 1) * _INSET, level_count * _INSET + 2
    for index, level in enumerate([*KEY_FUNCTIONS, _NO_MATCH_HEADING]):
        y, spelling = top + index * _LEVEL_HEIGHT, spelling_by_level[level]
        canvas.draw_text(LEFT + text_inset, y + 22, level, bold=True)
        canvas.draw_text(LEFT + text_inset, y + 44, render_visible_text(spelling), size=16)
        right = LEFT + CONTENT_WIDTH - text_inset
        canvas.draw_text(right, y + 22, spellings[spelling], anchor="end")
    return top + level_count * _LEVEL_HEIGHT + 48
