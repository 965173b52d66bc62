"""Detect data quality problems in the text columns of a table."""

from sparknames.auditing.report import audit, problems

__all__ = ["audit", "problems"]
