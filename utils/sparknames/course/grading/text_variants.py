"""Derive variants of example strings by editing their characters and their structure.

Each edit belongs to a kind from `edge_cases`, and is skipped if that kind is in `excluded_kinds`.
"""

import random
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import cycle, groupby
from string import digits, punctuation

from sparknames.keys.unicode_data import ucd

MAX_LENGTH = 200
_LONG_RUN_LENGTH = 33

CHARACTER_CLASSES = [
    ("plain", "aelmtz"),
    ("plain", "ABLMNZ"),
    ("digits", digits),
    ("digits", "\u0667\u096b"),
    ("inner spaces", " "),
    ("tabs", "\t"),
    ("other spaces", "\u00a0\u3000\u2003\u202f\u2009\u2007\u205f"),
    ("line breaks", "\n\r\u2028\x0b\x0c"),
    ("format characters", "\u200b\u00ad\ufeff\u200d\u200e\u2060\u202c\u061c\u2066\U000e0041"),
    ("other invisibles", "\ufe0f\x07\u3164\ue000"),
    ("dots", "."),
    ("punctuation", "-"),
    ("punctuation", "'"),
    ("punctuation", ","),
    ("punctuation", "\u2019\u2013\u2011\u00b4"),
    ("rare punctuation", "\u2018\u02bc\u2010\u2014\u201c\uff0c"),
    ("pattern characters", "_"),
    ("pattern characters", punctuation),
    ("accents", "\u00e9\u00f1\u00fc\u00c5\u00e7\u0160\u1ec7"),
    ("accents", "\u00f8\u0142\u0111\u00e6\u0152"),
    ("decomposed", "\u0301\u0308\u0323"),
    ("rare marks", "\u1dc4\u20dd\u093e"),
    ("special case", "\u00df"),
    ("dotted i", "\u0131\u0130"),
    ("mixed scripts", "жЯёЇ\u0493\u0501"),
    ("mixed scripts", "λΩ王김ユ\u0644\u05d3\u0e01"),
    ("width", "\uff41\uff3a\uff17\uff76"),
    ("ligatures", "\ufb01\u0133"),
    ("superscripts", "\u00b2\u00bd\u2122"),
    ("styled letters", "\U0001d400\u210c"),
    ("astral letters", "\U00020bb7\U00010400"),
    ("emoji", "\U0001f642\u20ac\u00d7\u00bf\u2022"),
]
"""(kind, members) pairs. Each position in an example is edited with one member of each class."""


def _to_full_width(text: str) -> str:
    return "".join(chr(ord(char) + 0xFEE0) if "!" <= char <= "~" else char for char in text)


def _remove_accents(text: str) -> str:
    return "".join(char for char in ucd.normalize("NFD", text) if not "\u0300" <= char <= "\u036f")


_RESPELLINGS: list[tuple[str, Callable[[str], str]]] = [
    ("case", str.upper),
    ("decomposed", lambda text: ucd.normalize("NFD", text)),
    ("case", str.lower),
    ("padding", lambda text: f"  {text} "),
    ("width", _to_full_width),
    ("accents", lambda text: ucd.normalize("NFC", _remove_accents(text))),
    ("case", str.title),
    ("padding", lambda text: f"{' ' * 12}{text}{' ' * 12}"),
]


def get_respellings(excluded_kinds: Collection[str]) -> list[Callable[[str], str]]:
    """Return the functions that change how a whole string is spelled, starting with identity."""
    return [str, *(respell for kind, respell in _RESPELLINGS if kind not in excluded_kinds)]


def _classify_character(char: str) -> str:
    """Return one symbol for all ASCII letters, other letters or digits, and otherwise `char`."""
    if ucd.category(char)[0] in "LM":
        return "a" if char.isascii() else "\u00e9"
    return "0" if char in digits else char


def _split_runs(text: str) -> Iterator[tuple[str, str, str]]:
    """Yield (prefix, run, suffix) for each run of characters of one class."""
    start = 0
    for _, characters in groupby(text, _classify_character):
        end = start + len([*characters])
        yield text[:start], text[start:end], text[end:]
        start = end


def _get_context(prefix: str, run: str, suffix: str) -> tuple[str, ...]:
    """Return what a regex can match around a position: the last delimiter and the neighbours."""
    delimiter = next((char for char in reversed(prefix) if char in punctuation), "")
    neighbours = (prefix[-1:], run[:1], suffix[:1])
    return delimiter, *(char and _classify_character(char) for char in neighbours)


def edit_characters(examples: Sequence[str], excluded_kinds: Collection[str]) -> dict[str, str]:
    """Map each variant to its example, with each class inserted at or replacing each position.

    Positions with the same context count once. Each delimiter in `examples` is a class too.

    >>> {"#4-2", "#4#2", "#_", "-42"} <= edit_characters(["#42"], []).keys()
    True
    """
    classes = [members for kind, members in CHARACTER_CLASSES if kind not in excluded_kinds]
    if not classes or not examples:
        return {}
    delimiters = {char for example in examples for char in example if char in punctuation}
    classes += sorted(delimiters - {*classes})
    positions: dict[tuple[str, ...], tuple[str, str, str]] = {}
    for example in examples:
        splits = [(example, "", "")]
        for prefix, run, suffix in _split_runs(example):
            middle = len(run) // 2
            splits += [(prefix, "", run + suffix), (prefix, run, suffix)]
            splits.append((prefix + run[:middle], "", run[middle:] + suffix))
        for split in splits:
            positions.setdefault(_get_context(*split), split)
    variants = {}
    for members in classes:
        for (prefix, run, suffix), char in zip(positions.values(), cycle(members)):
            variants[prefix + char + suffix] = prefix + run + suffix
    return variants


def insert_every_character(example: str, excluded_kinds: Collection[str]) -> dict[str, str]:
    """Map variants to `example`: each member of each class alone, first, inside and last."""
    prefix, suffix = example[: len(example) // 2], example[len(example) // 2 :]
    return {
        variant: example
        for kind, members in CHARACTER_CLASSES
        if kind not in excluded_kinds
        for char in members
        for variant in (char, char + example, prefix + char + suffix, example + char)
    }


def replace_delimiters(examples: Sequence[str], excluded_kinds: Collection[str]) -> dict[str, str]:
    """Map each variant to its example, with a delimiter replaced by each other one, or made wide.

    >>> {"$42", ";42", "\\uff0342"} <= replace_delimiters(["#42"], []).keys()
    True
    """
    variants: dict[str, str] = {}
    for delimiter in punctuation:
        if example := next((example for example in examples if delimiter in example), None):
            replacements = "" if "pattern characters" in excluded_kinds else punctuation
            replacements += "" if "width" in excluded_kinds else _to_full_width(delimiter)
            variants |= {
                example.replace(delimiter, replacement, 1): example for replacement in replacements
            }
    return variants


def _edit_runs(example: str, rng: random.Random) -> Iterator[str]:
    for prefix, run, suffix in _split_runs(example):
        long_run = "".join(rng.choices(run, k=_LONG_RUN_LENGTH))
        edits = ["", run[0], run[1:], run[:-1], run * 2, run * 3, long_run]
        if run.isalnum():
            edits += [" ".join([run] * count) for count in (2, 5)]
        yield from (prefix + edit + suffix for edit in edits)
        yield from (prefix, prefix + run, run + suffix)


def edit_structure(examples: Sequence[str], excluded_kinds: Collection[str]) -> dict[str, str]:
    """Map each variant to its example, with runs resized, or the whole cut, repeated or respelled.

    >>> {"#", "42", "#4", "##42", "#4242", "#42 #42"} <= edit_structure(["#42"], []).keys()
    True
    """
    if "plain" in excluded_kinds:
        return {}
    rng = random.Random(0)
    variants: dict[str, str] = {}
    for example in examples:
        edits = [*_edit_runs(example, rng), *(example[:end] for end in range(len(example)))]
        edits += [respell(example) for respell in get_respellings(excluded_kinds)]
        edits += [
            separator.join([example] * count) for separator in ("", " ") for count in (2, 3, 7)
        ]
        edits += [" ".join(example.split(" ")[::-1]), f"{example} {rng.choice(examples)}"]
        variants |= {edit: example for edit in edits if len(edit) <= MAX_LENGTH}
    return variants
