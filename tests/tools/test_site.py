"""Test the static site, built from one real lesson, and its link checker."""

import json
import shutil
import sys
from dataclasses import replace

import nbformat
import pytest
from bs4 import BeautifulSoup

from sparknames.cli.workspace import ATLAS_PATH, PANDAS_PATH, QUICK_START_PATH
from sparknames.course import lessons
from sparknames.course.lessons.answers import load_saved_outcome
from sparknames.errors import UserFacingError
from tests.support.site import create_minimal_course, load_site_builder, read_saved_notebook

LESSON_PATH = lessons.get_notebook_path(1)


@pytest.fixture(scope="module")
def site_builder():
    return load_site_builder()


@pytest.fixture(scope="module")
def lesson_outputs(site_builder):
    """Each lesson's outputs on the static site, as one parsed HTML document per lesson number."""
    pages = {}
    for number in lessons.get_numbers():
        text = site_builder["convert_notebook"](
            nbformat.writes(read_saved_notebook(lessons.get_notebook_path(number))), number
        )
        outputs = (
            "".join(output.get("data", {}).get("text/html", ""))
            for cell in json.loads(text)["cells"]
            if "remove-cell" not in cell["metadata"].get("tags", [])
            for output in cell.get("outputs", [])
        )
        pages[number] = BeautifulSoup("".join(outputs), "html.parser")
    return pages


@pytest.fixture
def course_directory(tmp_path):
    """A course with only lesson 01, ending in a widget that has no static HTML."""
    notebook = read_saved_notebook(LESSON_PATH)
    widget = {
        "text/plain": "VBox(children=())",
        "application/vnd.jupyter.widget-view+json": {"model_id": "0"},
    }
    output = nbformat.v4.new_output("display_data", widget)
    notebook.cells.append(nbformat.v4.new_code_cell("box", outputs=[output]))
    return create_minimal_course(tmp_path / "course", {LESSON_PATH: notebook})


def test_widgets_and_screenshots_correspond_one_to_one(lesson_outputs):
    for page in lesson_outputs.values():
        assert "run this cell" not in page.text.lower()
    images = [image for page in lesson_outputs.values() for image in page.select("img")]
    assert all(len(image["alt"]) > 40 for image in images)
    files = sorted(sys.modules["reading_copy.figures"].SCREENSHOT_DIRECTORY.iterdir())
    assert sorted(image["src"].split("/")[-1] for image in images) == [file.name for file in files]
    assert sum(file.stat().st_size for file in files) < 1_200_000


def test_error_for_a_missing_screenshot_or_answer_names_the_command(site_builder):
    with pytest.raises(LookupError, match="tools/screenshots.py 00"):
        sys.modules["reading_copy.figures"].render_figure(0, "Playground")
    prediction = lessons.load_content(1).predictions["tab"]
    reworded = [
        replace(option, label=f"Option {index}") for index, option in enumerate(prediction.options)
    ]
    for changed in (replace(prediction, key="new"), replace(prediction, options=reworded)):
        with pytest.raises(UserFacingError, match="tools/answer_key.py"):
            load_saved_outcome(1, changed)


def test_every_question_has_one_correct_option_and_hidden_explanations(lesson_outputs):
    for number, page in lesson_outputs.items():
        content = lessons.load_content(number)
        questions = [*content.predictions.values(), *content.quiz.values()]
        for question, form in zip(questions, page.select("form"), strict=True):
            labels = [label.text for label in form.select("label")]
            assert labels == [str(option) for option in question.options]
            verdicts = [str(verdict) for verdict in form.select("template")]
            assert sum("<b>Correct.</b>" in verdict for verdict in verdicts) == 1
            expected_link_count = len(labels) - 1 if question.key in content.quiz else 0
            assert sum("<a href=" in verdict for verdict in verdicts) == expected_link_count
            assert "(Spark's answer)" not in form.text
            assert not any(
                option.explanation.replace("`", "") in form.text for option in question.options
            )


@pytest.mark.slow
def test_lesson_page_has_collapsed_solutions_and_no_widget_repr(
    site_builder, course_directory, tmp_path
):
    site_directory = tmp_path / "site"
    assert site_builder["build_site"](course_directory, site_directory) == []
    page = BeautifulSoup(
        (site_directory / LESSON_PATH).with_suffix(".html").read_bytes(), "html.parser"
    )
    collapsed_code = [code.text for code in page.select("details:not([open]) pre")]
    exercises = lessons.load_content(1).exercises.values()
    expected_code = []
    for exercise in exercises:
        expected_code.append(exercise.to_statements(exercise.solution))
        expected_code += [exercise.format_sql_cell()] if exercise.sql_solution else []
    assert collapsed_code == expected_code
    assert "VBox" not in str(page)
    assert "Not attempted" not in page.text
    assert LESSON_PATH.stem in (site_directory / "index.html").read_text(encoding="utf-8")
    assert '"initcap"' in (site_directory / "searchindex.js").read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_atlas_is_in_the_navigation_and_each_function_is_a_title(site_builder, tmp_path):
    course_directory = create_minimal_course(
        tmp_path / "course", {ATLAS_PATH: read_saved_notebook(ATLAS_PATH)}
    )
    site_directory = tmp_path / "site"
    assert site_builder["build_site"](course_directory, site_directory) == []
    assert ATLAS_PATH.stem in (site_directory / "index.html").read_text(encoding="utf-8")
    index = (site_directory / "searchindex.js").read_text(encoding="utf-8")
    titles = json.loads(index[index.index("(") + 1 : index.rindex(")")])["alltitles"]
    # Sphinx matches a title only if the query is at least half its length, so each title is one
    # name.
    for name in ("lcase", "left", "try_validate_utf8"):
        assert [anchor for _, anchor in titles[name]] == [name.replace("_", "-")]


@pytest.mark.slow
def test_quick_start_is_first_and_sql_cells_and_diagrams_build(site_builder, tmp_path):
    paths = [QUICK_START_PATH, LESSON_PATH, PANDAS_PATH]
    notebooks = {path: read_saved_notebook(path) for path in paths}
    diagram = nbformat.v4.new_markdown_cell("![A square](../docs/images/square.svg)")
    notebooks[PANDAS_PATH].cells.append(diagram)
    course_directory = create_minimal_course(tmp_path / "course", notebooks)
    (course_directory / "docs/images/square.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg"><rect width="9" height="9"/></svg>'
    )
    site_directory = tmp_path / "site"
    assert site_builder["build_site"](course_directory, site_directory) == []
    quick_start, _, pandas_page = (
        BeautifulSoup((site_directory / path).with_suffix(".html").read_bytes(), "html.parser")
        for path in paths
    )
    links = [link["href"] for link in quick_start.select(".sidebar-tree a")]
    assert links[:3] == ["#", f"{LESSON_PATH.stem}.html", f"{PANDAS_PATH.stem}.html"]
    assert "finish_quick_start()" not in quick_start.text
    assert "Spark is ready" not in quick_start.text
    assert "%%sql\nSELECT" in pandas_page.text
    assert not pandas_page.select(".highlight .err")
    assert pandas_page.find("img", alt="A square")["src"] == "../_images/square.svg"


@pytest.mark.slow
def test_a_broken_link_fails_the_build(site_builder, course_directory, tmp_path):
    (course_directory / LESSON_PATH).unlink()
    (course_directory / "README.md").write_text("# Title\n\n[gone](docs/gone.md)\n")
    assert site_builder["build_site"](course_directory, tmp_path / "site")
    assert not (tmp_path / "site").exists()


def test_link_checker_reports_missing_anchors_missing_files_and_external_resources(
    site_builder, tmp_path
):
    (tmp_path / "b.html").write_text('<p id="here">')
    (tmp_path / "a.html").write_text(
        '<a href="b.html#here"></a><a href="https://example.com/"></a><a href="b.html#gone"></a>'
        '<img src="gone.png"><script src="https://example.com/x.js"></script>'
    )
    errors = [
        error.removeprefix("a.html: ") for error in site_builder["find_broken_links"](tmp_path)
    ]
    assert errors == ["b.html#gone", "gone.png", "https://example.com/x.js"]


def test_a_directory_with_other_files_is_never_replaced(site_builder, course_directory, tmp_path):
    occupied_directory = shutil.copytree(course_directory, tmp_path / "theirs")
    assert (
        "contains other files"
        in site_builder["build_site"](course_directory, occupied_directory)[0]
    )
    assert (occupied_directory / LESSON_PATH).exists()
