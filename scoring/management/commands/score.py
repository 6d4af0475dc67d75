from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from scoring import engine
from scoring.command_files import check_output, read_input, refuse, write_output
from scoring.score_table import HEADER, rounded
from scoring.sheets import MissingKeyError, SheetError, mark, read_sheet, write_csv, write_xlsx


class Command(BaseCommand):
    help = "Score an answer sheet. Needs no server."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the answers, as CSV, TSV or xlsx")
        parser.add_argument("--key", type=Path, help="the key, if the answers have no KEY row")
        parser.add_argument("--method", choices=engine.METHODS, default="optimal")
        parser.add_argument("--out", type=Path, required=True, help="the scores: .csv or .xlsx")

    def handle(
        self, *args: Any, file: Path, key: Path | None, method: str, out: Path, **options: Any
    ) -> None:
        check_output(out, file, key)
        try:
            sheet = read_sheet(read_input(file), read_input(key) if key else None)
        except MissingKeyError as error:
            raise refuse(f"{file}: {error} Name a key file with --key.") from error
        except SheetError as error:
            raise refuse(f"{file}: {error}") from error

        result = engine.fit(mark(sheet.questions, sheet.responses), method)
        columns = (result.number_correct, result.scores, result.low, result.high)
        rows = rounded(
            zip(sheet.identifiers, sheet.names, *(c.tolist() for c in columns), strict=True)
        )
        if out.suffix.lower() == ".xlsx":
            write_output(out, write_xlsx(HEADER, rows, title="Scores"))
        else:
            write_output(out, write_csv(HEADER, rows))

        for note in filter(None, [*sheet.notes, result.model.fallback]):
            self.stderr.write(note, style_func=str)
        summary = f"Scored {len(sheet.identifiers):,} students on {len(sheet.questions)} questions"
        self.stderr.write(f"{summary}: {out}", style_func=str)
