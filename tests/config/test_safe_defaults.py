import sqlite3
from contextlib import closing

from django.conf import settings

from config.data_dir import stored_secret_key
from jobs.presence import mark_present


def test_secret_key_is_generated_once_and_private(tmp_path):
    (tmp_path / "other").mkdir()
    key = stored_secret_key(tmp_path)
    assert len(key) >= 50
    assert stored_secret_key(tmp_path) == key != stored_secret_key(tmp_path / "other")
    assert (tmp_path / "secret-key").stat().st_mode & 0o077 == 0


def test_pages_allow_no_inline_code_and_no_caching(client, db):
    headers = client.get("/sign-in/").headers
    assert headers["Content-Security-Policy"].startswith("default-src 'self';")
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert "no-store" in headers["Cache-Control"]


def test_health_needs_a_worker_but_liveness_does_not(client, db):
    assert (client.get("/livez").status_code, client.get("/healthz").status_code) == (200, 503)
    for queue in settings.JOB_QUEUES:
        mark_present(queue)
    assert client.get("/healthz").json() == {"database": "up", "worker": "up"}


def test_an_ended_session_reloads_the_page_instead_of_nesting_the_sign_in_form(client, db):
    assert client.get("/", headers={"HX-Request": "true"}).headers["HX-Refresh"] == "true"


def test_sqlite_overwrites_what_is_deleted(tmp_path):
    with closing(sqlite3.connect(tmp_path / "file")) as database:
        database.execute("PRAGMA secure_delete=OFF")  # some builds have it on anyway
        database.executescript(settings.EMBEDDED_DATABASE["OPTIONS"]["init_command"])
        database.executescript(
            "CREATE TABLE t (name); INSERT INTO t VALUES ('Erin'); DELETE FROM t"
        )
    assert b"Erin" not in (tmp_path / "file").read_bytes()


def test_too_much_pasted_text_is_refused_with_advice(teacher_client):
    pasted = "x" * (settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
    response = teacher_client.post("/upload/type/", {"pasted": pasted})
    assert (response.status_code, "as a file" in response.text) == (413, True)
