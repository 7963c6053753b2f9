"""Holding a request until its job ends.

Each waiter holds a thread, so only so many may wait at once. One thread asks the database for all of them;
when a job ends in this very process, its waiters hear of it directly.
"""

import threading
import time
from dataclasses import dataclass, field
from uuid import UUID

from django.conf import settings
from django.db import close_old_connections

from webserver.jobs.background import repeat
from webserver.models import UNFINISHED, Job

MOST_WAITERS = 100


@dataclass(eq=False)
class _Waiter:
    job_id: UUID
    began: float = field(default_factory=time.monotonic)
    ended: threading.Event = field(default_factory=threading.Event)


_waiters: list[_Waiter] = []  # the newest is last
_arrival = threading.Condition()


def wait_for(job: Job, seconds: float) -> bool:
    """Wait until the job ends or the time is up. False, at once, if too many are waiting already."""
    waiter = _Waiter(job.id)
    with _arrival:
        if len(_waiters) >= MOST_WAITERS:
            return False
        _waiters.append(waiter)
        _arrival.notify()
    try:
        unfinished = Job.objects.filter(id=job.id, status__in=UNFINISHED).exists()  # it may have ended just now
        close_old_connections()
        waiter.ended.wait(seconds if unfinished else 0)
        return True
    finally:
        with _arrival:
            _waiters.remove(waiter)


def wake_waiters(job_id: UUID) -> None:
    with _arrival:
        for waiter in _waiters:
            if waiter.job_id == job_id:
                waiter.ended.set()


def start_watching() -> None:
    repeat(_watch, 0.5 if settings.EMBEDDED else 0.006)


def _watch() -> None:
    with _arrival:
        _arrival.wait_for(lambda: _waiters)
        # A small job is seen at once, while a long one, or a crowd, costs few queries.
        _arrival.wait(min((time.monotonic() - _waiters[-1].began) / 32, 0.2))
        awaited = {waiter.job_id for waiter in _waiters}
    unfinished = set(Job.objects.filter(id__in=awaited, status__in=UNFINISHED).values_list("id", flat=True))
    for job_id in awaited - unfinished:
        wake_waiters(job_id)
    time.sleep(len(unfinished) / 1000)
