"""Locate and render the screenshot that replaces each widget. See tools/screenshots.py."""

import re
from pathlib import Path

from nbformat import NotebookNode

from sparknames.course.ui.templating import Html, render_html

SCREENSHOT_DIRECTORY = Path(__file__).parents[1] / "site" / "widgets"
_WIDGET_PLACEHOLDER = re.compile(r"(.+): run this cell to use it\.")
# The alt text of each screenshot, by widget title.
_ALT_TEXTS = {
    "Playground": "a string function, its arguments and a text, with Spark's result and the code",
    "Forms widget": "a name beside its four normalization forms, code point by code point",
    "Column widget": "how many values of a column each form changes, with examples",
    "Form chooser": "questions about a column, the form that the answers lead to, and its code",
    "Key builder": "a tick box for each cleaning step, and the key's missed and wrong merges",
    "Threshold widget": "a slider for the score, with the missed matches and the pairs to review",
    "Regex widget": "a pattern and a text, with what each group of the pattern catches",
    "Sorting": "one list of names in the order of different collations",
    "Open a file": "an upload button, menus for the name and evidence columns, and the first rows",
    "Open a second file, to link with the first": "the same controls, with the sign-ups open",
    "Audit the names": "each problem in the names, with a count, an example and a remedy",
    "Choose a policy": "a menu set to match_key, and how many keys the spellings come down to",
    "Decide on the pairs": "two similar rows side by side, with buttons for yes, no and undecided",
    "Check the groups": "the rows that were grouped as one person, each of which can be taken out",
    "See who matched, and who did not": "counts and lists of the pairs and the unmatched rows",
    "Export and download": "a choice of format, the export button, and the code for the same job",
}


def get_widget_title(cell: NotebookNode) -> str | None:
    """Return the title of the widget in a saved cell, or None if `lesson` produced the output."""
    if re.search(r"\blesson\.|\bstart_lesson\(", cell.source):
        return None
    texts = (output.get("data", {}).get("text/plain", "") for output in cell.get("outputs", []))
    return next(
        (match[1] for text in texts if (match := _WIDGET_PLACEHOLDER.fullmatch(text))), None
    )


def get_screenshot_path(lesson_number: int, title: str) -> Path:
    """Return a path made of lesson and title, since a cell's id changes whenever its code does."""
    return (
        SCREENSHOT_DIRECTORY
        / f"{lesson_number:02}-{'-'.join(re.findall('[a-z]+', title.lower()))}.webp"
    )


def render_figure(lesson_number: int, title: str) -> Html:
    path = get_screenshot_path(lesson_number, title)
    if title not in _ALT_TEXTS:
        raise LookupError(f"{title!r} has no alt text in _ALT_TEXTS of {Path(__file__).name}.")
    if not path.is_file():
        raise LookupError(
            f"{title!r} has no screenshot. Run: python tools/screenshots.py {lesson_number:02}"
        )
    url = f"../_static/{SCREENSHOT_DIRECTORY.name}/{path.name}"
    return render_html(
        t'<figure class="widget"><a href="{url}">'
        t'<img src="{url}" alt="{title}: {_ALT_TEXTS[title]}."></a>'
        t"<figcaption>A picture of the widget, which works in JupyterLab. "
        t"Select it to enlarge it.</figcaption></figure>"
    )
