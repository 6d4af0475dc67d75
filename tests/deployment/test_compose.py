"""The compose file: checked by Compose, then run command for command without containers."""

import re
import secrets
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg
import pytest
import yaml

from tests import servers
from tests.deployment.commands import PUBLIC, command_line, environment, run
from tests.deployment.provider import CLIENT_ID, CLIENT_SECRET
from tests.deployment.visitor import Visitor, status

ROOT = servers.MANAGE.parent
SECRETS = ("SCOREWRIGHT_SECRET_KEY", "POSTGRES_PASSWORD", "REDIS_PASSWORD")


@pytest.fixture(scope="module")
def compose():
    for command in (["docker", "compose"], ["docker-compose"]):
        asked = [*command, "version"]
        if shutil.which(command[0]) and subprocess.run(asked, capture_output=True).returncode == 0:
            return command
    pytest.skip("Docker Compose is not installed")


@pytest.fixture
def configure(compose, tmp_path):
    """`docker compose config`, with the example .env filled in."""

    def config(**given):
        shutil.copy(ROOT / "docker-compose.yml", tmp_path)
        values = {"SCOREWRIGHT_URL": PUBLIC} | {name: secrets.token_hex(32) for name in SECRETS}
        text = (ROOT / ".env.example").read_text()
        for name, value in (values | given).items():
            text, found = re.subn(f"(?m)^#?{name}=$", f"{name}={value}", text)
            assert found, f"The example lacks an empty {name}"
        (tmp_path / ".env").write_text(text)
        return run([*compose, "config"], environment(tmp_path), cwd=tmp_path)

    return config


def services_of(result):
    assert result.returncode == 0, result.stderr
    return yaml.safe_load(result.stdout)["services"]


def test_only_the_web_port_is_published_and_every_service_is_watched(configure):
    services = services_of(configure())
    assert services.keys() == {"migrate", "web", "fits", "assembly", "postgres", "redis"}
    assert [name for name, service in services.items() if "ports" in service] == ["web"]
    assert ["127.0.0.1" in str(port) for port in services["web"]["ports"]] == [True]
    assert [name for name in services if "healthcheck" not in services[name]] == ["migrate"]
    assert re.search(r"(?m)^USER [1-9]", (ROOT / "Dockerfile").read_text())


@pytest.mark.parametrize("name", SECRETS)
def test_no_secret_has_a_default(configure, name):
    result = configure(**{name: ""})
    assert result.returncode != 0
    assert "set it in .env" in result.stderr


class Campus:
    """The services as processes, each with an empty data folder and loopback for its network."""

    def __init__(self, services, folder, stack):
        self.services, self.folder, self.stack = services, folder, stack
        self.port, self.redis_port = servers.free_port(), servers.free_port()
        url = stack.enter_context(servers.postgresql())
        with psycopg.connect(url, autocommit=True) as database:
            name = services["postgres"]["environment"]["POSTGRES_USER"]
            database.execute(f"CREATE USER {name}")
            database.execute(f"CREATE DATABASE {name} OWNER {name}")
            self.places = {
                "@postgres:5432": f"@127.0.0.1:{database.info.port}",
                "@redis:6379": f"@127.0.0.1:{self.redis_port}",
                r"^0\.0\.0\.0$": "127.0.0.1",
                r"\b8000\b": str(self.port),
            }

    def localise(self, text):
        for place, here in self.places.items():
            text = re.sub(place, here, text)
        return text

    def variables(self, name):
        given = self.services[name]["environment"]
        local = {key: self.localise(value) for key, value in given.items()}
        return environment(self.folder / name, no_proxy="127.0.0.1", **local)

    def start(self, name, *extra):
        command = command_line(*map(self.localise, self.services[name]["command"]), *extra)
        log = self.stack.enter_context((self.folder / f"{name}.log").open("w"))
        options = {"env": self.variables(name), "stdout": log, "stderr": log, "cwd": self.folder}
        return self.stack.enter_context(servers.running(command, **options))

    def execute(self, name, *command):
        return run(map(self.localise, command), self.variables(name))

    def is_healthy(self, name):
        kind, program, *arguments = self.services[name]["healthcheck"]["test"]
        assert kind == "CMD"
        port = ["-p", str(self.redis_port)] if name == "redis" else []
        return self.execute(name, program, *port, *arguments).returncode == 0

    def logs(self):
        return "".join(log.read_text() for log in self.folder.glob("*.log"))


@pytest.fixture
def campus(configure, provider, tmp_path):
    if not shutil.which("redis-server"):
        pytest.skip("Redis is not installed")
    client = {"ISSUER": provider.issuer, "CLIENT_ID": CLIENT_ID, "CLIENT_SECRET": CLIENT_SECRET}
    services = services_of(configure(**{f"SCOREWRIGHT_OIDC_{k}": v for k, v in client.items()}))
    with ExitStack() as stack:
        started = Campus(services, tmp_path, stack)
        stack.callback(lambda: print(started.logs()))
        started.start("redis", "--bind", "127.0.0.1", "--port", started.redis_port)
        servers.wait_until(lambda: started.is_healthy("redis"))
        assert started.start("migrate").wait() == 0
        for process in [started.start(name) for name in ("web", "fits", "assembly")]:
            stack.callback(process.terminate)  # all at once, which is quicker
        servers.wait_until(lambda: status(started.port, "/healthz") == 200)
        yield started


def test_a_campus_goes_from_an_empty_database_to_scores(campus, provider):
    with ThreadPoolExecutor() as pool:
        assert all(pool.map(campus.is_healthy, ("web", "fits", "assembly")))
    link = campus.execute("web", "scorewright", "setup_link").stdout.strip()
    assert link.startswith(f"{PUBLIC}/link/")
    admin = Visitor(campus.port, PUBLIC)
    # A refusal is logged with its path.
    assert admin.open(link, {"name": "no CSRF token"}).status_code == 403
    admin.create_admin(link)
    assert "max-age=31536000" in admin.page.headers["Strict-Transport-Security"]
    assert [cookie["secure"] for cookie in admin.cookies.values()] == [True, True]
    admin.open("/people/")
    admin.submit(email="tess@example.edu")
    invitation = admin.find(r'readonly value="([^"]+)"')
    assert invitation.startswith(f"{PUBLIC}/link/")

    teacher = Visitor(campus.port, PUBLIC)
    teacher.open("/")
    teacher.submit(teacher.find(r'action="(/sign-in/campus/[^"]*)"'))
    provider.person = {"sub": "t1", "email": "tess@example.edu", "email_verified": True}
    teacher.open(provider.authorize(teacher.find(r'content="0; url=([^"]+)"')))
    header, *rows = teacher.score_the_sample_class()
    assert header.startswith("student,name,number_correct,score,low,high")
    assert len(rows) > 50
    assert all(float(row.split(",")[-1]) > 0 for row in rows)

    assert "/link/[hidden]" in campus.logs()
    assert not any(each.split("/")[-2] in campus.logs() for each in (link, invitation))
    assert "Traceback" not in campus.logs()
    for kept in ("secret-key", "database/*", "broker/*"):
        assert not list(campus.folder.glob(f"*/{kept}"))
    with socket.create_connection(("127.0.0.1", campus.redis_port)) as stranger:
        stranger.sendall(b"PING\r\n")
        assert b"NOAUTH" in stranger.recv(100)
