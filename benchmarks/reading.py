"""Time reading and marking against Python's csv module: python -m benchmarks.reading"""

import csv
import io
import sys
import timeit
from collections.abc import Iterable, Iterator

import numpy as np

from scoring.sheets import mark, read_sheet

QUESTIONS = 100
ALLOWED_RATIO = 5


def as_csv(rows: Iterable[list[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def letters(students: int) -> Iterator[list[object]]:
    answers = np.random.default_rng(0).choice(list("ABCD"), (students + 1, QUESTIONS)).tolist()
    yield ["ID", "Name", *(f"Q{number + 1}" for number in range(QUESTIONS))]
    yield ["KEY", "", *answers.pop()]
    for student, own in enumerate(answers):
        yield [f"{student:07}", f"Student {student}", *own]


def brightspace(students: int) -> Iterator[list[object]]:
    rng = np.random.default_rng(0)
    header = (
        "Org Defined ID,Username,FirstName,LastName,Attempt #,Attempt Start,Attempt End,Section #,"
        "Q #,Q Type,Q Title,Q Text,Bonus?,Difficulty,Answer,Answer Match,Score,Out Of"
    )
    yield [*header.split(",")]
    date = "3/9/2026 9:00 AM"
    for student in range(students):
        who = [f"S{student:07}", f"user{student}", "Ann", "Lee", 1, date, date, ""]
        for position, question in enumerate(rng.permutation(QUESTIONS), start=1):
            chosen = rng.integers(4)
            asked = [position, "MC", "", f"What is fact {question}?", False, 1]
            for option in range(4):
                tick = "Checked" if option == chosen else "UnChecked"
                yield [*who, *asked, f"Option {option}", tick, int(chosen == 0), 1]


def measure(name: str, data: bytes) -> float:
    def read_and_mark() -> None:
        sheet = read_sheet(data)
        mark(sheet.questions, sheet.responses)

    def split() -> None:
        list(csv.reader(io.StringIO(data.decode())))

    ours, plain = (
        min(timeit.repeat(step, "gc.enable()", number=1, repeat=3))
        for step in (read_and_mark, split)
    )
    print(f"{name:<28}{ours:6.2f} s   csv {plain:5.2f} s   ratio {ours / plain:4.1f}")
    return ours / plain


def main() -> None:
    ratio = measure("Letters, 100,000 students", as_csv(letters(100_000)))
    for students in (100, 400):
        measure(f"Brightspace, {students} students", as_csv(brightspace(students)))
    if ratio > ALLOWED_RATIO:
        sys.exit(f"Reading letters takes more than {ALLOWED_RATIO} times as long as csv.")


if __name__ == "__main__":
    main()
