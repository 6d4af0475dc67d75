"""Scoring an exam in the worker."""

from typing import Unpack, cast

from django.db import transaction

from accounts.models import User
from jobs import queueing
from jobs.running import Attempt, JobError
from scoring import engine
from scoring.fit_settings import FitSettings, engine_options
from scoring.models import Exam, KeyRevision, Question, Score
from scoring.reports import report_class, report_questions
from scoring.services.sheets import load_responses, read_original, store_sheets
from scoring.sheets import SheetError, SheetQuestion, mark


@transaction.atomic
def start_fit(exam: Exam, *, user: User, **changes: Unpack[FitSettings]) -> None:
    """Score the exam on its latest key. This replaces any scoring still under way."""
    locked = Exam.objects.select_for_update().get(pk=exam.pk)
    settings = chosen_settings(locked) | changes
    if locked.job:
        queueing.cancel(locked.job)
    exam.job = queueing.submit(
        "scoring.fit", queue="fits", owner=user, course=exam.course, settings=settings
    )
    exam.save(update_fields=["job"])


def chosen_settings(exam: Exam) -> FitSettings:
    """The settings being applied now, or else those of the results on show."""
    if exam.job and exam.job.is_active:
        return cast("FitSettings", exam.job.arguments["settings"])
    return exam.fit.settings if exam.fit else FitSettings(method="optimal")


@transaction.atomic
def delete_exam(exam: Exam) -> None:
    """Delete the exam, its files, and the students who had no other sheet."""
    if exam.job:
        exam.job.delete()
    exam.upload.delete()
    exam.course.students.filter(sheets=None).delete()


def keyed_questions(questions: list[Question], key: KeyRevision) -> list[SheetQuestion]:
    return [
        SheetQuestion(
            label=question.label,
            options=tuple(question.options),
            accepted=tuple(key.accepted(question)),
            full_points=key.entries[str(question.pk)]["full_points"],
        )
        for question in questions
    ]


def fit_exam(attempt: Attempt) -> None:
    exam = Exam.objects.filter(job=attempt.job).first()
    if exam is None:
        raise JobError("A newer scoring has replaced this one.")
    if not exam.keys.exists():
        _import_sheets(exam, attempt)

    attempt.report(0.3, "Marking the sheets")
    key = exam.keys.latest()
    stored_questions = list(exam.questions.all())
    questions = keyed_questions(stored_questions, key)
    sheet_ids, responses = load_responses(exam, stored_questions)
    marks = mark(questions, responses)
    settings = attempt.job.arguments["settings"]
    result = engine.fit(
        marks,
        settings["method"],
        options=engine_options(settings, len(questions)),
        progress=lambda done, step: attempt.report(0.35 + 0.45 * done, step),
    )

    attempt.report(0.8, "Checking each question")
    statistics = engine.item_statistics(marks)
    class_report = report_class(result, statistics)
    question_reports = report_questions(questions, responses, marks, result, statistics)
    columns = (result.number_correct, result.scores, result.low, result.high)
    rows = zip(sheet_ids, *(column.tolist() for column in columns), strict=True)

    attempt.report(0.9, "Saving the scores")
    with attempt.storing(final=True):
        fit = exam.fit = exam.fits.create(
            key=key,
            settings=settings,
            model_data=result.model.to_data(),
            class_report=class_report,
            question_reports=question_reports,
        )
        Score.objects.bulk_create(
            (
                Score(fit_id=fit.pk, sheet_id=pk, number_correct=n, score=s, low=low, high=high)
                for pk, n, s, low, high in rows
            ),
            batch_size=2000,
        )
        exam.save(update_fields=["fit"])


def _import_sheets(exam: Exam, attempt: Attempt) -> None:
    attempt.report(0.05, "Reading the file")
    try:
        answers = read_original(exam)
    except SheetError as error:
        raise JobError(str(error)) from error
    attempt.report(0.15, "Storing the answers")
    with attempt.storing(final=False):
        store_sheets(exam, answers)
