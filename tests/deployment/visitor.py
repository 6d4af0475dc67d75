"""Someone who uses a running site over HTTP. `.ci/installed` runs this against installed copies."""

import html
import re
import sys
from http.cookies import SimpleCookie
from pathlib import Path
from urllib.parse import urljoin

import requests

from scoring.sheets import sample_class
from tests.servers import wait_until

PASSWORD = "plum orchard window"


class Visitor:
    """A browser without scripts. Given a public address, it also plays the HTTPS proxy."""

    def __init__(self, port, public=None, client="192.0.2.1"):
        self.direct = f"http://127.0.0.1:{port}"
        self.site, self.cookies = public or self.direct, SimpleCookie()
        self.headers = {"Origin": self.site}
        if public:
            self.headers |= {
                "Host": public.removeprefix("https://"),
                "X-Forwarded-Proto": "https",
                "X-Forwarded-For": client,
            }

    def open(self, address, data=None, files=None):
        self.address = urljoin(self.site, address)
        assert self.address.startswith(f"{self.site}/")
        with direct_session() as session:
            self.page = session.request(
                "GET" if data is None else "POST",
                self.address.replace(self.site, self.direct, 1),
                data=data,
                files=files,
                headers=self.headers,
                cookies={name: cookie.value for name, cookie in self.cookies.items()},
                allow_redirects=False,
                timeout=60,
            )
        for cookie in self.page.raw.headers.getlist("Set-Cookie"):
            self.cookies.load(cookie)
        return self.open(self.page.headers["Location"]) if self.page.is_redirect else self.page

    def submit(self, action=None, files=None, **fields):
        token = self.find(r'name="csrfmiddlewaretoken" value="(\w+)"')
        return self.open(action or self.address, {"csrfmiddlewaretoken": token, **fields}, files)

    def find(self, pattern):
        found = re.search(pattern, self.page.text)
        assert found, f"{self.address} answered {self.page.status_code}: {self.page.text}"
        return html.unescape(found[1])

    def create_admin(self, link):
        self.open(link)
        self.submit(name="Ada", email="ada@example.edu", password=PASSWORD, repeated=PASSWORD)

    def score_the_sample_class(self):
        """Upload a file, wait for a worker, and return the lines of the scores' download."""
        self.open("/upload/")
        assert self.open(self.find(r'href="(/static/[^"]+\.css)"')).ok
        self.open("/upload/")
        self.submit(files={"sheet": ("midterm.csv", sample_class())})
        self.submit(title="Midterm", new_course="Biology")
        exam = self.address
        wait_until(lambda: "scores.csv" in self.open(exam).text)
        return self.open(f"{exam}scores.csv").content.decode("utf-8-sig").splitlines()


def direct_session():
    session = requests.Session()
    session.trust_env = False  # no proxy from the environment
    return session


def status(port, path):
    with direct_session() as session:
        address = f"http://127.0.0.1:{port}{path}"
        return session.get(address, allow_redirects=False, timeout=60).status_code


if __name__ == "__main__":
    port, log = sys.argv[1:]
    wait_until(lambda: status(port, "/healthz") == 200)
    visitor = Visitor(port)
    visitor.create_admin(re.search(r"http://\S+/link/\S+", Path(log).read_text())[0])
    assert visitor.score_the_sample_class()[0].startswith("student,name,number_correct,score")
