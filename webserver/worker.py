"""Running the Celery worker: inside the web server's process, or on its own against Redis."""

import logging
import threading
import time

from django.db import DatabaseError, close_old_connections
from django.db.models.functions import Now

from predictor.warmup import warm_up
from webserver.models import Chunk
from webserver.tasks import app, prompt_workers, unclaimed_chunks

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 3
_ALONE = {"without_mingle": True, "without_gossip": True, "without_heartbeat": True}


def start_embedded_worker(threads: int) -> None:
    """The caller must hold the data folder's lock: any claim is then a dead process's."""
    Chunk.objects.filter(done=False).update(claimed_until=Now())
    worker = app.WorkController(concurrency=threads, **_ALONE)
    threading.Thread(target=worker.start, name="worker", daemon=True).start()
    _start_sweeping(threads)


def run_worker(threads: int) -> None:
    warm_up()
    _start_sweeping(threads)
    logger.info("Worker ready with %d threads", threads)
    app.Worker(concurrency=threads, quiet=True, redirect_stdouts=False, **_ALONE).start()


def _start_sweeping(threads: int) -> None:
    """Make up for lost messages and lapsed claims."""

    def sweep() -> None:
        while True:
            try:
                close_old_connections()
                prompt_workers(unclaimed_chunks()[:threads].count())
            except DatabaseError as error:
                logger.warning("The database did not answer: %s", error)
            time.sleep(SWEEP_SECONDS)

    threading.Thread(target=sweep, name="sweep", daemon=True).start()
