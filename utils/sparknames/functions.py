"""The public Column functions, and the selection of a route (backend) for each session."""

import contextlib
import logging
from functools import partial
from typing import Literal
from weakref import WeakKeyDictionary

from pyspark.sql import Column, SparkSession
from pyspark.sql import functions as F

from sparknames.backends import jvm, udf
from sparknames.backends.columns import as_column
from sparknames.backends.udf_worker import bind_arguments
from sparknames.backends.versions import parse_version
from sparknames.keys.rules import FORMS, INVALID_FORM_MESSAGE, KEYS

_ROUTE_SETTING = "spark.sparknames.route"

Route = Literal["built-in", "jvm", "python"]

_route_cache: WeakKeyDictionary[SparkSession, dict[str, Route]] = WeakKeyDictionary()


def normalize(col: Column | str, form: Column | str | None = "NFC") -> Column:
    r"""Normalize `col` to NFC, NFD, NFKC or NFKD. `form` is case-insensitive and may be a Column.

    >>> names = small_frame(spark, [("So\N{LATIN SMALL LIGATURE FI}a",)], "name string")
    >>> names.select(F.length(normalize("name")), normalize("name", F.lit("NFKC"))).first()[:]
    (4, 'Sofia')
    """
    if form is None:  # Spark 4.4's built-in also treats None as NFC.
        form = FORMS[0]
    if not isinstance(form, Column):
        if not isinstance(form, str) or form.upper() not in FORMS:
            raise ValueError(INVALID_FORM_MESSAGE % (form,))
        form = form.upper()
    return _call_function(SparkSession.active(), "normalize", as_column(col), form)


def clean_name(col: Column | str) -> Column:
    r"""Return the display form of a name: NFC, single spaces, no redundant invisible characters.

    A blank name gives NULL.

    >>> spark.range(1).select(clean_name(F.lit(" Rene\u0301e\tO’Varra\u200b"))).first()[0]
    'Renée O’Varra'
    """
    return _call_function(SparkSession.active(), "clean_name", as_column(col))


def match_key(col: Column | str) -> Column:
    """Return a join key that ignores case, width, invisibles, and apostrophe and hyphen variants.

    Accents are significant. A name with no letter or digit gives NULL.

    >>> spark.range(1).select(match_key(F.lit(" RENÉE  O’Varra"))).first()[0]
    "renée o'varra"
    """
    return _call_function(SparkSession.active(), "match_key", as_column(col))


def loose_key(col: Column | str) -> Column:
    """Return a key for candidate pairs to review: `match_key`, reduced to letters and digits.

    The key ignores optional marks, spaces, punctuation and symbols.

    >>> spark.range(1).select(loose_key(F.lit("Renée O’Varra"))).first()[0]
    'reneeovarra'
    """
    return _call_function(SparkSession.active(), "loose_key", as_column(col))


def tokenize_key(key: Column) -> Column:
    """Return the words of the match key `key`, folded as in `loose_key` and joined by spaces."""
    return _call_function(SparkSession.active(), "tokenize_key", key)


def register_functions(spark: SparkSession) -> None:
    """Register `normalize` and the three name functions as SQL functions of `spark`.

    >>> register_functions(spark)
    >>> spark.sql("SELECT match_key('Strauß')").first()[0]
    'strauss'
    """
    for name in ("normalize", *KEYS):
        if name == "normalize" and _is_built_in(spark, name):
            continue
        if _supports_jvm_route(spark) and not _is_python_route_forced(spark):
            # The probe is deferred to the first call, so that it adds no start-up time.
            with contextlib.suppress(*jvm.INTERNAL_API_ERRORS):
                jvm.register_function(spark, name, partial(_call_from_sql, spark, name))
                continue
        spark.udf.register(name, udf.build_udf(name, spark.version))


def get_route(spark: SparkSession, name: str) -> Route:
    """Return the route by which `spark` runs the function `name`."""
    session_routes = _route_cache.setdefault(spark, {})
    if jvm.is_classic(spark) and _is_python_route_forced(spark):
        return "python"
    if name not in session_routes:
        if name == "normalize" and _is_built_in(spark, name):
            session_routes[name] = "built-in"
        elif (
            _supports_jvm_route(spark)
            and "python" not in session_routes.values()
            and _passes_probe(name)
        ):
            session_routes[name] = "jvm"
        else:
            session_routes[name] = "python"
    return session_routes[name]


def _supports_jvm_route(spark: SparkSession) -> bool:
    return jvm.is_classic(spark) and parse_version(spark.version) >= (4,)


def _is_python_route_forced(spark: SparkSession) -> bool:
    configured_route = spark.conf.get(_ROUTE_SETTING, "auto")
    if configured_route not in ("auto", "python"):
        raise ValueError(f"{_ROUTE_SETTING} must be 'auto' or 'python', not {configured_route!r}.")
    return configured_route == "python"


def _passes_probe(name: str) -> bool:
    try:
        jvm.probe_function(name)
    except Exception as error:
        logging.getLogger("sparknames").warning(
            "This Spark's internals differ from those that sparknames supports (%s). Its functions "
            "will run as Python UDFs, which are slower and use Unicode 17 on any Spark. To choose "
            "UDFs without this warning, set %s to 'python'.",
            str(error).partition("\n")[0][:200],
            _ROUTE_SETTING,
        )
        return False
    return True


def _is_built_in(spark: SparkSession, name: str) -> bool:
    if jvm.is_classic(spark):
        with contextlib.suppress(*jvm.INTERNAL_API_ERRORS):
            return jvm.is_built_in(name)  # Much faster than a session's first query.
    return bool(spark.sql(f"SHOW SYSTEM FUNCTIONS LIKE '{name}'").collect())


def _call_function(spark: SparkSession, name: str, text: Column, *form: Column | str) -> Column:
    match get_route(spark, name):
        case "built-in":
            return F.call_function(name, text, *map(F.lit, form))
        case "jvm":
            return jvm.call_function(name, text, *form)
        case "python":
            return udf.call_function(name, spark.version, text, *form)


def _call_from_sql(
    spark: SparkSession, name: str, arguments: list[Column], named_arguments: dict[str, Column]
) -> Column:
    # An exception raised in this callback would reach the user as a py4j stack trace.
    try:
        text, *form = bind_arguments(name, arguments, named_arguments)
        default_form = [F.lit(FORMS[0])] if name == "normalize" else []
        return _call_function(spark, name, text, *(form or default_form))
    except (TypeError, ValueError) as error:
        return F.raise_error(F.lit(str(error)))
