"""The JVM backend: the only part of the library that uses py4j and Catalyst.

It relies on Spark's internal APIs, so callers catch `INTERNAL_API_ERRORS` and fall back.
"""

from sparknames.backends.jvm.calls import compile_function
from sparknames.backends.jvm.catalyst import INTERNAL_API_ERRORS, cache_per_jvm, is_classic
from sparknames.backends.jvm.frames import create_local_relation, parse_schema
from sparknames.backends.jvm.functions import call_function, probe_function
from sparknames.backends.jvm.plans import unpersist_checkpoint
from sparknames.backends.jvm.process import (
    Jvm,
    get_icu_package,
    get_process,
    get_versions,
    is_running,
    shut_down_jvm,
    was_killed,
)
from sparknames.backends.jvm.sql import is_built_in, register_function
from sparknames.backends.jvm.text import JavaText, is_ascii

__all__ = [
    "INTERNAL_API_ERRORS",
    "JavaText",
    "Jvm",
    "cache_per_jvm",
    "call_function",
    "compile_function",
    "create_local_relation",
    "get_icu_package",
    "get_process",
    "get_versions",
    "is_ascii",
    "is_built_in",
    "is_classic",
    "is_running",
    "parse_schema",
    "probe_function",
    "register_function",
    "shut_down_jvm",
    "unpersist_checkpoint",
    "was_killed",
]
