"""Whether each queue has a living worker."""

from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.db.models.functions import Now

from jobs.broker import is_reachable
from jobs.models import QueuePresence
from jobs.recovery import RESEND_AFTER, SILENT_TOO_LONG, recover, resend
from jobs.ticker import start_ticking


def recent_reports() -> QuerySet[QueuePresence]:
    return QueuePresence.objects.filter(seen_at__gte=Now() - SILENT_TOO_LONG)


def unserved_queues() -> set[str]:
    served = recent_reports().filter(reaches_broker=True)
    return set(settings.JOB_QUEUES) - set(served.values_list("queue", flat=True))


def mark_present(queue: str, *, reaches_broker: bool = True) -> None:
    report = {"seen_at": Now(), "reaches_broker": reaches_broker}
    QueuePresence.objects.update_or_create(queue=queue, defaults=report)


def watch_queue(queue: str) -> None:
    """For the life of this process, report its presence and recover its queue's lost jobs."""
    was_reachable = False

    def tick() -> None:
        nonlocal was_reachable
        reachable = is_reachable()
        mark_present(queue, reaches_broker=reachable)
        recover(queue)
        if reachable:
            # A broker that has just come back, like a worker that died, may have lost messages.
            resend(queue, after=RESEND_AFTER if was_reachable else timedelta(0))
        was_reachable = reachable

    start_ticking(tick, at_once=True)
