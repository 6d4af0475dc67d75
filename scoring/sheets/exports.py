"""Exports of other programs that have no reader, and must not pass for a plain spreadsheet."""

import re
from itertools import islice

from .answer_sheet import SheetError

_ROWS_SEARCHED = 20
# Matched against a row's cells in lower case, joined by tabs.
_SIGNATURES = {
    "ZipGrade's full format": r"\tstu1\t(?:pri)?key1\t",
    "Gradescope": r"student response\(s\)\t",
    "Canvas": r"\titemid\titemtype\t|\t\d{3,}: [^\t]+\t\d+(?:[.,]\d+)?\t",
    "Moodle": r"(?:\t\w+\. ?\d+ ?/\d+[.,]\d+){2}|\tresponse 1\tright answer 1\t",
    "Blackboard": r"\tauto score(?: 1)?\t",
    "Brightspace": r"\tanswer match\t",
    "Google Forms": r" \[score\]\t",
    "Microsoft Forms": r"\tpoints - [^\t]+\tfeedback - ",
    "R/exams": r"\tcheck\.1\t",
    "Auto Multiple Choice": r"\tticked:|\ta:\w+\t",
}


def refuse_known_exports(rows: list[list[str]]) -> None:
    for row in islice(filter(any, rows), _ROWS_SEARCHED):
        line = "\t".join(["", *map(str.strip, row), ""]).lower()
        for source, signature in _SIGNATURES.items():
            if re.search(signature, line):
                raise SheetError(
                    f"This looks like an export from {source}, which Scorewright cannot read. "
                    "Copy it into a sheet with one row for each student and one column for each "
                    "question, holding 1 and 0, or letters with a KEY row."
                )
