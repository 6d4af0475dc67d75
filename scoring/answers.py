"""A class's answers with their key and versions: what the page and the command both score."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring import engine
from scoring.fit_settings import FitSettings, engine_options
from scoring.sheets import AnswerSheet, Responses, Rule, SheetQuestion, cell_points, mark
from scoring.sheets.versions import Arrangement, arrange, printing_numbers, to_master

Indices = NDArray[np.intp]
APART = "With no map between the versions, each is analysed apart and scored by number correct."


@dataclass(frozen=True)
class MarkedPart:
    """The students and the questions that can be fitted together."""

    label: str
    students: Indices
    columns: Indices  # places in the master order; dropped questions are not among them
    questions: list[SheetQuestion]
    responses: Responses
    marks: NDArray[np.float32]

    @cached_property
    def points(self) -> NDArray[np.float32]:
        return cell_points(self.questions, self.responses, self.marks)

    def fit(self, settings: FitSettings, progress: engine.Progress | None = None) -> engine.Fit:
        if self.label:  # a version with no map
            return engine.fit(self.marks, "sum", progress=progress)
        options = engine_options(settings, len(self.questions))
        return engine.fit(self.marks, settings["method"], options=options, progress=progress)


@dataclass(frozen=True)
class Answers:
    as_marked: Responses  # by the file's columns
    column_options: list[tuple[str, ...]]
    printing_of: Indices  # (students,)
    arrangement: Arrangement

    @classmethod
    def of(cls, sheet: AnswerSheet, version_map: bytes | None = None) -> "Answers":
        arrangement = arrange(sheet, version_map)
        options = [column.options for column in sheet.questions]
        return cls(sheet.responses, options, printing_numbers(sheet, arrangement), arrangement)

    @cached_property
    def responses(self) -> Responses:
        """In the master order."""
        return to_master(self.as_marked, self.column_options, self.printing_of, self.arrangement)

    def parts(self) -> list[MarkedPart]:
        parts, everything = [], self.arrangement.questions
        for part in self.arrangement.parts():
            students = np.flatnonzero(np.isin(self.printing_of, part.printings))
            if not len(students):
                continue
            columns = np.array([i for i in part.questions if everything[i].rule != Rule.DROPPED])
            questions = [everything[i] for i in columns]
            responses = select(self.responses, students, columns)
            marks = mark(questions, responses)
            parts.append(MarkedPart(part.label, students, columns, questions, responses, marks))
        return parts


def select(responses: Responses, students: Indices, columns: Indices) -> Responses:
    """Some of the cells, given increasing indices. All of them need no copy."""
    if (len(students), len(columns)) == responses.states.shape:
        return responses
    cells: Any = np.ix_(students, columns)
    points = None if responses.points is None else responses.points[cells]
    return Responses(responses.choices[cells], responses.states[cells], points)
