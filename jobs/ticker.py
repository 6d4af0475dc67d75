"""Calling a function every few seconds on a thread of its own."""

import logging
import threading
from collections.abc import Callable

from django.db import connection

logger = logging.getLogger(__name__)

TICK_SECONDS = 2


def start_ticking(tick: Callable[[], object]) -> threading.Event:
    """Call `tick` until the returned event is set."""
    stop = threading.Event()

    def loop() -> None:
        while not stop.wait(TICK_SECONDS):
            try:
                tick()
            except Exception:
                # The database may be restarting. The next tick opens a new connection.
                logger.exception("A periodic check failed")
                connection.close()
        connection.close()

    threading.Thread(target=loop, daemon=True).start()
    return stop
