import os

from celery import Celery

# Celery looks for tasks in Django's apps only if this is set by the time its own app is made.
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

app = Celery("scorewright")
app.set_default()
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
