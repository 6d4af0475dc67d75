from celery import shared_task

from jobs.running import run_job
from scoring.services import student_links
from scoring.services.fitting import fit_exam
from scoring.services.studies import run_study


@shared_task(name="scoring.fit")
def fit(job_id: str) -> None:
    run_job(job_id, fit_exam)


@shared_task(name="scoring.study")
def study(job_id: str) -> None:
    run_job(job_id, run_study)


@shared_task(name=student_links.MAIL_TASK)
def mail_links(job_id: str) -> None:
    run_job(job_id, student_links.mail_links)
