"""Baseline implementations of the library's functions, as optimized row, pandas and Arrow UDFs."""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import regex
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from sparknames.auditing import encoding_artifacts, placeholders
from sparknames.auditing.mixed_scripts import SINGLE_SCRIPT_BLOCKS, SINGLE_SCRIPT_WORDS
from sparknames.auditing.mojibake import MOJIBAKE, MOJIBAKE_MARKERS
from sparknames.auditing.report import C1_CONTROL, REDUNDANT_JOINER, STANDARD_COMPATIBILITY_LETTERS
from sparknames.backends.jvm import JavaText
from sparknames.backends.udf import get_python_function
from sparknames.keys import characters as chars
from sparknames.keys.rules import OUT_OF_CONTEXT_INVISIBLE, REDUNDANT_INVISIBLE
from sparknames.keys.unicode_data import ucd


def make_udfs(function_name: str) -> dict[str, Any]:
    """Return three UDFs for `function_name`. Key UDFs have the JVM backend's fast path."""
    return_type = "int" if function_name == "audit" else "string"

    def map_pandas_batch(batch: pd.Series) -> pd.Series:
        return batch.map(_get_python_function(function_name))

    def map_arrow_batch(batch: pa.Array) -> pa.Array:
        if function_name == "normalize":
            return pc.utf8_normalize(batch, form="NFC")
        values = map(
            _get_python_function(function_name), batch.to_numpy(zero_copy_only=False).tolist()
        )
        return pa.array(list(values), pa.int32() if function_name == "audit" else pa.string())

    return {
        "row": F.udf(lambda text: _get_python_function(function_name)(text), return_type),
        "pandas": F.pandas_udf(map_pandas_batch, return_type),  # type: ignore[call-overload]
        "Arrow": F.arrow_udf(map_arrow_batch, return_type),  # type: ignore[call-overload]
    }


def make_plain_key_udf() -> Any:
    """Return a UDF that computes `match_key` with pandas' string methods and no fast path."""
    invisible, space = chars.INVISIBLE.to_python_regex(), chars.WHITE_SPACE.to_python_regex()
    punctuation_map = dict.fromkeys(chars.APOSTROPHE, "'") | dict.fromkeys(chars.HYPHEN, "-")

    def compute_keys(batch: pd.Series) -> pd.Series:
        folded = batch.str.replace(invisible, "", regex=True).str.normalize("NFKD").str.casefold()
        standardized = folded.str.normalize("NFC").str.translate(str.maketrans(punctuation_map))
        return standardized.str.replace(f"{space}+", " ", regex=True).str.strip(" ")

    return F.pandas_udf(compute_keys, "string")  # type: ignore[call-overload]


def normalize_every_row(column: Column) -> Column:
    """Normalize `column` to NFC as Spark 4.4 does, with no ASCII fast path."""
    return JavaText.decode(column).normalize("NFC").encode()


@cache
def _get_python_function(function_name: str) -> Callable[[str], Any]:
    if function_name == "normalize":
        return partial(ucd.normalize, "NFC")
    return (
        _make_problem_detector() if function_name == "audit" else get_python_function(function_name)
    )


# The inputs contain no NULL and no invalid UTF-8, so the baseline omits those two checks.
_PROBLEMS = (
    *("blank", "padding", "odd white space", "invisible characters", "not NFC"),
    *("compatibility characters", "ideographs that NFC replaces", "mixed scripts in a word"),
    *("likely mojibake", "replacement characters", "lost letters", "undecoded escape"),
    *("placeholder", "wrong encoding"),
)


def _convert_java_regex(pattern: str) -> str:
    converted = re.sub(r"\\x\{(\w+)\}", lambda match: f"\\U{match[1]:0>8}", pattern)
    return "(?V1)" + converted.replace(r"\z", r"\Z")


def _make_problem_detector() -> Callable[[str], int]:
    space, nfc = chars.WHITE_SPACE.to_python_regex(), partial(ucd.normalize, "NFC")
    nfkc = partial(ucd.normalize, "NFKC")
    standard_spelling_deletions = str.maketrans("", "", STANDARD_COMPATIBILITY_LETTERS)
    unusual_space = (chars.WHITE_SPACE - chars.CharSet.from_characters(" ")).to_python_regex()
    safe_ascii = (
        chars.CharSet.from_range("!", "~") - encoding_artifacts.MARKER_CHARACTERS
    ).to_python_regex()
    match_safe_ascii = re.compile(f"{safe_ascii}+(?: {safe_ascii}+)*").fullmatch
    search_damage_marker = re.compile(encoding_artifacts.MARKER_CHARACTERS.to_python_regex()).search
    search_code, search_lost_letters, search_escape, search_filler, search_placeholder = (
        regex.compile(_convert_java_regex(pattern)).search
        for pattern in (
            *(
                encoding_artifacts.STRUCTURED_TEXT,
                encoding_artifacts.LOST_LETTERS,
                encoding_artifacts.ESCAPE,
            ),
            *(placeholders.PUNCTUATION_ONLY, placeholders.PLACEHOLDER),
        )
    )
    placeholder_prefixes = set(placeholders.PHRASE_PREFIXES)

    def has_lost_letters(text: str) -> object:
        return search_damage_marker(text) and not search_code(text) and search_lost_letters(text)

    def is_placeholder(text: str) -> object:
        prefix = text[:3].lower()
        return (prefix in placeholder_prefixes or prefix < "0" or ":" <= prefix <= "a") and (
            text in placeholders.EXPORTED_NULLS
            or search_filler(text)
            or search_placeholder(text.lower())
        )

    match_single_block = re.compile(
        "|".join(f"{block.to_python_regex()}+" for block in SINGLE_SCRIPT_BLOCKS)
    ).fullmatch
    search_mojibake_marker = re.compile(MOJIBAKE_MARKERS.to_python_regex()).search
    search_invisible = re.compile(chars.INVISIBLE.to_python_regex()).search
    search_stray_invisible = regex.compile(
        f"{_convert_java_regex(REDUNDANT_JOINER)}|{REDUNDANT_INVISIBLE.to_python_regex()}|{OUT_OF_CONTEXT_INVISIBLE.python_pattern}"
    ).search
    match_unmixed_words = regex.compile(_convert_java_regex(SINGLE_SCRIPT_WORDS)).match
    search_mojibake = regex.compile(_convert_java_regex(MOJIBAKE)).search
    predicates: list[Callable[[str], object]] = [
        re.compile(f"{(chars.WHITE_SPACE | chars.INVISIBLE).to_python_regex()}*").fullmatch,
        re.compile(rf"^{space}|{space}\Z").search,
        re.compile(f"{unusual_space}|[^ ]  +[^ ]").search,
        lambda text: search_invisible(text) and search_stray_invisible(text),
        lambda text: nfc(text) != text,
        lambda text: (
            nfkc(text) != text
            and nfc(remainder := text.translate(standard_spelling_deletions)) != nfkc(remainder)
        ),
        re.compile(chars.COMPATIBILITY_IDEOGRAPH.to_python_regex()).search,
        lambda text: not match_single_block(text) and not match_unmixed_words(text),
        lambda text: search_mojibake_marker(text) and search_mojibake(text),
        lambda text: "\ufffd" in text,
        has_lost_letters,
        lambda text: search_damage_marker(text) and not search_code(text) and search_escape(text),
        lambda text: is_placeholder(text.strip(" ")) and not has_lost_letters(text),
        re.compile(C1_CONTROL.to_python_regex()).search,
    ]

    def compute_bitmask(text: str) -> int:
        if match_safe_ascii(text) and not is_placeholder(text):
            return 0
        bitmask = sum(1 << index for index, predicate in enumerate(predicates) if predicate(text))
        # "wrong encoding" masks the first four problems, whose remedy would be clean_name.
        return bitmask & ~0b1111 if bitmask >> len(predicates) - 1 else bitmask

    return compute_bitmask


def audit_with_udf(df: DataFrame, udf: Any) -> dict[str, tuple[int, str]]:
    flagged = df.select("name", udf("name").alias("bits"))
    flagged_names = [
        F.when(F.getbit("bits", F.lit(index)) == 1, F.col("name"))
        for index in range(len(_PROBLEMS))
    ]
    row = flagged.agg(
        *(F.struct(F.count(column), F.min(column)) for column in flagged_names)
    ).collect()[0]
    return {
        name: (summary[0], summary[1])
        for name, summary in zip(_PROBLEMS, row, strict=True)
        if summary[0]
    }
