"""The web server's process: waitress, and the worker too when there is no broker."""

import errno
import signal
import sys
from typing import Any

import click
from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.template.loader import get_template
from django.urls import reverse
from filelock import FileLock, Timeout
from waitress import create_server
from waitress.channel import HTTPChannel
from waitress.task import ErrorTask
from waitress.utilities import RequestEntityTooLarge

from predictor.pipeline import available_cores
from predictor.warmup import warm_up
from webserver.waiting import MOST_WAITERS
from webserver.worker import start_embedded_worker

PAGE_THREADS = 16  # beyond those that waiting scripts can hold


class _ExplainedRefusal(ErrorTask):
    """Waitress refuses a huge request from its headers alone, before Django sees it."""

    def execute(self) -> None:
        if isinstance(self.request.error, RequestEntityTooLarge):
            self.request.error.body = f"The input is too large. {settings.LIMITS}"
        super().execute()


def serve(host: str, port: int) -> None:
    lock = FileLock(settings.DATA_DIR / "server.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise click.ClickException(
            f"Another fourmc server is using {settings.DATA_DIR}. Stop it, or set FOURMC_DATA_DIR to another folder."
        ) from None
    server = _listen(host, port)
    call_command("migrate", verbosity=0)
    click.echo("Loading the models (the first start also compiles them)...", err=True)
    warm_up()
    reverse("submit")
    get_template("job.html")
    if settings.EMBEDDED:
        start_embedded_worker(available_cores())
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    shown = "127.0.0.1" if host == "0.0.0.0" else f"[{host}]" if ":" in host else host
    click.echo(f"fourmc is running at http://{shown}:{getattr(server, 'effective_port', port)}/ (Ctrl-C stops it)")
    server.run()


def _listen(host: str, port: int) -> Any:
    HTTPChannel.error_task_class = _ExplainedRefusal
    try:
        return create_server(
            get_wsgi_application(),
            host=host,
            port=port,
            ident="fourmc",
            threads=MOST_WAITERS + PAGE_THREADS,
            connection_limit=500,
            max_request_body_size=settings.LIMITS.request_bytes,
            recv_bytes=1 << 20,
        )
    except ValueError as error:
        raise click.UsageError(
            f"Cannot listen on {host}. Give an address of this machine, such as 127.0.0.1."
        ) from error
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        raise click.ClickException(
            f"Port {port} is in use. Try `fourmc serve --port {port + 1}` or `make run PORT={port + 1}`."
        ) from error
