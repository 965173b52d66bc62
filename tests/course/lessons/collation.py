"""Case-insensitive German and Swedish sort keys, for the characters that the checks use.

This is a small part of the Unicode Collation Algorithm, so that the references do not need ICU.
"""

import unicodedata

_SCRIPTS = ["LATIN", "GREEK", "CYRILLIC", "HEBREW", "ARABIC", "HANGUL", "KATAKANA", "CJK"]
_ACCENT_ORDER = (
    "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0338\u0327\u0335\u0323"
)
_EXPANSIONS = {
    "\u00f8": "o\u0338",
    "\u0142": "l\u0335",
    "\u0111": "d\u0335",
    "\u00e6": "a\u036fe",
    "\u0153": "o\u036fe",
    "\u0131": "i",
    "\u025b": "e",
}
# Swedish sorts three letters after z. The first three IPA code points represent them.
_SWEDISH_TAILORING = {
    "a\u030a": "\u0250",
    "a\u0308": "\u0251",
    "\u00e6": "\u0251\u0301",
    "e\u0328": "\u0251\u0300",
    "o\u0308": "\u0252",
    "\u00f8": "\u0252\u036e",
    "\u0153": "\u0252\u036f",
    "o\u0302": "\u0252\u036f\u036f",
    "u\u0308": "y\u036f",
    "\u0111": "d\u036f",
}


def _get_primary_weight(char):
    """Return a weight that sorts non-letters first, then letters grouped by script."""
    if unicodedata.category(char)[0] not in "LM" and unicodedata.category(char) != "Co":
        return -1, char
    script = unicodedata.name(char, "UNNAMED").split()[0]
    return _SCRIPTS.index(script) if script in _SCRIPTS else len(_SCRIPTS), char


def compute_sort_key(text, language):
    """Return the primary (letter) weights and the secondary (accent) weights of `text`."""
    text = unicodedata.normalize("NFKD", text.replace("\u00b4", "'")).casefold()
    for replacements in (_SWEDISH_TAILORING if language == "sv" else {}, _EXPANSIONS):
        for old, new in replacements.items():
            text = text.replace(old, new)
    primary, secondary = [], []
    for char in text:
        if unicodedata.category(char) in ("Mn", "Me"):
            secondary.append(_ACCENT_ORDER.find(char) + 1 or ord(char))
        elif unicodedata.category(char) not in ("Cf", "Cc"):
            primary.append(_get_primary_weight(char))
            secondary.append(0)
    return primary, secondary
