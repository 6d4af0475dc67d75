"""What the reader understood of a file, in a form that is stored and shown before confirming."""

from typing import TypedDict

import numpy as np

from scoring.sheets import NO_CHOICE, AnswerSheet, CellState, mark

STUDENTS_SHOWN = 6
QUESTIONS_SHOWN = 30


class PreviewRow(TypedDict):
    identifier: str
    name: str
    number_correct: int
    # The text of each cell, and whether it is right.
    cells: list[tuple[str, bool]]


class Preview(TypedDict):
    layout: str
    students: int
    omissions: int
    double_marks: int
    mean_correct: float
    # Each question's label and its key, which is empty where the file holds marks.
    key: list[tuple[str, str]]
    rows: list[PreviewRow]
    notes: list[str]


def describe(sheet: AnswerSheet) -> Preview:
    right = mark(sheet.questions, sheet.responses) == 1
    states = sheet.responses.states
    shown = range(min(len(sheet.questions), QUESTIONS_SHOWN))
    return Preview(
        layout=sheet.layout,
        students=len(right),
        omissions=int(np.count_nonzero(states == CellState.OMITTED)),
        double_marks=int(np.count_nonzero(states == CellState.DOUBLE_MARKED)),
        mean_correct=float(right.sum() / len(right)),
        key=[(question.label, " or ".join(question.accepted)) for question in sheet.questions],
        rows=[
            PreviewRow(
                identifier=sheet.identifiers[j],
                name=sheet.names[j],
                number_correct=int(right[j].sum()),
                cells=[(_cell_text(sheet, j, i), bool(right[j, i])) for i in shown],
            )
            for j in range(min(len(right), STUDENTS_SHOWN))
        ],
        notes=list(sheet.notes),
    )


def _cell_text(sheet: AnswerSheet, student: int, question: int) -> str:
    responses = sheet.responses
    choice, state = responses.choices[student, question], responses.states[student, question]
    if choice != NO_CHOICE:
        return sheet.questions[question].options[int(choice)]
    if state == CellState.ANSWERED and responses.points is not None:
        return f"{responses.points[student, question]:g}"
    return "✱" if state == CellState.DOUBLE_MARKED else "–"
