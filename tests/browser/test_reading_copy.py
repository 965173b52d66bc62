"""The static site in a browser, with no JupyterLab and no Spark."""

from urllib.parse import quote, urlsplit

import nbformat
import pytest
from playwright.sync_api import expect

from sparknames.cli.workspace import ATLAS_PATH
from sparknames.course import lessons
from sparknames.course.charts import bar_chart
from tests.support.site import create_minimal_course, load_site_builder, read_saved_notebook

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site_directory(tmp_path_factory):
    """A site with the text and questions of lessons 00 to 03, the atlas, a chart and answer key."""
    notebooks = {
        path: read_saved_notebook(path)
        for path in [*map(lessons.get_notebook_path, range(4)), ATLAS_PATH]
    }
    for notebook in notebooks.values():
        notebook.cells = [
            cell
            for cell in notebook.cells
            if cell.cell_type == "markdown" or cell.source.startswith(("lesson.pre", "lesson.quiz"))
        ]
    counts = {"lower(trim(name))": {"missed pairs": 595, "wrong merges": 256}}
    chart = bar_chart(counts, title="Mistakes")._repr_html_()
    outputs = [nbformat.v4.new_output("display_data", {"text/html": chart})]
    notebooks[lessons.get_notebook_path(0)].cells += [
        nbformat.v4.new_markdown_cell("Count the zebras."),
        nbformat.v4.new_code_cell("chart", outputs=outputs),
    ]
    base_directory = tmp_path_factory.mktemp("reading")
    course_directory = create_minimal_course(base_directory / "course", notebooks)
    (course_directory / "docs/answer-key.md").write_text(
        "# Answer key\n\nThere are three zebras.\n"
    )
    assert load_site_builder()["build_site"](course_directory, base_directory / "site") == []
    return base_directory / "site"


@pytest.fixture
def mobile_page(browser):
    viewport = {"width": 375, "height": 700}
    with browser.new_context(viewport=viewport, has_touch=True, offline=True) as context:
        yield context.new_page()


def open_page(page, site_directory, lesson_number):
    page.goto(
        (site_directory / lessons.get_notebook_path(lesson_number)).with_suffix(".html").as_uri()
    )


def test_a_prediction_is_answered_offline_by_touch_and_by_keyboard(mobile_page, site_directory):
    open_page(mobile_page, site_directory, 0)
    form = mobile_page.locator("form.question")
    verdict = form.get_by_role("status")
    form.get_by_role("button").tap()
    expect(verdict).to_have_count(0)

    form.get_by_label("true").tap()
    expect(verdict).to_have_count(0)
    form.get_by_role("button").tap()
    expect(verdict).to_contain_text("Not this time. Spark ran the code and gave false.")
    for option in lessons.load_content(0).predictions["case_counts"].options:
        expect(verdict).to_contain_text(option.explanation.replace("`", ""))

    form.get_by_label("false").press("Space")
    expect(verdict).to_have_count(0)
    mobile_page.keyboard.press("Tab")
    mobile_page.keyboard.press("Enter")
    expect(verdict).to_contain_text("Correct.")


def test_a_wrong_quiz_answer_links_to_the_section(mobile_page, site_directory):
    open_page(mobile_page, site_directory, 3)
    form = mobile_page.locator("form.question", has_text="olaf marn")
    form.get_by_label('"OLAF"').click()
    form.get_by_role("button").click()
    form.get_by_role("link").click()
    expect(mobile_page.locator(":target > h2")).to_contain_text("substring counts from 1")


def test_bars_keep_their_proportions_on_a_phone(mobile_page, site_directory):
    open_page(mobile_page, site_directory, 0)
    long_bar, short_bar = (
        bar.bounding_box() for bar in mobile_page.get_by_text("\N{FULL BLOCK}").all()
    )
    assert short_bar["width"] / long_bar["width"] == pytest.approx(256 / 595, abs=0.01)
    container = mobile_page.locator(".text_html", has_text="Mistakes").bounding_box()
    assert long_bar["width"] > 30
    assert long_bar["x"] + long_bar["width"] <= container["x"] + container["width"]


def test_search_excludes_outputs_and_answers_and_ranks_the_atlas_first(browser, site_directory):
    with browser.new_context() as context:
        # Browsers block fetch() on file: URLs, so excerpts appear only over HTTP.
        context.route(
            "**/*",
            lambda route: route.fulfill(path=site_directory / urlsplit(route.request.url).path[1:]),
        )
        page = context.new_page()
        page.goto("http://localhost/search.html?q=zebras")
        expect(page.locator(".search-summary")).to_contain_text("found one page")
        excerpt = page.locator(".search .context")
        expect(excerpt).to_contain_text("Count the zebras.")
        assert excerpt.inner_text().endswith("Count the zebras. chart")

        page.goto("http://localhost/search.html?q=substring")
        first_result = page.locator(".search a").first
        expect(first_result).to_have_attribute("href", "notebooks/string_functions.html#substring")


@pytest.mark.parametrize(
    "query", ["F.lpad", "lpad()", 'F.lpad("name", 5, "0")', "pyspark.sql.functions.lpad"]
)
def test_search_finds_a_function_with_its_prefix_or_parentheses(mobile_page, site_directory, query):
    mobile_page.goto(f"{(site_directory / 'search.html').as_uri()}?q={quote(query)}")
    first_result = mobile_page.locator(".search a").first
    expect(first_result).to_have_attribute("href", "notebooks/string_functions.html#lpad")
