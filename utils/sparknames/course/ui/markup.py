"""HTML fragments shared by the widgets. panel.css defines their CSS classes."""

from collections.abc import Sequence
from functools import lru_cache

from sparknames.course.ui.display import (
    format_code_point,
    get_character_name,
    render_paragraph,
    render_visible_html,
)
from sparknames.course.ui.escapes import to_python_literal, to_sql_literal
from sparknames.course.ui.templating import Html, render_html
from sparknames.keys.characters import IGNORABLE, MARK
from sparknames.keys.unicode_data import ucd

MAX_VALUE_LENGTH = 80  # In code points.
# The script reads the code from the DOM, so user input is never interpolated into JavaScript.
_COPY_SCRIPT = (
    "const code = this.parentNode.nextSibling; getSelection().selectAllChildren(code);"
    "navigator.clipboard?.writeText(code.textContent).then(() => this.textContent = 'Copied')"
)


def render_truncated(value: object, max_length: int = MAX_VALUE_LENGTH) -> Html:
    text = None if value is None else str(value)
    return render_visible_html(text and text[:max_length]) + get_ellipsis(text or "", max_length)


def get_ellipsis(text: str, max_length: int = MAX_VALUE_LENGTH) -> str:
    return "\N{HORIZONTAL ELLIPSIS}" if len(text) > max_length else ""


def render_status(lead: str, text: str = "") -> Html:
    """Render a message with role="status", which screen readers announce."""
    return render_html(t'<div role="status">{render_paragraph(text, lead).html}</div>')


def render_note(text: str) -> Html:
    return render_html(t'<div class="sn-note">{render_paragraph(text).html}</div>')


def render_scroll_region(html: Html, label: str) -> Html:
    """Wrap `html` in a height-limited region that can be scrolled with the keyboard."""
    return render_html(
        t'<div class="sn-scroll" role="region" aria-label="{label}" tabindex="0" '
        t'data-lm-suppress-shortcuts="true">{html}</div>'
    )


def render_copyable_code(title: str, code: str) -> Html:
    return render_html(
        t'<div class="sn-code"><div><b>{title}</b><button type="button" '
        t'aria-label="Copy {title}" data-lm-suppress-shortcuts="true" '
        t'onclick="{_COPY_SCRIPT}">Copy</button></div><pre>{code}</pre></div>'
    )


def render_pyspark_and_sql(name: str, columns: Sequence[str], expressions: Sequence[str]) -> Html:
    """Render copyable PySpark and SQL cells that select from one row containing `name`.

    Neither cell assigns a variable, so pasting it cannot overwrite one of the lesson's.
    """
    python_columns, sql_columns = (",\n    ".join(items) for items in (columns, expressions))
    source_code = f'spark.range(1).withColumn(\n    "name", F.lit({to_python_literal(name)})\n)'
    query = f"SELECT\n    {sql_columns}\nFROM VALUES ({to_sql_literal(name)}) AS t(name)"
    python_html = render_copyable_code(
        "PySpark", f"{source_code}.select(\n    {python_columns}\n).show(truncate=False)"
    )
    sql_html = render_copyable_code("SQL", f'spark.sql(r"""\n{query}\n""").show(truncate=False)')
    return render_html(t'<div class="sn-codes">{python_html}{sql_html}</div>')


@lru_cache(maxsize=4096)
def render_glyph(char: str, *, labelled: bool = True) -> Html:
    """Render one code point. Pass `labelled=False` if the caller already shows its U+ number."""
    content: str = render_visible_html(char)
    if char in MARK and char not in IGNORABLE:
        content = f"\N{DOTTED CIRCLE}{char}"
    elif not labelled and "U+" in content:
        content = char if _has_visible_glyph(char) else "\N{DOTTED SQUARE}"
    title = f"{format_code_point(char)} {get_character_name(char)}"
    return render_html(t'<span class="sn-glyph" title="{title}">{content}</span>')


def _has_visible_glyph(char: str) -> bool:
    return ucd.category(char)[0] in "LNPS" and char not in IGNORABLE


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
