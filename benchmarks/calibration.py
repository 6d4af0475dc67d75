"""3PL calibration and linking: python -m benchmarks.calibration [STUDY ...]

Install benchmarks/requirements.txt. Set SCOREWRIGHT_REFERENCE_DATA, and hold both fits to one
core with OMP_NUM_THREADS=1, OPENBLAS_NUM_THREADS=1 and RAYON_NUM_THREADS=1.
"""

import argparse
import csv
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np
from scipy.special import ndtri

from benchmarks.scoring_data import print_table, real_exam, reference_file
from benchmarks.scoring_speed import cpu_seconds, mirt
from scoring.engine.arrays import Floats
from scoring.engine.irt import CalibrationError, Items, calibrate, place, stocking_lord

Rng = np.random.Generator
Rows = Iterator[list[str]]
# Equally likely abilities, so that a plain mean over them is a mean over the class.
CLASS = ndtri((np.arange(40) + 0.5) / 40)
QUESTIONS = 40
COLUMNS = np.arange(QUESTIONS)
TRIALS = 40
# Median a and the range of c. Only the first is near the centre of the priors.
EXAMS = {"typical": (1.2, 0.1, 0.3), "weak": (0.7, 0.15, 0.35), "sharp, no guessing": (1.8, 0, 0)}


def draw_items(rng: Rng, exam: str = "typical") -> Items:
    slope, low, high = EXAMS[exam]
    a = slope * rng.lognormal(0, 0.35, QUESTIONS)
    return Items(a, rng.normal(0, 1, QUESTIONS), rng.uniform(low, high, QUESTIONS))


def sit(rng: Rng, items: Items, students: int, mean: float = 0, spread: float = 1) -> Floats:
    chance = items.probability(rng.normal(mean, spread, students))
    return (rng.random(chance.shape) < chance).astype(float)


def curve_error(found: Items, truth: Items) -> float:
    return float(np.sqrt(np.mean((found.probability(CLASS) - truth.probability(CLASS)) ** 2)))


def fit_with_mirt(marks: Floats) -> Items:
    found = mirt.fit_mirt(marks.astype(int), "3PL", compute_standard_errors=False).model.parameters
    return Items(*(np.ravel(found[name]) for name in ("discrimination", "difficulty", "guessing")))


def speed(rng: Rng) -> Rows:
    marks = real_exam("swesat_quant")
    tasks = partial(calibrate, [marks]), partial(place, [marks]), partial(fit_with_mirt, marks)
    fit, whole, theirs = cpu_seconds(*tasks, rounds=5)
    yield ["Exam", "`calibrate`, CPU s", "`place`, CPU s", "mirt, CPU s", "mirt over `place`"]
    yield ["swesat_quant", f"{fit:.2f}", f"{whole:.2f}", f"{theirs:.2f}", f"{theirs / whole:.1f}"]


def peer(rng: Rng) -> Rows:
    yield ["Exam", "Students", "Curve error", "mirt's", "Classes where ours is smaller"]
    for exam in EXAMS:
        for students in (200, 2000):
            errors = np.empty((5, 2))
            for row in errors:
                marks = sit(rng, truth := draw_items(rng, exam), students)
                found = calibrate([marks]).items, fit_with_mirt(marks)
                row[:] = [curve_error(each, truth) for each in found]
            wins = f"{np.sum(errors[:, 0] < errors[:, 1])} of {len(errors)}"
            yield [exam, f"{students:,}", *(f"{e:.4f}" for e in errors.mean(axis=0)), wins]


def sizes(rng: Rng) -> Rows:
    yield ["Students", "Curve error", "r of a", "r of b", "a covered", "b covered", "c covered"]
    for students in (30, 50, 100, 200, 500, 2000):
        figures = []
        for _ in range(60):
            found = calibrate([sit(rng, truth := draw_items(rng), students)])
            true, got, error = (np.array(x.rows()).T for x in (truth, found.items, found.errors))
            correlations = [np.corrcoef(true[k], got[k])[0, 1] for k in (0, 1)]
            covered = (np.abs(got - true) < 1.96 * error).mean(axis=1)
            figures.append([curve_error(found.items, truth), *correlations, *covered])
        error, of_a, of_b, *covered = np.mean(figures, axis=0)
        shares = (f"{share:.0%}" for share in covered)
        yield [f"{students:,}", f"{error:.3f}", f"{of_a:.2f}", f"{of_b:.2f}", *shares]


def try_links(rng: Rng, before: int, now: int, anchors: int, moved: int) -> list[str]:
    """Link a class of N(0.5, 1.1²) to a bank. `moved` anchors are 1 harder."""
    flags, misses = [], []
    for _ in range(TRIALS):
        truth = draw_items(rng)
        bank = calibrate([sit(rng, truth, before)]).items.where(anchors > COLUMNS)
        today = Items(truth.a, truth.b + (moved > COLUMNS), truth.c)
        try:
            placed = place([sit(rng, today, now, 0.5, 1.1)], bank=bank)
        except CalibrationError:
            continue
        flags.append(placed.drifted[:anchors])
        misses.append(placed.means[0] - 0.5)
    linked = f"{len(flags)} of {TRIALS}"
    if not flags:
        return [linked, "", "", ""]
    error, table = np.sqrt(np.mean(np.square(misses))), np.array(flags)
    found = f"{table[:, :moved].mean():.0%}" if moved else ""
    return [linked, f"{error:.2f}", f"{table[:, moved:].mean():.1%}", found]


def links(rng: Rng) -> Rows:
    yield [
        *("Bank's students", "Students", "Anchors", "Drifted"),
        *("Linked", "Error of mean", "False flags", "Drift found"),
    ]
    for before, now in ((100, 100), (200, 200), (200, 2000), (1000, 1000)):
        for anchors, moved in ((5, 0), (8, 0), (12, 0), (20, 0), (20, 3)):
            design = (f"{count:,}" for count in (before, now, anchors, moved))
            yield [*design, *try_links(rng, before, now, anchors, moved)]


def impostors(rng: Rng) -> Rows:
    yield ["Anchors", "Unrelated", "Order", *(f"Linked, {n:,} students" for n in (100, 300, 1000))]
    # How far a question's place may stray from its difficulty, in units of b.
    orders = {"random": 100, "roughly easy to hard": 0.5, "exactly easy to hard": 0}
    designs = [(5, 5, "random"), (12, 12, "random"), (40, 40, "random"), (40, 30, "random")]
    designs += [(40, unrelated, order) for unrelated in (40, 0) for order in list(orders)[1:]]
    for anchors, unrelated, order in designs:
        counts = []
        for students in (100, 300, 1000):
            linked = 0
            for _ in range(TRIALS):
                truth, other = (
                    each.select(np.argsort(rng.normal(each.b, orders[order])))
                    for each in (draw_items(rng), draw_items(rng))
                )
                marks = sit(rng, other.where(unrelated > COLUMNS, truth), students)
                bank = calibrate([sit(rng, truth, students)]).items.where(anchors > COLUMNS)
                with suppress(CalibrationError):
                    linked += place([marks], bank=bank).link is not None
            counts.append(f"{linked} of {TRIALS}")
        yield [str(anchors), str(unrelated), order, *counts]


def sit_forms(
    rng: Rng, each: int, fault: str = "", mean: float = 0.5
) -> tuple[Floats, Items, Items]:
    """Marks, truth and bank for three forms of 20 that share only the last two columns, pilots."""
    truth = Items.of((draw_items(rng).rows() + draw_items(rng).rows())[:62])
    known = np.arange(62) < 60
    bank = calibrate([sit(rng, truth, 200)]).items.where(known)
    marks = sit(rng, truth, 3 * each, mean, 1.1)
    if fault == "shuffled":
        marks[:each, :20] = marks[:each, rng.permutation(20)]
    elif fault == "guessed":
        marks[:each, :20] = rng.random((each, 20)) < 0.25
    marks[(np.arange(3 * each)[:, None] // each != np.arange(62) // 20) & known] = np.nan
    return marks, truth, bank


def forms(rng: Rng) -> Rows:
    yield [
        *("Students a form", "Class's mean", "Linked", "Error of mean", "Pilots' curve error"),
        *("Linked, one form shuffled", "Linked, one form guessed"),
    ]
    for each, mean in ((35, 0.5), (60, 0.5), (90, 0.5), (150, 0.5), (60, -1.5)):
        linked, errors = dict.fromkeys(("", "shuffled", "guessed"), 0), []
        for fault in list(linked) * TRIALS:
            marks, truth, bank = sit_forms(rng, each, fault, mean)
            with suppress(CalibrationError):
                placed = place([marks], bank=bank, same_questions=True)
                linked[fault] += 1
                if not fault:
                    pilots = (
                        x.select([60, 61]).transform(1 / 1.1, -mean / 1.1)
                        for x in (placed.items, truth)
                    )
                    errors.append([placed.means[0] - mean, curve_error(*pilots)])
        of_mean, of_curves = np.sqrt(np.mean(np.square(errors), axis=0))
        sound, *faulty = (f"{count} of {TRIALS}" for count in linked.values())
        yield [str(each), str(mean), sound, f"{of_mean:.2f}", f"{of_curves:.3f}", *faulty]


def misfit(rng: Rng) -> Rows:
    yield ["Students", "Not shown", "False flags", "Falling curve found", "U shape found"]
    for students, hidden in ((100, 0), (200, 0), (500, 0), (500, 0.4), (2000, 0), (2000, 0.4)):
        flags = []
        for _ in range(50):
            theta = rng.normal(size=students)
            chance = draw_items(rng).probability(theta)
            chance[:, 0] = 0.1 + 0.6 / (1 + np.exp(1.2 * theta))
            chance[:, 1] = 0.9 - 0.65 * np.exp(-(theta**2))
            marks = (rng.random(chance.shape) < chance).astype(float)
            marks[rng.random(chance.shape) < hidden] = np.nan
            flags.append(place([marks]).misfit)
        falling, dipping, *sound = np.mean(flags, axis=0)
        yield [
            *(f"{students:,}", f"{hidden:.0%}"),
            *(f"{np.mean(sound):.2%}", f"{falling:.0%}", f"{dipping:.0%}"),
        ]


def read_form(form: str) -> tuple[Floats, Items, list[str]]:
    """A form's marks, its published items with D = 1, and their ids."""
    with reference_file(f"data/kb36_{form}_items.csv").open() as file:
        rows = list(csv.DictReader(file))
    items = Items.of((1.7 * float(row["a"]), float(row["b"]), float(row["c"])) for row in rows)
    table = np.genfromtxt(reference_file(f"data/kb36_{form}.csv"), delimiter=",", skip_header=1)
    return table[:, 1:], items, [row["id"] for row in rows]


def published(rng: Rng) -> Rows:
    (x_marks, x, x_ids), (y_marks, y, y_ids) = read_form("x"), read_form("y")
    shared, theta = np.array(x_ids) == np.array(y_ids), np.linspace(-2, 2, 81)
    line = stocking_lord(x, y.where(shared))

    def row(name: str, constants: tuple[float, float], *pair: Items) -> list[str]:
        scores = [items.probability(theta).sum(axis=1) for items in pair]
        gap = f"{np.abs(scores[0] - scores[1]).max():.2f}" if pair else ""
        return [name, *(f"{constant:.3f}" for constant in constants), gap]

    yield ["From", "Slope", "Intercept", "Largest gap in expected score"]
    yield row("Published items, equal weights", line)
    yield row("Published items, normal weights", stocking_lord(x, y.where(shared), "normal"))
    bank = place([y_marks]).items
    placed = place([x_marks], bank=bank.where(shared))
    assert placed.link
    assert placed.link.slope is not None
    assert placed.link.intercept is not None
    target = x.transform(*line)
    yield row("Responses, form Y", (1, 0), bank, y)
    yield row(
        "Responses, X by Stocking-Lord",
        (placed.link.slope, placed.link.intercept),
        placed.fresh,
        target,
    )
    yield row(
        "Responses, X by fixed anchors",
        (placed.link.spread, placed.link.mean),
        placed.items,
        target,
    )


STUDIES: dict[str, Callable[[Rng], Rows]] = {
    study.__name__: study
    for study in (published, speed, peer, sizes, links, impostors, forms, misfit)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", help=f"any of {', '.join(STUDIES)}")
    parser.add_argument("--seed", type=int, default=2027)
    options = parser.parse_args()
    if unknown := set(options.studies) - set(STUDIES):
        parser.error(f"there is no study {unknown.pop()}")
    for name in options.studies or STUDIES:
        rows = STUDIES[name](np.random.default_rng(options.seed))
        print_table(f"**{name}**", next(rows), rows)


if __name__ == "__main__":
    main()
