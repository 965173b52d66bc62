"""Detect ids that a spreadsheet import or export has altered."""

from pyspark.sql import Column

# 4.10233E+15 from Excel, 4.10233e+15 from pandas and 4.10233E15 from Java. 4E15 can be a code.
_SCIENTIFIC_NOTATION = r"^-?[1-9](?:(?:[.,]\d+)?[Ee]\+|[.,]\d+E)\d{1,3}\z"

# Exporters write ="03301", =T("03301") or '03301 so that Excel keeps the leading zero.
_QUOTING = r"""(?s)^(?:=".*"|=T\(".*"\)|'\+?\d[\d ()./-]{2,})\z"""


def is_scientific_notation(text: Column) -> Column:
    # The comparison and the searches exclude most values faster than the pattern does.
    may_match = (text < ":") & (text.contains("E") | text.contains("e+"))
    return may_match & text.rlike(_SCIENTIFIC_NOTATION)


def is_quoted(text: Column) -> Column:
    return (text.startswith("=") | text.startswith("'")) & text.rlike(_QUOTING)
