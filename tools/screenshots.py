"""Capture screenshots of the widgets in JupyterLab: python tools/screenshots.py [NN ...].

The default is every lesson. Lesson 05 also produces the README's screenshot. Requires Chromium.
"""

import base64
import re
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from symtable import symtable
from typing import Any

import nbformat
from playwright.sync_api import Locator, expect
from reading_copy.figures import SCREENSHOT_DIRECTORY, get_screenshot_path, get_widget_title

from sparknames.course import lessons

ROOT = Path(__file__).resolve().parents[1]
README_SCREENSHOT = ROOT / "docs/images/forms-widget.png"
SCALE = 1.5  # Keeps code point names legible, at half the file size of scale 2.
KERNEL_EXPRESSION = "window.jupyterapp.shell.currentWidget.sessionContext.session.kernel"
SECOND_FILE_TITLE = "Open a second file, to link with the first"
# Captured last, with the second sample file open, because the other panels' text assumes one file.
TWO_FILE_TITLES = (SECOND_FILE_TITLE, "See who matched, and who did not", "Export and download")


def find_widget_cells(lesson_number: int) -> dict[str, int]:
    """Map each widget's title to the index of its cell, in capture order."""
    cells = nbformat.read(ROOT / lessons.get_notebook_path(lesson_number), as_version=4).cells
    widget_cells = [
        (title, index) for index, cell in enumerate(cells) if (title := get_widget_title(cell))
    ]
    return dict(sorted(widget_cells, key=lambda widget: widget[0] in TWO_FILE_TITLES))


def select_required_cells(cells: list[Any], target_indexes: set[int]) -> list[int]:
    """Return `target_indexes` and the indexes of the cells that define names which they use.

    Running a whole lesson takes minutes.
    """
    required_indexes, used_names = [], {"spark"}
    for index in range(max(target_indexes), -1, -1):
        # A cell magic, such as %%sql, is not Python and defines no name.
        if cells[index]["cell_type"] == "code" and not cells[index]["source"].startswith("%%"):
            symbols = symtable(cells[index]["source"], "cell", "exec").get_symbols()
            if index in target_indexes or any(
                symbol.is_local() and symbol.get_name() in used_names for symbol in symbols
            ):
                required_indexes.append(index)
                used_names.update(re.findall(r"\w+", cells[index]["source"]))
    return required_indexes[::-1]


def capture_webp(panel: Locator) -> bytes:
    """Capture `panel` through CDP, since Playwright lacks WebP, which is a third of PNG's size."""
    clip = {**(panel.bounding_box() or {}), "scale": SCALE}
    reply = panel.page.context.new_cdp_session(panel.page).send(
        "Page.captureScreenshot", {"format": "webp", "quality": 60, "clip": clip}
    )
    return base64.b64decode(reply["data"])


def capture_screenshots(lesson_number: int, notebook: Any) -> None:
    widget_cells = find_widget_cells(lesson_number)
    for index in select_required_cells(notebook.get_cells(), {*widget_cells.values()}):
        notebook.run_cell(index)
    if unexpected_output := notebook.find_unexpected_output():
        sys.exit(
            "\n".join(
                [f"Lesson {lesson_number:02} produced unexpected output:", *unexpected_output]
            )
        )
    screenshots = {}
    for title, index in widget_cells.items():
        panel = notebook.get_output(index).locator(".sn-panel").first
        if title == SECOND_FILE_TITLE:
            panel.get_by_role("button", name="sample").click()
            expect(panel.get_by_role("status")).to_contain_text("signups.csv")
            notebook.page.wait_for_function(f"() => {KERNEL_EXPRESSION}.status === 'idle'")
            panel.get_by_text(SECOND_FILE_TITLE).click()  # Clears the button's hover state.
        expect(panel).to_be_visible()
        panel.screenshot()  # Waits until the panel is scrolled into view and stable.
        screenshots[get_screenshot_path(lesson_number, title)] = capture_webp(panel)
        if (lesson_number, title) == (5, "Forms widget"):
            screenshots[README_SCREENSHOT] = panel.screenshot()
    for stale_path in SCREENSHOT_DIRECTORY.glob(f"{lesson_number:02}-*"):
        stale_path.unlink()
    for path, content in screenshots.items():
        path.write_bytes(content)
        print(f"{path.relative_to(ROOT)}: {len(content) // 1000} kB", flush=True)


def main(arguments: list[str]) -> None:
    lesson_numbers = {
        f"{number:02}": number for number in lessons.get_numbers() if find_widget_cells(number)
    }
    if unknown_names := [name for name in arguments if name not in lesson_numbers]:
        sys.exit(
            f"No widgets in {', '.join(unknown_names)}. Choose from {', '.join(lesson_numbers)}."
        )
    sys.path.insert(0, str(ROOT))  # tests.support is not an installed package.
    browser_module, lab_module = (
        import_module("tests.support.browser"),
        import_module("tests.support.lab"),
    )
    with (
        tempfile.TemporaryDirectory() as temporary_directory,
        lab_module.launch_lab_for_browser(Path(temporary_directory)) as lab,
        browser_module.launch_chromium() as browser,
    ):
        for name in arguments or lesson_numbers:
            with browser_module.NotebookDriver(
                lab, browser, name, height=1800, scale=SCALE
            ) as notebook:
                capture_screenshots(lesson_numbers[name], notebook)


if __name__ == "__main__":
    main(sys.argv[1:])
