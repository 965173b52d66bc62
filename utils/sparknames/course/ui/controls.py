"""Form controls that support the keyboard and screen readers from their first render.

With the ipywidgets views, JupyterLab captures the arrow keys, radio buttons lose focus on each
change, and the slider has no accessible name. controls.js renders native elements instead.
"""

import re
from collections.abc import Callable, Mapping
from importlib.resources import files
from typing import Any

import anywidget
import ipywidgets
import traitlets

from sparknames.course.ui.escapes import escape_input


class _Control(anywidget.AnyWidget):
    _esm = files(__package__).joinpath("controls.js").read_text(encoding="utf-8")


class Dropdown(_Control, ipywidgets.Dropdown):
    kind = traitlets.Unicode("dropdown").tag(sync=True)


class RadioButtons(_Control, ipywidgets.RadioButtons):
    """Radio buttons with fixed options.

    `submit` is the label of an optional button that sends the selected index to `on_msg`. The click
    carries the index because ipywidgets throttles `value` updates while the kernel is busy, so the
    click could arrive before them.
    """

    kind = traitlets.Unicode("radio").tag(sync=True)
    submit = traitlets.Unicode().tag(sync=True)


class PercentBox(ipywidgets.FloatText):
    """An input for an integer percentage from `minimum` to 100. Values up to 1 are fractions."""

    def __init__(self, value: int, minimum: int, description: str) -> None:
        self._minimum = minimum
        super().__init__(value, description=description, step=1)

    @traitlets.validate("value")
    def _convert_to_percent(self, proposal: Any) -> int:
        percent = proposal.value * 100 if proposal.value <= 1 else proposal.value
        return round(min(max(percent, self._minimum), 100))


class Slider(_Control):
    """A slider whose value is linked to the numeric input `box`."""

    kind = traitlets.Unicode("slider").tag(sync=True)
    label = traitlets.Unicode().tag(sync=True)
    bounds = traitlets.Tuple(traitlets.Int(), traitlets.Int()).tag(sync=True)
    value = traitlets.Int().tag(sync=True)

    def __init__(
        self, box: ipywidgets.BoundedIntText | PercentBox, minimum: int, maximum: int
    ) -> None:
        super().__init__(label=f"Drag {box.description}", bounds=(minimum, maximum))
        traitlets.link((box, "value"), (self, "value"))


def create_button(
    label: str, on_click: Callable[[], object], tooltip: str = ""
) -> ipywidgets.Button:
    widget = ipywidgets.Button(description=label, tooltip=tooltip)
    widget.on_click(lambda _: on_click())
    return widget


def _replace_surrogates(text: str, widget: object) -> str:
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


class TextBox(ipywidgets.Text):
    """A text input that replaces lone surrogates, which Jupyter cannot serialize, when it syncs.

    See https://github.com/jupyter/notebook/issues/2680.
    """

    value = traitlets.Unicode().tag(sync=True, echo_update=False, to_json=_replace_surrogates)

    def __init__(self, label: str, text: str = "", placeholder: str = "") -> None:
        super().__init__(escape_input(text), description=label, placeholder=placeholder)


def create_example_picker(
    box: TextBox, examples: Mapping[str, str], escapes_checkbox: ipywidgets.Checkbox | None = None
) -> Dropdown:
    """Return a dropdown that copies an example to `box`, or else shows "Your own text".

    The example is escaped, unless `escapes_checkbox` is given and is off.
    """
    picker = Dropdown(options=[("Your own text", ""), *examples.items()], description="Example")

    def format_example(text: str) -> str:
        return text if escapes_checkbox and not escapes_checkbox.value else escape_input(text)

    def copy_to_text_box(change: Any) -> None:
        if change.new:
            box.value = format_example(change.new)

    def sync_selection(change: object = None) -> None:
        matches = (text for text in examples.values() if format_example(text) == box.value)
        picker.value = next(matches, "")

    sync_selection()
    picker.observe(copy_to_text_box, "value")
    for control in filter(None, (box, escapes_checkbox)):
        control.observe(sync_selection, "value")
    return picker
