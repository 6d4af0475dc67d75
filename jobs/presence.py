"""Whether each queue has a living worker."""

from datetime import timedelta

from django.conf import settings
from django.db.models.functions import Now

from jobs.models import QueuePresence
from jobs.queueing import SILENT_TOO_LONG, recover
from jobs.ticker import start_ticking


def unserved_queues() -> set[str]:
    recent = QueuePresence.objects.filter(seen_at__gte=Now() - SILENT_TOO_LONG)
    return set(settings.JOB_QUEUES) - set(recent.values_list("queue", flat=True))


def mark_present(queue: str) -> None:
    QueuePresence.objects.update_or_create(queue=queue, defaults={"seen_at": Now()})


def watch_queue(queue: str) -> None:
    """For the life of a worker, report its presence and recover its queue's lost jobs."""

    def tick() -> None:
        mark_present(queue)
        recover(queue)

    start_ticking(tick)
    mark_present(queue)
    # The worker before this one may have died holding messages.
    recover(queue, resend_after=timedelta(0))
