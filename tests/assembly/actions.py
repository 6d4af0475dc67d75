"""What a teacher and an admin do with an offer, through its pages."""

from django.urls import reverse

from assembly.models import Calibration, ItemBank, Offer
from tests.cast import run_queued_jobs


def defaults(form):
    """What a browser would send for a form that nobody has touched."""
    return {field.name: field.value() for field in form if field.value() not in (None, False)}


def offer(client, exam, query="", **changes):
    url = reverse("offer_questions", args=[exam.pk]) + query
    client.post(url, defaults(client.get(url).context["form"]) | changes)
    return Offer.objects.get(exam=exam)


def calibrate(client, offered, bank=None, **changes):
    """The review page."""
    url = f"{offered.get_absolute_url()}?bank={bank.pk if bank else ''}"
    form = defaults(client.get(url).context["form"]) | {"name": "Biology bank"} | changes
    review = client.post(url, form).url
    run_queued_jobs()
    return client.get(review)


def accept(client, review, also=()):
    chosen = [row["item"]["code"] for row in review.context["rows"] if row["advised"]]
    client.post(review.request["PATH_INFO"], {"chosen": [*chosen, *also]})
    return ItemBank.objects.filter(
        calibrations=Calibration.objects.get(pk=review.context["calibration"].pk)
    ).first()
