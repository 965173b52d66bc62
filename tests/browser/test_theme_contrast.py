"""Text contrast in JupyterLab's and VS Code's themes, on a static page that needs no kernel."""

import ipywidgets
import pytest

from sparknames.course.charts import bar_chart
from sparknames.course.grading import QuizQuestion, Verdict, VerdictStatus
from sparknames.course.ui.controls import Dropdown, RadioButtons, TextBox, create_button
from sparknames.course.ui.display import render_code_block, render_table
from sparknames.course.ui.panel import Output, Panel, create_row
from sparknames.course.ui.templating import Html, render_html
from sparknames.course.widgets.forms_widget import forms_widget
from sparknames.course.workbench import views
from sparknames.course.workbench.job_panel import _CSS as WORKBENCH_CSS
from tests.support.contrast import MINIMUM_CONTRAST, measure_contrast

JUPYTER_LIGHT = """:root {
  --jp-content-font-color1: #000; --jp-content-font-color2: #616161; --jp-ui-font-color1: #000c;
  --jp-layout-color1: #fff; --jp-layout-color2: #eee; --jp-content-link-color: #0d47a1;
}"""
JUPYTER_DARK = """:root {
  --jp-content-font-color1: #fff; --jp-content-font-color2: #ffffffb3; --jp-ui-font-color1: #fffd;
  --jp-layout-color1: #212121; --jp-layout-color2: #424242; --jp-content-link-color: #64b5f6;
}"""
JUPYTER_PAGE = "body { color: var(--jp-content-font-color1); background: var(--jp-layout-color1) }"
# In every theme, VS Code has the light --jp-* values and a white background behind each widget.
VSCODE_PAGE = f"""{JUPYTER_LIGHT}
body {{ color: var(--vscode-editor-foreground); background: var(--vscode-editor-background) }}
.cell-output-ipywidget-background {{ background: white !important }}"""
VSCODE_LIGHT = """:root {
  --vscode-editor-foreground: #3b3b3b; --vscode-editor-background: #fff;
  --vscode-textLink-foreground: #005fb8;
}"""
VSCODE_DARK = """:root {
  --vscode-editor-foreground: #ccc; --vscode-editor-background: #1f1f1f;
  --vscode-textLink-foreground: #4daafc;
}"""
THEMES = {
    "jupyterlab-light": JUPYTER_PAGE + JUPYTER_LIGHT,
    "jupyterlab-dark": JUPYTER_PAGE + JUPYTER_DARK,
    "vscode-light": VSCODE_PAGE + VSCODE_LIGHT,
    "vscode-dark": VSCODE_PAGE + VSCODE_DARK,
}
# Models which variable colours each ipywidgets control.
IPYWIDGETS_CSS = """:root {
  --jp-widgets-color: var(--jp-content-font-color1);
  --jp-widgets-label-color: var(--jp-widgets-color);
  --jp-widgets-input-color: var(--jp-ui-font-color1);
  --jp-widgets-input-background-color: var(--jp-layout-color1);
}
.jupyter-widgets { color: var(--jp-widgets-color) }
.jupyter-button { color: var(--jp-ui-font-color1); background-color: var(--jp-layout-color2) }
.widget-label { color: var(--jp-widgets-label-color) }
.widget-text input, .widget-dropdown > select {
  color: var(--jp-widgets-input-color); background-color: var(--jp-widgets-input-background-color);
}"""


def render_widget(widget):
    """Return static HTML with the elements and classes of the widget's browser view."""
    label = t'<label class="widget-label">{getattr(widget, "description", "")}</label>'
    match widget:
        case ipywidgets.Box():
            css_class, content = "widget-box", map(render_widget, widget.children)
        case ipywidgets.HTML():
            css_class, content = "widget-html", Html(widget.value)
        case TextBox():
            css_class = "widget-text"
            field = t'<input type="text" value="{widget.value}" placeholder="{widget.placeholder}">'
            content = [label, field]
        case Dropdown():
            css_class = "widget-dropdown"
            content = t"{label}<select><option>{widget.label}</option></select>"
        case RadioButtons():
            legend = t"<legend>{widget.description}</legend>"
            return t'<div class="sn-radio"><fieldset>{legend}</fieldset></div>'
        case ipywidgets.Button():
            return t'<button class="jupyter-widgets jupyter-button">{widget.description}</button>'
        case _:
            css_class, content = "widget-checkbox", label
    classes = " ".join(["jupyter-widgets", css_class, *widget._dom_classes])
    return t'<div class="{classes}">{content}</div>'


def render_page(theme):
    question = QuizQuestion(
        key="", question="", code="", options=[], notebook="01", section="Spaces"
    )
    evidence = render_table(["name"], [["Ann\u00a0Lee "], [None]]) + render_code_block(
        "F.trim(name)"
    )
    verdict = Verdict(VerdictStatus.INCORRECT, "Try `trim`.", evidence)
    prediction = [
        RadioButtons(options=["true"], description="Your prediction"),
        create_row(create_button("Hint", print), TextBox("Path", placeholder="data/customers.csv")),
        Output((verdict.to_view() + question.render_link("#spaces")).html),
    ]
    workbench = Output(
        render_html(t'<style>{WORKBENCH_CSS}</style><b class="sn-heading">Decide</b>')
        + t'<p class="sn-remark">{views.render_differences("Anne", "Anna")}</p>'
    )
    outputs = {
        "table": evidence._repr_html_(),
        "verdict": verdict.to_view()._repr_html_(),
        "chart": bar_chart({"NFC": {"missed": 5, "wrong": 2}}, title="Mistakes")._repr_html_(),
    }
    panels = {
        "prediction": Panel("", prediction),
        "forms": forms_widget(compare="Sofie"),
        "error": forms_widget("\ud800"),
        "workbench": Panel("", [workbench]).add_class("sn-panel").add_class("sn-workbench"),
    }
    for name, panel in panels.items():
        view = render_widget(panel)
        outputs[name] = t'<div class="cell-output-ipywidget-background">{view}</div>'
    sections = [t'<section id="{name}">{output}</section>' for name, output in outputs.items()]
    return render_html(
        t"<!doctype html><style>{Html(THEMES[theme] + IPYWIDGETS_CSS)}</style>"
        t'<body class="{theme}">{sections}</body>'
    )


@pytest.fixture
def page(browser):
    with browser.new_context(offline=True) as context:
        yield context.new_page()


@pytest.mark.slow
@pytest.mark.parametrize("theme", THEMES)
def test_text_meets_minimum_contrast(page, theme):
    page.set_content(render_page(theme))
    failures = {}
    for section in page.locator("section").all():
        name, ratios = section.get_attribute("id"), measure_contrast(section)
        assert ratios, f"section {name!r} has no visible text"
        failures |= {(name, text): ratio for text, ratio in ratios if ratio < MINIMUM_CONTRAST}
    assert failures == {}
