"""The server in each of its modes, started as the tests start it."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

from tests.server.processes import Postgres, Process, Redis, Server, worker

EMBEDDED, ON_REDIS = "embedded", "on Redis"


class Deployment(NamedTuple):
    server: Server
    workers: list[Process]

    def megabytes(self) -> float:
        """The sum of the peak memory of fourmc's processes, with the libraries that they share counted once."""
        peaks = sum(_memory(each, "VmHWM") for each in (self.server, *self.workers))
        return peaks - sum(_memory(each, "RssFile") for each in self.workers)

    def cpu_seconds(self) -> float:
        return sum(sum(psutil.Process(each.process.pid).cpu_times()[:2]) for each in (self.server, *self.workers))


@contextmanager
def deployed(mode: str, parent: Path, workers: int = 1, threads: int = 2) -> Iterator[Deployment]:
    """On Redis, the database is PostgreSQL, with its flushing to disk left on."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=parent)))
        if mode == EMBEDDED:
            yield Deployment(stack.enter_context(Server(folder)), [])
            return
        redis, postgres = stack.enter_context(Redis(folder)), stack.enter_context(Postgres(folder, flush=True))
        server = stack.enter_context(Server(folder, FOURMC_BROKER_URL=redis.url, FOURMC_DATABASE_URL=postgres.url))
        yield Deployment(server, [stack.enter_context(worker(server, f"worker-{n}", threads)) for n in range(workers)])


def _memory(process: Process, field: str) -> float:
    """In megabytes, on Linux."""
    return int(Path(f"/proc/{process.process.pid}/status").read_text().split(f"{field}:")[1].split()[0]) / 1000
