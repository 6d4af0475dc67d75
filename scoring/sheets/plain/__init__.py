"""The plain spreadsheet: a row for each student and a column for each question."""

from .guessing import guess_columns
from .outline import Plan
from .reader import read_plain

__all__ = ["Plan", "guess_columns", "read_plain"]
