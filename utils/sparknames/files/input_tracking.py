"""Track the files that a DataFrame was read from, so that no write replaces one of them."""

import hashlib
import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from pyspark.sql import DataFrame

from sparknames.backends.jvm.plans import get_analyzed_plan, list_scanned_files
from sparknames.files.parquet import list_part_files

_input_files_by_alias: dict[str, list[Path]] = {}
_SCAN_LOCATION_PATTERN = re.compile(
    r"^Location: \w+ \[file:(.*?)(?:, \.\.\. \d+ entries)?\]$", re.MULTILINE
)


def record_input(df: DataFrame, path: Path) -> DataFrame:
    """Return `df` with a plan alias that identifies `path` and survives selects and joins."""
    files = list_part_files(path.resolve())
    digest = hashlib.sha256(b"\0".join(map(os.fsencode, files))).hexdigest()
    _input_files_by_alias[alias := f"sparknames_input_{digest[:16]}"] = files
    return df.alias(alias).toDF(*df.columns)  # toDF keeps the alias out of error messages.


def has_input_file(df: DataFrame, path: Path) -> bool:
    """Whether `path` is an input of `df`.

    `DataFrame.inputFiles` alone misses subqueries, cached tables and scans that the optimizer
    removes.
    """
    untyped_df: Any = df
    input_urls, input_paths = df.inputFiles(), []
    if hasattr(type(untyped_df), "_explain_string"):  # Spark Connect exposes a plan only as text.
        plan_text = untyped_df._explain_string(extended=True)
        scan_locations = _SCAN_LOCATION_PATTERN.findall(
            untyped_df._explain_string(mode="formatted")
        )
        for input_path in (
            Path(url2pathname(location.replace("%", "%25"))) for location in scan_locations
        ):
            input_paths += [input_path, *input_path.rglob("*")]
    else:
        plan_text = get_analyzed_plan(df).toString()
        input_urls += list_scanned_files(df)
    for alias in re.findall(r"sparknames_input_[0-9a-f]{16}", plan_text):
        input_paths += _input_files_by_alias.get(alias, [])
    file_urls = (url for url in map(urlsplit, input_urls) if url.scheme == "file")
    input_paths += [Path(url2pathname(url.path)) for url in file_urls]
    return any(input_path.exists() and input_path.samefile(path) for input_path in input_paths)
