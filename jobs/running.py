"""A worker's side of a job: claim it, report on it, and finish it exactly once."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now

from jobs.models import Job
from jobs.ticker import start_ticking

logger = logging.getLogger(__name__)
State = Job.State

REPORT_EVERY_SECONDS = 0.2


class JobError(Exception):
    """A failure whose message is meant for the person who started the job."""


class JobTakenAwayError(Exception):
    """The job was cancelled, deleted or given to another worker."""


class Attempt:
    """One worker's hold on a job."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._reported_at = 0.0

    def update(self, **fields: Any) -> bool:
        """Write to the job's row, and say whether this attempt still holds it."""
        held = Job.objects.filter(pk=self.job.pk, state=State.RUNNING, attempt=self.job.attempt)
        return bool(held.update(heartbeat_at=Now(), **fields))

    def report(self, progress: float, step: str) -> None:
        """Record progress. Raises to end the work once the job is no longer wanted."""
        if time.monotonic() - self._reported_at < REPORT_EVERY_SECONDS:
            return
        if not self.update(progress=progress, step=step):
            raise JobTakenAwayError
        self._reported_at = time.monotonic()

    @contextmanager
    def storing(self, *, final: bool) -> Iterator[None]:
        """A transaction that happens only while the job is held; a final one also ends the job."""
        done = {"state": State.DONE, "progress": 1, "finished_at": Now()} if final else {}
        with transaction.atomic():
            # This locks the row, so that a cancel comes wholly before or after the writes.
            if not self.update():
                raise JobTakenAwayError
            yield
            self.update(**done)


def claim(job_id: str) -> Attempt | None:
    """Only the worker whose UPDATE changes the row goes on, so a repeated message does nothing."""
    with transaction.atomic():
        claimed = Job.objects.filter(pk=job_id, state=State.QUEUED).update(
            state=State.RUNNING, attempt=F("attempt") + 1, heartbeat_at=Now()
        )
        return Attempt(Job.objects.get(pk=job_id)) if claimed else None


def run_job(job_id: str, work: Callable[[Attempt], None]) -> None:
    """Do a job's work, which ends by writing its result in `attempt.storing(final=True)`."""
    attempt = claim(job_id)
    if attempt is None:
        return
    heartbeat = start_ticking(attempt.update)
    try:
        work(attempt)
    except JobTakenAwayError:
        logger.info("Job %s is no longer wanted", job_id)
    except Exception as error:
        if not isinstance(error, JobError):
            logger.exception("Job %s failed", job_id)
        attempt.update(state=State.FAILED, error=_reason(error, job_id), finished_at=Now())
    finally:
        heartbeat.set()


def _reason(error: Exception, job_id: str) -> str:
    if isinstance(error, JobError):
        return str(error)
    if isinstance(error, MemoryError):
        return "The computer ran out of memory."
    return (
        f"Scorewright hit an unexpected fault ({type(error).__name__}). "
        f"The server's log has the details under job {job_id}."
    )
