from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from jobs.presence import unserved_queues


class Command(BaseCommand):
    help = "Exit 0 if the queue has a living worker, else 1: a worker container's health check."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queue", choices=settings.JOB_QUEUES)

    def handle(self, *args: Any, queue: str, **options: Any) -> None:
        if queue in unserved_queues():
            raise CommandError(f"No worker serves the {queue} queue.")
