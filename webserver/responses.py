"""Errors as a page for browsers and as plain text for scripts."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string


def from_browser(request: HttpRequest) -> bool:
    return "text/html" in request.headers.get("Accept", "")


def refusal(request: HttpRequest, status: int, message: str, headers: dict[str, str] | None = None) -> HttpResponse:
    if from_browser(request):
        page = render_to_string("error.html", {"title": HTTPStatus(status).phrase, "message": message}, request)
        return HttpResponse(page, status=status, headers=headers)
    return HttpResponse(f"{message}\n", "text/plain; charset=utf-8", status, headers=headers)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, 400, "The request could not be read. Send FASTA in the form field `sequence` or `file`.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, 404, "There is nothing at this address. If it is a job's link, check that it is complete.")


def server_error(request: HttpRequest) -> HttpResponse:
    return refusal(request, 500, "The server failed. Its log has the cause; please tell whoever runs it.")
