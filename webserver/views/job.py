"""A job's page: its progress, then its result."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from predictor.summary import chance_sentence
from webserver import results
from webserver.models import Job, Status
from webserver.tasks import end_job
from webserver.waiting import wait_for

ROWS_PER_PAGE = 100


@require_safe
def page(request: HttpRequest, job_id: UUID) -> HttpResponse:
    job = get_object_or_404(Job, id=job_id)
    if job.unfinished and timezone.now() - job.created < timedelta(seconds=1):
        wait_for(job, 0.25)  # most jobs are small, and can open on their result
        job = get_object_or_404(Job, id=job_id)
    context: dict[str, Any] = {"job": job}
    if job.unfinished:
        context["percent"] = 100 * job.chunks.filter(done=True).count() // max(job.chunks.count(), 1)
    elif job.status == Status.DONE:
        context |= _result(job, request.GET.get("page"))
    return render(request, "job.html", context)


@require_POST
def cancel(request: HttpRequest, job_id: UUID) -> HttpResponse:
    job = get_object_or_404(Job, id=job_id)
    end_job(job.id, Status.CANCELLED)
    return HttpResponseRedirect(job.get_absolute_url(), status=303)


def _result(job: Job, page_number: str | None) -> dict[str, Any]:
    page = Paginator(range(job.summary.rows), ROWS_PER_PAGE).get_page(page_number)
    rows = results.rows(job, page.start_index() - 1, page.end_index()).to_dicts()
    prefixes = ["", *(f"{model.name}_" for model in job.models_used[1:])]
    for row in rows:
        row["scores"] = [
            {name: row[prefix + name] for name in ("probability", "prediction", "background_rate")}
            for prefix in prefixes
        ]
    return {"page": page, "rows": rows, "chance": chance_sentence(job.models_used, job.summary.scored)}
