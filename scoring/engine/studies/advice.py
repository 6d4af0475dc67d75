"""A gain in correlation, put in a teacher's terms."""

# Beyond this, the conversion magnifies noise without limit.
MAX_LENGTHENING = 2.0
# A gain that is surely under this share of the exam's length is reported as none.
NEGLIGIBLE_SHARE = 0.1


def worth_in_questions(baseline: float, gain: float, questions: float) -> int:
    """How many more questions number correct would need in order to gain as much.

    `baseline` is the correlation of number correct on two halves, and so the reliability ρ of
    one. A score that reaches ρ + gain with the other half has reliability (ρ + gain)² / ρ, and
    by Spearman and Brown the odds ρ / (1 − ρ) grow in proportion to a test's length.
    """
    if gain <= 0 or not 0 < baseline < 1:
        return 0
    improved = (baseline + gain) ** 2 / baseline
    lengthening = _odds(improved) / _odds(baseline) if improved < 1 else MAX_LENGTHENING
    return round(questions * (min(lengthening, MAX_LENGTHENING) - 1))


def advise(extra: int, at_best: int, questions: float) -> str:
    """One sentence, from the gain that is established and the most that it could be."""
    if extra:
        return (
            "Optimal scoring helps this class: it predicts held-back answers better than number "
            f"correct, a gain worth about {extra} more question{'s' if extra > 1 else ''}."
        )
    if at_best > NEGLIGIBLE_SHARE * questions:
        return (
            "There are too few students or questions to tell whether optimal scoring helps this "
            "class, so either it or number correct is a fair choice."
        )
    return (
        "Optimal scoring shows no clear gain on this class's held-back answers, so number correct "
        "serves as well."
    )


def _odds(reliability: float) -> float:
    return reliability / (1 - reliability)
