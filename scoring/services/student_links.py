"""Students' private links, and the ways to hand them out."""

import smtplib
from collections.abc import Iterable

from django.core import mail
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Now
from django.template.loader import render_to_string

from accounts.audit import Kind, record
from accounts.models import Course, Student, User
from jobs import queueing
from jobs.models import Job
from jobs.running import Attempt, JobError
from scoring.models import StudentLink

MAIL_TASK = "scoring.mail_links"
LOOKALIKES = str.maketrans("OIL", "011", " -")


def find_link(code: str) -> StudentLink | None:
    """By a code as it is typed from a slip."""
    tidy = code.upper().translate(LOOKALIKES)
    return StudentLink.objects.filter(code=tidy).first() if tidy.isalnum() else None


def issue_links(course: Course) -> None:
    """Give a link to each student who has a grade and no link. Call this inside a transaction."""
    Course.objects.select_for_update().get(pk=course.pk)
    lacking = course.students.filter(links=None).exclude(grades=None).values_list("pk", flat=True)
    StudentLink.objects.bulk_create((StudentLink(student_id=pk) for pk in lacking), batch_size=2000)


def current_links(course: Course) -> QuerySet[StudentLink]:
    """One for each student, by name."""
    links = StudentLink.objects.filter(student__course=course)
    earlier = StudentLink.objects.filter(student=OuterRef("student"), pk__lt=OuterRef("pk"))
    first = links.filter(~Exists(earlier))
    return first.select_related("student").order_by("student__name", "student")


@transaction.atomic
def replace_links(course: Course, students: Iterable[Student], *, user: User) -> None:
    """The old links stop working at once."""
    count, _ = StudentLink.objects.filter(student__course=course, student__in=students).delete()
    record(Kind.ACCESS, f"Replaced {count:,} of the students’ links", by=user, course=course)
    issue_links(course)


def unmailed_links(course: Course) -> QuerySet[StudentLink]:
    return current_links(course).filter(mailed_at=None).exclude(student__email="")


def latest_mailing(course: Course) -> Job | None:
    return course.jobs.filter(task=MAIL_TASK).order_by("created_at").last()


@transaction.atomic
def start_mailing(course: Course, *, address: str, user: User) -> None:
    Course.objects.select_for_update().get(pk=course.pk)
    if not course.jobs.filter(task=MAIL_TASK, state__in=Job.ACTIVE).exists():
        queueing.submit(MAIL_TASK, queue="fits", owner=user, course=course, address=address)
        record(Kind.EXPORT, "Mailed students their links", by=user, course=course)


def mail_links(attempt: Attempt) -> None:
    """Each link is marked as it goes, so a second attempt sends only the rest."""
    course, teacher = attempt.job.course, attempt.job.owner
    assert course
    links, refused = list(unmailed_links(course)), []
    try:
        with mail.get_connection() as connection:
            for done, link in enumerate(links):
                attempt.report(done / len(links), "Sending the links")
                context = {
                    "link": link,
                    "course": course,
                    "teacher": teacher,
                    "address": attempt.job.arguments["address"],
                }
                message = mail.EmailMessage(
                    " ".join(f"Your results in {course}".split()),
                    render_to_string("scoring/links/mail.txt", context),
                    to=[link.student.email],
                    reply_to=[teacher.email],
                    connection=connection,
                )
                try:
                    validate_email(link.student.email)
                    message.send()
                except (ValidationError, smtplib.SMTPRecipientsRefused):
                    refused.append(str(link.student))
                else:
                    StudentLink.objects.filter(pk=link.pk).update(mailed_at=Now())
    except OSError as error:
        raise JobError(f"The mail server could not be used: {error}") from error
    if refused:
        raise JobError(
            f"The rest were sent, but {len(refused)} addresses were refused. "
            "Those students are still marked as not sent."
        )
    with attempt.storing(final=True):
        pass
