"""Holding a request until its job ends.

Each waiter holds a thread, so only so many may wait at once. One thread asks the database for all of them.
"""

import threading
import time
from dataclasses import dataclass, field
from uuid import UUID

from django.db import close_old_connections

from webserver.background import repeat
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
        close_old_connections()
        waiter.ended.wait(seconds)
        return True
    finally:
        with _arrival:
            _waiters.remove(waiter)


def start_watching() -> None:
    repeat(_wake_waiters, 0.003)


def _wake_waiters() -> None:
    with _arrival:
        _arrival.wait_for(lambda: _waiters)
        # A small job is seen at once, while a long one, or a crowd, costs few queries.
        _arrival.wait(min((time.monotonic() - _waiters[-1].began) / 16, 0.2))
        waiters = list(_waiters)
    jobs = Job.objects.filter(id__in={waiter.job_id for waiter in waiters}, status__in=UNFINISHED)
    unfinished = set(jobs.values_list("id", flat=True))
    for waiter in waiters:
        if waiter.job_id not in unfinished:
            waiter.ended.set()
    time.sleep(len(unfinished) / 2000)
