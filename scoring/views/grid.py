"""Every student against every question, with totals by topic."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_safe

from accounts.access import SignedInRequest
from scoring.access import exam_to_read, shown_analysis
from scoring.models import Analysis, Score
from scoring.question_rows import columns_by_topic
from scoring.views.attachments import table_attachment
from scoring.views.frame import analysis_context, exam_context

PAGE_SIZE = 50
# Joined here, because a template loop over 5,000 cells takes several times longer.
CELLS = {1: "<td>✓</td>", 0: '<td class="wrong">✗</td>', None: "<td></td>"}


@require_safe
def grid(request: SignedInRequest, exam_id: UUID) -> HttpResponse:
    exam = exam_to_read(request.user, exam_id)
    analysis = shown_analysis(exam, request.GET)
    page = Paginator(_students(analysis), PAGE_SIZE).get_page(request.GET.get("page"))
    rows = [
        (identifier, name, correct, totals, mark_safe("".join(map(CELLS.__getitem__, marks))))
        for identifier, name, correct, totals, marks in _rows(analysis, list(page))
    ]
    context = {
        **exam_context(request.user, exam, "questions"),
        **analysis_context(exam, analysis),
        "topics": list(columns_by_topic(analysis.questions).items()),
        "page": page,
        "rows": rows,
    }
    return render(request, "scoring/grid.html", context)


@require_safe
def download(request: SignedInRequest, exam_id: UUID, extension: str) -> HttpResponse:
    exam = exam_to_read(request.user, exam_id)
    analysis = shown_analysis(exam, request.GET)
    labels = (question.label for question in analysis.questions)
    header = ["student", "name", "number_correct", *columns_by_topic(analysis.questions), *labels]
    rows = (
        [*person, *totals, *marks]
        for *person, totals, marks in _rows(analysis, list(_students(analysis)))
    )
    return table_attachment(header, rows, name=f"{exam} by question", extension=extension)


def _students(analysis: Analysis) -> "QuerySet[Score, Any]":
    return analysis.scores.order_by("-score", "sheet").values_list(
        "sheet__identifier", "sheet__name", "number_correct", "packed_marks"
    )


def _rows(analysis: Analysis, students: list[Any]) -> Iterator[Any]:
    topics = list(columns_by_topic(analysis.questions).values())
    for *person, packed in students:
        marks = [(0, 1, None)[cell] for cell in bytes(packed)]
        yield *person, [sum(marks[i] or 0 for i in columns) for columns in topics], marks
