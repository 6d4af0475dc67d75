from collections.abc import Iterable, Sequence
from typing import Any

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header

from scoring.sheets import write_csv, write_xlsx

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def attachment(
    content: bytes, name: str, content_type: str = "application/octet-stream"
) -> HttpResponse:
    name = "".join(c if c.isprintable() and c not in "/\\" else "-" for c in name)
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})


def table_attachment(
    header: Sequence[str], rows: Iterable[Sequence[Any]], *, name: str, extension: str
) -> HttpResponse:
    if extension == "xlsx":
        return attachment(write_xlsx(header, rows, title=name), f"{name}.xlsx", XLSX)
    if extension == "csv":
        content = write_csv(header, rows, for_spreadsheet=True)
        return attachment(content, f"{name}.csv", "text/csv; charset=utf-8")
    raise Http404
