"""A signed-in person at a real server, over plain HTTP."""

import threading
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser
from http.client import HTTPConnection
from typing import NamedTuple

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

CSRF_SECRET = "a" * 32


class Reply(NamedTuple):
    status: int
    location: str | None
    text: str


class Visitor:
    """This process must share the server's database and secret key."""

    def __init__(self, address, user):
        client = Client()
        client.force_login(user)
        self.user, self.host = user, address.removeprefix("http://")
        self.headers = {
            "Cookie": f"sessionid={client.session.session_key}; csrftoken={CSRF_SECRET}",
            "X-CSRFToken": CSRF_SECRET,
            "Connection": "close",
        }

    def get(self, path):
        return self._request("GET", path, None, self.headers)

    def post(self, path, fields=None):
        headers = self.headers | {"Content-Type": MULTIPART_CONTENT}
        return self._request("POST", path, encode_multipart(BOUNDARY, fields or {}), headers)

    def form(self, path, having):
        return form_fields(self.get(path).text, having)

    def upload(self, content, course):
        """The address of the preview, and what its Confirm button sends."""
        sheet = SimpleUploadedFile("exam.csv", content)
        preview = self.post(f"/courses/{course.pk}/upload/", {"sheet": sheet}).location
        return preview, self.form(preview, having="title")

    def _request(self, method, path, body, headers):
        connection = HTTPConnection(self.host, timeout=120)
        connection.request(method, path, body, headers)
        with connection.getresponse() as response:
            return Reply(response.status, response.headers["Location"], response.read().decode())


def at_once(*actions):
    gate = threading.Barrier(len(actions))

    def act(action):
        gate.wait()
        return action()

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(act, actions))


def form_fields(page, having):
    """What a browser would send, untouched, for the page's form that has a field named `having`."""
    parser = _Forms()
    parser.feed(page)
    return next(form for form in parser.forms if having in form)


class _Forms(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self.select = [{}], None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        form, name, kind = self.forms[-1], given.get("name"), given.get("type")
        if tag == "form":
            self.forms.append({})
        elif tag == "select":
            self.select = name
        elif tag == "option" and self.select and ("selected" in given or self.select not in form):
            form[self.select] = [given["value"]]
        elif tag == "input" and name and kind != "file":
            if kind not in ("checkbox", "radio"):
                form.setdefault(name, []).append(given.get("value") or "")
            elif "checked" in given:
                form.setdefault(name, []).append(given.get("value", "on"))
