"""Several HTTP servers on one socket, under gunicorn's supervision. Not for Windows.

Gunicorn's own workers spend a thread on each slow client, and its threaded one sets no limit on a
request's time. Hence a worker that runs waitress.
"""

import logging
import os
import socket
import threading
import time
from typing import Any

from django.conf import settings
from gunicorn.app.base import BaseApplication
from gunicorn.workers.base import Worker
from waitress import wasyncore

from config.web.server import http_server

logger = logging.getLogger(__name__)

# How long a process that is stopping has to finish its other requests.
GRACE_SECONDS = 20


class WaitressWorker(Worker):  # type: ignore[misc]
    """Serves until it is told to stop or a request overruns. Gunicorn then starts another."""

    def run(self) -> None:
        self.started: dict[int, tuple[float, str]] = {}
        self.socket_map: dict[int, Any] = {}
        listeners = [listener.sock for listener in self.sockets]
        server = http_server(self.timed, map=self.socket_map, sockets=listeners)
        while self.alive and self.ppid == os.getppid() and not self.overdue():
            self.poll(1)
        for path in self.overdue():
            logger.error("%s took over %s s and is cut off.", path, settings.REQUEST_SECONDS)

        # A thread cannot be stopped, so the process ends once it has answered everyone else.
        server.accepting = False
        self.poll(0.1)  # a connection accepted just now has yet to show its request
        deadline = time.monotonic() + GRACE_SECONDS
        while time.monotonic() < deadline and _unanswered(server) > len(self.overdue()):
            self.poll(0.1)

    def timed(self, environ: dict[str, Any], start_response: Any) -> Any:
        self.started[threading.get_ident()] = time.monotonic(), environ["PATH_INFO"]
        try:
            return self.wsgi(environ, start_response)
        finally:
            del self.started[threading.get_ident()]

    def overdue(self) -> list[str]:
        cutoff = time.monotonic() - settings.REQUEST_SECONDS
        return [path for start, path in self.started.copy().values() if start < cutoff]

    def poll(self, seconds: float) -> None:
        self.notify()
        wasyncore.loop(seconds, use_poll=True, map=self.socket_map, count=1)


def _unanswered(server: Any) -> int:
    """Connections with a request arriving or running, or a response still to send."""
    channels = list(server.active_channels.values())
    return sum(bool(each.request or each.requests or each.total_outbufs_len) for each in channels)


class Processes(BaseApplication):  # type: ignore[misc]
    def __init__(self, application: Any, listener: socket.socket) -> None:
        self.application, self.descriptor = application, listener.detach()
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self.descriptor}",
            "workers": settings.WEB_PROCESSES,
            "worker_class": WaitressWorker,
            # For a process so stuck that it cannot notice by itself.
            "timeout": settings.REQUEST_SECONDS + GRACE_SECONDS,
            "graceful_timeout": GRACE_SECONDS,
            "control_socket_disable": True,
            "loglevel": "warning",
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        return self.application
