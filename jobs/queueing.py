"""Putting jobs on a queue, taking them off, and bringing back those whose worker died."""

import logging
from datetime import timedelta
from functools import partial
from typing import Any

from celery import current_app
from django.db import transaction
from django.db.models import F, Q
from django.db.models.functions import Now
from kombu.exceptions import OperationalError

from accounts.models import Course, User
from jobs.models import Job

logger = logging.getLogger(__name__)
State = Job.State

SILENT_TOO_LONG = timedelta(seconds=15)
RESEND_AFTER = timedelta(seconds=30)
MAX_INTERRUPTIONS = 2
INTERRUPTED_TOO_OFTEN = (
    "The worker stopped three times while doing this. The computer may be short of memory."
)


def submit(task: str, *, queue: str, owner: User, course: Course | None, **arguments: Any) -> Job:
    job = Job.objects.create(
        task=task, queue=queue, owner=owner, course=course, arguments=arguments
    )
    transaction.on_commit(partial(send, job))
    return job


def submit_child(parent: Job, task: str, **arguments: Any) -> Job:
    """Queue a part of `parent`'s work, for whichever worker of the same queue is free."""
    job = submit(task, queue=parent.queue, owner=parent.owner, course=parent.course, **arguments)
    job.parent = parent
    job.save(update_fields=["parent"])
    return job


def send(job: Job) -> None:
    """Tell a worker about a job. If the broker is down, `recover` sends it later."""
    try:
        current_app.send_task(job.task, args=[str(job.pk)], queue=job.queue)
    except (OperationalError, OSError) as error:
        logger.warning("Job %s waits for the broker: %s", job.pk, error)
    else:
        Job.objects.filter(pk=job.pk).update(sent_at=Now())


def cancel(job: Job) -> None:
    """The worker notices at its next report, and from now on cannot store a result."""
    Job.objects.filter(pk=job.pk, state__in=Job.ACTIVE).update(
        state=State.CANCELLED, finished_at=Now()
    )


def retry(job: Job) -> None:
    stopped = Job.objects.filter(pk=job.pk, state__in=[State.FAILED, State.CANCELLED])
    if stopped.update(
        state=State.QUEUED, interruptions=0, progress=0, step="", error="", sent_at=None
    ):
        transaction.on_commit(partial(send, job))


def recover(queue: str, *, resend_after: timedelta = RESEND_AFTER) -> None:
    """Requeue jobs whose worker fell silent, and resend those whose message may be lost."""
    jobs = Job.objects.filter(queue=queue)
    silent = jobs.filter(state=State.RUNNING, heartbeat_at__lt=Now() - SILENT_TOO_LONG)
    if silent.exists():
        silent.filter(interruptions__gte=MAX_INTERRUPTIONS).update(
            state=State.FAILED, error=INTERRUPTED_TOO_OFTEN, finished_at=Now()
        )
        silent.update(
            state=State.QUEUED, interruptions=F("interruptions") + 1, progress=0, sent_at=None
        )
    overdue = Q(sent_at=None) | Q(sent_at__lte=Now() - resend_after)
    for job in jobs.filter(overdue, state=State.QUEUED).order_by("created_at"):
        send(job)
