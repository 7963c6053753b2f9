"""The submit page and its POST."""

from contextlib import ExitStack
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from predictor.cards import model_folders
from predictor.errors import FourmcError
from predictor.examples import EXAMPLES
from predictor.reading import InvalidRecords
from webserver.errors import status_and_headers
from webserver.forms import PASTE, SubmitForm
from webserver.models import Job
from webserver.responses import from_browser, refusal
from webserver.submission import Submission


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    mode = request.GET.get("example")
    return _form_page(request, {"mode": mode, "sequence": EXAMPLES[mode]} if mode in EXAMPLES else {})


@require_http_methods(["GET", "POST"])
def predict(request: HttpRequest) -> HttpResponse:
    if request.method == "GET":
        return redirect("submit") if from_browser(request) else refusal(request, 405, "POST a form to this address.")
    form = submission = None
    try:
        form = SubmitForm(request)
        with ExitStack() as stack:
            submission = Submission(form.inputs(stack), form.options())
            # A page cannot fill in a file picker again, so the server keeps a refused file for the next try.
            job = submission.submit(keep_refused=from_browser(request) and bool(form.uploads))
    except FourmcError as error:
        status, headers = status_and_headers(error)
        if not from_browser(request):
            return refusal(request, status, str(error), headers)
        kept = Job.objects.filter(id=submission.job.id).first() if submission else None
        return _form_page(request, form.values if form else {}, error, kept or (form and form.earlier_job()), status)

    wants_file = form.values.get("format")
    target = reverse("results", args=[job.id, job.options.format]) if wants_file else job.get_absolute_url()
    return HttpResponseRedirect(target, status=303, headers={"X-Fourmc-Skipped": job.summary.skipped})


def _form_page(
    request: HttpRequest, values: dict[str, Any], error: Exception | None = None, kept: Any = None, status: int = 200
) -> HttpResponse:
    context = {
        "values": values,
        "error": error,
        "offer_skip": isinstance(error, InvalidRecords) and not values.get("skip_invalid"),
        "offer_scan": isinstance(error, InvalidRecords) and error.suggests_scan,
        "kept": kept,
        "kept_names": [name for name in kept.input_names if name != PASTE] if kept else [],
        "models": list(model_folders()),
        "limits": settings.LIMITS,
    }
    return render(request, "submit.html", context, status=status)
