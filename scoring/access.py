"""Fetching an exam or an upload is the permission check, as in accounts.access."""

from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from accounts.access import require_teacher, taught_courses, visible_courses
from accounts.models import User
from scoring.models import Exam, Fit, Upload


def exam_to_read(user: User, exam_id: UUID) -> Exam:
    exams = Exam.objects.filter(course__in=visible_courses(user))
    return get_object_or_404(exams.select_related("course", "job", "fit__key"), pk=exam_id)


def exam_to_change(user: User, exam_id: UUID) -> Exam:
    exam = exam_to_read(user, exam_id)
    require_teacher(user, exam.course)
    return exam


def current_fit(exam: Exam) -> Fit:
    if exam.fit is None:
        raise Http404
    return exam.fit


def own_uploads(user: User) -> QuerySet[Upload]:
    """Leaving a course also ends access to what one uploaded there."""
    return user.uploads.filter(Q(course=None) | Q(course__in=taught_courses(user)))


def upload_to_change(user: User, upload_id: UUID) -> Upload:
    return get_object_or_404(own_uploads(user), pk=upload_id)
