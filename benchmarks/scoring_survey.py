"""`optimal` beside number correct in classes of many shapes: python -m benchmarks.scoring_survey

Set OMP_NUM_THREADS=1. It needs no reference data.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from benchmarks.scoring_data import print_table
from scoring.engine import fit
from scoring.engine.arrays import Floats

CLASS_SIZES = (10, 15, 24, 60, 400)
SAMPLES = {5: 12, 10: 12, 20: 12, 150: 6, 300: 4, 1000: 2}  # of each size, by number of questions


@dataclass(frozen=True)
class Shape:
    """Logistic questions with guessing, and abilities from one or two normal groups."""

    difficulty: float = 0.0
    slopes: tuple[float, float] = (0.2, 2.5)
    guessing: float = 0.15
    two_groups: bool = False
    shown: float = 1.0

    def draw(
        self, students: int, questions: int, rng: np.random.Generator
    ) -> tuple[Floats, Floats]:
        """Each student's expected number correct, and the (students, items) marks."""
        ability = rng.normal(size=(students, 1))
        if self.two_groups:
            ability = ability / 2 + rng.choice([-1.5, 1.5], (students, 1))
        difficulty = rng.normal(self.difficulty, size=questions)
        known = expit(rng.uniform(*self.slopes, questions) * (ability - difficulty))
        chances = self.guessing + (1 - self.guessing) * known
        marks = (rng.random(chances.shape) < chances).astype(float)
        marks[rng.random(marks.shape).argsort(axis=1) >= self.shown * questions] = np.nan
        return chances.sum(axis=1), marks


SHAPES = {
    "Uneven questions": Shape(),
    "Very easy": Shape(difficulty=-2.5),
    "Very hard": Shape(difficulty=2.5),
    "Two groups": Shape(two_groups=True),
    "Equal questions": Shape(slopes=(1, 1), guessing=0),
    "70% shown": Shape(shown=0.7),
    "10% shown": Shape(shown=0.1),
}


def measure(shape: Shape, students: int, questions: int, seed: int) -> tuple[float, float]:
    """`optimal`'s RMSE over number correct's, and the % of abilities in their range."""
    rng, samples = np.random.default_rng([seed, students, questions]), []
    for _ in range(SAMPLES[questions]):
        truth, marks = shape.draw(students, questions, rng)
        result, counted = fit(marks), np.nanmean(marks, axis=1) * questions
        covered = (result.low <= truth) & (truth <= result.high)
        samples.append([(result.scores - truth) ** 2, (counted - truth) ** 2, covered])
    modelled_error, counted_error, coverage = np.mean(samples, axis=(0, 2))
    return float(np.sqrt(modelled_error / counted_error)), 100 * float(coverage)


def rows(seed: int) -> Iterator[list[str]]:
    for name, shape in SHAPES.items():
        figures = np.array(
            [[measure(shape, size, n, seed) for size in CLASS_SIZES] for n in SAMPLES]
        )
        ratios, covered = figures[..., 0], figures[..., 1].mean(axis=1)
        cells = [f"{by_size.mean():.2f} ({by_size.max():.2f})" for by_size in ratios]
        yield [name, *cells, f"{covered.min():.0f} to {covered.max():.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    print_table(
        "**RMSE over number correct's,** by questions: the mean over class sizes (and the worst).",
        ["Shape", *(f"{n:,}" for n in SAMPLES), "% covered"],
        rows(parser.parse_args().seed),
    )


if __name__ == "__main__":
    main()
