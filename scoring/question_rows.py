"""An analysis's questions as rows for pages, and their totals by topic."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from scoring.models import Analysis, KeyRevision, Question

# The flags that can make a grade wrong, unlike a question that merely tells nothing.
FAULTS = ("wrong-key", "penalises")


def question_rows(analysis: Analysis, key: KeyRevision) -> list[dict[str, Any]]:
    return [
        {"question": question, **key.entry(question), **report}
        for question, report in zip(analysis.questions, analysis.question_reports, strict=True)
    ]


def columns_by_topic(questions: Sequence[Question]) -> dict[str, list[int]]:
    """Each topic's places among `questions`. Empty if none has a topic."""
    columns = defaultdict(list)
    for i, question in enumerate(questions):
        columns[question.topic or "No topic"].append(i)
    return dict(columns) if any(question.topic for question in questions) else {}


def topic_totals(analysis: Analysis) -> list[dict[str, Any]]:
    totals = []
    for topic, columns in columns_by_topic(analysis.questions).items():
        reports = [analysis.question_reports[i] for i in columns]
        right = sum(report["shown"] * (report["difficulty"] or 0) for report in reports)
        shown = sum(report["shown"] for report in reports)
        totals.append({"topic": topic, "questions": len(columns), "share": right / max(shown, 1)})
    return totals


def group_differences(analysis: Analysis) -> list[dict[str, Any]]:
    """Each comparison of two groups, with only its flagged questions, the largest gap first."""
    comparisons = []
    for report in analysis.group_reports:
        pairs = zip(analysis.questions, report["questions"], strict=True)
        flagged = [row | {"question": question} for question, row in pairs if row["flagged"]]
        comparisons.append(
            report | {"questions": sorted(flagged, key=lambda row: -abs(row["delta"] or 0))}
        )
    return comparisons
