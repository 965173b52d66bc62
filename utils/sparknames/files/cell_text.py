"""Convert the value of an Excel cell to text, according to its number format."""

import contextlib
import datetime
import operator
import re
from decimal import Decimal
from functools import lru_cache
from typing import Any

from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils.datetime import WINDOWS_EPOCH, from_excel, to_excel
from openpyxl.utils.escape import unescape

# Quoted text, [a condition, colour or locale], an escaped, padding or fill character, or any other.
_FORMAT_TOKEN_PATTERN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|.', re.DOTALL)
_CONDITION_PATTERN = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?\d+(?:\.\d*)?)\]")
_FRACTIONAL_SECONDS_PATTERN = re.compile(r"(?i)(s\]?)\\?[.,]0+")
_PLACEHOLDER_PATTERN = re.compile(r"[0#?@]|general")
_COMPARISON_OPERATORS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
# Thai for day, month, year, hour, minute and second. b is the Buddhist year.
_DATE_LETTERS = str.maketrans("\u0e27\u0e14\u0e1b\u0e0a\u0e19\u0e17b", "dmyhmsy")

# The built-in East Asian and Thai date and time formats. A file refers to them only by numFmtId,
# which openpyxl maps to General. See numFmt in ECMA-376, part 1.
REGIONAL_FORMATS = dict.fromkeys([*range(27, 37), *range(50, 59), *range(71, 82)], "yyyy-mm-dd")
REGIONAL_FORMATS[79] = "[h]:mm:ss"


def format_cell_value(
    value: object, number_format: str = "General", epoch: datetime.datetime = WINDOWS_EPOCH
) -> str:
    r"""Return the text of a cell's `value`. A date is stored as the number of days since `epoch`.

    >>> format_cell_value(17), format_cell_value(0.1 + 0.2), format_cell_value("a_x000D_b")
    ('17', '0.3', 'a\rb')
    >>> format_cell_value(17, "00000"), format_cell_value(12345678, r"00000\-0000")
    ('00017', '01234-5678')
    >>> format_cell_value(46082, "dd/mm/yyyy")
    '2026-03-01'
    """
    if isinstance(value, str):
        # Excel stores a UTF-16 code unit that XML cannot hold as _xHHHH_:
        # https://github.com/exceljs/exceljs/pull/584
        if "_x" in value:
            return unescape(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and _is_date_format(number_format):
        with contextlib.suppress(OverflowError, ValueError):  # Out of range for a date.
            value = from_excel(value, epoch, timedelta=is_timedelta_format(number_format))
    if isinstance(value, int | float):
        if (
            value % 1 == 0
            and _parse_format_sections(number_format)
            and (identifier := _format_as_identifier(int(value), number_format))
        ):
            return identifier
        if value % 1 == 0 and abs(value) < 2**53:
            return str(int(value))
        # Past 15 digits a float holds binary rounding noise, which Excel does not show.
        return format(Decimal(f"{value:.15g}"), "f")
    if isinstance(value, datetime.timedelta):
        seconds = round(abs(value.total_seconds()))
        sign = "-" if value.days < 0 else ""
        return f"{sign}{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    if isinstance(value, datetime.datetime) and value.time() == datetime.time.min:
        return str(value.date())
    return "" if value is None else str(value)


def to_serial_number(value: Any, number_format: str, epoch: datetime.datetime) -> float:
    """Return the serial number of `value` in the 1900 date system, converting from `epoch`.

    >>> to_serial_number(44620, "dd/mm/yyyy", datetime.datetime(1904, 1, 1))
    46082.0
    """
    if not isinstance(value, int | float):
        return to_excel(value)
    has_date_part = value >= 1 and _is_date_format(number_format)
    offset_days = (
        (epoch - WINDOWS_EPOCH).days
        if has_date_part and not is_timedelta_format(number_format)
        else 0
    )
    return float(value + offset_days)


@lru_cache
def _is_date_format(number_format: str) -> bool:
    """Whether it formats a date or time. Digit placeholders outrank date letters in a unit.

    >>> _is_date_format("#,##0 USD"), _is_date_format("mm:ss.00")
    (False, True)
    """
    translated = _FRACTIONAL_SECONDS_PATTERN.sub(r"\1", number_format.translate(_DATE_LETTERS))
    format_codes = "".join(
        token for token in _FORMAT_TOKEN_PATTERN.findall(translated) if len(token) == 1
    )
    first_section = format_codes.partition(";")[0].lower()
    is_numeric = _PLACEHOLDER_PATTERN.search(first_section) and "yy" not in first_section
    return not is_numeric and is_date_format(translated)


def _format_as_identifier(number: int, number_format: str) -> str | None:
    """Format `number` as Excel does if `number_format` is for an identifier, else return None.

    Postcodes and phone numbers are identifiers. A format has up to three numeric sections. They
    apply to positive, negative and zero values, unless they state their own conditions, as in
    [<=99999]00000;00000-0000.
    """
    matching_templates = (
        template
        for operators, bound, template in _parse_format_sections(number_format)
        if any(_COMPARISON_OPERATORS[symbol](number, bound) for symbol in operators)
    )
    template = next(matching_templates, None)
    if not template:
        return None
    placeholder_indexes = [index for index, token in enumerate(template) if token in ("0", "#")]
    digits, output_parts = str(abs(number)), [token[1:] for token in template]
    for index in reversed(placeholder_indexes):
        # The leftmost placeholder receives all remaining digits.
        digit_count = len(digits) if index == placeholder_indexes[0] else 1
        output_parts[index], digits = (
            digits[-digit_count:] or template[index].strip("#"),
            digits[:-digit_count],
        )
    text = "".join(output_parts)
    return "-" + text if number < 0 and not text.startswith(("-", "(")) else text


@lru_cache
def _parse_format_sections(number_format: str) -> list[tuple[str, float, list[str]]]:
    """Return (operators, bound, digit template) per section, or [] if none has a template."""
    sections: list[list[str]] = [[]]
    for token in _FORMAT_TOKEN_PATTERN.findall(number_format):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    sections = [tokens for tokens in sections[:3] if "@" not in tokens]
    default_conditions = {2: [">=", "<=>"], 3: [">", "<", "<=>"]}.get(len(sections), ["<=>"])
    parsed_sections = []
    for tokens, default_operators in zip(sections, default_conditions, strict=False):
        condition = next(filter(None, map(_CONDITION_PATTERN.fullmatch, tokens)), None)
        operators, bound = condition.groups() if condition else (default_operators, "0")
        parsed_sections.append((operators, float(bound), _parse_digit_template(tokens)))
    return parsed_sections if any(template for *_, template in parsed_sections) else []


def _parse_digit_template(tokens: list[str]) -> list[str]:
    """Return the placeholders 0 and #, and literals with a backslash prefix.

    The result is empty for the format of an amount, such as # ##0.
    """
    template = []
    for token in tokens:
        if token in ("0", "#") or token[0] == "\\":
            template.append(token)
        elif token in ".,%?/Ee":  # Decimals, thousands, percent, fractions, exponents and General.
            return []
        elif token[0] not in "[_*":
            template.append("\\" + token.strip('"'))
    digit_pattern = "".join(token if token in ("0", "#") else "-" for token in template).strip("-")
    return [] if re.fullmatch(r"#*|[#-]*0", digit_pattern) else template
