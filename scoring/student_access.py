"""Who may see a student's results: the holder of their link, and their course's staff.

A link carries its code after the #, which browsers never send. The code then travels in a
cookie, so it appears in no address, log or referrer.
"""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import F, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from accounts.access import visible_courses
from accounts.models import Student, User
from scoring.models import Grade
from scoring.student_account import Account

COOKIE = "results"


class NoLinkError(Exception):
    """The visitor holds no working link to this student's results, if there is such a student."""


@dataclass(frozen=True)
class Visit:
    student: Student
    previewing: bool  # as staff, and not as the student


def visit_to(request: HttpRequest, student_id: int) -> Visit:
    students = Student.objects.filter(pk=student_id).select_related("course")
    code = request.COOKIES.get(COOKIE, "")
    if code.isalnum() and (student := students.filter(links__code=code).first()):
        return Visit(student, previewing=False)
    if isinstance(request.user, User) and (
        student := students.filter(course__in=visible_courses(request.user)).first()
    ):
        return Visit(student, previewing=True)
    raise NoLinkError


def current_grades(student: Student) -> QuerySet[Grade]:
    """A sheet that turned out to be someone else's is withheld at once, before the next release."""
    own = student.grades.filter(score__sheet__student=student, score__sheet__left_out=False)
    return own.filter(release__exam__release=F("release")).select_related("release__exam")


def account_of(student: Student, exam_id: UUID) -> Account:
    related = "release__fit__key", "score__analysis", "score__sheet", "score__version"
    grades = current_grades(student).select_related(*related)
    grade = get_object_or_404(
        grades.defer(
            "release__fit__misplaced", "release__exam__absent", "score__analysis__group_reports"
        ),
        release__exam=exam_id,
    )
    return Account(grade.release.exam, grade)
