"""Simultaneous uploads, and two workers against one: python -m benchmarks.workers"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from uuid import uuid4

from benchmarks import site  # isort: skip - it sets Django up

import dj_database_url
import numpy as np
from django.conf import settings
from django.db.models import Max, Min

from accounts.courses import create_course
from accounts.models import Course
from jobs.models import Job
from scoring.models import Score
from tests import servers
from tests.cast import make_user
from tests.faults.scenes import orm_on
from tests.faults.visitor import Visitor, at_once

UPLOADS, CLASS, QUESTIONS = 50, 100, 60
Variables = dict[str, str]


@contextmanager
def program(variables: Variables, *arguments: str) -> Iterator[None]:
    command = [sys.executable, servers.MANAGE, *arguments]
    with servers.running(command, env=os.environ | variables, stdout=subprocess.DEVNULL):
        yield


@contextmanager
def web(variables: Variables) -> Iterator[Visitor]:
    """The web server with no workers, and a teacher who is signed in to it."""
    for setup in (["migrate"], ["collectstatic", "--noinput"]):
        command = [sys.executable, servers.MANAGE, *setup, "--verbosity=0"]
        subprocess.run(command, env=os.environ | variables, check=True)
    port = servers.free_port()
    with program(variables, "web", "--host", "127.0.0.1", "--port", str(port)):
        teacher = Visitor(f"127.0.0.1:{port}", make_user(uuid4().hex))
        servers.wait_until(lambda: teacher.get("/").status == 200)
        yield teacher


@contextmanager
def workers(variables: Variables, teacher: Visitor, count: int, processes: int) -> Iterator[None]:
    with ExitStack() as stack:
        for _ in range(count):
            arguments = "worker", "--queue=fits", f"--concurrency={processes}"
            stack.enter_context(program(variables, *arguments))
        # Start-up is not timed: go on once as many fits as there are processes have overlapped.
        while most_at_once(queue_fits(teacher, count * processes, 500)) < count * processes:
            pass
        yield


def new_course(teacher: Visitor) -> Course:
    return create_course(name="Course", teacher=teacher.user)


def wait_for_jobs() -> None:
    while Job.objects.filter(state__in=Job.ACTIVE).exists():
        time.sleep(0.25)  # seldom, so as to leave the processors to the workers


def queue_fits(teacher: Visitor, count: int, students: int) -> list[Course]:
    """Upload first and confirm afterwards, so that the workers have the machine to themselves."""
    courses, content = (
        [new_course(teacher) for _ in range(count)],
        site.answer_sheet(students, QUESTIONS),
    )
    for confirmation in [teacher.upload(content, course) for course in courses]:
        teacher.post(*confirmation)
    wait_for_jobs()
    assert lost(courses, students) == 0
    return courses


def most_at_once(courses: list[Course]) -> int:
    spans = list(Job.objects.filter(course__in=courses).values_list("started_at", "finished_at"))
    return max(sum(start <= moment < end for start, end in spans) for moment, _ in spans)


def lost(courses: list[Course], students: int) -> int:
    """How many courses lack an exam that was scored whole, at the first attempt."""
    return sum(
        list(course.jobs.values_list("state", "attempt")) != [("done", 1)]
        or Score.objects.filter(fit__exam__course=course).count() != students
        for course in courses
    )


def burst(teacher: Visitor) -> str:
    def upload_and_confirm(course: Course, content: bytes) -> float:
        start = time.perf_counter()
        teacher.post(*teacher.upload(content, course))
        return time.perf_counter() - start

    courses = [new_course(teacher) for _ in range(UPLOADS)]
    actions = [
        partial(upload_and_confirm, course, site.answer_sheet(CLASS, QUESTIONS, seed))
        for seed, course in enumerate(courses)
    ]
    start = time.perf_counter()
    waits = at_once(*actions)
    wait_for_jobs()
    seconds = time.perf_counter() - start
    return f"{lost(courses, CLASS)} | {np.percentile(waits, 95):.1f} | {seconds:.1f}"


def fits_a_minute(teacher: Visitor, count: int, students: int) -> float:
    jobs = Job.objects.filter(course__in=queue_fits(teacher, count, students))
    span = jobs.aggregate(start=Min("started_at"), end=Max("finished_at"))
    return 60 * count / (span["end"] - span["start"]).total_seconds()


def measure(variables: Variables, count: int, students: int) -> tuple[str, str]:
    """The cells of one set-up's row in each table."""
    with web(variables) as teacher:
        rates = []
        for shape in (1, 1), (2, 1), (1, 2):
            print("{} worker(s) of {} process(es)".format(*shape), file=sys.stderr)
            with workers(variables, teacher, *shape):
                rates.append(fits_a_minute(teacher, count, students))
                if shape == (2, 1):
                    uploads = burst(teacher)
    one, *others = rates
    return uploads, " | ".join([f"{one:.1f}", *(f"{r:.1f} ({r / one:.2f}×)" for r in others)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fits", type=int, default=6, help="in the queue; make it even")
    parser.add_argument("--students", type=int, default=5_000, help="in each large fit")
    options = parser.parse_args()
    size = options.fits, options.students

    shared = {"SCOREWRIGHT_SECRET_KEY": settings.SECRET_KEY}
    with (
        servers.postgresql() as database,
        servers.redis() as broker,
        orm_on(dj_database_url.parse(database)),
    ):
        campus = shared | {"DATABASE_URL": database, "REDIS_URL": broker}
        rows = {"PostgreSQL and Redis": measure(campus, *size)}
    rows["Embedded"] = measure(shared, *size)

    print(f"| {UPLOADS} uploads at once | Lost | Seconds to confirm, p95 | Seconds to score all |")
    print("|---" + "|---:" * 3 + "|")
    for name, (uploads, _) in rows.items():
        print(f"| {name} | {uploads} |")
    print("\n| Large fits a minute | One worker | Two workers | One worker of two processes |")
    print("|---" + "|---:" * 3 + "|")
    for name, (_, rates) in rows.items():
        print(f"| {name} | {rates} |")


if __name__ == "__main__":
    main()
