"""What a student is told when a new release changes their grade."""

from dataclasses import dataclass

import numpy as np

from scoring.models import Grade, KeyRevision, Score, Sheet
from scoring.sheets import Rule
from scoring.student_account import Account

REPAIRS = {
    Rule.KEY: "its key was changed",
    Rule.WIDENED: "another answer is now accepted too",
    Rule.ALL: "everyone was given credit",
    Rule.DROPPED: "it was dropped",
    Rule.FILE: "an earlier change was undone",
}


@dataclass(frozen=True)
class Changes:
    before: Grade
    moved: bool
    reasons: list[str]


def describe_changes(account: Account) -> Changes | None:
    """Against the last release that gave them another grade or had another key."""
    grade, release = account.grade, account.release
    if release.number == 1:
        return None
    earlier = grade.student.grades.filter(
        release__exam=release.exam_id, release__number__lt=release.number
    )
    same = {name: getattr(grade, name) for name in ("value", "out_of", "letter")}
    before = (
        earlier.exclude(**same, release__fit__key=release.fit.key_id)
        .select_related("release__fit__key", "score")
        .order_by("release__number")
        .last()
    )
    if before is None or before.score.sheet_id != grade.score.sheet_id:
        return None  # an earlier grade for another sheet may have been someone else's

    was = before.release
    reasons = _repairs(account, was.fit.key)
    for differs, reason in (
        (
            was.counts != release.counts,
            f"What counts is now: {release.get_counts_display().lower()}.",
        ),
        (was.scale != release.scale, "The cut-offs for letter grades changed."),
        (
            before.score.version_id != grade.score.version_id,
            "Your sheet was moved to the version that you took.",
        ),
        (
            release.counts == was.counts == release.Counts.OPTIMAL
            and before.value != grade.value
            and before.score.analysis.model_data != account.analysis.model_data,
            "The weights of the questions were worked out again.",
        ),
        (
            release.counts == release.Counts.POINTS
            and _written_points(before.score) != _written_points(grade.score),
            "The points for your written answers were changed.",
        ),
    ):
        if differs:
            reasons.append(reason)
    moved = any(getattr(before, name) != value for name, value in same.items())
    return Changes(before, moved, reasons) if moved or reasons else None


def _written_points(score: Score) -> float:
    cells = np.frombuffer(score.packed_points, Sheet.POINTS) if score.packed_points else score.marks
    return round(score.points - float(np.nansum(cells)), 2)


def _repairs(account: Account, was: KeyRevision) -> list[str]:
    key = account.release.fit.key
    revisions = account.exam.keys.filter(number__range=(was.number + 1, key.number)).order_by(
        "number"
    )
    latest = {
        pk: (number, reason)
        for pk, number, reason in revisions.values_list("question", "question__number", "reason")
    }
    repaired = {
        pk: found
        for pk, found in latest.items()
        if key.entries[found[0] - 1] != was.entries[found[0] - 1]
    }
    if repaired and not account.lines:
        return ["Your teacher corrected how some questions are marked."]
    told = []
    for line in account.lines:
        if line.question_id in repaired:
            number, reason = repaired[line.question_id]
            why = f" {reason}" if account.exam.reveals_key else ""
            told.append(f"{line.label}: {REPAIRS[Rule(key.entries[number - 1]['rule'])]}.{why}")
    return told
