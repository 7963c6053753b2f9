"""Running the Celery worker: inside the web server's process, or on its own against Redis."""

import gc
import logging
import threading
import uuid
from contextlib import suppress
from pathlib import Path

from celery.signals import worker_shutting_down
from django.conf import settings
from django.db import close_old_connections
from django.db.models import QuerySet
from django.db.models.functions import Now

from predictor.warmup import warm_up
from webserver.errors import DATABASE_OUTAGE
from webserver.jobs.background import repeat
from webserver.jobs.broker import app, prompt_workers, start_prompting
from webserver.jobs.claims import LEASE, RENEWAL_SECONDS, unclaimed_chunks
from webserver.jobs.endings import end_job
from webserver.jobs.tasks import claims
from webserver.models import Chunk, Status, Worker
from webserver.running.installation import wait_for_server

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 1
_ALONE = {"without_mingle": True, "without_gossip": True, "without_heartbeat": True}
_ID = uuid.uuid4()


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen__gt=Now() - LEASE)


def start_embedded_worker(threads: int) -> None:
    """The caller must hold the data folder's lock."""
    Chunk.objects.filter(done=False).update(claimed_until=Now())  # they were the last server's, which is gone
    worker = app.WorkController(concurrency=threads, **_ALONE)
    threading.Thread(target=worker.start, name="worker", daemon=True).start()
    _start_chores(threads, None)


def run_worker(threads: int, alive_file: Path | None) -> None:
    warm_up()
    wait_for_server()
    gc.freeze()
    start_prompting()
    _start_chores(threads, alive_file)
    worker_shutting_down.connect(lambda **_: claims.close(), weak=False)
    logger.info("Worker ready with %d threads", threads)
    app.Worker(concurrency=threads, quiet=True, redirect_stdouts=False, **_ALONE).start()
    stop_working()


def stop_working() -> None:
    claims.close()
    with suppress(*DATABASE_OUTAGE):
        Worker.objects.filter(id=_ID).delete()


def _start_chores(threads: int, alive_file: Path | None) -> None:
    def sweep() -> None:
        """Make up for lost messages and lapsed claims."""
        if (idle := threads - claims.busy_threads) > 0:
            prompt_workers(unclaimed_chunks()[:idle].count())

    def heartbeat() -> None:
        longest = max(settings.LIMITS.max_job_seconds, LEASE.total_seconds())
        for chunk, seconds in claims.renew():
            if seconds > longest:
                end_job(chunk.job_id, Status.FAILED, f"Part of this job hung for over {longest:.0f} seconds.")
                claims.drop(chunk, hung=True)
        if not claims.closed and claims.hung_threads < threads:
            _show_life(alive_file)

    _show_life(alive_file)
    close_old_connections()
    repeat(heartbeat, RENEWAL_SECONDS)
    repeat(sweep, SWEEP_SECONDS)


def _show_life(alive_file: Path | None) -> None:
    Worker(id=_ID, seen=Now()).save()
    if alive_file:
        alive_file.touch()
