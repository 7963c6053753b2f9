"""How far a job has come, and how long the rest should take."""

from dataclasses import dataclass

from django.db.models import F, Q, Sum
from django.utils import timezone

from webserver.models import Job, Status


@dataclass(frozen=True)
class Progress:
    percent: int
    seconds_left: int | None = None  # unknown until some of the work is done

    def __str__(self) -> str:
        if self.seconds_left is None:
            return f"{self.percent}% done"
        left = f"{self.seconds_left / 60:.0f} min" if self.seconds_left >= 100 else f"{self.seconds_left} s"
        return f"{self.percent}% done, about {left} left"


def progress_of(job: Job) -> Progress:
    """The estimate assumes the pace so far, which includes the share of the workers that other jobs took."""
    if not job.unfinished:
        return Progress(100 if job.status == Status.DONE else 0)
    size = F("stop") - F("start")
    bases = job.chunks.aggregate(all=Sum(size, default=0), scored=Sum(size, filter=Q(done=True), default=0))
    share = float(bases["scored"] / max(bases["all"], 1))
    if not share or not job.started:
        return Progress(0)
    elapsed = (timezone.now() - job.started).total_seconds()
    return Progress(int(100 * share), max(round(elapsed * (1 - share) / share), 1))
