"""`Panel` contains a widget's controls and outputs. `Output` shows HTML or an error message.

A saved notebook contains only a panel's static fallback, which nbval compares and GitHub renders.
"""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from importlib.resources import files
from typing import Any

import ipywidgets

from sparknames.course.ui.display import STYLE, View, label_characters, render_paragraph
from sparknames.course.ui.short_errors import summarize_error
from sparknames.course.ui.templating import Html, render_html

_CSS = Html(files(__package__).joinpath("panel.css").read_text(encoding="utf-8"))


class Panel(ipywidgets.VBox):
    """A vertical box of widgets. `static` is the text or `View` shown where widgets cannot run."""

    def __init__(self, static: str | View, children: Iterable[ipywidgets.Widget]) -> None:
        self.static = static
        css = render_html(t"{STYLE}<style>{_CSS}</style>")
        super().__init__([ipywidgets.HTML(css, layout={"display": "none"}), *children])
        self.add_class("sn-root")

    def __repr__(self) -> str:
        return str(self.static)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        if isinstance(self.static, View):
            html = self.static._repr_html_()
        else:
            html = render_html(t"<p><small><i>{self.static}</i></small></p>")
        return {**super()._repr_mimebundle_(**options), "text/plain": repr(self), "text/html": html}


def create_framed_panel(title: str, children: Iterable[ipywidgets.Widget]) -> Panel:
    """Return a bordered panel whose static fallback is one constant line of text."""
    return Panel(f"{title}: run this cell to use it.", children).add_class("sn-panel")


def create_row(*controls: ipywidgets.Widget) -> ipywidgets.HBox:
    return ipywidgets.HBox(controls).add_class("sn-row")


def set_visible(widget: ipywidgets.DOMWidget, visible: bool) -> None:
    widget.layout.display = None if visible else "none"


class Output(ipywidgets.HTML):
    """An HTML output area, hidden while it is empty. A plain `str` is escaped."""

    def __init__(self, html: str = "") -> None:
        super().__init__(layout={"max_width": "100%"})
        self.add_class("sn-output").show(html)

    def show(self, html: str) -> None:
        self.value = html and render_html(t'<div class="sn">{html}</div>')
        set_visible(self, bool(html))

    @contextlib.contextmanager
    def capture_errors(self) -> Iterator[None]:
        """Display exceptions from the block in this output. Jupyter would only log them.

        See https://github.com/jupyter-widgets/ipywidgets/issues/2612.
        """
        try:
            yield
        except Exception as error:
            # The message may quote user input, so label bidi controls that would reorder it.
            labelled_chars = label_characters(summarize_error(error))
            text = "".join(
                label if label and char not in " \n" else char for char, label in labelled_chars
            )
            self.show(
                render_html(
                    t'<div class="sn-alert" role="alert">{render_paragraph(text).html}</div>'
                )
            )


def create_live_output(render: Callable[[], Html], *controls: ipywidgets.ValueWidget) -> Output:
    """Return an output that shows `render()`, and calls it again whenever a control changes."""
    output = Output()

    def refresh_output(change: object = None) -> None:
        with output.capture_errors():
            output.show(render())

    for control in controls:
        control.observe(refresh_output, "value")
    refresh_output()
    return output
