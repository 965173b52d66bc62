"""The primitives of the keys: operations of `java.lang.String` and ICU4J."""

from collections.abc import Callable

from pyspark.sql import Column
from pyspark.sql import functions as F

from sparknames.backends.jvm.calls import build_lambda_function
from sparknames.backends.jvm.catalyst import (
    Expression,
    cache_per_jvm,
    create_instance,
    get_java_class,
    get_or_create,
    invoke_method,
    invoke_static,
    to_column,
    to_expression,
    to_object_literal,
)
from sparknames.keys.characters import CharSet

_STRING = "java.lang.String"
_UTF8 = "org.apache.spark.unsafe.types.UTF8String"
_NORMALIZER = "com.ibm.icu.text.Normalizer2"
_UNICODE_SET = "com.ibm.icu.text.UnicodeSet"
_SPANNER = "com.ibm.icu.text.UnicodeSetSpanner"


@cache_per_jvm
def _to_unicode_set(characters: CharSet) -> Expression:
    """Return an expression for `characters` as an ICU `UnicodeSet`.

    Use it only inside `compile_function`: a `UnicodeSet` is not serializable, and there only clones
    of the expression are evaluated.
    """
    # Pass the bounds as an array, which prints as its address. A pattern string would add pages to
    # every error message.
    bounds_text = "".join(
        chr(code_point) for code_range in characters.ranges for code_point in code_range
    )
    bounds = get_java_class("java.lang.StringBuilder")(bounds_text).codePoints().toArray()
    frozen_set = invoke_method(
        create_instance(_UNICODE_SET, to_object_literal(bounds, "[I")), "freeze", _UNICODE_SET
    )
    holder_class = "java.util.concurrent.atomic.AtomicReference"
    return get_or_create(
        frozen_set,
        _UNICODE_SET,
        to_object_literal(get_java_class(holder_class)(), holder_class),
        "getAndSet",
    )


def _get_normalizer(form: str) -> Expression:
    return invoke_static(_NORMALIZER, f"get{form}Instance", _NORMALIZER)


class JavaText:
    """A Column of Java strings, which avoids the UTF-8 conversions of each Spark function."""

    TYPE = _STRING

    def __init__(self, column: Column) -> None:
        self.column = column
        self._expression = to_expression(column)

    @staticmethod
    def decode(text: Column) -> "JavaText":
        return JavaText(to_column(invoke_method(to_expression(text), "toString", _STRING)))

    def encode(self) -> Column:
        return to_column(invoke_static(_UTF8, "fromString", "String", self._expression))

    def _invoke_transform(
        self, target: Expression, method: str, *arguments: Expression
    ) -> "JavaText":
        return JavaText(
            to_column(invoke_method(target, method, _STRING, self._expression, *arguments))
        )

    def _invoke_predicate(self, target: Expression, method: str) -> Column:
        return to_column(invoke_method(target, method, "Boolean", self._expression))

    def has_any(self, characters: CharSet) -> Column:
        return self._invoke_predicate(_to_unicode_set(characters), "containsSome")

    def has_only(self, characters: CharSet) -> Column:
        return self._invoke_predicate(_to_unicode_set(characters), "containsAll")

    def contains(self, substring: str) -> Column:
        return to_column(
            invoke_method(
                self._expression, "contains", "Boolean", to_object_literal(substring, _STRING)
            )
        )

    def is_normalized(self, form: str) -> Column:
        return self._invoke_predicate(_get_normalizer(form), "isNormalized")

    def normalize(self, form: str, excluded: CharSet | None = None) -> "JavaText":
        """Normalize to `form`: one of the four normalization forms, or "NFKCCasefold"."""
        normalizer = _get_normalizer(form)
        if excluded:
            normalizer = create_instance(
                "com.ibm.icu.text.FilteredNormalizer2", normalizer, _to_unicode_set(~excluded)
            )
        return self._invoke_transform(normalizer, "normalize")

    def replace_characters(
        self, characters: CharSet, replacement: str, collapse_runs: bool
    ) -> "JavaText":
        enum_class = f"{_SPANNER}$CountMethod"
        count_method = get_java_class(enum_class).valueOf(
            "WHOLE_SPAN" if collapse_runs else "MIN_ELEMENTS"
        )
        spanner = create_instance(_SPANNER, _to_unicode_set(characters))
        return self._invoke_transform(
            spanner,
            "replaceFrom",
            to_object_literal(replacement, _STRING),
            to_object_literal(count_method, enum_class),
        )

    def replace_pattern(self, pattern: str, replacement: str) -> "JavaText":
        package = "java.util.regex."
        compiled_pattern = to_object_literal(
            get_java_class(f"{package}Pattern").compile(pattern), f"{package}Pattern"
        )
        matcher = invoke_method(compiled_pattern, "matcher", f"{package}Matcher", self._expression)
        return JavaText(
            to_column(
                invoke_method(
                    matcher, "replaceAll", _STRING, to_object_literal(replacement, _STRING)
                )
            )
        )

    def replace_substring(self, old: str, new: str) -> "JavaText":
        literals = (to_object_literal(text, _STRING) for text in (old, new))
        return JavaText(to_column(invoke_method(self._expression, "replace", _STRING, *literals)))

    def to_lowercase(self) -> "JavaText":
        """Convert to lower case. Unlike Spark's `lower`, this ignores locale and settings."""
        locale = to_object_literal(get_java_class("java.util.Locale").ROOT, "java.util.Locale")
        return JavaText(to_column(invoke_method(self._expression, "toLowerCase", _STRING, locale)))

    def select_if(self, condition: Column, otherwise: "JavaText") -> "JavaText":
        return JavaText(F.when(condition, self.column).otherwise(otherwise.column))

    def trim(self) -> "JavaText":
        return JavaText(to_column(invoke_method(self._expression, "trim", _STRING)))

    def bind_variable(self, body: "Callable[[JavaText], Column]") -> Column:
        """Return `body` of this text, which is evaluated once however often `body` uses it."""
        return build_lambda_function(lambda variable: body(JavaText(variable)))(self.column)


def is_ascii(text: Column) -> Column:
    return to_column(invoke_method(to_expression(text), "isFullAscii", "Boolean"))
