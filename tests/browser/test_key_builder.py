"""Lesson 08 in a browser: the key builder by mouse and keyboard, and its code in the chart."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.contrast import find_low_contrast_text


@pytest.fixture(scope="module")
def notebook(open_lesson):
    lesson_notebook = open_lesson("08")
    lesson_notebook.run_all()
    return lesson_notebook


@pytest.fixture
def builder_output(notebook):
    return notebook.get_output("key_builder(")


def test_run_all_has_no_unexpected_output(notebook):
    assert notebook.find_unexpected_output() == []


def test_a_click_updates_counts_examples_and_code(builder_output):
    builder_output.get_by_label("NULL if no letter or digit").check()
    expect(builder_output.get_by_role("status")).to_contain_text("wrong merges fall from 14 to 0")
    expect(builder_output.locator("table")).to_have_count(1)
    builder_output.get_by_label("Drop every mark").check()
    expect(builder_output.get_by_role("status")).to_contain_text("wrong merges rise from 0")
    expect(builder_output.locator("table").last).to_contain_text(re.compile("[\u0900-\u097f]"))
    expect(builder_output.locator("pre")).to_contain_text(r"\p{M}")


def test_steps_can_be_toggled_by_keyboard(notebook, builder_output):
    builder_output.get_by_label("Remove format characters").focus()
    notebook.page.keyboard.press("Tab")
    expect(builder_output.get_by_label("Plain apostrophes and hyphens")).to_be_focused()
    notebook.page.keyboard.press("Space")
    expect(builder_output.get_by_role("status")).to_contain_text(
        "Plain apostrophes and hyphens, on"
    )
    notebook.page.keyboard.press("Space")
    expect(builder_output.get_by_role("status")).to_contain_text(
        "Plain apostrophes and hyphens, off"
    )


def test_the_copied_code_scores_the_same_in_the_chart(notebook, builder_output):
    counts = re.findall(r"(?:Missed matches|Wrong merges): ([\d,]+)", builder_output.inner_text())
    notebook.run_cell("key = tidy(plain)", builder_output.locator("pre").text_content())
    rows = notebook.run_cell("compare({").locator("tr")
    for index, kind in enumerate(["missed matches", "wrong merges"]):
        expect(rows.nth(index)).to_contain_text(re.compile(rf"{kind}\s*{counts[index]}(?!\d)"))


@pytest.mark.parametrize("theme", ["Dark", "Light"])
def test_key_builder_meets_minimum_contrast_and_does_not_overflow(notebook, theme):
    notebook.set_theme(theme)
    panel = notebook.get_output("key_builder(").locator(".sn-panel")
    assert find_low_contrast_text(panel) == []
    assert panel.evaluate("panel => panel.scrollWidth <= panel.clientWidth")
