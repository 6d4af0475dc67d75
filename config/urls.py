from django.urls import include, path

from config import health

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("livez", health.livez, name="livez"),
    path("", include("accounts.urls")),
    path("", include("jobs.urls")),
    path("", include("scoring.urls")),
    path("", include("assembly.urls")),
]
