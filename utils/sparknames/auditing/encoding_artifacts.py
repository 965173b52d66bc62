r"""Detect undecoded escapes, and question marks that replace letters.

An encoder writes "?" for a character that its encoding lacks:

>>> "Peña".encode("ascii", "replace")
b'Pe?a'

Questions also end in "?", so a word-final "?" counts only in text that resembles a full name.
"Jos?" alone is indistinguishable from "Why?". The patterns use Java's syntax.
"""

from html.entities import name2codepoint

from sparknames.keys.characters import CharSet

# Prefilter: every match contains one of these, and searching for them is much faster.
MARKER_CHARACTERS = CharSet.from_characters("&%\\?")

# Escapes and question marks are valid in URLs, paths, JSON and HTML.
STRUCTURED_TEXT = r"""://|www\.|\.[a-z]+/|\?[\w-]+=|^/|^[A-Za-z]:\\|^\\\\|^[\[{]+\s*"|</"""

_HTML_ENTITY = (
    rf"&(?:#\d+|#x[\da-f]+|apos|\w(?:acute|caron|ogon|strok)|{'|'.join(name2codepoint)});"
)
# Excludes the "%" of "10%20" and "100%Acrylic".
_PERCENT_ESCAPE = r"(?<!\d)%(?:[2c-f][\da-f]|3[a-f]|40|0[9ad])"
# Excludes the backslash of "SALES\tom".
_BACKSLASH_ESCAPE = r"""\\(?:u[\da-f]{4}|x[\da-f]{2}|[23][0-7]{2}|['"]|(?-i:[nrt](?![a-z\d])))"""
ESCAPE = f"(?i){_HTML_ENTITY}|{_PERCENT_ESCAPE}|{_BACKSLASH_ESCAPE}"

_NAME_WORD = r"(?:[\p{Lu}?][\p{L}\p{M}?'\u2019.,-]*+|d[aeio]s?|del|la|van|von|der)"
_FULL_NAME = rf"^(?=\s*+{_NAME_WORD}(?:\s++{_NAME_WORD}){{1,3}}\s*+\z)"
LOST_LETTERS = (
    r"\p{L}\?++\p{Ll}|\p{Lu}\?++\p{Lu}|(?<!\S)\?++\p{L}"  # Pe?a, PE?A, ?ukasz
    rf"|{_FULL_NAME}.*?(?:\p{{Ll}}\?|\p{{Lu}}\?.|(?<!\S)\?\?)"  # Jos? Ruiz, JOS? RUIZ, Ola ????
)
