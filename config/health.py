from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse

from jobs.presence import unserved_queues


@login_not_required
def livez(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"web": "up"})


@login_not_required
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        unserved = unserved_queues()
    except DatabaseError:
        return JsonResponse({"database": "down"}, status=503)
    if unserved:
        return JsonResponse({"database": "up", "worker": "down"}, status=503)
    return JsonResponse({"database": "up", "worker": "up"})
