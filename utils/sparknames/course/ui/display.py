"""Render text with labels for its invisible characters, as HTML and as plain text.

`reveal` is the API for learners. Widgets use the `render_*` functions, and prepend `STYLE` once to
their HTML. The output is still readable without that stylesheet.
"""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from string.templatelib import Template
from typing import Any

import regex
from pyspark.sql import Column

from sparknames.backends.columns import is_pandas_data
from sparknames.course.ui.templating import Html, render_html
from sparknames.errors import UserFacingError
from sparknames.keys.characters import CONTROL, IGNORABLE, MARK, WHITE_SPACE
from sparknames.keys.unicode_data import ucd

# The doubled class raises specificity above JupyterLab's table and <kbd> rules. The text colour is
# inherited, because VS Code sets the --jp-* colours to light-theme values in every theme.
STYLE = Html(
    "<style>.sn.sn :is(td,th){text-align:left;padding:.3em .7em;max-width:none}"
    ".sn.sn table{margin:0;border-collapse:collapse;table-layout:auto;font-size:inherit}"
    ".sn{line-height:1.5}.sn.sn p{margin:.3em 0}"
    "kbd.sn.sn{font:.9em var(--jp-code-font-family,monospace);padding:0 2px;margin:0 1px;"
    "border:0;border-radius:3px;box-shadow:none;background:#f904;color:inherit;white-space:nowrap}"
    "</style>"
)

SPACE_SYMBOL = "\N{OPEN BOX}"
_LABEL_OPEN, _LABEL_CLOSE = "\u27e8\u27e9"
_ABBREVIATIONS = {
    "\t": "TAB",
    "\n": "LF",
    "\r": "CR",
    "\u00a0": "NBSP",
    "\u00ad": "SHY",
    "\u200b": "ZWSP",
    "\u200c": "ZWNJ",
    "\u200d": "ZWJ",
    "\u200e": "LRM",
    "\u200f": "RLM",
    "\ufeff": "BOM",
}
# Unicode gives controls no name, only these aliases.
_CONTROL_NAMES = {
    "\t": "CHARACTER TABULATION",
    "\n": "LINE FEED",
    "\r": "CARRIAGE RETURN",
    "\x85": "NEXT LINE",
}

# Jamo render like their precomposed syllable; Cn, Co and Cs have no standard glyph.
_NO_DISTINCT_GLYPH = regex.compile(r"[\p{GCB=L}\p{GCB=V}\p{GCB=T}\p{Cn}\p{Co}\p{Cs}]")
# Marks shared between scripts, such as accents and kana voicing marks, but not vowel signs.
_GENERIC_MARK = regex.compile(r"(?V1)[\p{Script=Inherited}--\p{Script_Extensions=Arabic}]")
_SCRIPT_MARK_BASE = regex.compile(r"(?V1)[[\p{L}\p{M}]--[\p{Latin}\p{Greek}\p{Cyrillic}]]")
_LIGATURE = regex.compile(r"(?V1)[\p{Latin}&&\p{Decomposition_Type=Compat}&&\p{L}]")
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}\p{Bidi_Class=AN}]")


@dataclass(frozen=True, repr=False)
class View:
    """An output as HTML and as plain text. `html` excludes `STYLE`, which `_repr_html_` adds."""

    html: Html = Html()
    text: str = ""

    def _repr_html_(self) -> Html:
        return render_html(t'{STYLE}<div class="sn">{self.html}</div>')

    def __repr__(self) -> str:
        return self.text

    def __add__(self, other: View) -> View:
        return View(self.html + other.html, "\n".join(filter(None, [self.text, other.text])))


def format_code_point(char: str) -> str:
    return f"U+{ord(char):04X}"


def get_character_name(char: str) -> str:
    fallback = _CONTROL_NAMES.get(char, "(control)" if char in CONTROL else "(no name)")
    return ucd.name(char, fallback)


def _is_invisible(char: str) -> bool:
    return char in WHITE_SPACE or char in CONTROL or char in IGNORABLE


def _is_nfc(text: str) -> bool:
    return ucd.normalize("NFC", text) == text


def _get_label(char: str, base: str, is_nfc_grapheme: bool) -> str | None:
    """Return the label for `char`, or None. `base` is the previous character, "" if labelled."""
    if (
        _is_invisible(char)
        or _NO_DISTINCT_GLYPH.match(char)
        or char in (SPACE_SYMBOL, _LABEL_OPEN, _LABEL_CLOSE)
    ):
        return _ABBREVIATIONS.get(char, format_code_point(char))
    if char in MARK:
        is_script_mark = (
            is_nfc_grapheme
            and base != char
            and _SCRIPT_MARK_BASE.match(base)
            and not _GENERIC_MARK.match(char)
        )
        return None if is_script_mark else format_code_point(char)
    # Non-NFC characters and ligatures look identical to their normalized form, so label them.
    return (
        None if _is_nfc(char) and not _LIGATURE.match(char) else f"{char} {format_code_point(char)}"
    )


def label_characters(text: str) -> Iterator[tuple[str, str | None]]:
    """Yield (character, label) for each code point of `text`. The label is None if not needed."""
    index, base = 0, ""
    for grapheme in regex.findall(r"\X", text):
        is_nfc_grapheme = _is_nfc(grapheme)
        for char in grapheme:
            if char == " ":
                next_char = text[index + 1 : index + 2]
                follows_word = base not in ("", " ") or (index > 0 and text[index - 1] in MARK)
                display_label = (
                    None
                    if follows_word and next_char and not _is_invisible(next_char)
                    else SPACE_SYMBOL
                )
            else:
                label = None if "!" <= char <= "~" else _get_label(char, base, is_nfc_grapheme)
                display_label = label and f"{_LABEL_OPEN}{label}{_LABEL_CLOSE}"
            yield char, display_label
            index, base = index + 1, "" if display_label else char


def _label_value(value: Any, is_nested: bool = False) -> Iterator[tuple[str, str | None]]:
    """Apply `label_characters` to a value of any type that Spark returns."""
    if value is None:
        yield "", f"{_LABEL_OPEN}NULL{_LABEL_CLOSE}"
    elif isinstance(value, str) and is_nested:
        yield from [('"', None), *label_characters(value), ('"', None)]
    elif isinstance(value, str):
        yield from label_characters(value) if value else [("", f"{_LABEL_OPEN}empty{_LABEL_CLOSE}")]
    elif isinstance(value, bool):
        yield str(value).lower(), None
    elif isinstance(value, bytes | bytearray):
        yield f"[{value.hex(' ').upper()}]", None
    elif isinstance(value, list | tuple | Mapping):
        yield "[", None
        for index, item in enumerate(value.items() if isinstance(value, Mapping) else value):
            yield ", " if index else "", None
            yield from _label_value(item, is_nested=True)
        yield "]", None
    else:
        yield str(value), None


def render_visible_text(value: Any) -> str:
    """Return `value` as plain text, with labels for invisible and ambiguous characters."""
    return "".join(label or char for char, label in _label_value(value))


def render_labelled_html(labelled_chars: Iterable[tuple[str, str | None]]) -> Html:
    """Render the output of `label_characters` as HTML."""
    parts: list[str | Template] = []
    for is_unlabelled, run in groupby(labelled_chars, key=lambda pair: pair[1] is None):
        if is_unlabelled:
            parts.append("".join(char for char, _ in run))
            continue
        parts += (
            t'<kbd class="sn" title="{get_character_name(char)}" dir="ltr">{label}</kbd>'
            if char.strip(" ")
            else t'<kbd class="sn">{label}</kbd>'
            for char, label in run
        )
    return Html().join(parts)


def render_visible_html(value: Any) -> Html:
    """Render `value` as labelled HTML. Right-to-left text is wrapped in <bdi> to isolate it."""
    html = render_labelled_html(_label_value(value))
    return render_html(t"<bdi>{html}</bdi>") if _RIGHT_TO_LEFT.search(html) else html


def render_html_table(
    headers: Sequence[str], rows: Iterable[Sequence[Any]], caption: str = "", css_class: str = ""
) -> Html:
    """Render an HTML table. Values that are not `Html` are rendered with `render_visible_html`."""

    def render_cell(value: Any) -> Html:
        return value if isinstance(value, Html) else render_visible_html(value)

    header_cells = [t"<th>{header and render_cell(header)}</th>" for header in headers]
    cells = ([t"<td>{render_cell(value)}</td>" for value in row] for row in rows)
    body_rows = [t"<tr>{row}</tr>" for row in cells]
    caption_html = t"<p>{caption}</p>" if caption else ""
    start_tag = t'<table class="{css_class}">' if css_class else t"<table>"
    return render_html(
        t'<div class="sn" style="overflow-x:auto">{caption_html}'
        t"{start_tag}<thead><tr>{header_cells}</tr></thead><tbody>{body_rows}</tbody></table></div>"
    )


def _get_display_width(text: str) -> int:
    spacing_chars = (char for char in text if ucd.category(char) not in ("Mn", "Me", "Cf"))
    return sum(1 + (ucd.east_asian_width(char) in ("W", "F")) for char in spacing_chars)


def render_text_table(headers: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """Render the plain-text equivalent of `render_html_table`."""

    def format_cell(value: Any) -> str:
        text = render_visible_text(value)
        # Left-to-right marks keep the next column from joining a right-to-left run.
        return f"\u200e{text}\u200e" if _RIGHT_TO_LEFT.search(text) else text

    lines = [
        [header and format_cell(header) for header in headers],
        *([*map(format_cell, row)] for row in rows),
    ]
    widths = [max(map(_get_display_width, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(
        " | ".join(
            text + " " * (width - _get_display_width(text))
            for text, width in zip(line, widths, strict=True)
        ).rstrip()
        for line in lines
    )


def render_table(headers: Sequence[str], rows: Iterable[Sequence[Any]]) -> View:
    rows = list(rows)
    return View(render_html_table(headers, rows), render_text_table(headers, rows))


def render_paragraph(text: str, lead: str = "") -> View:
    """Render a paragraph after an optional bold `lead`. Text in backticks becomes <code>."""
    parts = [
        t"<code>{part}</code>" if index % 2 else part for index, part in enumerate(text.split("`"))
    ]
    lead_html = t"<b>{lead}</b> " if lead else ""
    return View(render_html(t"<p>{lead_html}{parts}</p>"), f"{lead} {text}".strip())


def render_code_block(source: str) -> View:
    html = render_html(t'<pre style="margin:.4em 1em;white-space:pre-wrap">{source}</pre>')
    return View(html, source)


def render_dataframe(df: Any, limit: int = 20) -> View:
    """Render the first `limit` rows of `df`, and the total row count if there are more."""
    rows = df.limit(limit + 1).collect()
    view = render_table(df.columns, rows[:limit])
    if len(rows) > limit:
        return view + render_paragraph(f"The first {limit} of {df.count():,} rows.")
    return view if rows else view + render_paragraph("No rows.")


def render_pandas_data(data: Any, limit: int = 20) -> View:
    """Render the first `limit` rows of a pandas DataFrame or Series, with missing values as NULL.

    An unnamed integer index is omitted. Any other index becomes the first columns.
    """
    frame = data.head(limit).to_frame() if data.ndim == 1 else data.head(limit)
    if frame.index.name is not None or frame.index.dtype.kind != "i":
        frame = frame.reset_index(allow_duplicates=True)
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    view = render_table([*map(str, frame.columns)], rows)
    if len(data) > limit:
        return view + render_paragraph(f"The first {limit} of {len(data):,} rows.")
    return view if rows else view + render_paragraph("No rows.")


def render_string(text: str, limit: int = 60) -> View:
    """Render `text`, followed by a table with one row for each of its first `limit` code points."""
    rows = [
        (position, char, format_code_point(char), ucd.category(char), get_character_name(char))
        for position, char in enumerate(text[:limit], start=1)
    ]
    view = View(
        render_html(t"<p>{render_visible_html(text[:limit])}</p>"),
        render_visible_text(text[:limit]),
    )
    if rows:
        view += render_table(["position", "character", "code point", "category", "name"], rows)
    if len(text) > limit:
        view += render_paragraph(f"The first {limit} of {len(text):,} code points.")
    return view


def get_ipython_shell() -> Any:
    """Return the current IPython shell, or None outside IPython."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def show_output(output: object) -> None:
    """Display `output` in a notebook, and print it anywhere else."""
    if get_ipython_shell() is None:
        print(output)
    else:
        from IPython.display import display

        display(output)


def reveal(data: Any, limit: int | None = None) -> None:
    r"""Show a DataFrame with its invisible characters labelled, or a string by code point.

    Like `DataFrame.show`, this displays at once and returns nothing. `limit` is the number of
    rows: 20 for a DataFrame and 60 for a string, unless given. `data` may also be a pandas
    DataFrame or Series.

    >>> reveal(small_frame(spark, [("Ann\N{NO-BREAK SPACE}Lee ",)], "name string"))
    name
    -------------
    Ann⟨NBSP⟩Lee␣
    """
    if limit is not None and not (isinstance(limit, int) and limit >= 0):
        raise UserFacingError(
            "The second argument of reveal is a number of rows, as in reveal(df, 50)."
        )
    limit_kwargs = {} if limit is None else {"limit": limit}
    if isinstance(data, Column):
        raise UserFacingError(
            "A Column has no values until it is selected: try reveal(df.select(column))."
        )
    if isinstance(data, str):
        show_output(render_string(data, **limit_kwargs))
    elif is_pandas_data(data):
        show_output(render_pandas_data(data, **limit_kwargs))
    elif hasattr(data, "sparkSession"):
        show_output(render_dataframe(data, **limit_kwargs))
    elif data is None:
        show_output(View(render_visible_html(None), render_visible_text(None)))
    else:
        raise UserFacingError(
            f"reveal takes a Spark or pandas DataFrame, or a string, not {type(data).__name__}."
        )
