"""The API's addresses, with every refusal in JSON."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import URLPattern
from ninja.errors import ValidationError

from predictor.errors import FourmcError
from webserver.api.routes import api
from webserver.responses import error_response, missing_file, refusal
from webserver.results.queries import option_error


def _with_json_405(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Ninja answers a wrong method in plain text, before any of its handlers."""

    @wraps(view)
    def answer(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        response = view(request, **arguments)
        if response.status_code != 405:
            return response
        return refusal(request, 405, f"This address takes {response['Allow']}.", {"Allow": response["Allow"]})

    return answer


_handlers: dict[type[Exception], Any] = {
    FourmcError: error_response,
    FileNotFoundError: missing_file,
    ValidationError: lambda request, error: error_response(request, option_error(error.errors)),
}
for _kind, _handler in _handlers.items():
    api.add_exception_handler(_kind, _handler)

urls = api.urls
for _pattern in urls[0]:
    if isinstance(_pattern, URLPattern):
        _pattern.callback = _with_json_405(_pattern.callback)
