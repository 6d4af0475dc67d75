"""Scoring an exam in the worker."""

from django.db import transaction

from accounts.models import User
from jobs import queueing
from jobs.running import Attempt, JobError
from scoring import engine
from scoring.models import Exam, KeyRevision, Question, Score
from scoring.reports import report_class, report_questions
from scoring.services.sheets import load_responses, read_original, store_sheets
from scoring.sheets import SheetError, SheetQuestion, mark


@transaction.atomic
def start_fit(exam: Exam, *, method: str, user: User) -> None:
    """Score the exam on its latest key. This replaces any scoring still under way."""
    earlier = Exam.objects.select_for_update().get(pk=exam.pk).job
    if earlier:
        queueing.cancel(earlier)
    exam.job = queueing.submit(
        "scoring.fit", queue="fits", owner=user, course=exam.course, method=method
    )
    exam.save(update_fields=["job"])


def chosen_method(exam: Exam) -> str:
    """The method being applied now, or else that of the results on show."""
    if exam.job and exam.job.is_active:
        return str(exam.job.arguments["method"])
    return exam.fit.method if exam.fit else "optimal"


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
    method = attempt.job.arguments["method"]
    result = engine.fit(
        marks, method, progress=lambda done, step: attempt.report(0.35 + 0.45 * done, step)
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
            method=method,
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
