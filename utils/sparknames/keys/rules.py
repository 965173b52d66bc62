"""The rules of `clean_name`, `match_key` and `loose_key`, shared by all backends.

Unicode defines the forms in https://www.unicode.org/reports/tr15/, and NFKC_Casefold and the
other properties in https://www.unicode.org/reports/tr44/.
"""

from sparknames.keys import characters as chars
from sparknames.keys.characters import CharSet
from sparknames.keys.operations import (
    CaseFold,
    KeyStage,
    Normalize,
    Replace,
    Rewrite,
    Rule,
    Translate,
    Trim,
)

# Contracts store these versions. Increment a key's version if its result changes for any input.
RULES_VERSIONS = {"clean_name": 1, "match_key": 1, "loose_key": 2}

FORMS = ("NFC", "NFD", "NFKC", "NFKD")
INVALID_FORM_MESSAGE = "The normalization form must be NFC, NFD, NFKC or NFKD, not '%s'."

char_set, char_range = CharSet.from_characters, CharSet.from_range

# Only elongates a word, although Unicode classifies it as a letter.
_TATWEEL = char_set("\N{ARABIC TATWEEL}")
_LETTER_OR_DIGIT = chars.LETTER_OR_DIGIT - _TATWEEL

# The most common ranges that no rule changes, apart from normalization and case folding.
_FAST_PATH_CHARACTERS = (
    (char_range(" ", "~") - char_set("`"))
    | (char_range("\u00c0", "\u02af") - char_set("\u0149"))  # Latin
    | char_range("\u0300", "\u0344")  # Accents
    | char_range("\u0386", "\u0586") - char_range("\u055a", "\u055f")  # Greek, Cyrillic, Armenian
    | char_range("\u05d0", "\u05ea")  # Hebrew
    | char_range("\u0620", "\u10ff")  # Arabic; the scripts of India; Thai, Lao, Georgian
    | (char_range("\u1e00", "\u1eff") - char_set("\u1e9a"))  # Vietnamese
    | (char_range("\u3041", "\u30ff") - char_set("\u309b\u309c\u30a0"))  # Kana
    | char_range("\u3400", "\u9fff")  # Han
    | char_range("\uac00", "\ud7a3")  # Hangul
)

COLLAPSE_WHITE_SPACE = Rule(
    Replace(chars.WHITE_SPACE, " ", collapse_runs=True), "Ann\t\u00a0Lee", "Ann Lee"
)
TRIM = Rule(Trim(), " Ann ", "Ann")
DECOMPOSE = Rule(Normalize("NFD"), "Jos\u00e9", "Jose\u0301")

# clean_name. An invisible character is removed unless it affects the shaping of its neighbours.
# Joiners and variation selectors can do so anywhere, the following only in specific contexts.
_TAG = char_range("\U000e0020", "\U000e007f")
_CONTEXTUAL_INVISIBLE = char_set("\u034f\u180e\u115f\u1160") | _TAG
_VALID_CONTEXTS = [
    "\N{COMBINING GRAPHEME JOINER}{reorderable_mark}",
    "\N{MONGOLIAN VOWEL SEPARATOR}[\u1820-\u18aa]",
    "\N{HANGUL CHOSEONG FILLER}[\u1161-\u11a7]",
    "(?<=[\u1100-\u115e])\N{HANGUL JUNGSEONG FILLER}",
    # Up to seven tags after a black flag form a subdivision flag, such as that of Wales. Python's
    # lookbehind has a fixed length, so each offset needs its own alternative.
    *(
        f"(?<=\N{WAVING BLACK FLAG}[\U000e0020-\U000e007e]{{{offset}}}){{tag}}"
        for offset in range(7)
    ),
]
REDUNDANT_INVISIBLE = chars.INVISIBLE - chars.JOINER_OR_SELECTOR - _CONTEXTUAL_INVISIBLE
OUT_OF_CONTEXT_INVISIBLE = Rewrite(
    _CONTEXTUAL_INVISIBLE,
    f"(?!{'|'.join(_VALID_CONTEXTS)}).",
    reorderable_mark=chars.REORDERABLE_MARK,
    tag=_TAG,
)

REMOVE_REDUNDANT_INVISIBLES = Rule(
    Replace(REDUNDANT_INVISIBLE, ""), "An\N{ZERO WIDTH SPACE}n", "Ann"
)
REMOVE_OUT_OF_CONTEXT_INVISIBLES = Rule(
    OUT_OF_CONTEXT_INVISIBLE, "An\N{HANGUL CHOSEONG FILLER}n", "Ann"
)
REMOVE_ISOLATED_JOINERS = Rule(
    Rewrite(chars.JOINER_OR_SELECTOR, "(?<![^ ]){first}+(?![^ ]) ?"), "Ann \u200d Lee", "Ann Lee"
)
# NFC maps U+FA19 to U+795E, which has a different glyph and so changes a displayed name.
COMPOSE_EXCEPT_IDEOGRAPHS = Rule(
    Normalize("NFC", excluded=chars.COMPATIBILITY_IDEOGRAPH), "\ufa19 e\u0301", "\ufa19 \u00e9"
)

_CLEAN_NAME_STAGE = KeyStage(
    rules=(
        REMOVE_REDUNDANT_INVISIBLES,
        REMOVE_OUT_OF_CONTEXT_INVISIBLES,
        COLLAPSE_WHITE_SPACE,
        REMOVE_ISOLATED_JOINERS,
        TRIM,
        COMPOSE_EXCEPT_IDEOGRAPHS,
    ),
    required_characters=~char_set(" "),
    fast_path_characters=_FAST_PATH_CHARACTERS,
    fast_path_operation=Normalize("NFC"),
)

# match_key.
REMOVE_INVISIBLES = Rule(Replace(chars.INVISIBLE, ""), "An\N{ZERO WIDTH JOINER}n", "Ann")
# Must precede NFKD, which decomposes these apostrophes into a space and a combining mark.
MAP_ACCENTS_TO_APOSTROPHE = Rule(
    Replace(char_set("\u00b4\u0384\u1fbd\u1fbf\u1ffe"), "'"), "D\u00b4Arcy", "D'Arcy"
)
# Must precede case folding, which maps the iota subscript to a letter and so requires the marks in
# canonical order.
DECOMPOSE_COMPATIBILITY = Rule(Normalize("NFKD"), "So\N{LATIN SMALL LIGATURE FI}a", "Sofia")
FOLD_CASE = Rule(CaseFold(), "Strau\u00df", "strauss")
NORMALIZE_APOSTROPHES = Rule(
    Replace(chars.APOSTROPHE - char_set("'"), "'"), "o\u2019neil", "o'neil"
)
NORMALIZE_HYPHENS = Rule(
    Replace(chars.HYPHEN - char_set("-"), "-"), "ann\N{EN DASH}marie", "ann-marie"
)

_MATCH_KEY_STAGE = KeyStage(
    rules=(
        REMOVE_INVISIBLES,
        DECOMPOSE,
        MAP_ACCENTS_TO_APOSTROPHE,
        DECOMPOSE_COMPATIBILITY,
        FOLD_CASE,
        NORMALIZE_APOSTROPHES,
        NORMALIZE_HYPHENS,
        COLLAPSE_WHITE_SPACE,
        TRIM,
    ),
    required_characters=_LETTER_OR_DIGIT,
    fast_path_characters=_FAST_PATH_CHARACTERS,
    fast_path_operation=CaseFold(),
)

# loose_key. Its input is a match key, so equal match keys imply equal loose keys.
_HAMZA_OR_MADDA = char_range("\u0653", "\u0655")
_CYRILLIC_VOWEL = char_set("\u0430\u0438\u043e\u0443\u044b\u044d\u044e\u044f\u0456")
_HIRAGANA = char_range("\u3041", "\u3096") | char_range("\u309d", "\u309e")
_LETTER_FOLDING = {
    **chars.BASE_LETTERS,
    "\N{LATIN SMALL LETTER AE}": "ae",
    "\N{LATIN SMALL LIGATURE OE}": "oe",
    "\N{LATIN SMALL LETTER THORN}": "th",
    "\N{ARABIC LETTER FARSI YEH}": "\N{ARABIC LETTER YEH}",
    "\N{ARABIC LETTER ALEF MAKSURA}": "\N{ARABIC LETTER YEH}",
    "\N{ARABIC LETTER KEHEH}": "\N{ARABIC LETTER KAF}",
    "\N{ARABIC LETTER ALEF WASLA}": "\N{ARABIC LETTER ALEF}",
    # Teh marbuta, and the variants of it and of heh on Urdu, Persian and Kurdish keyboards
    **dict.fromkeys("\u0629\u06c1\u06c3\u06d5", "\N{ARABIC LETTER HEH}"),
    **{kana: chr(ord(kana) + 0x60) for kana in _HIRAGANA},  # To katakana
    # Older text spells a Malayalam chillu, or Bengali's khanda ta, as consonant, virama and joiner.
    **{
        chillu: consonant + "\N{MALAYALAM SIGN VIRAMA}"
        for chillu, consonant in zip("ൺൻർൽൾൿൔൕൖ", "ണനരലളകമയഴ", strict=True)
    },
    "\N{BENGALI LETTER KHANDA TA}": "\N{BENGALI LETTER TA}\N{BENGALI SIGN VIRAMA}",
}
# Marks that combine with symbols, such as the enclosing keycap and the musical note stem.
_SYMBOL_MARK = char_range("\u20d0", "\u20ff") | char_range("\U0001d100", "\U0001d24f")
_WORD_CHARACTER = _LETTER_OR_DIGIT | (chars.MARK - _SYMBOL_MARK)

# Must be first, so that a spacing accent after a letter, as in u¨, combines with that letter.
REMOVE_NON_WORD_CHARACTERS = Rule(
    Replace(~_WORD_CHARACTER, ""), "j. o'neil-roe \N{GLOWING STAR}", "joneilroe"
)
REMOVE_VOWEL_MARKS = Rule(
    Replace(chars.ARABIC_OR_HEBREW_MARK - _HAMZA_OR_MADDA, ""), "\u0633\N{ARABIC FATHA}", "\u0633"
)
FOLD_LETTERS = Rule(Translate(_LETTER_FOLDING), "\u00fe\u00f8r", "thor")
# A hamza is significant on waw and yeh, but is often omitted on alef.
REMOVE_OPTIONAL_HAMZA = Rule(
    Rewrite(_HAMZA_OR_MADDA, "(?<![\N{ARABIC LETTER WAW}\N{ARABIC LETTER YEH}])."),
    "\N{ARABIC LETTER ALEF}\N{ARABIC HAMZA ABOVE}",
    "\N{ARABIC LETTER ALEF}",
)
REMOVE_ACCENTS = Rule(
    Rewrite(
        chars.ACCENT,
        "^{first}+|(?<={latin_or_greek}){first}+"
        "|(?<=\N{CYRILLIC SMALL LETTER IE})[\u0300\u0301\u0308]+"  # Diaeresis of yo; stress
        "|(?<={cyrillic_vowel})[\u0300\u0301]+",  # Stress marks
        latin_or_greek=chars.LATIN_OR_GREEK,
        cyrillic_vowel=_CYRILLIC_VOWEL,
    ),
    "jose\u0301",
    "jose",
)
# The ring (nikhahit) of the Thai and Lao vowel am renders the same before and after a tone mark.
REORDER_TONE_MARKS = Rule(
    Rewrite(char_set("\u0e4d\u0ecd"), "(.)([\u0e48-\u0e4b\u0ec8-\u0ecb])", replacement="$2$1"),
    "\u0e19\u0e4d\u0e49\u0e32",
    "\u0e19\u0e49\u0e4d\u0e32",
)
COMPOSE = Rule(Normalize("NFC"), "\u0438\u0306", "\u0439")

_WORD_FOLDING_RULES = (
    DECOMPOSE,
    REMOVE_VOWEL_MARKS,
    FOLD_LETTERS,
    REMOVE_OPTIONAL_HAMZA,
    REMOVE_ACCENTS,
    REORDER_TONE_MARKS,
    COMPOSE,
)
_LOOSE_FAST_PATH_CHARACTERS = char_set(" ") | (
    (_WORD_CHARACTER - char_set(_LETTER_FOLDING))
    & (
        char_range("0", "z")
        | (char_range("\u0430", "\u045f") - char_set("\u0450\u0451\u045d"))  # Cyrillic
        | char_range("\u05d0", "\u05ea")  # Hebrew
        | char_range("\u0626", "\u064a")  # Arabic
        | char_range("\u30a1", "\u30fa")  # Katakana
        | char_range("\u3400", "\u9fff")  # Han
        | char_range("\uac00", "\ud7a3")  # Hangul
    )
)
_LOOSE_KEY_STAGE = KeyStage(
    rules=(REMOVE_NON_WORD_CHARACTERS, *_WORD_FOLDING_RULES),
    required_characters=_LETTER_OR_DIGIT,
    fast_path_characters=_LOOSE_FAST_PATH_CHARACTERS,
    fast_path_operation=Replace(char_set(" "), ""),
)

# The tokens that `link` compares: a loose key that keeps one space between words.
REMOVE_CATALAN_DOT = Rule(Rewrite(char_set("\N{MIDDLE DOT}"), "(?<=l)."), "gal\u00b7la", "galla")
REMOVE_APOSTROPHES = Rule(Replace(char_set("'") | _TATWEEL, ""), "o'neil", "oneil")
SEPARATE_WORDS = Rule(
    Replace(~_WORD_CHARACTER, " ", collapse_runs=True), "j. ann-marie", "j ann marie"
)
REMOVE_SPACE_BEFORE_MARKS = Rule(
    Rewrite(char_set(" "), ".(?={mark})", mark=chars.MARK), "u \u0308", "u\u0308"
)

_TOKENIZE_STAGE = KeyStage(
    rules=(
        REMOVE_CATALAN_DOT,
        REMOVE_APOSTROPHES,
        SEPARATE_WORDS,
        REMOVE_SPACE_BEFORE_MARKS,
        *_WORD_FOLDING_RULES,
        COLLAPSE_WHITE_SPACE,
        TRIM,
    ),
    required_characters=_LETTER_OR_DIGIT,
    fast_path_characters=_LOOSE_FAST_PATH_CHARACTERS,
    fast_path_operation=None,
)

KEYS: dict[str, tuple[KeyStage, ...]] = {
    "clean_name": (_CLEAN_NAME_STAGE,),
    "match_key": (_MATCH_KEY_STAGE,),
    "loose_key": (_MATCH_KEY_STAGE, _LOOSE_KEY_STAGE),
}
STAGES = KEYS | {"tokenize_key": (_TOKENIZE_STAGE,)}  # Every function that a backend implements.
