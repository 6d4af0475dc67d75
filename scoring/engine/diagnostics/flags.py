"""The rules that turn evidence about a question into a flag."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Booleans, Floats, Integers
from .evidence import Accounts

Flag = Literal["wrong-key", "penalises", "tells-nothing"]

# The Bayes factor that a flag needs, for each question of the exam, so that a long exam raises
# no more false alarms than a short one. benchmarks/flags.py measures the rates that follow.
WRONG_KEY_ODDS = 0.5
PENALISES_ODDS = 1.0
SHORTEST_EXAM = 10
# Fewer students than this are evidence of nothing.
FEWEST_STUDENTS = 5
# A key that hardly anyone chose, against an option that nearly everyone did.
HARDLY_ANYONE, NEARLY_EVERYONE = 0.05, 0.8
USEFUL_CORRELATION = 0.1
# In a smaller class sound questions are often unanimous, or have a low interval, by chance.
LARGE_CLASS = 50
SMALL_CLASS_SHARE = 0.1
MOST_RIVALS = 8


@dataclass(frozen=True)
class Verdict:
    flag: Flag | None = None
    # 2 to 3 for a wrong key, 1 to 2 for penalising, 0 to 1 for telling nothing, 0 if unflagged.
    severity: float = 0.0
    better_option: int | None = None


def find_fault(
    counts: Integers, eligible: Booleans, low: float, accounts: Accounts, questions: int
) -> Verdict | None:
    """A wrong key or a falling curve, from one table of `tally_by_level`.

    `eligible` (options,) marks the options that could be named in place of the key, and `low` is
    the lower end of the item-rest interval.
    """
    # A key that clearly favours strong students stands, however popular another option is.
    if low > 0 or counts.sum() < FEWEST_STUDENTS:
        return None
    right, students = counts[1].sum(axis=0), counts.sum(axis=(0, 1))
    looks = max(questions, SHORTEST_EXAM)

    chose = counts[0, :-1].sum(axis=1) * eligible
    rivals = np.argsort(-chose, kind="stable")[: min(np.count_nonzero(chose), MOST_RIVALS)]
    if len(rivals):
        evidence = accounts.for_rivals(right, counts[0, rivals])
        excess = evidence.max() - math.log(WRONG_KEY_ODDS * looks * len(rivals))
        shown = students.sum()
        if right.sum() <= HARDLY_ANYONE * shown and chose.max() >= NEARLY_EVERYONE * shown:
            return Verdict("wrong-key", 2 + _squash(max(excess, 0)), int(rivals[0]))
        if excess > 0:
            return Verdict("wrong-key", 2 + _squash(excess), int(rivals[evidence.argmax()]))

    excess = accounts.for_falling(right, students) - math.log(PENALISES_ODDS * looks)
    # Being hard is not penalising: the weaker students must be the ones who got it right.
    if excess > 0 and _mean_level(right) < _mean_level(students):
        return Verdict("penalises", 1 + _squash(excess))
    return None


def find_uninformative(unanimous: Booleans, shown: Integers, high: Floats) -> list[Verdict]:
    """A verdict for each question; the arrays are (items,), `high` ending the interval."""
    large = shown >= LARGE_CLASS
    few = ~large & unanimous & (shown >= 2 * FEWEST_STUDENTS)
    stands_out = few & (few.sum() <= max(1, SMALL_CLASS_SHARE * len(shown)))
    flagged = stands_out | (large & (unanimous | (high < USEFUL_CORRELATION)))
    severity = (1 - np.nan_to_num(high)) / 2
    return [
        Verdict("tells-nothing", float(rank)) if flag else Verdict()
        for flag, rank in zip(flagged, severity, strict=True)
    ]


def _mean_level(counts: Integers) -> float:
    return float(counts @ np.arange(len(counts)) / counts.sum()) if counts.any() else math.inf


def _squash(excess: float) -> float:
    """From 0..∞ to 0..1, keeping the order."""
    return float(excess / (1 + excess))
