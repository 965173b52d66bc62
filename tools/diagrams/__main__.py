"""Write every diagram as an SVG file: `python -m tools.diagrams [OUTPUT_DIRECTORY]`."""

import argparse
from pathlib import Path

from . import DRAW_FUNCTIONS, OUTPUT_DIRECTORY, render_diagram


def main() -> None:
    parser = argparse.ArgumentParser(description="Write every diagram as an SVG file.")
    parser.add_argument(
        "output_directory",
        nargs="?",
        type=Path,
        default=OUTPUT_DIRECTORY,
        help="default: docs/images/diagrams",
    )
    output_directory = parser.parse_args().output_directory
    output_directory.mkdir(parents=True, exist_ok=True)
    for name in DRAW_FUNCTIONS:
        path = output_directory / f"{name}.svg"
        path.write_text(render_diagram(name), encoding="ascii", newline="\n")
        print(f"Wrote {path.name}")


if __name__ == "__main__":
    main()
