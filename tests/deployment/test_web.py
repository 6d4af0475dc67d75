import socket
import sys
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest

from config.web.server import MAX_REQUEST_BYTES
from tests import servers
from tests.deployment.commands import environment, run


@pytest.fixture
def site(tmp_path):
    variables = environment(
        tmp_path,
        DJANGO_SETTINGS_MODULE="config.settings",
        SCOREWRIGHT_WEB_PROCESSES="1",
        SCOREWRIGHT_REQUEST_SECONDS="2",
    )
    with ExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        log = stack.enter_context((tmp_path / "log").open("w"))
        command = [sys.executable, "-m", "tests.deployment.slow_site", str(listener.fileno())]
        options = {"env": variables, "cwd": servers.MANAGE.parent, "stderr": log}
        process = stack.enter_context(
            servers.running(command, pass_fds=[listener.fileno()], **options)
        )

        def send(path, method="GET", length=0):
            connection = HTTPConnection(*listener.getsockname(), timeout=30)
            stack.enter_context(closing(connection))
            connection.request(method, path, headers={"Content-Length": length})
            return connection

        yield SimpleNamespace(send=send, process=process, log=(tmp_path / "log").read_text)


def answer(connection):
    with connection.getresponse() as response:
        return response.read()


def test_slow_and_oversized_requests_hold_nobody_up(site):
    uploads = [site.send("/", "POST", length=2) for _ in range(10)]
    for _ in range(4):
        site.send("/large")  # and never read
    process_id = answer(site.send("/"))
    with site.send("/", "POST", length=MAX_REQUEST_BYTES).getresponse() as refusal:
        assert refusal.status == 413
        assert b"100 MB a file" in refusal.read()
    uploads[0].send(b"ok")
    assert answer(uploads[0]) == process_id


def test_an_overrun_is_cut_off_alone_and_a_stop_waits_for_the_rest(site):
    first_process = answer(site.send("/"))
    endless, arriving = site.send("/link/s3cret/?600"), site.send("/", "POST", length=2)
    servers.wait_until(lambda: "/link/[hidden]/ took over 2 s" in site.log())
    arriving.send(b"ok")
    assert answer(arriving) == first_process
    with pytest.raises(ConnectionError):
        answer(endless)
    assert answer(site.send("/")) != first_process

    running = site.send("/?1")
    answer(site.send("/"))
    site.process.terminate()
    assert answer(running)
    assert site.process.wait(10) == 0


@pytest.mark.parametrize(
    ("host", "advice"), [("0.0.0.0", "Set SCOREWRIGHT_URL"), ("127.0.0.1", "Run `migrate`")]
)
def test_web_refuses_to_start_unprepared(tmp_path, host, advice):
    result = run(["scorewright", "web", "--host", host], environment(tmp_path))
    assert result.returncode == 2
    assert advice in result.stderr
