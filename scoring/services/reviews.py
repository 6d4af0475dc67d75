"""Students' requests for a second look at a question."""

from itertools import groupby
from typing import Any

from django.db.models import QuerySet

from accounts.models import Student
from scoring.models import Exam, ReviewRequest
from scoring.student_account import Line


def ask_for_review(student: Student, line: Line, *, message: str) -> None:
    """A student asks once about each question, so a second click changes nothing."""
    ReviewRequest.objects.get_or_create(
        student=student,
        question_id=line.question_id,
        defaults={"label": line.label, "message": message},
    )


def requests_about(exam: Exam) -> QuerySet[ReviewRequest]:
    return ReviewRequest.objects.filter(question__exam=exam)


def group_requests(exam: Exam) -> list[dict[str, Any]]:
    """By question, those with the most unanswered requests first."""
    requests = (
        requests_about(exam)
        .select_related("question", "student")
        .order_by("question__number", "pk")
    )
    groups: list[dict[str, Any]] = []
    for question, grouped in groupby(requests, lambda request: request.question):
        listed = list(grouped)
        groups.append(
            {
                "question": question,
                "requests": listed,
                "open": sum(not each.reply for each in listed),
            }
        )
    return sorted(groups, key=lambda group: -group["open"])
