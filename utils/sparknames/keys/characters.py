"""The character sets that the keys, the audit and the display code share."""

import json
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from importlib.resources import files

_TABLES = json.loads(files(__package__).joinpath("unicode_tables.json").read_bytes())

CodePointRange = tuple[int, int]


class CharSet:
    """A set of code points that converts to a regular expression character class.

    >>> (CharSet.from_range("a", "z") - CharSet.from_range("c", "y")).to_python_regex()
    '[abz]'
    """

    def __init__(self, ranges: Iterable[CodePointRange]) -> None:
        self.ranges: list[CodePointRange] = []
        for first, last in sorted(ranges):
            if self.ranges and first <= self.ranges[-1][1] + 1:
                first, end = self.ranges.pop()
                last = max(last, end)
            self.ranges.append((first, last))

    @staticmethod
    def from_characters(characters: Iterable[str]) -> "CharSet":
        return CharSet((ord(character), ord(character)) for character in characters)

    @staticmethod
    def from_range(first: str, last: str) -> "CharSet":
        return CharSet([(ord(first), ord(last))])

    def __contains__(self, character: str) -> bool:
        code_point = ord(character)
        insertion_index = bisect_right(self.ranges, (code_point, 0x110000))
        return insertion_index > 0 and code_point <= self.ranges[insertion_index - 1][1]

    def __iter__(self) -> Iterator[str]:
        return (
            chr(code_point) for first, last in self.ranges for code_point in range(first, last + 1)
        )

    def __or__(self, other: "CharSet") -> "CharSet":
        return CharSet(self.ranges + other.ranges)

    def __invert__(self) -> "CharSet":
        starts = [0, *(last + 1 for _, last in self.ranges)]
        ends = [*(first - 1 for first, _ in self.ranges), 0x10FFFF]
        return CharSet(gap for gap in zip(starts, ends, strict=True) if gap[0] <= gap[1])

    def __sub__(self, other: "CharSet") -> "CharSet":
        return ~(~self | other)

    def __and__(self, other: "CharSet") -> "CharSet":
        return self - ~other

    def to_python_regex(self) -> str:
        """Return a character class for Python's `re`, or an equivalent single-character group."""
        supplementary = CharSet([(0x10000, 0x10FFFF)])
        if len((self & supplementary).ranges) < 10:
            return f"[{_format_ranges(self.ranges, _PYTHON_ESCAPE)}]"
        # `re` uses a bitmap up to U+FFFF, and after a miss scans all supplementary ranges linearly.
        # The lookahead limits that scan to supplementary characters.
        excluded = _format_ranges((supplementary - self).ranges, _PYTHON_ESCAPE)
        superset = (self | supplementary).to_python_regex()
        return f"(?:{superset}(?<!(?={supplementary.to_python_regex()})[{excluded}]))"

    def to_java_regex(self) -> str:
        """Return a character class for Java, and so for Spark's `rlike` and `regexp_replace`."""
        return _format_search_tree(self.ranges)


_PYTHON_ESCAPE, _JAVA_ESCAPE = "\\U{:08x}", "\\x{{{:x}}}"


def _format_ranges(ranges: list[CodePointRange], escape_format: str) -> str:
    # Java stores individual Latin-1 characters in one bitmap, which is faster than ranges.
    if len(ranges) > 1 and ranges[-1][1] < 0x100:
        ranges = [
            (code_point, code_point)
            for first, last in ranges
            for code_point in range(first, last + 1)
        ]

    def format_code_point(code_point: int) -> str:
        return (
            chr(code_point)
            if code_point < 0x80 and chr(code_point).isalnum()
            else escape_format.format(code_point)
        )

    return "".join(
        format_code_point(start)
        if start == end
        else f"{format_code_point(start)}-{format_code_point(end)}"
        for start, end in ranges
    )


def _format_search_tree(ranges: list[CodePointRange]) -> str:
    """Return `ranges` as a binary search tree of classes, since Java scans a class linearly."""
    if len(ranges) <= 3 or ranges[-1][1] < 0x100:
        return f"[{_format_ranges(ranges, _JAVA_ESCAPE)}]"
    middle = len(ranges) // 2
    bounds = _format_ranges([(ranges[0][0], ranges[-1][1])], _JAVA_ESCAPE)
    left, right = _format_search_tree(ranges[:middle]), _format_search_tree(ranges[middle:])
    return f"[{bounds}&&[{left}{right}]]"


def _load_char_set(name: str) -> CharSet:
    pairs = (pair.split("-") for pair in _TABLES["sets"][name].split())
    return CharSet((int(first, 16), int(last, 16)) for first, last in pairs)


UNICODE_VERSION: str = _TABLES["unicode"]

WHITE_SPACE = _load_char_set("white_space")
CONTROL = _load_char_set("control")  # Excludes white space controls, such as tab and line feed.
IGNORABLE = _load_char_set("ignorable")
INVISIBLE = CONTROL | IGNORABLE
JOINER_OR_SELECTOR = _load_char_set("joiner_or_selector")
MARK = _load_char_set("mark")
REORDERABLE_MARK = _load_char_set("reorderable_mark")
ACCENT = _load_char_set("accent")  # Marks that are not specific to one script.
ARABIC_OR_HEBREW_MARK = _load_char_set("arabic_or_hebrew_mark")
LATIN_OR_GREEK = _load_char_set("latin_or_greek")
COMPATIBILITY_IDEOGRAPH = _load_char_set("replaced_ideograph")
LETTER_OR_DIGIT = _load_char_set("letter_or_digit")
HYPHEN = _load_char_set("dash") | CharSet.from_characters(
    "\N{MODIFIER LETTER MINUS SIGN}\N{HYPHEN BULLET}"
)

# Unicode has no property for the characters that are used as apostrophes.
APOSTROPHE = CharSet.from_characters(
    "'`\u00b4"  # Keyboard keys
    "\u2018\u2019\u201a\u201b\u275b\u275c"  # Single quotation marks
    "\u02b9\u02bb\u02bc\u02bd\u02be\u02bf\u02c8\u02ca\u02cb\ua78b\ua78c"  # Letters, e.g. the okina
    "\u2032\u2035"  # Primes
    "\u0384\u1fbd\u1fbf\u1ffd\u1ffe"  # Greek spacing accents
    "\u055a\u05f3"  # Armenian apostrophe, Hebrew geresh
)

BASE_LETTERS: dict[str, str] = _TABLES["plain_letters"]

# Additions after Unicode 13, for executors whose Python has an older database.
NEW_NORMALIZATION_CHARACTERS = _load_char_set("newer_in_normalization")
NEW_CASE_FOLDINGS: dict[str, str] = _TABLES["newer_case_folding"]
