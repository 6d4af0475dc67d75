from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from accounts.access import SignedInRequest
from scoring import sheets
from scoring.access import current_fit, exam_to_read, original_files
from scoring.score_table import HEADER, rounded
from scoring.views.attachments import attachment, table_attachment


@require_safe
def scores(request: SignedInRequest, exam_id: UUID, extension: str) -> HttpResponse:
    exam = exam_to_read(request.user, exam_id)
    fit = current_fit(exam)
    header = (*HEADER, "points", "possible") if fit.has_own_points else HEADER
    rows = fit.scores.order_by("sheet").values_list("sheet__identifier", "sheet__name", *header[2:])
    return table_attachment(header, rounded(rows), name=f"{exam} scores", extension=extension)


@require_safe
def original(request: SignedInRequest, exam_id: UUID, file_id: int) -> HttpResponse:
    file = get_object_or_404(original_files(exam_to_read(request.user, exam_id)), pk=file_id)
    return attachment(bytes(file.content), file.name)


@require_safe
def template(request: SignedInRequest) -> HttpResponse:
    return attachment(sheets.template(), "answer-sheet-template.csv", "text/csv; charset=utf-8")
