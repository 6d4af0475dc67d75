"""`optimal` beside number correct, and its range's coverage: python -m benchmarks.scoring_accuracy

Set SCOREWRIGHT_REFERENCE_DATA and OMP_NUM_THREADS=1. Exits with 1 if a target is missed.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from benchmarks.scoring_data import Population, population_table, print_table, real_exam, yardstick
from scoring.engine import fit
from scoring.engine.arrays import Floats

EXAMS = ("psych101", "hci", "swesat_quant")
LEAST_GAIN, LEAST_MEAN_GAIN = -0.002, 0.006
# By class size: the least % of the limit's gain, and the bounds on the % covered.
TARGETS = {30: (0, 85, 100), 100: (30, 87, 93), 400: (70, 87, 93), 1600: (75, 87, 93)}
# The % of rank error that mirt 1.2.0 removes at those sizes on seed 0, as the reference gives it.
MIRT_RANK_GAIN = {
    "classroom": (-6.0, 2.8, 8.1, 10.3),
    "admissions": (-6.1, 2.5, 6.0, 8.1),
    "logistic": (-11.4, -1.2, 3.3, 3.7),
}


class Verdicts:
    """Formats figures, and counts those that miss their targets."""

    def __init__(self) -> None:
        self.misses = 0

    def cell(self, value: float, form: str, least: float, most: float = np.inf) -> str:
        met = least <= value <= most
        self.misses += not met
        return f"{value:{form}}{'' if met else ' MISSED'}"


def score(marks: Floats) -> Floats:
    return fit(marks).scores


def coverage(population: Population, students: int, samples: int, seed: int) -> float:
    """The % of students whose 90% range holds their true ability."""
    rng = np.random.default_rng([seed, students])
    covered = []
    for _ in range(samples):
        abilities, marks = population.draw(students, rng)
        result = fit(marks)
        covered.append((result.low <= abilities) & (abilities <= result.high))
    return 100 * float(np.mean(covered))


def real_rows(seeds: Sequence[int], verdicts: Verdicts) -> Iterator[list[str]]:
    measure, gains = yardstick().unseen_question_gain, []
    for name, (size, samples) in product(EXAMS, yardstick().REAL_SIZES.items()):
        marks = real_exam(name)
        baseline, gain = np.mean([measure(score, marks, size, samples, s) for s in seeds], axis=0)
        gains.append(gain)
        yield [name, str(size), f"{baseline:.4f}", verdicts.cell(gain, "+.4f", LEAST_GAIN)]
    yield ["Mean", "", "", verdicts.cell(float(np.mean(gains)), "+.5f", LEAST_MEAN_GAIN)]


def simulated_rows(seeds: Sequence[int], verdicts: Verdicts) -> Iterator[list[str]]:
    measure = yardstick().known_ability_gain
    for name, rank_gains in MIRT_RANK_GAIN.items():
        table, population = population_table(name), Population.read(name)
        for (size, (least, *bounds)), by_mirt in zip(TARGETS.items(), rank_gains, strict=True):
            samples = yardstick().SIMULATED_SIZES[size]
            gains = [measure(score, table, size, samples, seed) for seed in seeds]
            (rmse, rank), (limit, _) = np.mean(gains, axis=0)
            covered = float(np.mean([coverage(population, size, samples, s) for s in seeds]))
            yield [
                *(name, str(size), f"{rmse:.1f}", f"{limit:.1f}"),
                verdicts.cell(100 * rmse / limit, ".1f", least),
                f"{verdicts.cell(rank, '.1f', by_mirt)} [{by_mirt}]",
                verdicts.cell(covered, ".1f", *bounds),
            ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    seeds, verdicts = parser.parse_args().seeds, Verdicts()
    print_table(
        "**Real exams.** Rank correlation with the unseen half of the questions.",
        ["Exam", "Students", "Number correct", "Gain"],
        real_rows(seeds, verdicts),
    )
    print_table(
        "**Known abilities.** The % of number correct's error removed, and the % in their range.",
        ["Population", "Students", "RMSE", "Limit", "% of limit", "Rank error [mirt]", "Covered"],
        simulated_rows(seeds, verdicts),
    )
    if verdicts.misses:
        sys.exit(f"Targets missed: {verdicts.misses}")


if __name__ == "__main__":
    main()
