"""The entry point behind `./run`, `manage.py` and `scorewright`."""

import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    # The matrices are thin and jobs already run side by side: more threads only contend.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    program, *arguments = sys.argv
    if not arguments or arguments[0].startswith("--port"):
        arguments.insert(0, "serve")
    execute_from_command_line([program, *arguments])


if __name__ == "__main__":
    main()
