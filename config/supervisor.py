"""Keeps the local worker processes running for as long as the web server does."""

import logging
import os
import subprocess
import sys
import threading
from pathlib import Path

logger = logging.getLogger(__name__)

RESTART_DELAY_SECONDS = 1


def supervise_worker(queue: str, stopping: threading.Event) -> None:
    """Run one queue's worker, and start it again whenever it dies."""
    # The worker keeps this working folder, so that relative paths in settings mean the same to
    # both, but imports nothing from it.
    command = [sys.executable, "-P", "-m", "config.cli", "worker", "--queue", queue]
    search = [str(Path(__file__).resolve().parent.parent), os.environ.get("PYTHONPATH")]
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, search))}
    while True:
        # The pipe closes however this process ends, and the worker then follows it. A session
        # of its own spares the worker the terminal's Ctrl+C.
        with subprocess.Popen(
            [*command, "--exit-with-stdin"],
            env=variables,
            stdin=subprocess.PIPE,
            start_new_session=True,
        ) as worker:
            status = worker.wait()
        if stopping.wait(RESTART_DELAY_SECONDS):
            return
        logger.warning("The %s worker ended with status %s. Starting another.", queue, status)
