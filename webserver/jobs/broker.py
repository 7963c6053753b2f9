"""The Celery app, and the messages that prompt workers to look at the job table.

A thread of its own sends them, so a frozen Redis holds up no request. One that is lost is made up by the sweep.
"""

import logging
import queue
from contextlib import suppress

from celery import Celery
from kombu.exceptions import OperationalError
from redis import RedisError

from webserver.jobs.background import repeat

logger = logging.getLogger(__name__)

app = Celery("fourmc", fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()  # every thread, not only this one

TASK = "fourmc.score_chunks"
MOST_PROMPTS = 64  # each sets one thread to work; the sweep finds any further threads
BROKER_OUTAGE = (OperationalError, RedisError, OSError)

_prompts: queue.Queue[None] = queue.Queue(MOST_PROMPTS)


def prompt_workers(chunks: int) -> None:
    with suppress(queue.Full):
        for _ in range(chunks):
            _prompts.put_nowait(None)


def start_prompting() -> None:
    was_down = False

    def send_prompt() -> None:
        nonlocal was_down
        _prompts.get()
        try:
            app.send_task(TASK, ignore_result=True)
            was_down = False
        except BROKER_OUTAGE as error:
            if not was_down:
                logger.warning("The broker did not answer (%s). Queued jobs will run when it is back.", error)
            was_down = True

    with app.producer_or_acquire():  # sets up Celery now, and not during the first job
        repeat(send_prompt, 0)


def broker_answers() -> bool:
    try:
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)  # which pings Redis
    except BROKER_OUTAGE:
        return False
    return True
