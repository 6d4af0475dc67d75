"""When a class's answers are too few or too uniform for a model to improve on counting."""

import numpy as np

from .items import difficulties
from .marks import Marks

MIN_STUDENTS = 10
MIN_SEPARATING_QUESTIONS = 3


def reason_to_count(marks: Marks) -> str:
    """One sentence for the teacher, or nothing if a model can help."""
    share_right = difficulties(marks)
    if marks.students < MIN_STUDENTS:
        reason = f"a model needs at least {MIN_STUDENTS} students"
    elif np.ptp(marks.scaled_number_correct) == 0:
        reason = "every student got the same share of their questions right"
    elif np.count_nonzero((share_right > 0) & (share_right < 1)) < MIN_SEPARATING_QUESTIONS:
        reason = f"fewer than {MIN_SEPARATING_QUESTIONS} questions tell the students apart"
    elif not _questions_agree(marks):
        reason = "the questions do not agree on who the stronger students are"
    else:
        return ""
    return f"Scores are number correct, because {reason}."


def _questions_agree(marks: Marks) -> bool:
    """Whether totals vary more than unrelated answers would: KR-20 > 0, allowing for gaps."""
    share_right = np.nan_to_num(difficulties(marks))
    expected = np.einsum("ji,i->j", marks.shown, share_right)
    by_chance = marks.shown.sum(axis=0) @ (share_right * (1 - share_right))
    # The margin keeps rounding, and so the order of the columns, from deciding an exact tie.
    return bool(np.sum((marks.number_correct - expected) ** 2) > by_chance * (1 + 1e-9))
