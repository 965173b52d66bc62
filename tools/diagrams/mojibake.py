"""Draw how decoding with the wrong encoding damages a letter, and how the repair reverses it."""

from .canvas import CENTER, GRAY, LEFT, RIGHT, Canvas
from .code_points import BOX_HEIGHT, draw_code_point

LETTER = "\N{LATIN SMALL LETTER E WITH ACUTE}"
CORRECT_ENCODING, WRONG_ENCODING = "UTF-8", "windows-1252"
_CHARACTER_WIDTH, _BYTE_WIDTH = 68, 52


def _draw_conversion(
    canvas: Canvas, y: float, heading: str, text: str, encode_as: str, decode_as: str
) -> float:
    """Draw `text`, its bytes in `encode_as`, and those bytes decoded as `decode_as`."""
    encoded = text.encode(encode_as)
    decoded = encoded.decode(decode_as)
    top, height = y + 52, len(encoded) * BOX_HEIGHT
    bytes_x, decoded_x = CENTER - _BYTE_WIDTH / 2, RIGHT - _CHARACTER_WIDTH
    canvas.draw_heading(y, heading)
    canvas.draw_text(CENTER - 57, y + 24, f"encode as\n{encode_as}", anchor="middle")
    canvas.draw_text(CENTER + 57, y + 24, f"decode as\n{decode_as}", anchor="middle")
    for index, byte in enumerate(encoded):
        byte_y = top + index * BOX_HEIGHT
        label = f"{byte:02X}"
        canvas.draw_cell(
            bytes_x, byte_y, _BYTE_WIDTH, BOX_HEIGHT, label, GRAY, size=18, monospace=True
        )
    for x, characters, arrow_x in [
        (LEFT, text, LEFT + _CHARACTER_WIDTH),
        (decoded_x, decoded, bytes_x + _BYTE_WIDTH),
    ]:
        for index, char in enumerate(characters):
            center_y = top + (index + 0.5) * height / len(characters)
            draw_code_point(canvas, x, center_y - BOX_HEIGHT / 2, _CHARACTER_WIDTH, char)
            canvas.draw_arrow((arrow_x + 4, center_y), (arrow_x + 58, center_y))
    canvas.draw_text(CENTER, top + height + 17, f"{len(encoded)} bytes", anchor="middle")
    return top + height + 19


def draw_mojibake(canvas: Canvas) -> float:
    damaged = LETTER.encode(CORRECT_ENCODING).decode(WRONG_ENCODING)
    repaired = damaged.encode(WRONG_ENCODING).decode(CORRECT_ENCODING)
    heading = f"The damage: {LETTER} becomes {damaged}"
    y = _draw_conversion(canvas, 26, heading, LETTER, CORRECT_ENCODING, WRONG_ENCODING)
    heading = f"The repair: {damaged} becomes {repaired}"
    return _draw_conversion(canvas, y + 32, heading, damaged, WRONG_ENCODING, CORRECT_ENCODING)
