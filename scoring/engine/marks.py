"""A checked table of marks: the one place that knows that NaN means not shown."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Booleans, Floats, Integers

# Work tables are this many students long, so they stay in cache whatever the class size.
BLOCK_STUDENTS = 1024


@dataclass(frozen=True, eq=False)
class Marks:
    """Who got what right, at one byte a cell."""

    right: Booleans  # (students, items); false where not shown
    mask: Booleans | None  # (students, items), true where shown; None if everything was

    @classmethod
    def read(cls, marks: ArrayLike) -> "Marks":
        """Check a students x items table of 1, 0 and NaN."""
        table = as_numbers(marks)
        if table.ndim != 2:
            raise ValueError(
                "Marks must be a table with a row for each student and a column for each "
                f"question, but their shape is {table.shape}."
            )
        if table.size == 0:
            raise ValueError("Marks must hold at least one student and one question.")
        right = table == 1
        shown = right | (table == 0)
        if shown.all():
            return cls(right, None)
        invalid = ~(shown | np.isnan(table))
        if invalid.any():
            row, column = np.unravel_index(invalid.argmax(), table.shape)
            raise ValueError(
                f"Row {row + 1}, column {column + 1} holds {table[row, column]:g}, but a mark "
                "must be 1 (right), 0 (wrong) or NaN (not shown)."
            )
        return cls(right, shown)

    @property
    def students(self) -> int:
        return len(self.right)

    @property
    def questions(self) -> int:
        return int(self.right.shape[1])

    @property
    def shown(self) -> Booleans:
        """(students, items), a view that takes no memory when everything was shown."""
        return np.broadcast_to(True, self.right.shape) if self.mask is None else self.mask

    @cached_property
    def number_correct(self) -> Integers:
        """(students,)"""
        return np.asarray(self.right.sum(axis=1))

    @cached_property
    def number_shown(self) -> Integers:
        """(students,)"""
        return np.asarray(self.shown.sum(axis=1))

    @cached_property
    def scaled_number_correct(self) -> Floats:
        """(students,) number correct out of all n questions, had the rest gone as those shown."""
        return self.number_correct * self.questions / np.maximum(self.number_shown, 1)

    @cached_property
    def rest_shares(self) -> Floats:
        """(2, students) the share right of the other questions, if one is wrong or right."""
        correct = self.number_correct
        return np.asarray(np.array([correct, correct - 1]) / np.maximum(self.number_shown - 1, 1))

    def select(self, rows: slice | Booleans | Integers) -> "Marks":
        """The marks of some of the students."""
        return Marks(self.right[rows], None if self.mask is None else self.mask[rows])

    def blocks(self) -> Iterator[tuple[slice, "Marks"]]:
        """Runs of consecutive students, each with its place in the class."""
        for start in range(0, self.students, BLOCK_STUDENTS):
            rows = slice(start, start + BLOCK_STUDENTS)
            yield rows, self.select(rows)

    def tally(self, group: Integers, groups: int) -> tuple[Integers, Integers]:
        """Answers right and answers shown, each (groups, items), given each student's group."""
        members = (self.select(group == number) for number in range(groups))
        right, shown = zip(
            *((each.right.sum(axis=0), each.shown.sum(axis=0)) for each in members), strict=True
        )
        return np.array(right), np.array(shown)


def as_numbers(marks: ArrayLike) -> Floats:
    """Marks as an array, without a copy if they are one already."""
    try:
        return np.asarray(marks, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError("Marks must be numbers, in rows of equal length.") from error


def mid_ranks(values: Floats) -> Floats:
    """Each value's rank as a share of the class, in (0, 1). Ties share their middle rank."""
    _, position, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - counts / 2)[position] / len(values))
