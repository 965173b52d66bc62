"""Run `normalize` and the keys inside the JVM, from Spark's built-ins and its bundled ICU4J."""

from collections.abc import Callable
from functools import partial, reduce
from operator import and_

from pyspark.sql import Column
from pyspark.sql import functions as F

from sparknames.backends.jvm import calls
from sparknames.backends.jvm.catalyst import cache_per_jvm
from sparknames.backends.jvm.text import JavaText, is_ascii
from sparknames.keys import operations as ops
from sparknames.keys.characters import CharSet
from sparknames.keys.rules import FORMS, INVALID_FORM_MESSAGE, STAGES

_ASCII = CharSet.from_range("\0", "\x7f")


def _apply_if_contains(
    characters: CharSet, text: JavaText, transform: Callable[[JavaText], JavaText]
) -> JavaText:
    """Apply `transform` only if `text` contains one of `characters`.

    The test costs a tenth of a regular expression, and most text skips the slow `transform`.
    """
    return JavaText(
        text.bind_variable(
            lambda bound_text: (
                transform(bound_text).select_if(bound_text.has_any(characters), bound_text).column
            )
        )
    )


def _translate_characters(table: dict[str, str], text: JavaText) -> JavaText:
    one_to_one = {source: target for source, target in table.items() if len(target) == 1}
    result = F.translate(text.encode(), "".join(one_to_one), "".join(one_to_one.values()))
    for source in sorted(table.keys() - one_to_one.keys()):
        result = F.replace(result, F.lit(source), F.lit(table[source]))
    return JavaText.decode(result)


def _apply_operation(text: JavaText, operation: ops.Operation) -> JavaText:
    match operation:
        case ops.Replace(characters, replacement, collapse_runs):
            return text.replace_characters(characters, replacement, collapse_runs)
        case ops.Rewrite(characters=characters, java_pattern=pattern, replacement=replacement):
            return _apply_if_contains(
                characters,
                text,
                lambda bound_text: bound_text.replace_pattern(pattern, replacement),
            )
        case ops.Translate(table):
            return _apply_if_contains(
                CharSet.from_characters(table), text, partial(_translate_characters, table)
            )
        case ops.Normalize(form, excluded):
            return text.normalize(form, excluded)
        case ops.CaseFold():
            return text.normalize("NFKCCasefold")
        case ops.Trim():
            return text.trim()


def _compile_condition(text: JavaText, condition: ops.Condition) -> Column:
    match condition:
        case ops.HasOnly(characters):
            return text.has_only(characters)
        case ops.HasAny(characters):
            return text.has_any(characters)
        case ops.LacksSubstring(substring):
            return ~text.contains(substring)


def _apply_stage(stage: ops.KeyStage, text: JavaText) -> JavaText:
    """Apply `stage` to `text`, which is evaluated several times and so must be a variable."""
    takes_fast_path = reduce(
        and_,
        (_compile_condition(text, condition) for condition in stage.get_fast_path_conditions()),
    )
    fast_result = (
        _apply_operation(text, stage.fast_path_operation) if stage.fast_path_operation else text
    )
    if isinstance(
        stage.fast_path_operation, ops.CaseFold
    ):  # Lowercasing ASCII is equivalent, and much faster.
        fast_result = text.to_lowercase().select_if(text.has_only(_ASCII), fast_result)
    result = reduce(_apply_operation, (rule.operation for rule in stage.rules), text)
    slow_result = result.bind_variable(
        lambda output: F.when(output.has_any(stage.required_characters), output.column)
    )
    return fast_result.select_if(takes_fast_path, JavaText(slow_result))


def _chain_stage(text: JavaText, stage: ops.KeyStage) -> JavaText:
    return JavaText(text.bind_variable(lambda bound_text: _apply_stage(stage, bound_text).column))


@cache_per_jvm
def _compile_key(name: str) -> Callable[[Column], Column]:
    def run_stages(decoded: Column) -> Column:
        first_stage, *other_stages = STAGES[name]
        return reduce(
            _chain_stage, other_stages, _apply_stage(first_stage, JavaText(decoded))
        ).encode()

    function = calls.compile_function(run_stages, input_type=JavaText.TYPE)
    return lambda text: function(JavaText.decode(F.trim(text)).column)


def _normalize_to_form(form: str, value: Column) -> Column:
    # Only the non-ASCII branch includes the type check, to keep the ASCII branch fast.
    text, decoded = value.cast("string"), JavaText.decode(calls.to_uncollated_string(value))
    # Most text is already normalized and needs no re-encoding, unless it was invalid UTF-8. In that
    # case decoding produced U+FFFD, which is mapped to U+212B here so that the test fails in every
    # form.
    is_unchanged = is_ascii(text) | decoded.replace_substring("\ufffd", "\u212b").is_normalized(
        form
    )
    return F.when(is_unchanged, text).otherwise(decoded.normalize(form).encode())


@cache_per_jvm
def _compile_fixed_form(form: str) -> Callable[[Column], Column]:
    return calls.compile_function(partial(_normalize_to_form, form))


@cache_per_jvm
def _build_per_row_form() -> Callable[[Column, Column], Column]:
    def dispatch_on_form(text: Column, form: Column) -> Column:
        result = F.when(text.isNull() | form.isNull(), None)
        for name in FORMS:
            result = result.when(F.upper(form) == name, _normalize_to_form(name, text))
        return result.otherwise(F.raise_error(F.format_string(INVALID_FORM_MESSAGE, form)))

    return calls.build_lambda_function(dispatch_on_form, 2)


def _resolve_literal_form(form: Column | str) -> Column | str:
    literal = (calls.get_literal_text(form) or "").upper() if isinstance(form, Column) else form
    return literal if literal in FORMS else form


def call_function(name: str, text: Column, *form: Column | str) -> Column:
    """Apply the function `name` to `text`. Only `normalize` takes `form`."""
    form = tuple(map(_resolve_literal_form, form))
    if name in STAGES:
        result = _compile_key(name)(calls.to_uncollated_string(text))
    elif isinstance(form[0], Column):
        result = _build_per_row_form()(text, calls.to_uncollated_string(form[0]))
    elif calls.is_attribute(text):  # Rereading an attribute is faster than a compiled call.
        result = _normalize_to_form(form[0], text)
    else:
        result = _compile_fixed_form(form[0])(calls.to_uncollated_string(text))
    if calls.get_literal_text(text) is not None and not any(
        isinstance(argument, Column) for argument in form
    ):
        # Spark constant-folds a built-in's call on a literal. VALUES and filter pushdown rely on
        # that, so do the same.
        result = F.lit(calls.evaluate_column(result))
    return calls.set_display_name(result, name, text, *map(F.lit, form))


def probe_function(name: str) -> None:
    """Run each call variant of `name` once. Raise if this Spark lacks a required internal API."""
    text = F.col("text")
    forms: list[list[Column | str]] = [[]] if name in STAGES else [["NFC"], [F.upper(F.lit("nfc"))]]
    results = [
        call_function(name, argument, *form) for argument in (text, F.trim(text)) for form in forms
    ]
    calls.evaluate_column(F.concat(*results), text="Zoe\u0308\u200b")
