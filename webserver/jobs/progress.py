"""How far a job has come, and how long the rest should take."""

from dataclasses import dataclass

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
    done = left = 0
    for start, stop, summary in job.chunks.values_list("start", "stop", "stored_summary"):
        if not summary:
            left += stop - start
        elif summary["scored"]:  # a run of N, as starts a chromosome, takes no time and says nothing of the pace
            done += stop - start
    if not done or not job.started:
        return Progress(0)
    elapsed = (timezone.now() - job.started).total_seconds()
    return Progress(100 * done // (done + left), max(round(elapsed * left / done), 1))
