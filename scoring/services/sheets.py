"""Storing an exam's sheets, one row each, and reading them back as arrays."""

import re
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from accounts.courses import enrol
from scoring.models import Exam, OriginalFile, Question, Sheet
from scoring.sheets import NO_CHOICE, AnswerSheet, CellState, Responses, read_sheet
from scoring.sheets.vocabulary import folded

CHOICE, STATE, POINTS = "<i2", "u1", "<f4"


def read_original(exam: Exam) -> AnswerSheet:
    files = {file.role: bytes(file.content) for file in exam.upload.files.all()}
    return read_sheet(files[OriginalFile.Role.SHEET], files.get(OriginalFile.Role.KEY))


def store_sheets(exam: Exam, answers: AnswerSheet) -> None:
    """Create the questions, the first key and the sheets. Call this inside a transaction."""
    questions = Question.objects.bulk_create(
        Question(exam=exam, number=number, label=question.label, options=question.options)
        for number, question in enumerate(answers.questions, 1)
    )
    exam.keys.create(
        number=1,
        entries={
            str(stored.pk): {"accepted": read.accepted, "full_points": read.full_points}
            for stored, read in zip(questions, answers.questions, strict=True)
        },
        reason="As uploaded",
        author=exam.upload.sender,
    )
    version = exam.versions.create(question_ids=[question.pk for question in questions])
    student_ids = _enrol_unambiguous(exam, answers)
    responses = answers.responses
    choices, states = responses.choices.astype(CHOICE), responses.states.astype(STATE)
    points = None if responses.points is None else responses.points.astype(POINTS)
    Sheet.objects.bulk_create(
        (
            Sheet(
                exam_id=exam.pk,
                version_id=version.pk,
                student_id=student_ids.get(identifier),
                identifier=identifier,
                name=answers.names[j],
                group=answers.groups[j],
                identifier_key=sort_key(identifier),
                name_key=sort_key(answers.names[j]),
                file_row=answers.rows[j],
                choices=choices[j].tobytes(),
                states=states[j].tobytes(),
                points=None if points is None else points[j].tobytes(),
            )
            for j, identifier in enumerate(answers.identifiers)
        ),
        batch_size=2000,
    )


def load_responses(exam: Exam, questions: list[Question]) -> tuple[list[int], Responses]:
    """The sheets' ids, and their cells with every version's columns put in the master order."""
    rows = exam.sheets.order_by("pk").values_list("pk", "version", "choices", "states", "points")
    ids, version_ids, *packed = zip(*rows, strict=True)
    shape = len(ids), len(questions)
    choices = np.full(shape, NO_CHOICE, np.int16)
    states = np.full(shape, CellState.NOT_SHOWN, np.uint8)
    points = np.full(shape, np.nan, np.float32) if any(packed[2]) else None
    targets: list[NDArray[Any] | None] = [choices, states, points]

    position = {question.pk: i for i, question in enumerate(questions)}
    for version in exam.versions.all():
        students = np.flatnonzero(np.equal(version_ids, version.pk))
        columns = np.array([position[pk] for pk in version.question_ids])
        for target, cells, dtype in zip(targets, packed, (CHOICE, STATE, POINTS), strict=True):
            if target is not None:
                values = np.frombuffer(b"".join(cells[j] for j in students), dtype)
                target[np.ix_(students, columns)] = values.reshape(-1, len(columns))
    return list(ids), Responses(choices, states, points)


def sort_key(text: str) -> str:
    """Orders text as people do: Émile with the Es, and 2 before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), folded(text))


def _enrol_unambiguous(exam: Exam, answers: AnswerSheet) -> dict[str, int]:
    """A sheet is tied to a student only by a real identifier that no other sheet carries."""
    uses = Counter(answers.identifiers)
    names = {
        identifier: name
        for identifier, name, real in zip(
            answers.identifiers, answers.names, answers.identified, strict=True
        )
        if real and uses[identifier] == 1
    }
    return {key: pk for key, pk in enrol(exam.course, names).items() if key in names}
