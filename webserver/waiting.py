"""Holding a request until its job ends. Each waiter holds a thread, so only so many may wait at once."""

import threading
import time

from webserver.models import UNFINISHED, Job

MOST_WAITERS = 100

_places = threading.BoundedSemaphore(MOST_WAITERS)


def wait_for(job: Job, seconds: float) -> bool:
    """Wait until the job ends or the time is up. False, at once, if too many are waiting already."""
    if not _places.acquire(blocking=False):
        return False
    try:
        began = time.monotonic()
        unfinished = Job.objects.filter(id=job.id, status__in=UNFINISHED)
        while (waited := time.monotonic() - began) < seconds:
            time.sleep(min(0.005 + waited / 8, 0.2))  # small jobs are seen at once, and long ones cost little
            if not unfinished.exists():
                break
        return True
    finally:
        _places.release()
