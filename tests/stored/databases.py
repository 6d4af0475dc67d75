"""Databases of a test's own. A restore drops every table, so it cannot use the suite's."""

from contextlib import contextmanager
from copy import deepcopy

import dj_database_url
from django.conf import settings
from django.db import connections
from django.db.utils import ConnectionHandler


def sqlite_at(path):
    return settings.EMBEDDED_DATABASE | {"NAME": path}


def postgresql_at(url):
    return dj_database_url.parse(url)


@contextmanager
def using(database):
    """Make this the thread's default database."""
    usual = connections["default"]
    connections["default"] = own = ConnectionHandler({"default": deepcopy(database)})["default"]
    try:
        yield
    finally:
        own.close()
        connections["default"] = usual
