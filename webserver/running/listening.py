"""Waitress, taught to explain the refusals that it makes before Django sees a request, and to break off audibly."""

import errno
import socket
import struct
import sys
from contextlib import suppress
from typing import Any

import click
from django.conf import settings
from django.core.files.uploadhandler import FileUploadHandler
from django.core.wsgi import get_wsgi_application
from waitress import create_server
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import WSGITask
from waitress.utilities import Error, RequestEntityTooLarge

from webserver.errors import DiskFull, is_disk_full, status_and_headers
from webserver.jobs.capacity import check_disk
from webserver.jobs.waiting import MOST_WAITERS

PAGE_THREADS = 16  # beyond those that waiting scripts can hold
MEBIBYTE = 1 << 20


def listen(host: str, port: int) -> Any:
    HTTPChannel.parser_class, HTTPChannel.task_class = _Request, _Answer
    FileUploadHandler.chunk_size = MEBIBYTE
    try:
        return create_server(
            get_wsgi_application(),
            host=host,
            port=port,
            ident="fourmc",
            url_scheme=settings.SITE.scheme,
            url_prefix=settings.SITE.prefix,
            clear_untrusted_proxy_headers=False,  # only X-Forwarded-Proto is read: see the settings
            threads=MOST_WAITERS + PAGE_THREADS,
            connection_limit=500,
            asyncore_use_poll=True,  # select() fails once a thousand files are open
            max_request_body_size=settings.LIMITS.request_bytes,
            recv_bytes=MEBIBYTE,
            # A download waits for its client instead of spilling to a disk that may be full.
            outbuf_high_watermark=2 * MEBIBYTE,
            outbuf_overflow=sys.maxsize,
        )
    except (ValueError, OSError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise click.ClickException(
                f"Port {port} is in use. Try `fourmc serve --port {port + 1}` or `make run PORT={port + 1}`."
            ) from error
        raise click.UsageError(
            f"Cannot listen on {host}, port {port}. Give an address of this machine, such as 127.0.0.1, and a port "
            "above 1023."
        ) from error


class _Body(OverflowableBuffer):
    """A request's body. If the disk has no room, the rest is read and dropped, so the client hears the refusal."""

    dropped = False

    def append(self, data: bytes) -> None:
        if self.dropped:
            return
        try:
            if self.overflowed:
                check_disk(len(data))
            super().append(data)
        except (DiskFull, OSError) as error:
            if not (isinstance(error, DiskFull) or is_disk_full(error)):
                raise
            with suppress(OSError):
                self.close()
            self.dropped, self.buf = True, None


class _NoRoom(Error):
    code, reason = 503, "Service Unavailable"

    def to_response(self, ident: str | None = None) -> tuple[str, list[tuple[str, str]], bytes]:
        status, headers, body = super().to_response(ident)
        return status, [*headers, *status_and_headers(DiskFull())[1].items()], body


class _Request(HTTPRequestParser):
    error: Error | None

    def parse_header(self, header: bytes) -> None:
        super().parse_header(header)
        if self.body_rcv is not None:
            self.body_rcv.buf = _Body(self.adj.inbuf_overflow)

    def received(self, data: bytes) -> int:
        consumed: int = super().received(data)
        if isinstance(self.error, RequestEntityTooLarge):
            self.error.body = f"The input is too large. {settings.LIMITS}"
        elif self.completed and self.body_rcv is not None and self.body_rcv.buf.dropped:
            self.error = _NoRoom(str(DiskFull()))
        return consumed


class _Answer(WSGITask):
    """In HTTP/1.0, which nginx speaks by default, a closed connection means that a download is complete.

    So until the last byte is handed over, closing resets the connection instead, even if this process is killed.
    """

    def service(self) -> None:
        if self.version != "1.0":
            return super().service()
        self._reset_on_close(True)
        super().service()
        with self.channel.outbuf_lock:
            while self.channel.connected and self.channel.total_outbufs_len:
                self.channel.server.pull_trigger()
                self.channel.outbuf_lock.wait(1)
        self._reset_on_close(False)

    def _reset_on_close(self, reset: bool) -> None:
        linger = struct.pack("HH" if sys.platform == "win32" else "ii", reset, 0)
        with suppress(OSError, AttributeError):  # the client has left
            self.channel.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
