from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views import defaults


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Tell someone who pasted too much what to do instead."""
    if isinstance(exception, RequestDataTooBig):
        page = render_to_string("413.html", {"limit": settings.DATA_UPLOAD_MAX_MEMORY_SIZE})
        return HttpResponse(page, status=413)
    return defaults.bad_request(request, exception)
