import os
import signal
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np

from tests import servers
from tests.browser import steps

STUDENTS = 8000


def test_a_killed_workers_job_is_finished_once_by_the_next(page, site, tmp_path):
    rng = np.random.default_rng(0)
    marks = rng.logistic(size=(STUDENTS, 40)) < rng.normal(size=(STUDENTS, 1))
    lines = [f"S{j}," + ",".join(row) for j, row in enumerate(np.where(marks, "1", "0"))]
    path = tmp_path / "large.csv"
    path.write_text("\n".join(["id," + ",".join(f"Q{i + 1}" for i in range(40)), *lines]))
    steps.sign_in(page, site)
    steps.upload(page, site, path)
    workers = site.worker_ids()

    file = site.folder / "data/database/scorewright.sqlite3"
    with closing(sqlite3.connect(file, check_same_thread=False)) as database:

        def latest_job():
            query = "SELECT state, attempt FROM jobs_job ORDER BY created_at DESC LIMIT 1"
            return database.execute(query).fetchone()

        def kill_mid_job():
            servers.wait_until(lambda: latest_job() == ("running", 1))
            for pid in workers:
                os.kill(pid, signal.SIGKILL)

        # Watching starts before the click, so that the job cannot finish unseen.
        with ThreadPoolExecutor() as pool:
            killed = pool.submit(kill_mid_job)
            steps.confirm(page)
            killed.result()

        steps.wait_for_charts(page, 6)
        assert latest_job() == ("done", 2)
    rows = steps.download_table(page)
    assert [int(row["number_correct"]) for row in rows] == marks.sum(axis=1).tolist()


def test_workers_do_not_outlive_a_killed_server(tmp_path):
    with servers.application(tmp_path) as site:
        workers = site.worker_ids()
        assert workers
        site.process.kill()
    assert servers.wait_until(lambda: not any(map(is_alive, workers)), seconds=10)


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")
