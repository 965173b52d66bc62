"""Build HTML from t-strings (PEP 750), escaping every interpolation that is not `Html`."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from html import escape
from itertools import accumulate
from string.templatelib import Template, convert

_MATH_DELIMITER = re.compile(r"\$|\\(?=[(\[\\]|begin|ref|eqref)")
# Each of these matches the end of the literal text that precedes an interpolation.
_IN_ATTRIBUTE = re.compile(r'<[^<>]*="[^"]*\Z')
_IN_TAG = re.compile(r"<[^<>]*\Z")
_IN_VERBATIM_ELEMENT = re.compile(r"<(pre|code|title|textarea)\b[^<>]*>[^<]*\Z")


class Html(str):
    """Trusted markup. Call the constructor only on constants; use `render_html` for the rest.

    `+` and `join` return `Html` and escape their other operands. Every other `str` operation,
    including an f-string, returns a plain `str`, which is escaped when it is rendered.
    """

    def __add__(self, other: str | Template) -> Html:
        return render_html(t"{self}{other}")

    def __radd__(self, other: str) -> Html:
        return render_html(t"{other}{self}")

    def join(self, fragments: Iterable[str | Template]) -> Html:
        return Html(
            str.join(self, (_render_content(fragment, _escape_text) for fragment in fragments))
        )


def render_html(template: Template) -> Html:
    """Render `template`, escaping each interpolation for the context in which it appears.

    In element content, `Html` is inserted unchanged, a nested t-string is rendered, and the items
    of a list, tuple or iterator are concatenated. In an attribute value, everything is escaped.
    Raises `ValueError` for an interpolation in a tag but outside a double-quoted attribute value.

    >>> items = [t"<li>{name}</li>" for name in ("A & B", "<C>")]
    >>> render_html(t"<ul>{items}</ul>")
    '<ul><li>A &amp; B</li><li>&lt;C&gt;</li></ul>'
    """
    parts = [template.strings[0]]
    renderers = _select_renderers(template.strings)
    for field, render, literal in zip(
        template.interpolations, renderers, template.strings[1:], strict=True
    ):
        value = convert(field.value, field.conversion)
        parts += render(format(value, field.format_spec) if field.format_spec else value), literal
    return Html("".join(parts))


@cache
def _select_renderers(literals: tuple[str, ...]) -> list[Callable[[object], str]]:
    """Return one renderer per interpolation. The context depends only on the literal text."""
    return [_select_renderer(prefix) for prefix in accumulate(literals[:-1])]


def _select_renderer(prefix: str) -> Callable[[object], str]:
    if _IN_ATTRIBUTE.search(prefix):
        return lambda value: escape(str(value))
    if _IN_TAG.search(prefix):
        raise ValueError(
            f"An interpolation in a tag must be in a double-quoted attribute value; got {prefix!r}"
        )
    # MathJax skips these elements, and a <span> in <title> or <textarea> would appear as text.
    escape_text = escape if _IN_VERBATIM_ELEMENT.search(prefix) else _escape_text
    return lambda value: _render_content(value, escape_text)


def _render_content(value: object, escape_text: Callable[[str], str]) -> str:
    match value:
        case Html():
            return value
        case Template():
            return render_html(value)
        case list() | tuple() | Iterator():
            return "".join(_render_content(item, escape_text) for item in value)
        case _:
            return escape_text(str(value))


def _escape_text(text: str) -> str:
    """Escape `text` for HTML and for MathJax, which never pairs delimiters across elements."""
    return _MATH_DELIMITER.sub(r"<span>\g<0></span>", escape(text))
