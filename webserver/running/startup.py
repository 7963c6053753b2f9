"""Loading Django for a command, which no other module of the `fourmc` command does on import."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import click

from predictor.commands.startup import import_quickly


@contextmanager
def django_loaded(threads: int | None = None) -> Iterator[None]:
    import_quickly(threads)
    import django

    from webserver.errors import DATABASE_OUTAGE

    os.environ["DJANGO_SETTINGS_MODULE"] = "webserver.settings"
    django.setup()
    try:
        yield
    except DATABASE_OUTAGE as error:
        raise click.ClickException(
            f"Cannot use the database: {str(error).strip()}\n"
            "Check FOURMC_DATABASE_URL, that the database is running, and that its disk has room."
        ) from error
