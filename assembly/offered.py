"""An exam's questions as a bank may see them: wording, key and totals, and nothing of a student."""

from dataclasses import dataclass
from typing import Any

from assembly.bank_files import OPTION_LETTERS, PLACEHOLDERS, BankItem
from scoring.models import Exam, Question
from scoring.sheets import Rule
from scoring.sheets.cells import is_letters
from scoring.student_account import MIN_CLASSMATES

EITHER = " or "  # between the answers of a key that accepts several
# A response that fewer gave may be a student's own words, and not an option.
MIN_CHOOSERS = 5


@dataclass(frozen=True)
class Candidate:
    question: Question
    entry: dict[str, Any]  # of the key
    report: dict[str, Any]  # empty for a question that is not scored
    from_bank: bool

    @property
    def obstacle(self) -> str:
        """Why its marks say nothing about the item, if they do not."""
        rule = self.entry["rule"]
        if self.question.pilot:
            return ""
        if rule in (Rule.DROPPED, Rule.ALL):
            return "Dropped" if rule == Rule.DROPPED else "Credit for everyone"
        return f"Key changed to {self.key}" if self.from_bank and rule != Rule.FILE else ""

    @property
    def key(self) -> str:
        return EITHER.join(self.entry["accepted"])

    @property
    def share_right(self) -> float | None:
        return self.report["difficulty"] if self.report.get("shown", 0) >= MIN_CLASSMATES else None

    @property
    def options(self) -> list[str]:
        if not self.report:
            return list(self.question.options)
        chosen = (o for o in self.report["options"] if o["label"] in self.question.options)
        return [o["label"] for o in chosen if o["accepted"] or o["students"] >= MIN_CHOOSERS]

    @property
    def choices(self) -> int:
        """How many options a student guesses among, or 0 if that is not known."""
        single = [label for label in self.options if len(label) == 1 or not is_letters(label)]
        return len(single) if len(single) > 1 else 0

    def as_item(self, code: str, topic_attribute: str) -> BankItem:
        question, key, options = self.question, self.key, self.options
        if key in options and 1 < len(options) <= len(OPTION_LETTERS) and not is_letters(key):
            key = OPTION_LETTERS[options.index(key)]
        else:
            options = []
        attributes = {topic_attribute: question.topic} if question.topic else {}
        return BankItem(code, *PLACEHOLDERS, attributes, question.text, options, key, pilot=True)


def candidates(exam: Exam) -> list[Candidate]:
    """Every question of a scored exam whose versions are pooled."""
    assert exam.fit
    analysis, key = exam.fit.analyses.get(), exam.fit.key
    reports = dict(zip(analysis.question_numbers, analysis.question_reports, strict=True))
    return [
        Candidate(question, key.entry(question), reports.get(question.number, {}), bool(exam.scale))
        for question in exam.questions.all()
    ]
