"""For the servers behind the browser: the product's settings, with less work in the background."""

from config.settings import *  # noqa: F403
from scoring.engine.studies import workload

workload.BUDGET = 1
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
