"""A job's files. A 200 is always the whole file: for an unfinished job, the request waits."""

from uuid import UUID

from django.conf import settings
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseRedirect, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from predictor.formats import render
from predictor.options import FORMATS
from webserver.models import Job, Status
from webserver.responses import refusal
from webserver.results import parts
from webserver.waiting import wait_for

# nginx gives up on an answer after 60 s and requests after 30 redirects, so a long wait is a few short ones.
HOP_SECONDS = 20
MOST_HOPS = 25


@require_safe
def results(request: HttpRequest, job_id: UUID, format: str) -> HttpResponseBase:
    if format not in FORMATS:
        return refusal(request, 404, f"There is no such format. Choose from: {', '.join(FORMATS)}.")
    job = get_object_or_404(Job, id=job_id)
    if format != "csv" and job.track_refusal:
        return refusal(request, 409, job.track_refusal)
    if job.unfinished:
        hop = next((hop for hop in range(MOST_HOPS) if str(hop) == request.GET.get("wait")), 0)
        hop_seconds = max(HOP_SECONDS, settings.LIMITS.wait_seconds / MOST_HOPS)
        left = settings.LIMITS.wait_seconds - hop * hop_seconds
        waited = wait_for(job, min(left, hop_seconds))
        job = get_object_or_404(Job, id=job_id)
        if job.unfinished and waited and left > hop_seconds and hop + 1 < MOST_HOPS:
            return HttpResponseRedirect(f"{request.path}?wait={hop + 1}", status=303)
        if job.unfinished:
            return _not_yet(request, job)
    if job.status != Status.DONE:
        return refusal(request, 409, job.error or "This job was cancelled.")
    return StreamingHttpResponse(
        render(parts(job), job.options.mode, format),
        content_type=f"text/{'csv' if format == 'csv' else 'plain'}; charset=utf-8",
        headers={
            "Content-Disposition": content_disposition_header(True, f"fourmc-{str(job.id)[:8]}.{format}"),
            "X-Fourmc-Job": request.build_absolute_uri(job.get_absolute_url()),
            "X-Fourmc-Skipped": job.summary.skipped,
        },
    )


@require_safe
def skipped(request: HttpRequest, job_id: UUID) -> HttpResponseBase:
    job = get_object_or_404(Job, id=job_id)
    if not job.folder.skipped.exists():
        raise Http404
    name = f"fourmc-{str(job.id)[:8]}-skipped.csv"
    file = job.folder.skipped.open("rb")
    return FileResponse(file, as_attachment=True, filename=name, content_type="text/csv; charset=utf-8")


def _not_yet(request: HttpRequest, job: Job) -> HttpResponse:
    page, file = request.build_absolute_uri(job.get_absolute_url()), request.build_absolute_uri(request.path)
    response = refusal(request, 503, f"The job is not finished yet, and goes on.\nIts page: {page}\nIts result: {file}")
    response["Retry-After"] = "30"
    response["X-Fourmc-Job"] = page
    return response
