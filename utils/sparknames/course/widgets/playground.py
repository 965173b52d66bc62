"""The playground: run one string function in Spark, and show character positions."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any

import ipywidgets
from pyspark.sql import functions as F

from sparknames.course import memory
from sparknames.course.ui.controls import Dropdown, Slider, TextBox, create_example_picker
from sparknames.course.ui.display import View, render_paragraph, render_table, render_visible_html
from sparknames.course.ui.escapes import (
    MAX_CODE_POINTS,
    escape_input,
    parse_input,
    to_python_literal,
    to_sql_literal,
)
from sparknames.course.ui.markup import render_glyph, render_note, render_pyspark_and_sql
from sparknames.course.ui.panel import (
    Output,
    Panel,
    create_framed_panel,
    create_live_output,
    create_row,
)
from sparknames.course.ui.templating import Html, render_html
from sparknames.errors import UserFacingError

EXAMPLE_NAMES = {
    "Alice, with spaces": " Alice Smith  ",
    "Bob, in capitals": "BOB JONES",
    "Charlie, one word": "Charlie",
    "Diana, with spaces": " diana prince  ",
    "Maria, after a tab": "\tMaria Silva",
    "Anna, with no-break spaces": "Anna\u00a0Nowak\u00a0",
    "J\u00fcrgen, with a sharp s": "J\u00fcrgen Strau\u00df",
    "Fiona McDonald": "Fiona McDonald",
    "Sanne, four words": "Sanne van der Berg",
    "\u00c9mile, with a combining mark": "E\u0301mile Dubois",
    "Minjun, in Hangul": "\uae40\ubbfc\uc900",
    "Alireza, right to left": "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627",
    "A product code": "ELC-2024-0042",
}
_SLIDER_BOUNDS = {"pos": (-20, 20), "len": (0, 20), "count": (-5, 5)}


def _locate_substring(text: str, result: str, pos: int, length: int) -> Iterable[int]:
    start = max(0, len(text) + pos if pos < 0 else pos - 1)
    return range(start, start + len(result))


def _locate_first_match(text: str, result: int, needle: str) -> Iterable[int]:
    start = text.find(needle)
    return range(start, start + len(needle)) if result else ()


def _locate_prefix(text: str, result: str, *arguments: Any) -> Iterable[int]:
    return range(len(result))


def _locate_suffix(text: str, result: str, *arguments: Any) -> Iterable[int]:
    return range(len(text) - len(result), len(text))


def _locate_prefix_or_suffix(text: str, result: str, delimiter: str, count: int) -> Iterable[int]:
    return (_locate_prefix if count > 0 else _locate_suffix)(text, result)


def _locate_trimmed(text: str, result: str) -> Iterable[int]:
    return range(text.find(result), text.find(result) + len(result))


def _locate_changes(text: str, result: str) -> Iterable[int]:
    if len(text) == len(result):
        return [index for index, char in enumerate(text) if char != result[index]]
    opcodes = SequenceMatcher(None, text, result, autojunk=False).get_opcodes()
    return [
        index for tag, start, end, _, _ in opcodes if tag != "equal" for index in range(start, end)
    ]


@dataclass(frozen=True)
class FunctionSpec:
    description: str
    defaults: dict[str, int | str] = field(default_factory=dict)
    # Returns the input indexes to underline, given Spark's result. `highlight_label` explains them.
    get_highlights: Callable[..., Iterable[int]] = lambda *_: ()
    highlight_label: str = "kept"
    # True if PySpark would interpret a plain string argument as a column name.
    requires_literal: bool = False


FUNCTIONS = {
    "lower": FunctionSpec(
        "Gives small letters, and leaves spaces alone.", {}, _locate_changes, "changed"
    ),
    "upper": FunctionSpec("Gives capitals. The length can change.", {}, _locate_changes, "changed"),
    "initcap": FunctionSpec(
        "Gives each word a capital, followed by small letters.", {}, _locate_changes, "changed"
    ),
    "trim": FunctionSpec(
        "Removes U+0020, and no other white space, from both ends.", {}, _locate_trimmed
    ),
    "ltrim": FunctionSpec("Removes U+0020 from the start.", {}, _locate_suffix),
    "rtrim": FunctionSpec("Removes U+0020 from the end.", {}, _locate_prefix),
    "substring": FunctionSpec(
        "Takes `len` code points from `pos`, counted from 1, or from the end if negative.",
        {"pos": 1, "len": 5},
        _locate_substring,
    ),
    "instr": FunctionSpec(
        "Gives the position of the first hit, or 0 for none. Letter case counts.",
        {"needle": " "},
        _locate_first_match,
        "found",
    ),
    "contains": FunctionSpec(
        "Says whether the needle occurs. Letter case counts.",
        {"needle": "a"},
        _locate_first_match,
        "found",
        requires_literal=True,
    ),
    "substring_index": FunctionSpec(
        "Keeps `count` parts from the start, or from the end if `count` is negative.",
        {"delimiter": " ", "count": 1},
        _locate_prefix_or_suffix,
    ),
    "split": FunctionSpec("Cuts at each match of a Java regular expression.", {"pattern": " "}),
    "rlike": FunctionSpec(
        "Says whether a Java regular expression matches anywhere.",
        {"pattern": r"^\w+ \w+$"},
        requires_literal=True,
    ),
    "length": FunctionSpec("Counts code points, spaces included."),
    "octet_length": FunctionSpec("Counts the bytes of the text in UTF-8."),
}


def evaluate_function(function_name: str, text: str, arguments: Sequence[int | str]) -> Any:
    """Evaluate the Spark function `function_name` on `text` and `arguments`."""
    one_row = memory.lesson_spark().sql("VALUES (0)")  # A local relation needs no Spark job.
    spark_arguments = [
        F.lit(value) if FUNCTIONS[function_name].requires_literal else value for value in arguments
    ]
    return one_row.select(getattr(F, function_name)(F.lit(text), *spark_arguments)).collect()[0][0]


def build_pyspark_code(function_name: str, arguments: Sequence[int | str]) -> str:
    literals = [to_python_literal(value) for value in arguments]
    if FUNCTIONS[function_name].requires_literal:
        literals = [f"F.lit({value})" for value in literals]
    return f"F.{function_name}({', '.join([to_python_literal('name'), *literals])})"


def build_sql_code(function_name: str, arguments: Sequence[int | str]) -> str:
    literals = [
        to_sql_literal(value) if isinstance(value, str) else str(value) for value in arguments
    ]
    return f"{function_name}({', '.join(['name', *literals])})"


def playground(
    function: str = "substring", text: str = " Alice Smith  ", **overrides: Any
) -> Panel:
    """Try `function` on `text`. Keywords such as `pos=2` or `needle="a"` set its arguments."""
    initial_arguments = _merge_with_defaults(function, overrides)
    text_box = TextBox("Name", text, "Type or paste a name")
    function_dropdown = Dropdown(options=list(FUNCTIONS), value=function, description="Function")
    controls_by_function = {
        name: _ArgumentControls(initial_arguments if name == function else spec.defaults)
        for name, spec in FUNCTIONS.items()
    }
    settings_row = create_row()

    def update_settings_row(change: object = None) -> None:
        settings_row.children = [
            function_dropdown,
            *controls_by_function[function_dropdown.value].controls,
        ]

    def render_output() -> Html:
        return _render_result(
            function_dropdown.value,
            parse_input(text_box.value),
            controls_by_function[function_dropdown.value].read_values(),
        )

    update_settings_row()
    function_dropdown.observe(update_settings_row, "value")
    argument_inputs = [
        widget for controls in controls_by_function.values() for widget in controls.inputs
    ]
    hint = f"Up to {MAX_CODE_POINTS} code points. Escapes: `\\t` is a tab, `\\u0020` a space."
    input_row, output = (
        create_row(text_box, create_example_picker(text_box, EXAMPLE_NAMES)),
        create_live_output(render_output, text_box, function_dropdown, *argument_inputs),
    )
    return create_framed_panel(
        "Playground", [input_row, Output(render_note(hint)), settings_row, output]
    )


def playground_table(function: str, text: str, **overrides: Any) -> View:
    """Return one playground result, with character positions, as static tables.

    >>> playground_table("upper", "Al")
    position | 1 | 2
    ...
    AL
    """
    arguments = list(_merge_with_defaults(function, overrides).values())
    result = evaluate_function(function, parse_input(text, escapes=False), arguments)
    ruler = render_table(
        ["position", *(str(index + 1) for index in range(len(text)))], [["name", *text]]
    )
    return ruler + render_table([build_pyspark_code(function, arguments)], [[result]])


def _merge_with_defaults(function: str, overrides: dict[str, Any]) -> dict[str, Any]:
    if function not in FUNCTIONS:
        raise UserFacingError(
            f"The playground has no {function!r}. It has: {', '.join(FUNCTIONS)}."
        )
    defaults = FUNCTIONS[function].defaults
    for name, value in overrides.items():
        if name not in defaults or not isinstance(value, type(defaults[name])):
            signature = ", ".join(f"{key}={default!r}" for key, default in defaults.items())
            raise UserFacingError(
                f"{function} takes {signature or 'no arguments'}, not {name}={value!r}."
            )
    return defaults | overrides


class _ArgumentControls:
    """The controls for one function's arguments: an input for each, plus a slider for numbers."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.inputs: list[Any] = []
        self.controls: list[Any] = []
        for name, value in values.items():
            if isinstance(value, str):
                box = TextBox(name, placeholder="empty")
                # Escape a single space, which would look like an empty input.
                input_text = value if name == "pattern" else escape_input(value)
                box.value = "\\u0020" if value == " " else input_text
                self.controls.append(box)
            else:
                box = ipywidgets.BoundedIntText(
                    value, min=-MAX_CODE_POINTS, max=MAX_CODE_POINTS, description=name
                )
                self.controls += [box.add_class("sn-number"), Slider(box, *_SLIDER_BOUNDS[name])]
            self.inputs.append(box)

    def read_values(self) -> list[int | str]:
        # A backslash in a pattern belongs to the regular expression.
        return [
            parse_input(box.value, escapes=box.description != "pattern")
            if isinstance(box, TextBox)
            else box.value
            for box in self.inputs
        ]


def _render_result(function_name: str, text: str, arguments: Sequence[int | str]) -> Html:
    function = FUNCTIONS[function_name]
    result = evaluate_function(function_name, text, arguments)
    highlights = set(function.get_highlights(text, result, *arguments))
    html = render_paragraph(function.description).html + _render_ruler(
        text, highlights, with_bytes=function_name == "octet_length"
    )
    if highlights:
        html += render_note(f"The underlined code points were {function.highlight_label}.")
    if function_name == "octet_length" and text:
        html += render_note("Under each code point: its bytes, in hexadecimal.")
    html += t'<p class="sn-verdict" role="status"><b>Result:</b> {render_visible_html(result)}</p>'
    if isinstance(result, str):
        html += _render_ruler(result)
    return html + render_pyspark_and_sql(
        text,
        [build_pyspark_code(function_name, arguments)],
        [build_sql_code(function_name, arguments)],
    )


def _render_ruler(text: str, highlights: Container[int] = (), *, with_bytes: bool = False) -> Html:
    ticks = []
    for index, char in enumerate(text):
        bytes_html = t"<small>{char.encode().hex(' ').upper()}</small>" if with_bytes else ""
        css_class = "sn-tick sn-marked" if index in highlights else "sn-tick"
        ticks.append(
            t'<div class="{css_class}"><small>{index + 1}</small>'
            t"{render_glyph(char)}{bytes_html}</div>"
        )
    return render_html(t'<div class="sn-ruler">{ticks}</div>')
