"""Keeps the local worker processes running for as long as the web server does."""

import logging
import subprocess
import sys
import threading
from pathlib import Path

logger = logging.getLogger(__name__)

RESTART_DELAY_SECONDS = 1


def supervise_worker(queue: str, stopping: threading.Event) -> None:
    """Run one queue's worker, and start it again whenever it dies."""
    command = [sys.executable, "-m", "config.cli", "worker", "--queue", queue, "--exit-with-stdin"]
    while True:
        # The pipe closes however this process ends, and the worker then follows it. A session
        # of its own spares the worker the terminal's Ctrl+C.
        with subprocess.Popen(
            command, cwd=Path(__file__).parent.parent, stdin=subprocess.PIPE, start_new_session=True
        ) as worker:
            status = worker.wait()
        if stopping.wait(RESTART_DELAY_SECONDS):
            return
        logger.warning("The %s worker ended with status %s. Starting another.", queue, status)
