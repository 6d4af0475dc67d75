from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from accounts.access import SignedInRequest
from accounts.models import User
from jobs.access import job_to_read, may_control
from jobs.models import Job
from jobs.waiting import hold_up


def job_context(user: User, job: Job | None) -> dict[str, Any]:
    """What `jobs/status.html` needs; nothing once the job is done."""
    if job is None or job.state == Job.State.DONE:
        return {}
    return {
        "job": job,
        "may_control_job": may_control(user, job),
        "hold_up": job.is_active and hold_up(job),
    }


@require_safe
def progress(request: SignedInRequest, job_id: UUID) -> HttpResponse:
    job = job_to_read(request.user, job_id)
    if not job.is_active:
        return HttpResponseClientRefresh()
    return render(request, "jobs/progress.html", job_context(request.user, job))


@require_POST
def control(request: SignedInRequest, job_id: UUID, action: Callable[[Job], None]) -> HttpResponse:
    job = job_to_read(request.user, job_id)
    if not may_control(request.user, job):
        raise PermissionDenied("Assistants can read a course but cannot change it.")
    action(job)
    return HttpResponseClientRefresh()
