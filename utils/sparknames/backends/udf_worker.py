"""The code that runs on executors. It is pickled by value, as is its one `sparknames` import."""

import re
from collections.abc import Callable, Sequence
from functools import partial, reduce
from importlib import import_module
from itertools import groupby
from typing import Any

from sparknames.keys.unicode_data import load_database

TextFunction = Callable[[str], Any]
Normalizer = Callable[[str, str], str]
# Builds a function in the process that will call it, from that process's normalizer.
FunctionBuilder = Callable[[Normalizer], TextFunction]
# A stage's builder, the pattern of names that take the Arrow fast path, and the fast-path function.
BatchStage = tuple[FunctionBuilder, str, Callable[[Any], Any]]


def get_unicode_version() -> str:
    return str(load_database().unidata_version)


def load_normalizer(new_characters: str) -> Normalizer:
    """Return a `unicodedata.normalize` for Unicode 17, built from the installed packages.

    `new_characters` holds the characters that an older `unicodedata` may normalize incorrectly.
    """
    ucd = load_database()
    missing_characters = {
        character for character in new_characters if ucd.category(character) == "Cn"
    }
    if not missing_characters:
        return ucd.normalize

    def is_unassigned(character: str) -> bool:
        return character not in missing_characters and ucd.category(character) == "Cn"

    def normalize(form: str, text: str) -> str:
        if missing_characters.isdisjoint(text):
            return ucd.normalize(form, text)
        import pyarrow.compute as pc

        # pyarrow before version 26 never composes, and its Unicode data may also be outdated.
        if pc.utf8_normalize("e\u1add\u0301", form="NFC").as_py() == "\u00e9\u1add":
            # pyarrow's Unicode data may be newer than 17, so code points that are unassigned in 17
            # bypass it.
            runs = ((unassigned, "".join(run)) for unassigned, run in groupby(text, is_unassigned))
            return "".join(
                run if unassigned else pc.utf8_normalize(run, form=form).as_py()
                for unassigned, run in runs
            )
        raise RuntimeError(
            f"U+{ord(min(missing_characters.intersection(text))):04X} is newer than the "
            f"executors' Unicode {ucd.unidata_version}. "
            "Install unicodedata2 17, or pyarrow 26 or later, on them."
        )

    return normalize


def build_replace(_: Normalizer, pattern: str, replacement: str) -> TextFunction:
    return partial(re.compile(pattern).sub, replacement)


def build_translate(_: Normalizer, table: dict[str, str]) -> TextFunction:
    mapping = str.maketrans(table)
    return lambda text: text if text.isascii() else text.translate(mapping)


def build_normalize(normalize: Normalizer, form: str, included_pattern: str | None) -> TextFunction:
    if included_pattern is None:
        return partial(normalize, form)
    return partial(re.compile(f"{included_pattern}+").sub, lambda run: normalize(form, run.group()))


def build_case_fold(
    normalize: Normalizer, new_foldings: dict[str, str], pattern: str
) -> TextFunction:
    missing_foldings = str.maketrans(
        {source: target for source, target in new_foldings.items() if source.casefold() == source}
    )
    has_missing = re.compile(pattern).search

    def fold_case(text: str) -> str:
        if text.isascii():
            return text.lower()
        text = normalize("NFKD", text).casefold()
        return normalize("NFC", text.translate(missing_foldings) if has_missing(text) else text)

    return fold_case


def build_trim(_: Normalizer) -> TextFunction:
    return lambda text: text.strip(" ")


def build_stage(
    normalize: Normalizer,
    fast_path_pattern: str,
    required_pattern: str,
    fast_path_builder: FunctionBuilder | None,
    operation_builders: Sequence[FunctionBuilder],
) -> TextFunction:
    takes_fast_path, has_required = (
        re.compile(fast_path_pattern).match,
        re.compile(required_pattern).search,
    )
    fast_path = fast_path_builder(normalize) if fast_path_builder else str
    functions = [builder(normalize) for builder in operation_builders]

    def apply_stage(text: Any) -> Any:
        if text is None:
            return None
        trimmed = text.strip(" ")
        if takes_fast_path(trimmed):
            return fast_path(trimmed)
        for function in functions:
            text = function(text)
        return text if has_required(text) else None

    return apply_stage


def compose_stages(new_characters: str, stages: Sequence[FunctionBuilder]) -> TextFunction:
    """Return the composition of `stages` as one function."""
    normalize = load_normalizer(new_characters)
    functions = [builder(normalize) for builder in stages]
    return reduce(lambda inner, outer: lambda text: outer(inner(text)), functions)


def decode_batch(batch: Any) -> list[Any]:
    """Convert the Arrow array `batch` to the strings that Spark's cast would return."""
    import pyarrow as pa

    arrow_type = batch.type
    if arrow_type in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary()):
        try:
            return batch.cast(pa.large_string()).to_numpy(zero_copy_only=False).tolist()
        except (pa.ArrowException, UnicodeDecodeError):
            raw_values = batch.cast(pa.large_binary()).to_pylist()
            return [
                None if value is None else value.decode(errors="replace") for value in raw_values
            ]
    if pa.types.is_integer(arrow_type) or arrow_type in (pa.bool_(), pa.null(), pa.date32()):
        return batch.cast(pa.string()).to_pylist()
    raise TypeError(
        f"Expected text, not {arrow_type}. Write CAST(... AS STRING) around the argument."
    )


def bind_arguments(name: str, args: Sequence[Any], kwargs: dict[str, Any]) -> list[Any]:
    """Return a SQL call's arguments in order. Only `form` may be named, as in `form => 'NFD'`."""
    arguments, max_count = [*args, *kwargs.values()], 2 if name == "normalize" else 1
    if not 1 <= len(arguments) <= max_count:
        expected = "1 or 2 arguments" if max_count == 2 else "1 argument"
        raise TypeError(f"{name} takes {expected}, not {len(arguments)}.")
    if kwargs and (len(args), [key.lower() for key in kwargs]) != (1, ["form"]):
        raise TypeError(
            f"Only `form` can be passed to {name} by name, and it must follow the text."
        )
    return arguments


def call_arrow_function(name: str, options: dict[str, str], batch: Any) -> Any:
    return getattr(import_module("pyarrow.compute"), name)(batch, **options) if name else batch


def _to_string_array(batch: Any) -> Any:
    import pyarrow as pa

    is_string_array = isinstance(batch, pa.StringArray)
    return batch if is_string_array else pa.array(decode_batch(batch), pa.string())


def _apply_slow_path(results: Any, is_final: Any, batch: Any, function: TextFunction) -> Any:
    """Return `results`, with `function` of `batch` (much slower) where `is_final` is false."""
    import pyarrow as pa
    import pyarrow.compute as pc

    needs_slow_path = pc.invert(is_final.fill_null(True))
    slow_results = pa.array(
        list(map(function, decode_batch(batch.filter(needs_slow_path)))), pa.string()
    )
    return pc.replace_with_mask(results, needs_slow_path, slow_results)


def compute_key_batch(new_characters: str, stages: Sequence[BatchStage], batch: Any) -> Any:
    import pyarrow.compute as pc

    normalize, batch = load_normalizer(new_characters), _to_string_array(batch)
    for builder, fast_path_pattern, fast_path in stages:
        batch = _apply_slow_path(
            fast_path(batch),
            pc.match_substring_regex(batch, fast_path_pattern),
            batch,
            builder(normalize),
        )
    return batch


def normalize_batch(
    new_characters: str,
    forms: Sequence[str],
    invalid_form_message: str,
    default_form: str,
    *batches: Any,
) -> Any:
    import pyarrow as pa
    import pyarrow.compute as pc

    normalize, batch = load_normalizer(new_characters), _to_string_array(batches[0])
    if len(batches) == 1:
        return _apply_slow_path(
            batch, pc.string_is_ascii(batch), batch, partial(normalize, default_form)
        )

    def normalize_value(text: str | None, form: str | None) -> str | None:
        if text is None or form is None:
            return None
        if form.upper() not in forms:
            raise ValueError(invalid_form_message % form)
        return normalize(form.upper(), text)

    return pa.array(
        list(map(normalize_value, decode_batch(batch), decode_batch(batches[1]))), pa.string()
    )


def build_udf_body(
    name: str, process_batch: Callable[..., Any], use_arrow: bool
) -> Callable[..., Any]:
    """Wrap `process_batch` as the body of an Arrow UDF if `use_arrow`, else of a pandas UDF."""

    def run_udf(*args: Any, **kwargs: Any) -> Any:
        import pyarrow as pa

        batches = bind_arguments(name, args, kwargs)
        return (
            process_batch(*batches)
            if use_arrow
            else process_batch(*map(pa.array, batches)).to_pandas()
        )

    return run_udf
