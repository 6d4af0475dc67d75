"""From an upload's files to an exam's questions and sheets."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from scoring.answers import Answers
from scoring.models import Exam, OriginalFile, Question, Sheet, Upload
from scoring.preview import Reading
from scoring.services.identities import find_students
from scoring.services.sheets import load_arrangement
from scoring.sheets import AnswerSheet, Decisions, Rule, SheetError, SheetQuestion, read_sheet
from scoring.sheets.gradebook import Person
from scoring.sheets.versions import Arrangement, align_late, widened
from scoring.sorting import sort_key

Role = OriginalFile.Role


def read_upload(files: Mapping[str, bytes], decisions: Decisions, exam: Exam | None) -> Reading:
    """Read the files as a new exam, or as more sheets for one that has its questions."""
    if exam is None or not exam.columns:
        sheet = read_sheet(files[Role.SHEET], files.get(Role.KEY), decisions)
        return Reading(sheet, Answers.of(sheet, files.get(Role.MAP)), np.arange(len(sheet.rows)))

    arrangement = load_arrangement(exam, exam.keys.latest())
    columns = [
        SheetQuestion(
            **column
            | {
                "options": tuple(column["options"]),
                "accepted": tuple(column["accepted"]),
                "rule": Rule.FILE,
            }
        )
        for column in exam.columns
    ]
    late = read_sheet(files[Role.SHEET], None, decisions, keyless=True)
    sheet, printing_of = align_late(late, columns, arrangement)
    options = [column.options for column in sheet.questions]
    answers = Answers(sheet.responses, options, printing_of, widened(arrangement, options))
    students = _not_yet_stored(exam, sheet)
    if not students:
        raise SheetError("This exam already has every sheet that is in the file.")
    return Reading(replace(sheet, full_points_guessed=False), answers, np.array(students))


def store_upload(upload: Upload, exam: Exam, reading: Reading) -> None:
    """Call this inside a transaction."""
    sheet, arrangement = reading.sheet, reading.answers.arrangement
    if exam.columns:
        questions = list(exam.questions.all())
        for question, read in zip(questions, arrangement.questions, strict=True):
            question.options = read.options
        Question.objects.bulk_update(questions, ["options"])
        for column, read in zip(exam.columns, sheet.questions, strict=True):
            column["options"] = read.options
    else:
        _create_questions(exam, arrangement, upload)
        exam.columns = [asdict(column) for column in sheet.questions]
        exam.pooled, exam.absent = arrangement.pooled, sheet.absent
    exam.save(update_fields=["columns", "pooled", "absent"])
    _create_sheets(exam, upload, reading)
    upload.state, upload.preview = Upload.State.IMPORTED, None
    upload.save(update_fields=["state", "preview"])


def _create_questions(exam: Exam, arrangement: Arrangement, upload: Upload) -> None:
    Question.objects.bulk_create(
        Question(exam=exam, number=number, label=read.label, options=read.options, text=read.text)
        for number, read in enumerate(arrangement.questions, 1)
    )
    entries: list[dict[str, Any]] = [
        {
            "accepted": read.accepted,
            "full_points": read.full_points,
            "rule": read.rule,
            "earlier": [],
        }
        for read in arrangement.questions
    ]
    exam.keys.create(number=1, entries=entries, change="As uploaded", author=upload.sender)
    for printing in arrangement.printings:
        exam.versions.create(**asdict(printing))


def _create_sheets(exam: Exam, upload: Upload, reading: Reading) -> None:
    sheet, rows = reading.sheet, reading.students.tolist()
    student_ids = find_students(exam.course, [_person(sheet, j) for j in rows])
    versions = np.array(exam.versions.values_list("pk", flat=True))[
        reading.answers.printing_of
    ].tolist()
    choices, states = (
        sheet.responses.choices.astype(Sheet.CHOICE),
        sheet.responses.states.astype(Sheet.STATE),
    )
    points = None if sheet.responses.points is None else sheet.responses.points.astype(Sheet.POINTS)
    extra = np.zeros((len(sheet.rows), 2)) if sheet.extra_points is None else sheet.extra_points
    earned, possible = np.nan_to_num(extra).astype(float).round(4).T.tolist()
    Sheet.objects.bulk_create(
        (
            Sheet(
                exam_id=exam.pk,
                upload_id=upload.pk,
                file_row=sheet.rows[j],
                read_identifier=sheet.identifiers[j],
                read_version_id=versions[j],
                student_id=student_id,
                version_id=versions[j],
                identifier=sheet.identifiers[j],
                identified=sheet.identified[j],
                name=sheet.names[j],
                identifier_key=sort_key(sheet.identifiers[j]),
                name_key=sort_key(sheet.names[j]),
                group=sheet.groups[j],
                choices=choices[j].tobytes(),
                states=states[j].tobytes(),
                points=None if points is None else points[j].tobytes(),
                extra_points=earned[j],
                extra_possible=possible[j],
            )
            for j, student_id in zip(rows, student_ids, strict=True)
        ),
        batch_size=2000,
    )


def _person(sheet: AnswerSheet, j: int) -> Person:
    others = tuple(column[j] for column in sheet.other_identifiers if column[j])
    identifier = sheet.identifiers[j] if sheet.identified[j] else ""
    email = next((text for text in (identifier, *others) if "@" in text), "")
    return Person(identifier, sheet.names[j], email, others)


def _not_yet_stored(exam: Exam, sheet: AnswerSheet) -> list[int]:
    """A row that differs from the student's stored sheet is added, for the teacher to choose."""

    def fingerprint(identifier: str, choices: bytes, points: bytes | None, extra: float) -> object:
        earned = np.nan_to_num(np.frombuffer(points or b"", Sheet.POINTS)) + 0.0
        return identifier, bytes(choices), earned.tobytes(), round(extra, 3)

    stored = exam.sheets.values_list("read_identifier", "choices", "points", "extra_points")
    known = {fingerprint(*row) for row in stored}  # type: ignore[arg-type]
    responses = sheet.responses
    return [
        j
        for j, identifier in enumerate(sheet.identifiers)
        if fingerprint(
            identifier,
            responses.choices[j].astype(Sheet.CHOICE).tobytes(),
            None
            if responses.points is None
            else responses.points[j].astype(Sheet.POINTS).tobytes(),
            0 if sheet.extra_points is None else float(np.nan_to_num(sheet.extra_points[j, 0])),
        )
        not in known
    ]
