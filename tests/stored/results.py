"""Every stored score and grade, as plain rows. The expected files hold these same columns."""

import csv
from pathlib import Path

from scoring.models import Grade, Score

FOLDER = Path(__file__).parent
PASSWORD = "a stored password"


def _rows(model, **columns):
    found = model.objects.order_by("pk").values_list(*columns.values())
    # str() of a float is the shortest text that gives back the same bits.
    return [dict(zip(columns, map(str, row), strict=True)) for row in found]


def scores():
    numbers = "number_correct", "shown", "counted", "score", "low", "high", "points", "possible"
    return _rows(
        Score,
        exam="fit__exam__title",
        key="fit__key__number",
        student="sheet__identifier",
        version="version__label",
        **{name: name for name in numbers},
    )


def grades():
    return _rows(
        Grade,
        exam="release__exam__title",
        release="release__number",
        counts="release__counts",
        student="identifier",
        **{name: name for name in ("name", "value", "out_of", "percent", "letter")},
    )


def write_expected(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def read_expected(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))
