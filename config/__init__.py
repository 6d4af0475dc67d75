# Importing the app makes it the one that tasks and `current_app` refer to.
from config.celery import app as celery_app

__all__ = ["celery_app"]
