from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from accounts.links import issue_setup_link


class Command(BaseCommand):
    help = "Print the one-time link that creates the first admin."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="where a local server listens")

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        if not (path := issue_setup_link()):
            raise CommandError("There is an admin already. See `reset_password`.", returncode=2)
        self.stdout.write((settings.PUBLIC_URL or f"http://127.0.0.1:{port}") + path)
