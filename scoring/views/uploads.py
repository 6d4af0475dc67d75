from pathlib import PurePath
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from accounts.access import SignedInRequest, course_to_change
from scoring.access import own_uploads, upload_to_change
from scoring.forms.uploads import ConfirmForm, KeyUploadForm, UploadForm
from scoring.models import Exam, Upload
from scoring.preview import QUESTIONS_SHOWN
from scoring.services import uploads
from scoring.sheets import SheetError


@require_http_methods(["GET", "POST"])
def upload(request: SignedInRequest, course_id: UUID | None = None) -> HttpResponse:
    course = course_to_change(request.user, course_id) if course_id else None
    form = UploadForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        try:
            return redirect(
                uploads.receive(sender=request.user, course=course, **form.cleaned_data)
            )
        except SheetError as error:
            form.add_error(None, str(error))
    return render(request, "scoring/upload.html", {"form": form, "course": course})


@require_POST
def try_sample(request: SignedInRequest) -> HttpResponse:
    upload = uploads.receive_sample(request.user)
    return redirect(uploads.confirm(upload, title="Sample midterm", course="Sample course"))


@require_http_methods(["GET", "POST"])
def preview(request: SignedInRequest, upload_id: UUID) -> HttpResponse:
    upload = upload_to_change(request.user, upload_id)
    if exam := Exam.objects.filter(upload=upload).first():
        return redirect(exam)
    if upload.preview is None:
        return _ask_for_key(request, upload)

    initial = {"title": PurePath(upload.name).stem[:150], "course": upload.course_id}
    form = ConfirmForm(request.POST or None, initial=initial, teacher=request.user)
    if form.is_valid():
        title = form.cleaned_data["title"]
        return redirect(uploads.confirm(upload, title=title, course=form.chosen_course()))
    context = {
        "upload": upload,
        "preview": upload.preview,
        "shown_key": upload.preview["key"][:QUESTIONS_SHOWN],
        "form": form,
    }
    return render(request, "scoring/preview.html", context)


@require_POST
def discard(request: SignedInRequest, upload_id: UUID) -> HttpResponse:
    upload = upload_to_change(request.user, upload_id)
    deleted, _ = own_uploads(request.user).filter(pk=upload.pk, exam=None).delete()
    if deleted:
        messages.success(request, f"{upload} was discarded.")
    return redirect("home")


def _ask_for_key(request: SignedInRequest, upload: Upload) -> HttpResponse:
    form = KeyUploadForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        try:
            uploads.add_key(upload, form.key())
        except SheetError as error:
            form.add_error(None, str(error))
        else:
            return redirect(upload)
    return render(request, "scoring/add_key.html", {"upload": upload, "form": form})
