"""Answer sheets built by hand, and simulated scrambled exams."""

from dataclasses import replace

import numpy as np

from scoring.sheets import AnswerSheet, Responses, SheetQuestion, mark
from scoring.sheets.versions import printing_numbers, to_master


def sheet_of(questions, choices=None, points=None, **more):
    points = None if points is None else np.array(points, np.float32)
    choices = np.full(points.shape, -1, np.int16) if choices is None else np.int16(choices)
    names = tuple(f"s{number}" for number in range(len(choices)))
    responses = Responses(choices, np.zeros(choices.shape, np.uint8), points)
    rows = tuple(range(2, len(names) + 2))
    identified = (True,) * len(names)
    return AnswerSheet(
        "test", tuple(questions), names, identified, names, (), rows, responses, **more
    )


def lettered(answers, keys=None, versions=()):
    """`answers` holds each student's responses, and `keys` each version's key."""
    options = [tuple(sorted({*"ABCD", *column})) for column in zip(*answers, strict=True)]
    blank = [SheetQuestion(f"Q{n}", labels) for n, labels in enumerate(options, 1)]
    keyed = {
        version: tuple(replace(q, accepted=(k,)) for q, k in zip(blank, key, strict=True))
        for version, key in (keys or {}).items()
    }
    choices = [list(map(tuple.index, options, row)) for row in answers]
    questions = next(iter(keyed.values()), blank)
    return sheet_of(
        questions, choices, versions=tuple(versions), version_questions=keyed if versions else {}
    )


def options_of(sheet):
    return [question.options for question in sheet.questions]


def in_master(sheet, arrangement, printing_of=None):
    """Each student's labels and marks, by master question."""
    if printing_of is None:
        printing_of = printing_numbers(sheet, arrangement)
    responses = to_master(sheet.responses, options_of(sheet), printing_of, arrangement)
    labels = [
        [(*q.options, None)[choice] for q, choice in zip(arrangement.questions, row, strict=True)]
        for row in responses.choices
    ]
    return labels, np.nan_to_num(mark(arrangement.questions, responses), nan=-1).tolist()


def scrambled_exam(seed, students=12, length=12, versions="ABC", ability=(6, 3)):
    """The sheet, the answers in the master's terms, and (version, place, master, order) lines."""
    rng = np.random.default_rng(seed)
    letters = np.array(list("ABCD"))
    key = rng.integers(4, size=length)
    right = rng.random((students, length)) < 0.25 + 0.75 * rng.beta(*ability, (students, 1))
    truth = np.where(right, key, (key + rng.integers(1, 4, right.shape)) % 4)
    sat = np.resize(list(versions), students)
    printed, keys, lines = np.empty_like(truth), {}, []
    for version in versions:
        masters = np.arange(length) if version == "A" else rng.permutation(length)
        keys[version] = []
        for place, master in enumerate(masters):
            order = np.arange(4) if version == "A" else rng.permutation(4)
            printed[sat == version, place] = order.argsort()[truth[sat == version, master]]
            keys[version].append("ABCD"[order.argsort()[key[master]]])
            lines.append((version, place + 1, master + 1, "".join(letters[order])))
    return lettered(letters[printed].tolist(), keys, sat.tolist()), letters[truth].tolist(), lines


def long_map(lines):
    rows = [("Version", "Question", "Master", "Options"), *lines]
    return "".join(",".join(map(str, row)) + "\n" for row in rows).encode()
