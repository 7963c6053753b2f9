"""The one Celery task: claim a chunk from the job table, score it, and finish its job if it was the last.

Lowest chunk number goes first, whatever the job, so a small job overtakes a chromosome that is under way. A claim
lapses by itself, so a lost message or a dead worker only delays a chunk until the next sweep.
"""

import logging
from dataclasses import asdict
from datetime import timedelta
from uuid import UUID

from celery import Celery
from django.db import close_old_connections, transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now
from kombu.exceptions import OperationalError

from predictor.errors import FourmcError, ModelError
from predictor.scoring import Plan
from webserver.models import UNFINISHED, Chunk, Job, Status
from webserver.storage import JobFolder

logger = logging.getLogger(__name__)

app = Celery("fourmc", fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()  # every thread, not only this one

CLAIM = timedelta(seconds=20)
MOST_ATTEMPTS = 4
MOST_PROMPTS = 32  # each finished chunk sends another, so this is how many workers one job can keep busy


def prompt_workers(chunks: int) -> None:
    try:
        for _ in range(min(chunks, MOST_PROMPTS)):
            score_next_chunk.delay()
    except OperationalError as error:
        logger.warning("The broker did not answer (%s). Queued jobs will run when it is back.", error)


def unclaimed_chunks() -> QuerySet[Chunk]:
    return Chunk.objects.filter(done=False, claimed_until__lte=Now())


@app.task
def score_next_chunk() -> None:
    close_old_connections()
    if chunk := _claim():
        _run(chunk)
        prompt_workers(unclaimed_chunks().exists())


def end_job(job_id: UUID, status: Status, error: str = "") -> None:
    """Stop an unfinished job as failed or cancelled. Its input stays, for another try."""
    with transaction.atomic():
        job = Job.objects.select_for_update().filter(id=job_id, status__in=UNFINISHED).first()
        if job is None:
            return
        Job.objects.filter(id=job_id).update(status=status, error=error, finished=Now())
        job.chunks.all().delete()
    job.folder.keep_only_inputs()
    logger.info("Job %s %s", job_id, status)


def delete_job(job_id: UUID) -> None:
    Job.objects.filter(id=job_id).delete()
    JobFolder(job_id).delete()
    logger.info("Job %s deleted", job_id)


def _claim() -> Chunk | None:
    while chunk := unclaimed_chunks().select_related("job").first():
        if unclaimed_chunks().filter(id=chunk.id).update(claimed_until=Now() + CLAIM, attempts=F("attempts") + 1):
            return chunk
    return None


def _run(chunk: Chunk) -> None:
    job = chunk.job
    if chunk.attempts >= MOST_ATTEMPTS:
        message = f"Part of this job broke off {MOST_ATTEMPTS} times. The server's log has the cause, under {job.id}."
        end_job(job.id, Status.FAILED, message)
        return
    if job.status == Status.QUEUED:
        Job.objects.filter(id=job.id, status=Status.QUEUED).update(status=Status.RUNNING, started=Now())
    try:
        part, summary = _pinned_plan(job).score(job.folder.records(chunk.batch), chunk.start, chunk.stop)
        job.folder.save_sites(chunk.number, part.sites)
    except FourmcError as error:
        end_job(job.id, Status.FAILED, str(error))
    except Exception:
        if Chunk.objects.filter(id=chunk.id).update(claimed_until=Now()):
            logger.exception("Job %s: chunk %d crashed", job.id, chunk.number)
    else:
        chunk.stored_summary = asdict(summary)
        _record(chunk)


def _pinned_plan(job: Job) -> Plan:
    plan = Plan(job.options)
    for now, then in zip(plan.models, job.models_used, strict=True):
        if (now.checksum, now.threshold) != (then.checksum, then.threshold):
            raise ModelError(f"The model {then.name} was changed after this job was submitted. Submit it again.")
    return plan


def _record(chunk: Chunk) -> None:
    with transaction.atomic():
        # The lock makes the job's last two chunks see each other.
        job = Job.objects.select_for_update().filter(id=chunk.job.id).first()
        if job and job.unfinished:
            Chunk.objects.filter(id=chunk.id).update(done=True, stored_summary=chunk.stored_summary)
            if not job.chunks.filter(done=False).exists():
                job.summary = sum((each.summary for each in job.chunks.all()), job.summary)
                job.status, job.finished = Status.DONE, Now()
                job.save()
                logger.info("Job %s done", job.id)
        elif job and job.status != Status.DONE:
            job.folder.keep_only_inputs()  # it ended while this chunk was being written
