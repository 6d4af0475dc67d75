"""Runs the product with an environment that holds nothing of the test's own."""

import os
import subprocess
import sys

from tests.servers import MANAGE

PROGRAMS = {"scorewright": [sys.executable, str(MANAGE)], "python": [sys.executable]}
PUBLIC = "https://scores.example.edu"
SECRET = "0123456789abcdef" * 4


def command_line(program, *arguments):
    return [*PROGRAMS.get(program, [program]), *map(str, arguments)]


def environment(folder, /, **variables):
    return {"PATH": os.environ["PATH"], "SCOREWRIGHT_DATA_DIR": str(folder), **variables}


def run(command, variables, **options):
    return subprocess.run(
        command_line(*command),
        env=variables,
        capture_output=True,
        text=True,
        timeout=120,
        **options,
    )
