"""Build an SVG document from text, boxes and arrows.

One unit is about one CSS pixel on a phone that is 360 pixels wide. The background is opaque,
because an SVG image cannot inherit the theme of the page that shows it.
"""

import math
from collections.abc import Iterable
from xml.etree import ElementTree

WIDTH, MARGIN = 336, 12
LEFT, CENTER, RIGHT = MARGIN, WIDTH / 2, WIDTH - MARGIN
CONTENT_WIDTH = RIGHT - LEFT
FONT_SIZE, LINE_HEIGHT = 14, 18
DISPLAY_SCALE = 1.25  # The scale on a page that is wide enough.

BLACK, WHITE, GRAY, BLUE, YELLOW = "#1b1f24", "#ffffff", "#eceff2", "#d3e6fa", "#ffe9a8"
BORDER_COLOR = "#6e7781"
# Layouts assume the metrics of Arial, and a monospace advance of at most 0.61 em.
_SANS_SERIF_FONTS = "Arial, Helvetica, 'Liberation Sans', sans-serif"
_MONOSPACE_FONTS = "Menlo, Consolas, 'DejaVu Sans Mono', monospace"
_ARROWHEAD_LENGTH, _ARROWHEAD_HALF_WIDTH = 9, 5

Point = tuple[float, float]


def _create_element(tag: str, **attributes: str | float | None) -> ElementTree.Element:
    """Create an element. Underscores in attribute names become hyphens, and None is omitted."""
    return ElementTree.Element(
        tag,
        {
            name.replace("_", "-"): value if isinstance(value, str) else _format_number(value)
            for name, value in attributes.items()
            if value is not None
        },
    )


def _format_number(value: float) -> str:
    return f"{round(value, 1):g}"


class Canvas:
    def __init__(self) -> None:
        self._elements: list[ElementTree.Element] = []

    def draw_text(
        self,
        x: float,
        y: float,
        text: str,
        *,
        size: int = FONT_SIZE,
        anchor: str = "start",
        bold: bool = False,
        monospace: bool = False,
        vertical: bool = False,
    ) -> None:
        """Draw `text` with its first baseline at `y`. A line feed starts a new line."""
        for index, line in enumerate(text.split("\n")):
            element = _create_element(
                "text",
                x=x,
                y=y + index * LINE_HEIGHT,
                font_size=size,
                text_anchor=None if anchor == "start" else anchor,
                font_weight="bold" if bold else None,
                font_family=_MONOSPACE_FONTS if monospace else None,
                transform=f"rotate(-90 {x:g} {y:g})" if vertical else None,
            )
            element.text = line
            self._elements.append(element)

    def draw_heading(self, y: float, text: str, x: float = LEFT) -> None:
        self.draw_text(x, y, text, size=15, bold=True)

    def draw_box(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        fill: str = WHITE,
        *,
        thick_border: bool = False,
    ) -> None:
        self._elements.append(
            _create_element(
                "rect",
                x=x,
                y=y,
                width=width,
                height=height,
                fill=fill,
                stroke=BLACK if thick_border else BORDER_COLOR,
                stroke_width=2.5 if thick_border else None,
            )
        )

    def draw_cell(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        text: str,
        fill: str = WHITE,
        *,
        size: int = FONT_SIZE,
        bold: bool = False,
        monospace: bool = False,
    ) -> None:
        """Draw a box with one line of `text` in its center."""
        self.draw_box(x, y, width, height, fill)
        baseline = y + height / 2 + size * 0.35
        self.draw_text(
            x + width / 2,
            baseline,
            text,
            size=size,
            anchor="middle",
            bold=bold,
            monospace=monospace,
        )

    def draw_circle(self, x: float, y: float, *, filled: bool) -> None:
        fill = BLACK if filled else WHITE
        self._elements.append(
            _create_element("circle", cx=x, cy=y, r=7, fill=fill, stroke=BLACK, stroke_width=2)
        )

    def draw_arrow(self, start: Point, end: Point) -> None:
        length = math.dist(start, end)
        unit_x, unit_y = (end[0] - start[0]) / length, (end[1] - start[1]) / length
        base_x, base_y = end[0] - unit_x * _ARROWHEAD_LENGTH, end[1] - unit_y * _ARROWHEAD_LENGTH
        offset_x, offset_y = unit_y * _ARROWHEAD_HALF_WIDTH, -unit_x * _ARROWHEAD_HALF_WIDTH
        shaft = [start, (base_x, base_y)]
        head = [end, (base_x + offset_x, base_y + offset_y), (base_x - offset_x, base_y - offset_y)]
        self._elements += [
            _create_element("polyline", points=_format_points(shaft), stroke=BLACK, stroke_width=2),
            _create_element("polygon", points=_format_points(head)),
        ]

    def to_svg(self, bottom: float, description: str) -> str:
        """Return the document in ASCII, so that no editor can normalize its characters."""
        height = bottom + MARGIN
        root = _create_element(
            "svg",
            xmlns="http://www.w3.org/2000/svg",
            width=round(WIDTH * DISPLAY_SCALE),
            height=round(height * DISPLAY_SCALE),
            viewBox=f"0 0 {WIDTH} {_format_number(height)}",
            role="img",
            aria_label=description,
            font_family=_SANS_SERIF_FONTS,
            fill=BLACK,
            # A font's own fi ligature would make the letters f and i look like U+FB01.
            style="font-variant-ligatures:none",
        )
        root.append(_create_element("rect", width="100%", height="100%", rx=6, fill=WHITE))
        root.extend(self._elements)
        ElementTree.indent(root)
        return ElementTree.tostring(root, encoding="us-ascii").decode("ascii") + "\n"


def _format_points(points: Iterable[Point]) -> str:
    return " ".join(f"{_format_number(x)},{_format_number(y)}" for x, y in points)
