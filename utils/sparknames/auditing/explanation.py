"""Explain why two strings are not equal, without Spark."""

from dataclasses import dataclass
from functools import partial
from itertools import zip_longest

import regex

from sparknames.auditing.mixed_scripts import SCRIPTS
from sparknames.backends.udf import get_python_function
from sparknames.keys.rules import KEYS
from sparknames.keys.unicode_data import ucd

_FALLBACK_NAMES = {"Cc": "(control)", "Cs": "(lone surrogate)", "Co": "(private use)"}


@dataclass(frozen=True)
class Character:
    code_point: str
    name: str
    script: str | None  # None for common characters, such as a space, and for unlisted scripts.


@dataclass(frozen=True, repr=False)
class Explanation:
    position: int | None  # 1-based position of the first difference, as in Spark, or None.
    left: Character | None  # None if that string ends before `position`.
    right: Character | None
    equal_under: str | None  # "==", "NFC", "NFKC", a key's name, or None.

    def __repr__(self) -> str:
        if self.position is None:
            return "The strings are identical."
        lines = [f"The strings first differ at position {self.position}:"]
        for side, character in (("left: ", self.left), ("right:", self.right)):
            lines.append(
                f"  {side} {f'{character.code_point} {character.name}' if character else 'the end'}"
            )
        return "\n".join([*lines, self.format_conclusion()])

    def format_conclusion(self) -> str:
        """Return a sentence naming the form or key that equates the strings, or their scripts."""
        if self.equal_under:
            return f"They are equal under {self.equal_under}."
        left, right = (character and character.script for character in (self.left, self.right))
        scripts = (
            f"{left} against {right}: two scripts. " if left and right and left != right else ""
        )
        return f"{scripts}No form or key makes them equal."


def explain(a: str, b: str) -> Explanation:
    r"""Return where `a` and `b` first differ, and the first form or key under which they are equal.

    >>> explain("Alex", "\u0410lex")
    The strings first differ at position 1:
      left:  U+0041 LATIN CAPITAL LETTER A
      right: U+0410 CYRILLIC CAPITAL LETTER A
    Latin against Cyrillic: two scripts. No form or key makes them equal.
    """
    for text in (a, b):
        if not isinstance(text, str):
            raise TypeError(f"explain compares two Python strings, not {type(text).__name__}.")
    if a == b:
        return Explanation(None, None, None, "==")
    # NFD and NFKD define the same equivalences as NFC and NFKC. A NULL key equals nothing.
    forms = {form: partial(ucd.normalize, form) for form in ("NFC", "NFKC")}
    functions = forms | {name: get_python_function(name) for name in KEYS}
    equating_names = (
        name
        for name, function in functions.items()
        if function(a) is not None and function(a) == function(b)
    )
    difference_index = next(
        index
        for index, (left_char, right_char) in enumerate(zip_longest(a, b))
        if left_char != right_char
    )
    left, right = (
        _describe_character(text[difference_index]) if text[difference_index:] else None
        for text in (a, b)
    )
    return Explanation(difference_index + 1, left, right, next(equating_names, None))


def _describe_character(char: str) -> Character:
    name = ucd.name(char, _FALLBACK_NAMES.get(ucd.category(char), "(no name)"))
    script = next(
        (candidate for candidate in SCRIPTS if regex.match(rf"\p{{Script={candidate}}}", char)),
        None,
    )
    return Character(f"U+{ord(char):04X}", name, script)
