from django.db import transaction

from accounts.models import User
from scoring.models import Exam, Question
from scoring.services.fitting import start_fit


@transaction.atomic
def change_key(question: Question, *, accepted: list[str], user: User) -> None:
    """Add a key revision that differs from the latest in this question alone, and score again."""
    exam = Exam.objects.select_for_update().get(pk=question.exam_id)
    latest = exam.keys.latest()
    before = latest.accepted(question)
    if set(accepted) != set(before):
        entry = latest.entries[str(question.pk)] | {"accepted": accepted}
        latest = exam.keys.create(
            number=latest.number + 1,
            entries=latest.entries | {str(question.pk): entry},
            reason=f"{question.label}: {' or '.join(before)} changed to {' or '.join(accepted)}",
            author=user,
        )
    if exam.fit is None or exam.fit.key != latest:
        start_fit(exam, user=user)
