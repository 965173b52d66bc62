"""The saved diagrams equal the generator's output, and agree with their captions and with Spark."""

import copy
import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pytest

from sparknames.course.ui.display import SPACE_SYMBOL
from sparknames.keys.unicode_data import ucd
from tests.support import ROOT
from tools import refresh_outputs
from tools.diagrams import (
    CAPTIONS,
    DRAW_FUNCTIONS,
    OUTPUT_DIRECTORY,
    blocking,
    joins,
    key_levels,
    positions,
    render_diagram,
)
from tools.diagrams.canvas import Canvas
from tools.diagrams.datasets import read_customer_name

SVG_NAMESPACE = "{http://www.w3.org/2000/svg}"
PHONE_CONTENT_WIDTH = 328  # A 360-pixel screen, less 16 pixels of padding on each side.
LESSON_NUMBERS = {
    "joins": 0,
    "positions": 2,
    "lengths": 3,
    "nfc-nfd": 4,
    "mark-order": 4,
    "four-forms": 5,
    "key-levels": 8,
    "udf-path": 9,
    "blocking": 11,
    "mojibake": 14,
}

parametrize_diagrams = pytest.mark.parametrize("name", DRAW_FUNCTIONS)


def parse_diagram(name):
    return ElementTree.fromstring(render_diagram(name))


def get_labels(name):
    return [element.text for element in parse_diagram(name).iter(f"{SVG_NAMESPACE}text")]


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.glob("*.svg")}


def regenerate_sources(*cells):
    notebook = nbformat.v4.new_notebook(cells=list(cells))
    refresh_outputs.regenerate_diagram_cells(notebook)
    return [cell.source for cell in notebook.cells]


def test_command_reproduces_the_saved_files_without_java(tmp_path):
    environment = {**os.environ, "JAVA_HOME": str(tmp_path / "missing")}
    command = [sys.executable, "-m", "tools.diagrams", tmp_path]
    subprocess.run(command, cwd=ROOT, env=environment, check=True)
    assert {path.stem for path in tmp_path.iterdir()} == set(CAPTIONS) == set(LESSON_NUMBERS)
    assert read_files(tmp_path) == read_files(OUTPUT_DIRECTORY), "Run: python -m tools.diagrams"


@parametrize_diagrams
def test_diagram_is_self_contained_and_opaque_with_text_of_13_pixels_on_a_phone(name):
    root = parse_diagram(name)
    tags = {element.tag.removeprefix(SVG_NAMESPACE) for element in root.iter()}
    assert tags <= {"svg", "rect", "text", "circle", "polyline", "polygon"}
    assert not re.search(r"href|url\(", render_diagram(name))
    assert [root[0].get(key) for key in ("width", "height", "fill")] == ["100%", "100%", "#ffffff"]
    scale = PHONE_CONTENT_WIDTH / float(root.get("viewBox").split()[2])
    font_sizes = [float(text.get("font-size")) for text in root.iter(f"{SVG_NAMESPACE}text")]
    assert min(font_sizes) * scale >= 13


@parametrize_diagrams
def test_labels_have_no_invisible_character_or_isolated_mark(name):
    for label in get_labels(name):
        assert label.isprintable() and label == label.strip()
        assert not ucd.combining(label[0])


@pytest.mark.parametrize("name", ["joins", "lengths", "nfc-nfd", "mark-order", "four-forms"])
def test_numbers_and_code_points_in_the_caption_appear_in_the_diagram(name):
    pattern = r"U\+[0-9A-F]{4}|\b[0-9]+\b"
    quoted_values = set(re.findall(pattern, " ".join(CAPTIONS[name].values())))
    assert quoted_values
    assert quoted_values <= set(re.findall(pattern, " ".join(get_labels(name))))


def test_canvas_escapes_markup_and_keeps_combining_marks():
    text = '<script>&"e\N{COMBINING ACUTE ACCENT}'
    canvas = Canvas()
    canvas.draw_text(0, 0, text)
    document = canvas.to_svg(10, description=text)
    root = ElementTree.fromstring(document)
    assert document.isascii()
    assert (root.get("aria-label"), root[1].text) == (text, text)


def test_joins_and_positions_equal_spark_results(small_data_spark):
    spark = small_data_spark
    orders, customers, added_customer = joins.read_tables()

    def create_table(rows, columns):
        values = ", ".join(["(?, ?)"] * len(rows))
        query = f"SELECT * FROM VALUES {values} AS rows({', '.join(columns)})"
        return spark.sql(query, args=[value for row in rows for value in row])

    cases = [(customers, join_type) for join_type in ("inner", "left", "left_semi", "left_anti")]
    for customer_rows, join_type in [*cases, ([*customers, added_customer], "inner")]:
        joined = create_table(orders, joins.ORDER_COLUMNS).join(
            create_table(customer_rows, joins.CUSTOMER_COLUMNS), "name", join_type
        )
        columns, rows = joins.compute_join(orders, customer_rows, join_type)
        assert (list(columns), sorted(rows)) == (joined.columns, sorted(joined.collect()))

    name = read_customer_name(positions.CUSTOMER_ID)
    examples = positions.compute_examples(name)
    results = (
        spark.sql("SELECT ? AS name", args=[name])
        .selectExpr(*(example.sql for example in examples))
        .first()
    )
    assert list(results) == [" Alic", 4, 8, 0]  # The values that the alt text quotes.
    assert [label for label in get_labels("positions") if label.startswith("returns")] == [
        f"returns {str(result).replace(' ', SPACE_SYMBOL)}" for result in results
    ]


def test_each_key_level_contains_the_stricter_levels_and_one_more_spelling():
    name = read_customer_name(key_levels.CUSTOMER_ID)
    spellings = list(key_levels.create_spellings(name))
    for match_count, key in enumerate(key_levels.KEY_FUNCTIONS.values(), start=1):
        matches = [spelling for spelling in spellings if key(spelling) == key(name)]
        assert matches == spellings[:match_count]


def test_blocking_counts_equal_those_in_the_caption():
    pairs = blocking.compute_pairs(*blocking.read_records())
    compared = [pair for pair in pairs if pair.blocking_key]
    found_count = sum(pair.is_same_person for pair in compared)
    true_count = sum(pair.is_same_person for pair in pairs)
    caption, alt_text = CAPTIONS["blocking"]["caption"], CAPTIONS["blocking"]["alt_text"]
    assert f"the {len(compared)} shaded pairs of the {len(pairs)}" in caption
    assert f"{len({pair.blocking_key for pair in compared})} blocks" in alt_text
    assert f"{found_count} of the {true_count} true pairs" in alt_text


@parametrize_diagrams
def test_refresh_adds_the_alt_text_and_caption_and_is_idempotent(name):
    url = f"../docs/images/diagrams/{name}.svg"
    expected = f"![{CAPTIONS[name]['alt_text']}]({url})\n\n**Diagram:** {CAPTIONS[name]['caption']}"
    sources = [f"![]({url})", f"![Outdated text]({url})\n\nOutdated caption", expected]
    assert regenerate_sources(*map(nbformat.v4.new_markdown_cell, sources)) == [expected] * 3
    assert refresh_outputs.DIAGRAM_PATTERN.match(expected)


def test_refresh_keeps_cells_that_do_not_start_with_a_diagram():
    image = "![](../docs/images/diagrams/joins.svg)"
    cells = [
        nbformat.v4.new_markdown_cell(f"Text before {image}"),
        nbformat.v4.new_markdown_cell("![](../docs/images/report.png)"),
        nbformat.v4.new_code_cell(image),
    ]
    assert regenerate_sources(*copy.deepcopy(cells)) == [cell.source for cell in cells]


def test_refresh_rejects_an_unknown_diagram():
    cell = nbformat.v4.new_markdown_cell("![](../docs/images/diagrams/join.svg)")
    with pytest.raises(ValueError, match="Unknown diagram 'join'; expected one of .*'joins'"):
        regenerate_sources(cell)


@pytest.mark.parametrize(
    ("file_name", "expected_name", "expected_lesson_number"),
    [
        ("00_start_here.ipynb", "00", 0),
        ("string_functions.ipynb", "atlas", None),
        ("quick_start.ipynb", "quick_start", None),
        ("from_pandas.ipynb", "from_pandas", None),
    ],
)
def test_refresh_names_every_notebook(file_name, expected_name, expected_lesson_number):
    assert refresh_outputs.get_notebook_name(Path(file_name)) == expected_name
    assert refresh_outputs.parse_lesson_number(Path(file_name)) == expected_lesson_number


@parametrize_diagrams
def test_saved_lesson_has_the_diagram_with_its_current_caption(name):
    number = f"{LESSON_NUMBERS[name]:02}"
    (path,) = (ROOT / "notebooks").glob(f"{number}_*.ipynb")
    cell = nbformat.v4.new_markdown_cell(f"![](../docs/images/diagrams/{name}.svg)")
    (expected,) = regenerate_sources(cell)
    sources = [cell.source for cell in nbformat.read(path, as_version=4).cells]
    assert expected in sources, f"Run: python tools/refresh_outputs.py {number}"
