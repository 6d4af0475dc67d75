from django.urls import path

from jobs import queueing, views

urlpatterns = [
    path("jobs/<uuid:job_id>/", views.progress, name="job_progress"),
    path("jobs/<uuid:job_id>/cancel/", views.control, {"action": queueing.cancel}, "cancel_job"),
    path("jobs/<uuid:job_id>/retry/", views.control, {"action": queueing.retry}, "retry_job"),
]
