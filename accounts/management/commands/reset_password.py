from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command

from accounts.links import Purpose, issue_link
from accounts.models import User


class Command(BaseCommand):
    help = "Print a one-time link with which someone chooses a new password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email")
        parser.add_argument("--port", type=int, default=8000, help="where a local server listens")

    def handle(self, *args: Any, email: str, port: int, **options: Any) -> None:
        call_command("migrate", verbosity=0)
        user = User.objects.filter(email=email.strip().lower(), is_active=True).first()
        if user is None:
            raise CommandError(f"No open account has the address {email}.", returncode=2)
        address = settings.PUBLIC_URL or f"http://127.0.0.1:{port}"
        self.stdout.write(address + issue_link(Purpose.RESET, email=user.email))
