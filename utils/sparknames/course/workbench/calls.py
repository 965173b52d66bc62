"""Function calls as data, so that the code a panel shows and the code it runs have one source."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from sparknames.course.ui.escapes import to_python_literal
from sparknames.course.workbench import pipeline

_MAX_LINE_LENGTH = 100

_get_source = cache(inspect.getsource)


@dataclass(frozen=True)
class _Variable:
    name: str


def reference_variable(name: str) -> Any:
    """Return an argument that evaluates to the variable `name`, which an earlier call assigned."""
    return _Variable(name)


@dataclass(frozen=True)
class FunctionCall:
    """The statement `target = function(*args, **kwargs)`."""

    target: str
    function: Callable[..., object]
    args: tuple[object, ...]
    kwargs: Mapping[str, object]
    override: Callable[..., object] | None = None  # Runs instead of `function`, for file I/O.

    def evaluate(self, variables: Mapping[str, object]) -> object:
        def resolve_argument(value: object) -> object:
            return variables[value.name] if isinstance(value, _Variable) else value

        kwargs = {name: resolve_argument(value) for name, value in self.kwargs.items()}
        return (self.override or self.function)(*map(resolve_argument, self.args), **kwargs)

    def format_statement(self) -> str:
        arguments = [_format_argument(value) for value in self.args]
        arguments += [f"{name}={_format_argument(value)}" for name, value in self.kwargs.items()]
        prefix = f"{self.target} = {self.function.__qualname__}("
        if len(line := f"{prefix}{', '.join(arguments)})") <= _MAX_LINE_LENGTH:
            return line
        return "\n".join([prefix, *(f"    {argument}," for argument in arguments), ")"])


def create_call[**P](
    target: str, function: Callable[P, object], /, *args: P.args, **kwargs: P.kwargs
) -> FunctionCall:
    """Create a `FunctionCall` whose arguments mypy checks against the signature of `function`."""
    return FunctionCall(target, function, args, kwargs)


@dataclass(frozen=True)
class PipelineStep:
    """Calls that run in order, and can reference the variables of the steps in `dependencies`."""

    title: str
    calls: tuple[FunctionCall, ...]
    dependencies: tuple[PipelineStep, ...] = ()
    comment: str = ""

    def collect_titles(self) -> set[str]:
        """Return the titles of this step and of its transitive dependencies."""
        return {self.title}.union(*(step.collect_titles() for step in self.dependencies))


def format_script(*steps: PipelineStep) -> str:
    """Return the source of each `pipeline` function that `steps` call, followed by the calls."""
    functions = dict.fromkeys(call.function for step in steps for call in step.calls)
    blocks = [
        _get_source(function) for function in functions if function.__module__ == pipeline.__name__
    ]
    lines = []
    for step in steps:
        lines += [f"# {step.comment}"] if step.comment else []
        lines += [call.format_statement() for call in step.calls]
    return "\n\n".join([*blocks, "\n".join(lines)])


def _format_argument(value: object) -> str:
    """Return `value` as source code. A string is escaped, so a file's text never becomes code."""
    match value:
        case _Variable(name):
            return name
        case list():
            return f"[{', '.join(map(_format_argument, value))}]"
        case (item,):
            return f"({_format_argument(item)},)"
        case tuple():
            return f"({', '.join(map(_format_argument, value))})"
        case _:
            return to_python_literal(value)
