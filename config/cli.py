"""The entry point behind `./run`, `manage.py` and `scorewright`."""

import gc
import os
import sys
from typing import NoReturn

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError


def main() -> None:
    # The matrices are thin and jobs already run side by side: more threads only contend.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # Loading makes many objects and little garbage; collecting every 700 slows each start.
    gc.set_threshold(50_000)
    program, *arguments = sys.argv
    if not arguments or arguments[0].startswith("--port"):
        arguments.insert(0, "serve")
    try:
        # Django would set a faulty setting aside, and fail later for some other reason.
        settings.INSTALLED_APPS  # noqa: B018
    except ImproperlyConfigured as error:
        _refuse(str(error))
    try:
        execute_from_command_line([program, *arguments])
    except OperationalError as error:
        _refuse(f"The database cannot be used: {error}")


def _refuse(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(2)


if __name__ == "__main__":
    main()
