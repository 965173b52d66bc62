"""The operations and conditions that define a key. Each backend implements all of them."""

from dataclasses import dataclass

from sparknames.keys.characters import CharSet


@dataclass(frozen=True)
class Replace:
    """Replace each character in `characters` with `replacement`, or each run if `collapse_runs`."""

    characters: CharSet
    replacement: str
    collapse_runs: bool = False


class Rewrite:
    r"""Substitute `replacement` for each match of `pattern` that starts with one of `characters`.

    `pattern` must use only syntax that Java and Python share. They format large character classes
    differently, so a class appears in `pattern` as `{name}` and is passed as the keyword argument
    `name`. In `replacement`, `$1` is the first group.

    >>> letter, digit = CharSet.from_characters("a"), CharSet.from_characters("1")
    >>> print(Rewrite(letter, "(?<={digit}).", digit=digit).python_pattern)
    (?=[a])(?:(?<=[1]).)
    """

    def __init__(
        self, characters: CharSet, pattern: str, replacement: str = "", **classes: CharSet
    ) -> None:
        self.characters, self.replacement = characters, replacement
        self.java_pattern = self.python_pattern = f"(?={{first}})(?:{pattern})"
        for name, members in {"first": characters, **classes}.items():
            self.java_pattern = self.java_pattern.replace(f"{{{name}}}", members.to_java_regex())
            self.python_pattern = self.python_pattern.replace(
                f"{{{name}}}", members.to_python_regex()
            )


@dataclass(frozen=True)
class Translate:
    """Replace each character that is a key of `table` with its value."""

    table: dict[str, str]


@dataclass(frozen=True)
class Normalize:
    """Apply the normalization form `form` to all characters except those in `excluded`."""

    form: str
    excluded: CharSet | None = None


@dataclass(frozen=True)
class CaseFold:
    """Apply NFKC_Casefold. The input must contain no default-ignorable characters."""


@dataclass(frozen=True)
class Trim:
    """Remove leading and trailing spaces. The input must contain no control characters."""


Operation = Replace | Rewrite | Translate | Normalize | CaseFold | Trim


@dataclass(frozen=True)
class Rule:
    """An operation with an example input and output, which the tests verify."""

    operation: Operation
    example_input: str
    example_output: str


@dataclass(frozen=True)
class HasOnly:
    characters: CharSet


@dataclass(frozen=True)
class HasAny:
    characters: CharSet


@dataclass(frozen=True)
class LacksSubstring:
    text: str


Condition = HasOnly | HasAny | LacksSubstring


@dataclass(frozen=True)
class KeyStage:
    """A sequence of rules. The result is NULL unless it contains one of `required_characters`.

    Most names need few of the rules. For a name that meets the fast-path conditions,
    `fast_path_operation` alone gives the same result.
    """

    rules: tuple[Rule, ...]
    required_characters: CharSet
    fast_path_characters: CharSet
    fast_path_operation: Normalize | CaseFold | Replace | None

    def get_fast_path_conditions(self) -> tuple[Condition, ...]:
        """Return the conditions that a trimmed name must meet to take the fast path."""
        return (
            HasOnly(self.fast_path_characters),
            HasAny(self.required_characters & self.fast_path_characters),
            LacksSubstring("  "),
        )
