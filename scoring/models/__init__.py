"""Data flows forward and nothing upstream is overwritten: file, sheets, key, fit, release."""

from .exams import Exam, KeyRevision, Question, Sheet, Version
from .releases import Grade, Release, Roster
from .results import Analysis, Fit, Score, Study
from .uploads import OriginalFile, Upload

__all__ = [
    "Analysis",
    "Exam",
    "Fit",
    "Grade",
    "KeyRevision",
    "OriginalFile",
    "Question",
    "Release",
    "Roster",
    "Score",
    "Sheet",
    "Study",
    "Upload",
    "Version",
]
