"""Which chunk a worker takes next, and its hold on it.

The lowest chunk number goes first, whatever the job, so a small job overtakes a chromosome. Once a second the oldest
job goes first instead, so that none starves. A claim is a lease: its worker renews it, and a dead worker's lapses.

A crash takes down every chunk in its process. So a chunk that has broken off before runs alone, and only one that
crashes by itself uses up its attempts.
"""

import threading
import time
from datetime import timedelta

from django.db import close_old_connections
from django.db.models import QuerySet
from django.db.models.functions import Now

from webserver.models import FORMAT_VERSION, Chunk

LEASE = timedelta(seconds=12)
RENEWAL_SECONDS = 3
OLDEST_TURN_SECONDS = 1


def unclaimed_chunks() -> QuerySet[Chunk]:
    # During an upgrade, an old worker leaves the new server's jobs to the new workers.
    return Chunk.objects.filter(done=False, claimed_until__lte=Now(), job__format_version__lte=FORMAT_VERSION)


def extend_claim(chunk: Chunk, duration: timedelta) -> bool:
    """False if the chunk is done, gone, or another worker's by now."""
    claim = Chunk.objects.filter(id=chunk.id, attempts=chunk.attempts, done=False)
    return bool(claim.update(claimed_until=Now() + duration))


class Claims:
    """The chunks that the threads of one process are working on."""

    def __init__(self) -> None:
        self._held: dict[int, tuple[Chunk, int]] = {}  # by the object's identity, with the times it was renewed
        self._hung: set[int] = set()
        self._change = threading.Condition()
        self._taking = threading.Lock()
        self._oldest_served = time.monotonic()
        self.closed = False

    @property
    def busy_threads(self) -> int:
        return len(self._held) + self.hung_threads

    @property
    def hung_threads(self) -> int:
        return len(self._hung)

    def take(self) -> Chunk | None:
        """The next chunk, with this attempt counted, once it may start. None if there is nothing to do."""
        with self._taking:
            with self._change:
                self._change.wait_for(lambda: all(chunk.attempts == 1 for chunk, _ in self._held.values()))
            while not self.closed and (chunk := self._next()):
                if chunk.attempts and self._held:
                    close_old_connections()
                    with self._change:
                        self._change.wait_for(lambda: not self._held)
                claim = Chunk.objects.filter(id=chunk.id, attempts=chunk.attempts, claimed_until__lte=Now(), done=False)
                chunk.attempts += 1
                if claim.update(claimed_until=Now() + LEASE, attempts=chunk.attempts):
                    with self._change:
                        self._held[id(chunk)] = chunk, 0
                    return chunk
            return None

    def drop(self, chunk: Chunk, *, hung: bool = False) -> None:
        with self._change:
            self._hung.discard(id(chunk))
            if self._held.pop(id(chunk), None) and hung:
                self._hung.add(id(chunk))
            self._change.notify_all()

    def renew(self) -> list[tuple[Chunk, float]]:
        """Each chunk with the seconds that it has run, less any for which the whole process stood still."""
        with self._change:
            self._held = {key: (chunk, renewals + 1) for key, (chunk, renewals) in self._held.items()}
            held = list(self._held.values())
        for chunk, _ in held:
            extend_claim(chunk, LEASE)
        return [(chunk, (renewals - 1) * RENEWAL_SECONDS) for chunk, renewals in held]

    def close(self) -> None:
        """Let the running chunks finish, and start no more."""
        self.closed = True

    def _next(self) -> Chunk | None:
        chunks = unclaimed_chunks().select_related("job")
        if time.monotonic() - self._oldest_served > OLDEST_TURN_SECONDS:
            self._oldest_served = time.monotonic()
            chunks = chunks.order_by("id")
        return chunks.first()
