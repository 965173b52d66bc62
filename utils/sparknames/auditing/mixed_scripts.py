r"""Detect words that mix scripts.

A mixed-script word usually contains a homoglyph, as in "\u0410lex" with a Cyrillic A. "Olga Ольга"
is valid, since each word has one script. The groups follow "Mixed-Script Detection" in
https://www.unicode.org/reports/tr39/.
"""

from sparknames.keys.characters import CharSet

char_range = CharSet.from_range

# The scripts of a group are used together, so a standard Japanese word is not mixed-script.
_SCRIPT_GROUPS = [
    *[[script] for script in ("Latin", "Cyrillic", "Greek", "Arabic", "Hebrew", "Devanagari")],
    ["Han", "Hiragana", "Katakana"],
    ["Han", "Hangul"],
    ["Han", "Bopomofo"],
    *[
        [script]
        for script in (
            *("Thai", "Armenian", "Georgian", "Bengali", "Gurmukhi", "Gujarati", "Oriya"),
            *("Tamil", "Telugu", "Kannada", "Malayalam", "Sinhala", "Lao", "Tibetan", "Myanmar"),
            *("Khmer", "Ethiopic", "Thaana", "Cherokee", "Coptic", "Lisu", "Mongolian"),
        )
    ],
]
SCRIPTS = sorted({name for group in _SCRIPT_GROUPS for name in group})


def _build_single_script_pattern() -> str:
    """Return a pattern for text in which each word uses one script group, or unlisted scripts."""

    def format_scripts(names: list[str]) -> str:
        return "".join(rf"\p{{Is{name}}}" for name in names)

    listed_scripts = format_scripts(SCRIPTS)
    letter_classes = [
        *(f"[{format_scripts(group)}]" for group in _SCRIPT_GROUPS),
        f"[^{listed_scripts}]",
    ]
    neutral_class = r"[\p{M}\p{Cf}[\p{L}&&\p{IsCommon}]]"
    word_patterns = (
        rf"(?:[\p{{L}}&&{letter_class}]++|{neutral_class})++(?!\p{{L}})"
        for letter_class in letter_classes
    )
    return rf"^(?:\P{{L}}++|{'|'.join(word_patterns)})*+\z"


SINGLE_SCRIPT_WORDS = _build_single_script_pattern()

_NON_LETTERS = (
    (
        char_range("\0", "\u00bf")
        - char_range("A", "Z")
        - char_range("a", "z")
        - CharSet.from_characters("\u00aa\u00ba")
    )
    | char_range("\u0300", "\u036f")
    | char_range("\u2000", "\u206f")
    | CharSet.from_characters("\u3000\ufeff")
)

# Fast path: text within one of these blocks needs no per-word check.
SINGLE_SCRIPT_BLOCKS = [
    _NON_LETTERS | block
    for block in (
        char_range("\0", "\u02b8") | char_range("\u1e00", "\u1eff"),  # Latin
        char_range("\u0400", "\u052f"),  # Cyrillic
        char_range("\u3041", "\u30ff") | char_range("\u4e00", "\u9fa5"),  # Japanese, Chinese
        char_range("\u0600", "\u06ff"),  # Arabic
        char_range("\u0900", "\u097f"),  # Devanagari
        char_range("\uac00", "\ud7a3"),  # Hangul
        char_range("\u0386", "\u03ce"),  # Greek
        char_range("\u0591", "\u05f4"),  # Hebrew
        char_range("\u0e01", "\u0e5b"),  # Thai
    )
]
