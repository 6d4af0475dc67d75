"""One released grade, as its student may see it. Whatever is withheld never leaves this module."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring import engine
from scoring.grading import Displayed, display
from scoring.models import Exam, Grade, Release, Sheet
from scoring.printed_sheet import PrintedAnswer, printed_answers
from scoring.sheets import Rule
from scoring.waterfall import Step, Waterfall

# Below this, a figure about classmates could tell a student how one of them did.
MIN_CLASSMATES = 10
# Of the average question's impact.
NEGLIGIBLE_WEIGHT = 0.05
# A heading may hold a question's wording. Only one that looks like a number is shown as it is.
NUMBER_LIKE = re.compile(r"(?:[a-z]|no|item|question)?[ .]{0,2}\d{1,4}[a-z]?", re.IGNORECASE)
Counts = Release.Counts


@dataclass(frozen=True)
class Line:
    """One question on the student's sheet. Empty and None stand for what is withheld."""

    place: int  # on their version, from 1
    label: str
    question_id: int
    topic: str
    column: int | None
    right: bool | None
    result: str
    text: str
    given: str
    key: str
    chance: float | None  # for students at their level
    impact: float | None  # at their level, over the average question's
    weight: float | None  # the same, once the score is blended with number correct
    may_switch: bool
    note: str
    worth_studying: bool

    @property
    def chance_text(self) -> str:
        """Never 0 or 100%, which would say how every classmate did."""
        return "–" if self.chance is None else f"{min(max(self.chance, 0.01), 0.99):.0%}"

    @property
    def weight_text(self) -> str:
        return "–" if self.weight is None else f"{abs(self.weight):.1f}×"


class Account:
    def __init__(self, exam: Exam, grade: Grade) -> None:
        self.exam, self.grade, self.release, self.score = exam, grade, grade.release, grade.score
        self.analysis, self.counts = grade.score.analysis, grade.release.counts
        self.model = self.analysis.model
        self.compares = self.analysis.class_report["students"] >= MIN_CLASSMATES
        # A model that owes nothing to the class can be explained however small that is.
        self.explains = self.compares or self.model.link is not None

    @cached_property
    def level(self) -> float:
        """Where the student stands on the curves' scale, by the score that they were given."""
        if self.counts == Counts.OPTIMAL:
            return self.score.score
        if self.release.fit.settings.get("norm"):  # the curves are not on the scale of counting
            theta = np.linspace(0, self.model.length, 201)
            expected = self.model.curves.probability(theta) @ ~np.isnan(self.score.marks)
            rising = np.maximum.accumulate(expected)
            return float(np.interp(self.score.number_correct, rising, theta))
        return self.score.counted

    @property
    def likely_range(self) -> tuple[float, float]:
        if self.counts == Counts.OPTIMAL:
            return self.score.low, self.score.high
        if self.counts == Counts.CONVERTED:
            shown = ~np.isnan(self.score.marks)
            return engine.converted_range(self.model, shown, self.score.number_correct)
        return engine.counting_range(self.score.number_correct, self.score.shown)

    @cached_property
    def lines(self) -> list[Line]:
        if not self.exam.everyone_sat:
            return []
        chances = self.model.curves.probability(self.level)[0].tolist()
        slopes = self.model.curves.impact(self.level)[0]
        impacts = (slopes / max(slopes[~np.isnan(self.score.marks)].mean(), 1e-12)).tolist()
        answers = printed_answers(self.exam, self.score.sheet, self.score, self.release.fit.key)
        return [
            self._line(place, answer, chances, impacts) for place, answer in enumerate(answers, 1)
        ]

    def line_at(self, place: int) -> Line | None:
        return next((line for line in self.lines if line.place == place), None)

    def to_study(self) -> dict[str, list[Line]]:
        """By topic, the topic with the most first."""
        topics = defaultdict(list)
        for line in sorted(self.lines, key=lambda line: -(line.chance or 0)):
            if line.worth_studying:
                topics[line.topic].append(line)
        return dict(sorted(topics.items(), key=lambda pair: -len(pair[1])))

    def waterfall(self) -> Waterfall | None:
        counted = [(line, line.column) for line in self.lines if line.column is not None]
        if not counted or (self.counts == Counts.OPTIMAL and not self.explains):
            return None
        score, marks = self.score, self.score.marks
        if self.counts == Counts.OPTIMAL:
            account = engine.explain(self.model, marks)
            scale = Step(f"A typical sheet with {score.number_correct} right", account.scale)
            steps = [
                Step(line.label, float(account.steps[i]), line.result, line.place)
                for line, i in counted
                if account.steps[i]
            ]
            return Waterfall.of(
                Step("Number correct", score.number_correct), [scale], steps, self.grade.value
            )

        lost = (self._earned - self._worth()).tolist()
        steps = [
            Step(line.label, lost[i], line.result, line.place)
            for line, i in counted
            if abs(lost[i]) > 1e-4
        ]
        if self.counts == Counts.CONVERTED:
            version = Step("How hard your version was", self.grade.value - score.number_correct)
            full = Step("All questions", score.shown)
            return Waterfall.of(full, [], steps, self.grade.value, last=[version])
        essays = round(score.points - score.possible - sum(lost[i] for _, i in counted), 2)
        first = (
            [Step("Written and other answers", essays)]
            if essays and self.counts == Counts.POINTS
            else []
        )
        return Waterfall.of(Step("Full marks", self.grade.out_of), first, steps, self.grade.value)

    def what_if(self, switched: Collection[int]) -> Displayed:
        """The grade, had the questions at these places gone the other way."""
        columns: Any = [x.column for x in self.lines if x.place in switched and x.may_switch]
        marks = self.score.marks
        marks[columns] = 1 - marks[columns]
        if self.counts == Counts.OPTIMAL:
            value = float(self.model.score(marks))
        elif self.counts == Counts.CONVERTED:
            value = float(engine.equivalent_counts(self.model, marks[None])[0])
        else:
            value = self.grade.value + float((marks * self._worth() - self._earned)[columns].sum())
        return display([value], [self.grade.out_of], self.counts, self.release.scale)[0]

    def _worth(self) -> NDArray[np.float64]:
        """(columns,) in the points that count."""
        entries = [
            self.release.fit.key.entries[number - 1] for number in self.analysis.question_numbers
        ]
        by_points = self.counts == Counts.POINTS
        return np.array([(by_points and entry["full_points"]) or 1 for entry in entries], float)

    @cached_property
    def _earned(self) -> NDArray[np.float64]:
        if self.counts == Counts.POINTS and self.score.packed_points:
            return np.frombuffer(self.score.packed_points, Sheet.POINTS).astype(float)
        return self.score.marks.astype(float)

    def _line(
        self, place: int, answer: PrintedAnswer, chances: list[float], impacts: list[float]
    ) -> Line:
        question, i = answer.question, answer.column
        chance = impact = weight = None
        faulty = False
        if i is not None and self.compares:
            report = self.analysis.question_reports[i]
            if report["shown"] >= MIN_CLASSMATES and answer.rule != Rule.ALL:
                chance, impact, faulty = chances[i], impacts[i], bool(report["flag"])
                weight = 1 + self.model.model_share * (impact - 1)
        numbered = NUMBER_LIKE.fullmatch(answer.label)
        wording = question.text or ("" if numbered else answer.label)
        return Line(
            place=place,
            label=answer.label if numbered else f"Q{place}",
            question_id=question.pk,
            topic=question.topic,
            column=i,
            right=answer.right,
            result=self._result(answer),
            text=wording if self.exam.reveals_text else "",
            # With the result beside it, a student's own answer would give the key away.
            given=answer.given if self.exam.reveals_key else "",
            key=answer.key if self.exam.reveals_key else "",
            chance=chance,
            impact=impact,
            weight=weight,
            may_switch=i is not None and answer.rule != Rule.ALL,
            note=self._note(answer, weight),
            worth_studying=answer.right is False
            and not faulty
            and (not self.compares or (chance or 0) >= 0.5),
        )

    def _note(self, answer: PrintedAnswer, weight: float | None) -> str:
        if answer.question.pilot:
            return "This question was on trial for future exams. It counts for nobody."
        if answer.rule == Rule.DROPPED:
            return "Your teacher dropped this question. It counts for nobody."
        if answer.rule == Rule.ALL:
            return "Your teacher gave everyone credit."
        only_miss = answer.right is False and self.score.number_correct + 1 == self.score.shown
        if self.counts == Counts.OPTIMAL and only_miss:
            return "Your only miss. A perfect sheet always gets full marks, whatever the weights."
        if self.counts == Counts.OPTIMAL and weight is not None and weight < NEGLIGIBLE_WEIGHT:
            return "Given no weight at your level: it does not tell students apart there."
        return ""

    def _result(self, answer: PrintedAnswer) -> str:
        if answer.column is None:
            return "Not scored" if answer.question.pilot else "Dropped"
        if answer.right:
            return "Right"
        if self.counts == Counts.POINTS and self._earned[answer.column] > 0:
            return "Partly right"
        return answer.lapse or "Wrong"
