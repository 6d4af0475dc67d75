from datetime import timedelta

import pytest
from celery import current_app
from django.db import OperationalError as DatabaseOutage
from django.urls import reverse
from django.utils import timezone
from kombu.exceptions import OperationalError

from accounts.models import Course
from jobs import queueing, recovery
from jobs.models import Job
from jobs.presence import Watch, mark_present
from jobs.running import JobError, JobTakenAwayError, claim, run_job


@pytest.fixture
def job(teacher, course):
    return queueing.submit("test.work", queue="fits", owner=teacher, course=course)


@pytest.fixture
def sent(monkeypatch):
    ids = []
    monkeypatch.setattr(
        current_app._get_current_object(), "send_task", lambda _, args, **__: ids.extend(args)
    )
    return ids


def leave_a_trace(attempt):
    with attempt.storing(final=True):
        Course.objects.create(name="trace")


def outcome(job):
    job.refresh_from_db()
    return job.state, Course.objects.filter(name="trace").count()


def tick():
    recovery.recover("fits")
    recovery.resend("fits")


def fall_silent():
    Job.objects.update(heartbeat_at=timezone.now() - timedelta(minutes=1))


def test_a_message_delivered_twice_does_the_work_once(job):
    run_job(job.pk, leave_a_trace)
    run_job(job.pk, leave_a_trace)
    assert outcome(job) == ("done", 1)


def test_cancelling_stops_the_work_at_its_next_report(job):
    attempt = claim(job.pk)
    queueing.cancel(job)
    with pytest.raises(JobTakenAwayError):
        attempt.report(0.5, "Half way")
    with pytest.raises(JobTakenAwayError):
        leave_a_trace(attempt)
    assert outcome(job) == ("cancelled", 0)


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        (JobError("Row 3 has no answers."), "Row 3 has no answers."),
        (MemoryError(), "ran out of memory"),
        (KeyError("a private detail"), "unexpected fault (KeyError)"),
    ],
)
def test_a_failure_stores_nothing_says_why_and_can_be_retried(job, teacher_client, error, reason):
    def fail(attempt):
        with attempt.storing(final=True):
            Course.objects.create(name="trace")
            raise error

    run_job(job.pk, fail)
    assert outcome(job) == ("failed", 0)
    assert reason in job.error
    assert "private" not in job.error

    teacher_client.post(reverse("retry_job", args=[job.pk]))
    run_job(job.pk, leave_a_trace)
    assert outcome(job) == ("done", 1)


def test_a_silent_workers_job_goes_to_another_and_its_late_result_is_refused(job, sent):
    first = claim(job.pk)
    tick()
    assert (outcome(job), sent) == (("running", 0), [])

    fall_silent()
    tick()
    assert sent == [str(job.pk)]
    second = claim(job.pk)
    with pytest.raises(JobTakenAwayError):
        leave_a_trace(first)
    leave_a_trace(second)
    assert outcome(job) == ("done", 1)


def test_a_job_that_keeps_killing_its_worker_fails_with_a_reason(job, sent):
    while claim(job.pk):
        fall_silent()
        tick()
    assert (outcome(job), job.attempt) == (("failed", 0), 3)
    assert "stopped three times" in job.error


def test_a_job_made_while_the_broker_is_down_is_sent_later(job, sent, monkeypatch):
    def refuse(*args, **options):
        raise OperationalError("connection refused")

    with monkeypatch.context() as outage:
        outage.setattr(current_app._get_current_object(), "send_task", refuse)
        queueing.send(job)
    tick()
    tick()
    assert sent == [str(job.pk)]


def test_the_progress_bar_shows_the_step_and_reloads_the_page_at_the_end(job, teacher_client):
    url = reverse("job_progress", args=[job.pk])
    assert "No worker is running" in teacher_client.get(url).text
    claim(job.pk).report(0.4, "Fitting")
    assert 'value="0.400"' in teacher_client.get(url).text
    teacher_client.post(reverse("cancel_job", args=[job.pk]))
    assert teacher_client.get(url).headers["HX-Refresh"] == "true"


def test_a_cancel_that_comes_while_the_result_is_being_written_undoes_it(job):
    def overtaken(attempt):
        with attempt.storing(final=True):
            Course.objects.create(name="trace")
            queueing.cancel(job)

    with pytest.raises(JobTakenAwayError):
        overtaken(claim(job.pk))
    assert not Course.objects.filter(name="trace").exists()


def test_a_database_outage_interrupts_a_job_instead_of_failing_it(job):
    def lose_the_database(attempt):
        raise DatabaseOutage("server closed the connection unexpectedly")

    run_job(job.pk, lose_the_database)
    assert (outcome(job), job.interruptions) == (("queued", 0), 1)
    run_job(job.pk, leave_a_trace)
    assert outcome(job) == ("done", 1)


def test_a_job_past_its_time_limit_fails_with_a_reason_and_stores_nothing(job):
    attempt = claim(job.pk)
    Job.objects.update(started_at=timezone.now() - timedelta(minutes=59))
    tick()
    assert outcome(job) == ("running", 0)
    Job.objects.update(started_at=timezone.now() - timedelta(minutes=61))
    tick()
    with pytest.raises(JobTakenAwayError):
        leave_a_trace(attempt)
    assert outcome(job) == ("failed", 0)
    assert "time limit of 60 minutes" in job.error


def test_the_progress_bar_says_why_a_job_is_not_moving(job, teacher_client, sent):
    def shown():
        return teacher_client.get(reverse("job_progress", args=[job.pk])).text

    mark_present("fits")
    assert "cannot be reached" in shown()
    tick()
    assert "Waiting for its turn…" in shown()
    mark_present("fits", reaches_broker=False)
    assert "cannot be reached" in shown()
    mark_present("fits")
    claim(job.pk).report(0.4, "Fitting")
    assert "Fitting…" in shown()
    fall_silent()
    assert "gone quiet" in shown()
    tick()
    assert "starting again" in shown()


def test_heartbeats_that_the_database_held_up_are_given_time_to_arrive(job, sent):
    claim(job.pk)
    fall_silent()
    watch = Watch("fits")
    watch.reported_at -= 60
    watch.tick()
    assert outcome(job) == ("running", 0)
    watch.tick()
    assert (outcome(job), sent) == (("queued", 0), [str(job.pk)])
