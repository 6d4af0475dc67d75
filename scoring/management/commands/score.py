from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from scoring import engine
from scoring.answers import APART
from scoring.command_files import check_output, read_answers, write_table
from scoring.score_table import HEADER, rounded
from scoring.sheets import has_own_points

OWN_POINTS = (
    "The file has weights, partial credit or essays. These scores count right answers only."
)


class Command(BaseCommand):
    help = "Score an answer sheet. Needs no server."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the answers: a spreadsheet or an export")
        parser.add_argument("--key", type=Path, help="the key, if the answers do not hold it")
        parser.add_argument("--map", type=Path, help="the map between scrambled versions")
        parser.add_argument("--method", choices=engine.METHODS, default="optimal")
        parser.add_argument("--out", type=Path, required=True, help="the scores: .csv or .xlsx")

    def handle(
        self, *args: Any, file: Path, key: Path | None, method: str, out: Path, **options: Any
    ) -> None:
        check_output(out, file, key, options["map"])
        sheet, answers = read_answers(file, key, options["map"])
        notes = [*sheet.notes, *answers.arrangement.notes]
        if (sheet.extra_points is not None and sheet.extra_points.any()) or has_own_points(
            sheet.questions, sheet.responses
        ):
            notes.append(OWN_POINTS)

        results: dict[int, Any] = {}
        for part in answers.parts():
            result = part.fit({"method": method})
            columns = (result.number_correct, result.scores, result.low, result.high)
            results.update(
                zip(
                    part.students.tolist(),
                    zip(*(c.tolist() for c in columns), strict=True),
                    strict=True,
                )
            )
            notes.append(APART if part.label else result.model.fallback)
        people = enumerate(zip(sheet.identifiers, sheet.names, strict=True))
        write_table(
            out, HEADER, rounded((*person, *results[j]) for j, person in people), title="Scores"
        )

        summary = f"Scored {len(results):,} students on {len(sheet.questions)} questions: {out}"
        for note in filter(None, dict.fromkeys([*notes, summary])):
            self.stderr.write(note, style_func=str)
