"""What keeps jobs private without accounts or tokens."""

from collections.abc import Callable

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse

from webserver.responses import refusal

View = Callable[[HttpRequest], HttpResponse]

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Robots-Tag": "noindex, nofollow",
    "Cache-Control": "private, no-cache",
}


def guard(view: View) -> View:
    def guarded(request: HttpRequest) -> HttpResponse:
        response = _refuse(request) or view(request)
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    return guarded


def _refuse(request: HttpRequest) -> HttpResponse | None:
    try:
        host = request.get_host()
    except DisallowedHost:
        message = "This server does not know itself by that name. Start it with FOURMC_SITE_URL set to this address."
        return refusal(request, 400, message)
    # Browsers name the page that sent a POST, even over plain HTTP; scripts name none.
    origin = request.headers.get("Origin")
    if request.method not in ("GET", "HEAD") and origin and origin.partition("://")[2] != host:
        return refusal(request, 403, "This form was sent from another site. Use the server's own page, or a script.")
    return None
