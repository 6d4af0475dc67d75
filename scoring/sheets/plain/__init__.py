"""The plain spreadsheet: a row for each student and a column for each question."""

from .reader import read_plain

__all__ = ["read_plain"]
