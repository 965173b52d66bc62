"""Unicode normalization and name-matching keys for PySpark."""

from sparknames.auditing import audit, problems
from sparknames.auditing.explanation import explain
from sparknames.contract import Contract
from sparknames.errors import SetupError
from sparknames.files import read_table, write_table
from sparknames.functions import clean_name, loose_key, match_key, normalize, register_functions
from sparknames.keys.rules import FORMS
from sparknames.linking import group_pairs, link
from sparknames.runtime.frames import small_frame
from sparknames.runtime.session import start_spark, stop_spark

__all__ = [
    "FORMS",
    "Contract",
    "SetupError",
    "audit",
    "clean_name",
    "explain",
    "group_pairs",
    "link",
    "loose_key",
    "match_key",
    "normalize",
    "problems",
    "read_table",
    "register_functions",
    "small_frame",
    "start_spark",
    "stop_spark",
    "write_table",
]
