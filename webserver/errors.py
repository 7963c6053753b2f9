"""The HTTP answer to each expected error."""

from predictor.errors import FourmcError, LimitError, ModelError


class ServerBusy(FourmcError):
    """The request is fine, but the server cannot take it now."""


def status_and_headers(error: FourmcError) -> tuple[int, dict[str, str]]:
    if isinstance(error, ServerBusy | ModelError):
        return 503, {"Retry-After": "30"}
    return 413 if isinstance(error, LimitError) else 400, {}
