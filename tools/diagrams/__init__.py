"""Draw the lessons' diagrams as SVG, from Unicode data, the keys and the files in data/."""

import tomllib
from collections.abc import Callable
from pathlib import Path

from .blocking import draw_blocking
from .canvas import Canvas
from .joins import draw_joins
from .key_levels import draw_key_levels
from .lengths import draw_lengths
from .mojibake import draw_mojibake
from .normalization import draw_four_forms, draw_mark_order, draw_nfc_nfd
from .positions import draw_positions
from .udf_path import draw_udf_path

OUTPUT_DIRECTORY = Path(__file__).resolve().parents[2] / "docs" / "images" / "diagrams"
CAPTIONS = tomllib.loads(Path(__file__).with_name("captions.toml").read_text(encoding="utf-8"))
# Each function draws on the canvas, and returns the y coordinate of the drawing's bottom edge.
DRAW_FUNCTIONS: dict[str, Callable[[Canvas], float]] = {
    "joins": draw_joins,
    "positions": draw_positions,
    "lengths": draw_lengths,
    "nfc-nfd": draw_nfc_nfd,
    "mark-order": draw_mark_order,
    "four-forms": draw_four_forms,
    "key-levels": draw_key_levels,
    "udf-path": draw_udf_path,
    "blocking": draw_blocking,
    "mojibake": draw_mojibake,
}


def render_diagram(name: str) -> str:
    """Return the SVG document of the diagram `name`."""
    canvas = Canvas()
    bottom = DRAW_FUNCTIONS[name](canvas)
    return canvas.to_svg(bottom, CAPTIONS[name]["alt_text"])
