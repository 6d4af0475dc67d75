"""What every layout is read into: a class's responses as marked, before any scoring."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

NO_CHOICE = -1


class SheetError(ValueError):
    """A file that cannot be read. The message names the place and the fix, in a teacher's words."""


class MissingKeyError(SheetError):
    """A sheet of chosen options that is readable once it has a key."""


class CellState(IntEnum):
    """What happened at one student's question. The numbers are stored, so they never change."""

    ANSWERED = 0
    OMITTED = 1
    DOUBLE_MARKED = 2
    NOT_SHOWN = 3


@dataclass(frozen=True)
class Responses:
    """The cells of an exam. Every array is students x questions."""

    # Index into the question's `options`, or NO_CHOICE where the file does not say.
    choices: NDArray[np.int16]
    states: NDArray[np.uint8]
    # The file's own points, where it has any.
    points: NDArray[np.float32] | None


@dataclass(frozen=True)
class SheetQuestion:
    """One question of a file."""

    label: str
    # Each distinct response under its own label: "A", "B", and "AC" for two marks.
    options: tuple[str, ...] = ()
    # The responses that earn the mark. Empty when the file's points decide.
    accepted: tuple[str, ...] = ()
    # The points that mean "right", when the file has points.
    full_points: float | None = None


@dataclass(frozen=True)
class AnswerSheet:
    """One file, understood. The per-student tuples follow the rows of `responses`."""

    layout: str
    questions: tuple[SheetQuestion, ...]
    identifiers: tuple[str, ...]
    # False where a name or a row number stands in for an identifier that the file lacks.
    identified: tuple[bool, ...]
    names: tuple[str, ...]
    groups: tuple[str, ...]
    # The row of the file as a spreadsheet numbers it.
    rows: tuple[int, ...]
    responses: Responses
    # One sentence for each thing that was skipped or that the teacher should look at.
    notes: tuple[str, ...] = ()
