"""Erasing one student from a course: the one change that reaches back into what is stored."""

from django.db import connection, transaction

from accounts.audit import Kind, record
from accounts.models import Student, User
from scoring.models import Exam, OriginalFile, Sheet, Upload
from scoring.services.fitting import delete_exam, start_fit
from scoring.services.identities import as_person
from scoring.sheets.gradebook import Person, match_people

ERASED = "(erased)"


class ErasureError(Exception):
    """Nothing was erased; the message says why."""


@transaction.atomic
def erase_student(student: Student, *, user: User) -> None:
    """Classmates keep their released grades. Curves and totals, which identify nobody, stay."""
    course = student.course
    exams = list(course.exams.select_for_update().order_by("pk"))
    if waiting := course.uploads.filter(state=Upload.State.CONFIRMED).first():
        raise ErasureError(
            f"{waiting.exam} has a file that is not read yet, and may name this student. "
            "Let it finish scoring, or delete that exam."
        )
    # A file can name someone who has no sheet in it, and is kept byte for byte or not at all.
    course.uploads.filter(state=Upload.State.DRAFT).delete()
    OriginalFile.objects.filter(upload__course=course).delete()
    course.uploads.update(name="an erased file", decisions={}, preview=None, problem="")

    sat = set(student.sheets.values_list("exam", flat=True))
    names = [text for text in (student.identifier, student.email, student.name) if text]
    misread = Sheet.objects.filter(exam__course=course, read_identifier__in=names)
    misread.update(read_identifier=ERASED)
    person = as_person(student)
    student.delete()
    for exam in exams:
        _forget_absence(exam, person)
        if exam.pk not in sat:
            continue
        if exam.sheets.exists():
            start_fit(exam, user=user)
        else:
            delete_exam(exam, user=user)
    record(Kind.DELETION, "Erased one student, and the uploaded files", by=user, course=course)
    if connection.vendor == "sqlite":  # its log would keep the old pages for a while
        transaction.on_commit(
            lambda: connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
        )


def _forget_absence(exam: Exam, person: Person) -> None:
    matches = match_people([Person(*each) for each in exam.absent], [person])
    exam.absent = [each for each, match in zip(exam.absent, matches, strict=True) if not match]
    exam.save(update_fields=["absent"])
