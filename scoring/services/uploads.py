"""From a teacher's files, through the preview, to an exam that is being scored."""

from typing import NamedTuple

from django.db import transaction

from accounts.courses import create_course
from accounts.models import Course, User
from scoring.models import Exam, OriginalFile, Upload
from scoring.preview import Preview, describe
from scoring.services.fitting import start_fit
from scoring.sheets import MissingKeyError, read_sheet, sample_class

Role = OriginalFile.Role


class NamedFile(NamedTuple):
    name: str
    content: bytes


def receive(
    *, sender: User, sheet: NamedFile, key: NamedFile | None = None, course: Course | None = None
) -> Upload:
    """Keep files that can be read, or that only lack a key. Raises SheetError for the rest."""
    preview: Preview | None = None
    try:
        preview = describe(read_sheet(sheet.content, key.content if key else None))
    except MissingKeyError:
        if key:
            raise
    with transaction.atomic():
        upload = Upload.objects.create(
            sender=sender, course=course, name=sheet.name, preview=preview
        )
        upload.files.create(role=Role.SHEET, **sheet._asdict())
        if key:
            upload.files.create(role=Role.KEY, **key._asdict())
    return upload


def add_key(upload: Upload, key: NamedFile) -> None:
    sheet = upload.files.get(role=Role.SHEET)
    preview = describe(read_sheet(bytes(sheet.content), key.content))
    with transaction.atomic():
        if Upload.objects.filter(pk=upload.pk, preview__isnull=True).update(preview=preview):
            upload.files.create(role=Role.KEY, **key._asdict())


@transaction.atomic
def confirm(upload: Upload, *, title: str, course: Course | str) -> Exam:
    """Make the exam, in a course or a new one of that name. A second click gets the same exam."""
    Upload.objects.select_for_update().get(pk=upload.pk)
    if exam := Exam.objects.filter(upload=upload).first():
        return exam
    if isinstance(course, str):
        course = create_course(name=course, teacher=upload.sender)
    upload.course = course
    upload.save(update_fields=["course"])
    exam = Exam.objects.create(course=course, title=title, upload=upload)
    start_fit(exam, user=upload.sender)
    return exam


def receive_sample(sender: User) -> Upload:
    return receive(sender=sender, sheet=NamedFile("Sample class.csv", sample_class()))
