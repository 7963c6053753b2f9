"""The `fourmc` entry point. Only `serve` and `worker` load Django."""

import os

import click

from predictor.commands import fourmc


@fourmc.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free port.")
def serve(host: str, port: int) -> None:
    """Run the web server, with its own worker unless FOURMC_BROKER_URL is set."""
    _set_up_django()
    from webserver import serving

    serving.serve(host, port)


@fourmc.command()
@click.option("--threads", type=click.IntRange(1, 1024), help="Default: one for each core.")
def worker(threads: int | None) -> None:
    """Run a Celery worker for the server that shares FOURMC_BROKER_URL."""
    if not os.environ.get("FOURMC_BROKER_URL"):
        raise click.UsageError(
            "Set FOURMC_BROKER_URL, such as redis://127.0.0.1:6379/0, for the server and the worker."
        )
    _set_up_django()
    from predictor.pipeline import available_cores
    from webserver.worker import run_worker

    run_worker(threads or available_cores())


def _set_up_django() -> None:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "webserver.settings"
    django.setup()


def main() -> None:
    fourmc(prog_name="fourmc")


if __name__ == "__main__":
    main()
