"""Run `normalize` and the keys as vectorized UDFs, when the JVM backend is unavailable."""

import re
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import Any

import pyspark
from pyspark import cloudpickle
from pyspark.sql import Column, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import StringType

from sparknames.backends import udf_worker
from sparknames.backends.versions import parse_version
from sparknames.keys import characters as chars
from sparknames.keys import operations as ops
from sparknames.keys import unicode_data
from sparknames.keys.rules import FORMS, INVALID_FORM_MESSAGE, KEYS, STAGES

cloudpickle.register_pickle_by_value(udf_worker)
cloudpickle.register_pickle_by_value(unicode_data)

_NEW_CHARACTERS = "".join(chars.NEW_NORMALIZATION_CHARACTERS)


def _compile_operation(operation: ops.Operation) -> udf_worker.FunctionBuilder:
    match operation:
        case ops.Replace(characters, replacement, collapse_runs):
            pattern = characters.to_python_regex() + ("+" if collapse_runs else "")
            return partial(udf_worker.build_replace, pattern=pattern, replacement=replacement)
        case ops.Rewrite(python_pattern=pattern, replacement=replacement):
            return partial(
                udf_worker.build_replace,
                pattern=pattern,
                replacement=replacement.replace("$", "\\"),
            )
        case ops.Translate(table):
            return partial(udf_worker.build_translate, table=table)
        case ops.Normalize(form, excluded):
            included_pattern = (~excluded).to_python_regex() if excluded else None
            return partial(udf_worker.build_normalize, form=form, included_pattern=included_pattern)
        case ops.CaseFold():
            new_foldings = chars.NEW_CASE_FOLDINGS
            return partial(
                udf_worker.build_case_fold,
                new_foldings=new_foldings,
                pattern=chars.CharSet.from_characters(new_foldings).to_python_regex(),
            )
        case ops.Trim():
            return udf_worker.build_trim


def _to_lookahead(condition: ops.Condition) -> str:
    match condition:
        case ops.HasOnly(characters):
            return rf"(?={characters.to_python_regex()}*\Z)"
        case ops.HasAny(characters):
            return f"(?=.*?{characters.to_python_regex()})"
        case ops.LacksSubstring(text):
            return f"(?!.*?{re.escape(text)})"


def _compile_stage(stage: ops.KeyStage) -> udf_worker.FunctionBuilder:
    return partial(
        udf_worker.build_stage,
        fast_path_pattern="".join(map(_to_lookahead, stage.get_fast_path_conditions())),
        required_pattern=stage.required_characters.to_python_regex(),
        fast_path_builder=_compile_operation(stage.fast_path_operation)
        if stage.fast_path_operation
        else None,
        operation_builders=[_compile_operation(rule.operation) for rule in stage.rules],
    )


def _compile_batch_stage(stage: ops.KeyStage) -> udf_worker.BatchStage:
    """Compile `stage`, with an Arrow fast path for trimmed ASCII fast-path names.

    Such a name must also start with a required character.
    """

    def to_re2_class(characters: chars.CharSet) -> str:
        code_points = (code_point for code_point in range(0x80) if chr(code_point) in characters)
        return "[" + "".join(f"\\x{code_point:02x}" for code_point in code_points) + "]"

    non_space = stage.fast_path_characters - chars.CharSet.from_characters(" ")
    first_class, other_class = (
        to_re2_class(stage.required_characters & non_space),
        to_re2_class(non_space),
    )
    match stage.fast_path_operation:
        case ops.CaseFold():
            fast_path = partial(udf_worker.call_arrow_function, "ascii_lower", {})
        case ops.Replace(characters, replacement, collapse_runs):
            options = {
                "pattern": to_re2_class(characters) + ("+" if collapse_runs else ""),
                "replacement": replacement,
            }
            fast_path = partial(udf_worker.call_arrow_function, "replace_substring_regex", options)
        case _:  # ASCII is already normalized in every form.
            fast_path = partial(udf_worker.call_arrow_function, "", {})
    return _compile_stage(stage), f"^{first_class}(?: ?{other_class})*$", fast_path


@cache
def get_python_function(name: str) -> Callable[..., str | None]:
    """Return the key `name`, such as "match_key", as a Python function of one string."""
    return udf_worker.compose_stages(_NEW_CHARACTERS, [*map(_compile_stage, STAGES[name])])


def _has_arrow_udfs(spark_version: str) -> bool:
    return min(parse_version(spark_version), parse_version(pyspark.__version__)) >= (4, 1)


def build_udf(name: str, spark_version: str, form: str = FORMS[0]) -> Any:
    """Return the UDF for the function `name`. `form` is the default form of `normalize`."""
    if name == "normalize":
        process_batch = partial(
            udf_worker.normalize_batch, _NEW_CHARACTERS, FORMS, INVALID_FORM_MESSAGE, form
        )
    else:
        process_batch = partial(
            udf_worker.compute_key_batch,
            _NEW_CHARACTERS,
            [*map(_compile_batch_stage, STAGES[name])],
        )
    use_arrow = _has_arrow_udfs(spark_version)
    body = udf_worker.build_udf_body(name, process_batch, use_arrow)
    body.__name__ = name
    # PySpark infers the UDF type from the type hints.
    batch_type = import_module("pyarrow").Array if use_arrow else import_module("pandas").Series
    body.__annotations__ = {"args": batch_type, "kwargs": batch_type, "return": batch_type}
    return getattr(F, "arrow_udf" if use_arrow else "pandas_udf")(body, StringType())


def get_unicode_version(spark: SparkSession) -> str:
    """Return the UDFs' Unicode version: the package's, or the executors' if that is newer."""
    version_query = spark.range(1, numPartitions=1).select(F.udf(udf_worker.get_unicode_version)())
    newest_version = max(
        parse_version(version_query.collect()[0][0])[:2], parse_version(chars.UNICODE_VERSION)
    )
    return ".".join(map(str, newest_version))


def to_valid_utf8(column: Column, spark_version: str) -> Column:
    """Return `column` as an uncollated string, with U+FFFD for each invalid byte sequence."""
    if parse_version(spark_version) < (4,):
        return F.decode(F.encode(column, "UTF-8"), "UTF-8")
    return F.call_function("make_valid_utf8", column).cast("string")


def call_function(name: str, spark_version: str, text: Column, *form: Column | str) -> Column:
    form_columns = [
        to_valid_utf8(argument, spark_version) for argument in form if isinstance(argument, Column)
    ]
    function = build_udf(
        name, spark_version, *(argument for argument in form if isinstance(argument, str))
    )
    argument_names = ", ".join(
        argument if isinstance(argument, str) else _get_display_name(argument)
        for argument in (text, *form)
    )
    # An Arrow UDF replaces invalid bytes itself, which is faster. A cast would also accept an
    # array, so an unreachable branch makes the analyzer check the type.
    as_text = F.when(F.lit(False), F.repeat(text, 1).cast("string")).otherwise(text.cast("string"))
    text_argument = (
        as_text if _has_arrow_udfs(spark_version) else to_valid_utf8(text, spark_version)
    )
    return function(text_argument, *form_columns).alias(f"{name}({argument_names})")


def _get_display_name(column: Column) -> str:
    text = repr(column).removeprefix("Column<'").removesuffix("'>")
    alias_match = re.search(rf" AS `?((?:{'|'.join(['normalize', *KEYS])})\(.*\))`?$", text)
    return alias_match.group(1) if alias_match else text
