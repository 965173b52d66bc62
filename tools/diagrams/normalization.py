"""Draw the normalization forms: NFC and NFD, the order of marks, and all four forms."""

from sparknames.course.ui.display import format_code_point
from sparknames.keys.unicode_data import ucd

from .canvas import BLUE, CENTER, LEFT, RIGHT, YELLOW, Canvas
from .code_points import draw_code_point, format_glyph

ACCENTED_LETTER = "\N{LATIN SMALL LETTER E WITH ACUTE}"
UNORDERED_MARKS = "\N{LATIN SMALL LETTER E WITH CIRCUMFLEX}\N{COMBINING DOT BELOW}"
LIGATURE = "\N{LATIN SMALL LIGATURE FI}"


def _draw_named_code_points(canvas: Canvas, y: float, text: str) -> float:
    """Draw the code points of `text` in a centered row, each with its Unicode name."""
    width = 156
    x = CENTER - len(text) * width / 2
    return max(
        draw_code_point(canvas, x + index * width, y, width, char, _wrap_name(char))
        for index, char in enumerate(text)
    )


def _wrap_name(char: str) -> str:
    """Return the Unicode name of `char` on two lines."""
    words = ucd.name(char).lower().split()
    middle = len(words) // 2
    return " ".join(words[:middle]) + "\n" + " ".join(words[middle:])


def draw_nfc_nfd(canvas: Canvas) -> float:
    decomposed = ucd.normalize("NFD", ACCENTED_LETTER)
    composed = ucd.normalize("NFC", decomposed)
    heading = f"Precomposed: {len(composed)} code point"
    canvas.draw_text(CENTER, 26, heading, size=15, anchor="middle", bold=True)
    y = _draw_named_code_points(canvas, 36, composed)

    canvas.draw_arrow((CENTER - 30, y + 6), (CENTER - 30, y + 66))
    canvas.draw_text(CENTER - 42, y + 32, "NFD", size=18, anchor="end", bold=True)
    canvas.draw_text(CENTER - 42, y + 50, "decomposes", anchor="end")
    canvas.draw_arrow((CENTER + 30, y + 66), (CENTER + 30, y + 6))
    canvas.draw_text(CENTER + 42, y + 32, "NFC", size=18, bold=True)
    canvas.draw_text(CENTER + 42, y + 50, "composes")

    y = _draw_named_code_points(canvas, y + 72, decomposed) + 22
    heading = f"Decomposed: {len(decomposed)} code points"
    canvas.draw_text(CENTER, y, heading, size=15, anchor="middle", bold=True)
    return y + 2


def _format_combining_class(char: str) -> str:
    """Return a short name for `char` and its combining class, on two lines."""
    name = ucd.name(char).lower().removeprefix("combining ").removesuffix(" accent")
    return f"{'letter' if char.isalpha() else name}\nclass {ucd.combining(char)}"


def draw_mark_order(canvas: Canvas) -> float:
    # Decomposing each code point separately keeps the marks in their input order.
    decomposed = "".join(ucd.normalize("NFD", char) for char in UNORDERED_MARKS)
    steps = [
        ("", UNORDERED_MARKS, "Input"),
        ("1. Decompose", decomposed, ""),
        ("2. Sort the marks by class", ucd.normalize("NFD", UNORDERED_MARKS), "NFD"),
        ("3. Compose", ucd.normalize("NFC", UNORDERED_MARKS), "NFC"),
    ]
    x, width = LEFT + 48, 88
    y: float = 12
    for step, text, label in steps:
        if step:
            canvas.draw_arrow((x + width / 2, y + 4), (x + width / 2, y + 36))
            canvas.draw_heading(y + 25, step, x + width / 2 + 14)
            y += 40
        if label:
            canvas.draw_heading(y + 32, label)
        y = max(
            draw_code_point(
                canvas, x + index * width, y, width, char, _format_combining_class(char)
            )
            for index, char in enumerate(text)
        )
    return y


def _draw_form(
    canvas: Canvas, x: float, y: float, width: float, height: float, form: str, text: str
) -> None:
    canvas.draw_box(x, y, width, height, BLUE if LIGATURE in text else YELLOW)
    canvas.draw_text(x + width / 2, y + 24, form, size=18, anchor="middle", bold=True)
    for index, char in enumerate(text):
        baseline = y + 52 + index * 26
        canvas.draw_text(x + 28, baseline, format_glyph(char), size=22, anchor="middle")
        canvas.draw_text(x + 54, baseline, format_code_point(char))


def draw_four_forms(canvas: Canvas) -> float:
    width, top_height, bottom_height, top_y, bottom_y = 124, 116, 142, 84, 272
    left_x, right_x = LEFT, RIGHT - width
    texts = {
        form: ucd.normalize(form, LIGATURE + ACCENTED_LETTER)
        for form in ("NFC", "NFD", "NFKC", "NFKD")
    }
    canvas.draw_text(LEFT, 26, f"The input is the fi ligature, {format_code_point(LIGATURE)},")
    canvas.draw_text(LEFT, 44, f"followed by the letter {ACCENTED_LETTER}.")
    for x, heading, top_form, bottom_form in [
        (left_x, "Composed", "NFC", "NFKC"),
        (right_x, "Decomposed", "NFD", "NFKD"),
    ]:
        canvas.draw_text(x + width / 2, top_y - 10, heading, size=15, anchor="middle", bold=True)
        _draw_form(canvas, x, top_y, width, top_height, top_form, texts[top_form])
        _draw_form(canvas, x, bottom_y, width, bottom_height, bottom_form, texts[bottom_form])
        canvas.draw_arrow((x + width / 2, top_y + top_height + 4), (x + width / 2, bottom_y - 4))
    for y in (top_y + top_height / 2, bottom_y + bottom_height / 2):
        canvas.draw_arrow((CENTER, y), (right_x - 4, y))
        canvas.draw_arrow((CENTER, y), (left_x + width + 4, y))
        canvas.draw_text(CENTER, y - 30, "both\nways", anchor="middle")
    canvas.draw_text(CENTER, bottom_y - 40, "One way only:", anchor="middle", bold=True)
    canvas.draw_text(CENTER, bottom_y - 22, "the ligature is lost", anchor="middle")
    return bottom_y + bottom_height
