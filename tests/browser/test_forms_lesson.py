"""Lesson 05 in a browser: its three widgets, by keyboard and in both themes."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.contrast import find_low_contrast_text

# Returns the lowest contrast ratio between any text in the widget and its composited background.
# Returns the words of a widget that wrap onto more than one line.
FIND_WRAPPED_WORDS_SCRIPT = """panel => {
    const walker = document.createTreeWalker(panel, NodeFilter.SHOW_TEXT), wrappedWords = [];
    while (walker.nextNode()) {
        for (const word of walker.currentNode.data.matchAll(/[A-Za-z0-9]+/g)) {
            const range = new Range();
            range.setStart(walker.currentNode, word.index);
            range.setEnd(walker.currentNode, word.index + word[0].length);
            if (new Set([...range.getClientRects()].map(box => box.top)).size > 1)
                wrappedWords.push(word[0]);
        }
    }
    return wrappedWords;
}"""


@pytest.fixture(scope="module")
def notebook(open_lesson):
    lesson_notebook = open_lesson("05")
    lesson_notebook.run_all()
    return lesson_notebook


@pytest.fixture
def forms_output(notebook):
    return notebook.get_output("forms_widget(")


def get_text_box(forms_output):
    return forms_output.get_by_label("Text", exact=True)


def test_run_all_has_no_unexpected_output(notebook):
    assert notebook.find_unexpected_output() == []


def test_forms_widget_updates_on_typing(forms_output):
    get_text_box(forms_output).fill("")
    get_text_box(forms_output).press_sequentially(r"Zoe\u0308")
    expect(forms_output).to_contain_text("LATIN SMALL LETTER E WITH DIAERESIS")
    expect(forms_output.locator(".sn-changed")).to_have_count(2)
    forms_output.get_by_label("Compare with").fill("\uff3ao\u00eb")
    expect(forms_output.get_by_role("status")).to_contain_text("Equal under NFKC and NFKD only")


def test_forms_widget_is_keyboard_accessible(notebook, forms_output):
    notebook.context.grant_permissions(["clipboard-read", "clipboard-write"])
    keyboard = notebook.page.keyboard
    get_text_box(forms_output).fill("a")
    expect(forms_output.get_by_label("Example")).to_have_value("Your own text")
    keyboard.press("Tab")
    keyboard.press("ArrowDown")
    expect(forms_output).to_contain_text("LATIN SMALL LIGATURE FI")
    for label in ("Read escapes", "The text in each form", "Compare with", "Copy PySpark"):
        keyboard.press("Tab")
        expect(forms_output.get_by_label(label)).to_be_focused()
    keyboard.press("Enter")
    expect(forms_output.get_by_label("Copy PySpark")).to_have_text("Copied")
    assert r'F.lit("So\ufb01e\u0301")' in notebook.page.evaluate("navigator.clipboard.readText()")


def test_markup_is_escaped_before_and_after_nfkc(forms_output):
    get_text_box(forms_output).fill("<img src=x> \uff1cimg src=y\uff1e")
    expect(forms_output).to_contain_text("<img src=x> <img src=y>")
    expect(forms_output.locator("img")).to_have_count(0)


def test_right_to_left_text_does_not_reorder_the_columns(forms_output):
    get_text_box(forms_output).fill("\u202e\ufecb\ufee0\ufef2 (1) \u2067")
    expect(forms_output).to_contain_text("RIGHT-TO-LEFT OVERRIDE")
    x_positions = [cell.bounding_box()["x"] for cell in forms_output.locator(".sn-whole td").all()]
    assert len(x_positions) == 5 and x_positions == sorted(x_positions)
    assert not re.search("[\u202e\u2067]", forms_output.inner_text())


def test_invalid_input_shows_an_alert_in_the_widget(forms_output):
    get_text_box(forms_output).fill(r"\u03")
    expect(forms_output.get_by_role("alert")).to_contain_text("not a whole escape")
    get_text_box(forms_output).fill("a" * 100_000)
    expect(forms_output.get_by_role("alert")).to_contain_text("the limit here is 200")
    get_text_box(forms_output).evaluate(
        "box => { box.value = 'a\\ud800'; box.dispatchEvent(new Event('input', {bubbles: true})) }"
    )
    expect(forms_output.get_by_role("alert")).to_contain_text("U+D800 is a lone surrogate")
    get_text_box(forms_output).fill("So\ufb01e\u0301")
    expect(forms_output.get_by_role("alert")).to_have_count(0)


def test_column_widget_updates_on_typing(notebook):
    column_output = notebook.get_output("column_widget(")
    column_output.get_by_label("Find").press_sequentially("studio")
    changed_rows = column_output.get_by_label("Changed values").locator("tbody tr")
    expect(changed_rows).to_have_count(1)
    expect(changed_rows).to_contain_text("2 values collapse into one")
    column_output.get_by_label("Form", exact=True).select_option("NFC")
    expect(column_output).to_contain_text("No changed value holds that text")


def test_form_chooser_updates_on_arrow_keys(notebook):
    chooser = notebook.get_output("form_chooser(")
    expect(chooser).to_contain_text("Use NFC.")
    chooser.get_by_label("Storing and showing").press("ArrowDown")
    expect(chooser.get_by_role("radiogroup", name="What is the result for?")).to_be_visible()
    expect(chooser).to_contain_text("Use NFKC.")
    expect(chooser).to_contain_text("Studio M2")


def test_the_copied_code_runs_in_a_cell(notebook, forms_output):
    get_text_box(forms_output).fill("O'Brien \uff2b")
    expect(forms_output.locator("pre").last).to_contain_text("O'Brien \\uff2b")
    code_blocks = forms_output.locator("pre").all_text_contents()
    chooser_code = notebook.get_output("form_chooser(").locator("pre").text_content()
    for code in code_blocks:
        expect(notebook.run_new_cell(code)).to_contain_text("O'Brien K")
    expect(notebook.run_new_cell(chooser_code)).to_contain_text("name_nf")
    assert notebook.find_unexpected_output() == []


def test_no_word_breaks_at_900_pixels_beside_the_file_browser(notebook):
    notebook.page.set_viewport_size({"width": 900, "height": 1400})
    notebook.page.evaluate("window.jupyterapp.shell.expandLeft()")
    forms_output = notebook.get_output("forms_widget(")
    get_text_box(forms_output).fill("Wolfeschlegel \ufb01 \u212b \uff76\uff9e \ufecb e\u0302\u0323")
    expect(forms_output).to_contain_text("CIRCUMFLEX")
    assert forms_output.evaluate(FIND_WRAPPED_WORDS_SCRIPT) == []
    column_output = notebook.get_output("column_widget(")
    column_output.get_by_label("Find").fill("")
    column_output.get_by_label("Form", exact=True).select_option("NFKC")
    expect(column_output).to_contain_text("IDEOGRAPHIC")
    for call in ("column_widget(", "form_chooser("):
        assert notebook.get_output(call).evaluate(FIND_WRAPPED_WORDS_SCRIPT) == [], call


@pytest.mark.parametrize("theme", ["Dark", "Light"])
def test_widgets_meet_minimum_contrast_and_do_not_overflow(notebook, theme):
    notebook.set_theme(theme)
    for call in ("forms_widget(", "column_widget(", "form_chooser("):
        panel = notebook.get_output(call).locator(".sn-panel")
        assert find_low_contrast_text(panel) == [], call
        assert panel.evaluate("panel => panel.scrollWidth <= panel.clientWidth"), call
