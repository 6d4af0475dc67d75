from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.access import SignedInRequest, teaches
from jobs.views import job_context
from scoring.access import current_fit, exam_to_change, exam_to_read
from scoring.forms.questions import KeyChangeForm
from scoring.services import keys


@require_safe
def question(request: SignedInRequest, exam_id: UUID, number: int) -> HttpResponse:
    exam = exam_to_read(request.user, exam_id)
    fit = current_fit(exam)
    question = get_object_or_404(exam.questions, number=number)
    context = {
        "exam": exam,
        "fit": fit,
        "question": question,
        "accepted": fit.key.accepted(question),
        "report": fit.question_reports[number - 1],
        "previous": exam.questions.filter(number=number - 1).first(),
        "next": exam.questions.filter(number=number + 1).first(),
        **job_context(request.user, exam.job),
    }
    if question.options and teaches(request.user, exam.course):
        context["form"] = KeyChangeForm(
            question=question, initial={"accepted": exam.keys.latest().accepted(question)}
        )
    return render(request, "scoring/question.html", context)


@require_POST
def change_key(request: SignedInRequest, exam_id: UUID, number: int) -> HttpResponse:
    exam = exam_to_change(request.user, exam_id)
    question = get_object_or_404(exam.questions, number=number)
    form = KeyChangeForm(request.POST, question=question)
    if not form.is_valid():
        messages.error(request, str(form.errors["accepted"][0]))
        return redirect(question)
    keys.change_key(question, accepted=form.cleaned_data["accepted"], user=request.user)
    return redirect(question)
