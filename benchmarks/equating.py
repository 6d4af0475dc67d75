"""Whether an easy and a hard form score alike: python -m benchmarks.equating [seed]."""

import sys
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtri, softmax

from scoring import engine
from scoring.engine.arrays import Booleans, Floats
from scoring.engine.irt import Items, calibrate

GAP = 5.0  # between the forms' mean numbers correct, out of the easy form's length
BANKS = 8
STUDENTS = 3000  # scored on each form of each bank
BANDS = (-1.5, -0.5, 0.5, 1.5)


class Case(NamedTuple):
    name: str
    easy: int = 40
    hard: int = 40
    students: int = 200
    slope: float = 1.2
    guessing: float = 0.2
    mean: float = 0.0
    spread: float = 1.0
    hard_reference: bool = False
    repaired: int = 0  # of the hard form's questions
    calibrated_on: int = 0  # students for each form; 0 gives the bank the true parameters


CASES = (
    Case("Typical"),
    Case("Class of 10", students=10),
    Case("Class of 30", students=30),
    Case("Class of 2,000", students=2000),
    Case("Hard form as reference", hard_reference=True),
    Case("20 questions", easy=20, hard=20),
    Case("20 questions, class of 10", easy=20, hard=20, students=10),
    Case("100 questions", easy=100, hard=100),
    Case("40 and 25 questions", hard=25),
    Case("Weak questions", slope=0.7, guessing=0.25),
    Case("Sharp questions, no guessing", slope=1.8, guessing=0),
    Case("Strong class", mean=1, spread=0.7),
    Case("Weak class", mean=-1),
    Case("Weak class of 10", mean=-1, students=10),
    Case("3 repaired", repaired=3),
    Case("3 repaired, class of 10", repaired=3, students=10),
    Case("Bank calibrated on 500", calibrated_on=500),
    Case("20 questions, weak class of 10", easy=20, hard=20, mean=-1, students=10),
    Case("Strong class of 10", mean=1, spread=0.7, students=10),
)


def normal_scores(count: int) -> Floats:
    return np.asarray(ndtri((np.arange(count) + 0.5) / count))


def two_forms(random: np.random.Generator, case: Case) -> tuple[Items, Booleans]:
    """Items, and which are the easy form's. The forms share none, and differ by `GAP`."""
    count = case.easy + case.hard
    easy = np.arange(count) < case.easy
    a = random.lognormal(np.log(case.slope), 0.35, count)
    b, c = random.normal(size=count), case.guessing * random.uniform(0.5, 1.5, count)

    def apart(shift: float) -> Items:
        return Items(a, b + np.where(easy, -shift, shift), c)

    def excess(shift: float) -> float:
        shares = apart(shift).probability(case.mean + case.spread * normal_scores(200)).mean(axis=0)
        return float(case.easy * (shares[easy].mean() - shares[~easy].mean()) - GAP)

    return apart(brentq(excess, -3, 3)), easy


def sit(random: np.random.Generator, items: Items, easy: Booleans, ability: Floats) -> Floats:
    """(2 x abilities, items) marks of two groups of the same abilities, the easy form's first."""
    chances = items.probability(np.tile(ability, 2))
    shown = np.repeat([easy, ~easy], len(ability), axis=0)
    return np.where(shown, random.random(chances.shape) < chances, np.nan)


def exact_scores(
    marks: Floats, items: Items, reference: Items, mean: float, spread: float
) -> Floats:
    """The 3PL's own posterior mean of the expected score, under a normal prior."""
    theta = np.linspace(-6, 6, 241)
    chances = items.probability(theta).clip(1e-12, 1 - 1e-12)
    log = (marks == 1) @ np.log(chances).T + (marks == 0) @ np.log1p(-chances).T
    posterior = softmax(log - ((theta - mean) / spread) ** 2 / 2, axis=1)
    return np.asarray(posterior @ reference.probability(theta).sum(axis=1))


def one_class(random: np.random.Generator, case: Case) -> Floats:
    """(6, 2 forms, students) the figures that `measure` unpacks."""
    items, easy = two_forms(random, case)
    bank = items
    if case.calibrated_on:
        earlier = sit(random, items, easy, random.normal(size=case.calibrated_on))
        bank = calibrate([earlier]).items
    on_reference = np.flatnonzero(easy != case.hard_reference)
    reference = bank.select(on_reference)
    # The class is the first few. The rest are scored on its model, to measure that model closely.
    ability = random.normal(case.mean, case.spread, STUDENTS)
    marks = sit(random, items, easy, ability)
    rows = np.array([bank.a, bank.b, bank.c])
    rows[:, case.easy : case.easy + case.repaired] = np.nan
    in_class = np.tile(np.arange(len(ability)) < case.students // 2, 2)
    model = engine.fit_on_scale(marks[in_class], Items(*rows), reference).model

    result = engine.score_frozen(model, marks)
    truth = np.tile(items.select(on_reference).probability(ability).sum(axis=1), 2)
    ranges = [
        np.array([engine.converted_range(model, form, k) for k in range(form.sum() + 1)])[right]
        for form, right in zip((easy, ~easy), result.number_correct.reshape(2, -1), strict=True)
    ]
    low, high = np.vstack(ranges).T
    counts = engine.equivalent_counts(model, marks)
    figures = [
        np.tile(ability, 2),
        result.scores - truth,
        counts - truth,
        (result.low <= truth) & (truth <= result.high),
        (low <= truth) & (truth <= high),
        exact_scores(marks, items, items.select(on_reference), case.mean, case.spread) - truth,
    ]
    return np.reshape(figures, (len(figures), 2, -1))


def measure(random: np.random.Generator, case: Case) -> tuple[list[str], list[str]]:
    """A row of each table. Every class has a bank of its own."""
    figures = np.concatenate([one_class(random, case) for _ in range(BANKS)], axis=2)
    ability, score, table, covered, table_covered, exact = figures
    gaps = [errors[0] - errors[1] for errors in (score, table)]
    band = np.digitize((ability[0] - case.mean) / case.spread, BANDS)
    overall = [
        *(
            f"{gap.mean():+.2f} ({np.abs(gap.reshape(BANKS, -1).mean(axis=1)).max():.2f})"
            for gap in gaps
        ),
        *(f"{np.sqrt(np.mean(errors**2)):.2f}" for errors in (score, table, exact)),
        *(f"{each.mean():.0%}" for each in (covered, table_covered)),
    ]
    by_band = [
        " / ".join(f"{gap[band == k].mean():+.1f}" for gap in gaps) for k in range(len(BANDS) + 1)
    ]
    return overall, by_band


def main(seed: int = 2027) -> None:
    rows = [measure(np.random.default_rng([seed, k]), case) for k, case in enumerate(CASES)]
    headers = (
        "Gap, score|Gap, table|RMSE, score|RMSE, table|RMSE, limit|Covered, score|Covered, table",
        "Below −1.5|−1.5 to −0.5|−0.5 to 0.5|0.5 to 1.5|Above 1.5",
    )
    for header, table in zip(headers, zip(*rows, strict=True), strict=True):
        names = ["Case", *header.split("|")]
        print(f"| {' | '.join(names)} |\n{'|---' * len(names)}|")
        for case, cells in zip(CASES, table, strict=True):
            print(f"| {case.name} | {' | '.join(cells)} |")
        print()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
