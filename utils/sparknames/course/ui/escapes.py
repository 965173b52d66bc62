"""Parse escape sequences in text input, and format text as a Python or SQL literal."""

import re

from sparknames.course.ui.display import format_code_point
from sparknames.errors import UserFacingError
from sparknames.keys.unicode_data import ucd

MAX_CODE_POINTS = 200
_MAX_ESCAPE_LENGTH = 100  # Enough for \N{...} with the longest Unicode character name.
_ESCAPE_PATTERN = re.compile(
    r"\\(?:(?P<short>[\\tnr])|(?P<hex>x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})"
    r"|N\{(?P<name>[ -|]{1,96})\}|(?P<bad>[^\s\\]{0,9}))"
)
_SIMPLE_ESCAPES = {"\\": "\\", "t": "\t", "n": "\n", "r": "\r"}


class InvalidInputError(UserFacingError, ValueError):
    """The text input is invalid. The message explains why to the learner."""


def parse_input(text: str, *, escapes: bool = True) -> str:
    """Return `text`, with escape sequences decoded if `escapes` is true.

    Raises `InvalidInputError` for an invalid escape, a lone surrogate, or a result longer than
    `MAX_CODE_POINTS`.
    """
    if escapes and len(text) <= MAX_CODE_POINTS * _MAX_ESCAPE_LENGTH:
        # Java and JSON escape code points above U+FFFF as surrogate pairs. A UTF-16 round trip
        # combines each pair.
        utf16_bytes = _ESCAPE_PATTERN.sub(_decode_escape, text).encode("utf-16-le", "surrogatepass")
        text = utf16_bytes.decode("utf-16-le", "surrogatepass")
    if len(text) > MAX_CODE_POINTS:
        raise InvalidInputError(
            f"That is {len(text):,} code points, and the limit here is {MAX_CODE_POINTS}. "
            "Try the part that interests you."
        )
    if surrogate_match := re.search("[\ud800-\udfff]", text):
        raise InvalidInputError(
            f"{format_code_point(surrogate_match[0])} is a lone surrogate: half of a UTF-16 pair, "
            "and no character. Spark stores text as UTF-8, which cannot hold it."
        )
    return text


def _decode_escape(match: re.Match[str]) -> str:
    if match["short"]:
        return _SIMPLE_ESCAPES[match["short"]]
    if match["hex"]:
        if (code := int(match["hex"][1:], 16)) > 0x10FFFF:
            raise InvalidInputError(f"`{match[0]}` is past U+10FFFF, the last code point.")
        return chr(code)
    if match["name"]:
        try:
            return ucd.lookup(match["name"])
        except KeyError:
            raise InvalidInputError(f"Unicode has no character named {match['name']}.") from None
    printable_escape = re.sub("[^!-_a-~]", "?", match[0])
    raise InvalidInputError(
        f"`{printable_escape}` is not a whole escape. Write `\\u0301`, `\\U0001F600`, "
        "`\\N{EN DASH}` or `\\t`, and `\\\\` for a backslash."
    )


def _to_unicode_escape(match: re.Match[str]) -> str:
    code = ord(match[0][0])
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def escape_input(text: str) -> str:
    """Escape the invisible and ambiguous characters of `text`. The inverse of `parse_input`."""

    def escape_if_ambiguous(match: re.Match[str]) -> str:
        char = match[0]
        is_visible = ucd.category(char)[0] in "LNPS" and not "\u1100" <= char <= "\u11ff"
        return (
            char if is_visible and ucd.normalize("NFC", char) == char else _to_unicode_escape(match)
        )

    return re.sub("[^ -~]", escape_if_ambiguous, text.replace("\\", "\\\\").replace("\t", "\\t"))


def to_python_literal(value: object) -> str:
    """Return a Python literal. Strings are ASCII, so no editor or clipboard can normalize them."""
    if not isinstance(value, str):
        return repr(value)
    escaped = re.sub(r'["\\]', r"\\\g<0>", value).replace("\t", "\\t")
    return '"' + re.sub("[^ -~]", _to_unicode_escape, escaped) + '"'


def to_sql_literal(text: str) -> str:
    """Return an ASCII SQL literal for `text` that is also valid inside a raw Python string.

    `$` is escaped too, because Spark substitutes ${...} before parsing, even inside quotes.
    """
    quote = '"' if "'" in text else "'"  # Python would drop the backslash of an escaped quote.
    return quote + re.sub(r'[^ -~]|["$]', _to_unicode_escape, text.replace("\\", "\\\\")) + quote
