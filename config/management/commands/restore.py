from typing import Any

from django.core.management import BaseCommand, CommandParser

from config.backup import files, restore


class Command(BaseCommand):
    help = "Fill the database from a backup of this or an earlier release. Stop the server first."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="- for standard input")
        parser.add_argument(
            "--replace", action="store_true", help="discard whatever the database holds now"
        )

    def handle(self, *args: Any, file: str, replace: bool, **options: Any) -> None:
        with files.refusing(file, outcome="Nothing was changed."), files.source(file) as backup:
            made_at = restore(backup, replace=replace)
        self.stdout.write(f"Restored the backup of {made_at:%Y-%m-%d %H:%M:%S %Z}.")
