"""Report an ambiguous file, with the `read_table` arguments that are verified to read it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from sparknames.files.errors import FileError

ResultT = TypeVar("ResultT")


class ArgumentSuggestion(NamedTuple):
    """One interpretation of an ambiguous file, and the arguments that select it."""

    arguments: dict[str, Any]  # Keyword arguments of `read_table`.
    condition: str  # Completes the sentence "Pass ARGUMENTS if ...".


class AmbiguousFileError(FileError):
    """The file has several interpretations. `hint` is advice that has no argument value."""

    def __init__(
        self, message: str, argument: str, choices: Sequence[ArgumentSuggestion], hint: str = ""
    ):
        super().__init__(message, argument)
        self.choices, self.hint = choices, hint


def read_or_suggest_arguments(read_file: Callable[..., ResultT]) -> ResultT:
    """Return `read_file()`, or on ambiguity raise a `FileError` with the choices that succeed."""
    try:
        return read_file()
    except AmbiguousFileError as error:
        ambiguity = error.with_traceback(None)  # The traceback references the parsed rows.
    failures: list[FileError] = []
    suggestions = [
        ", ".join(f"{name}={value!r}" for name, value in arguments.items()) + f" if {condition}"
        for arguments, condition in _verify_choices(read_file, ambiguity.choices, [], failures)
    ]
    if (
        not suggestions and ambiguity.argument != "quotes"
    ):  # A quote error explains the later errors.
        raise failures[0]
    advice = f"Pass {', or '.join(suggestions)}." if suggestions else ""
    sentences = (str(ambiguity), advice.replace("=''", '=""'), ambiguity.hint)
    raise FileError(" ".join(filter(None, sentences)), ambiguity.argument)


def _verify_choices(
    read_file: Callable[..., object],
    choices: Sequence[ArgumentSuggestion],
    attempted_arguments: list[dict[str, Any]],
    failures: list[FileError],
) -> Iterator[ArgumentSuggestion]:
    """Yield the choices that succeed, adding arguments recursively to those still ambiguous."""
    for arguments, condition in choices:
        if arguments in attempted_arguments:
            continue
        attempted_arguments.append(arguments)
        try:
            read_file(**arguments)
        except AmbiguousFileError as error:
            extended_choices = [
                ArgumentSuggestion(
                    arguments | extra_arguments,
                    extra_condition
                    if arguments.keys() & extra_arguments.keys()
                    else f"{condition} and {extra_condition}",
                )
                for extra_arguments, extra_condition in error.with_traceback(None).choices
            ]
            yield from _verify_choices(read_file, extended_choices, attempted_arguments, failures)
        except FileError as error:
            failures.append(error.with_traceback(None))
        else:
            yield ArgumentSuggestion(arguments, condition)
