"""The options that several commands share."""

from pathlib import Path

import click

data_option = click.option(
    "--data", type=click.Path(exists=True, file_okay=False, path_type=Path), help="The public data sets."
)
threads_option = click.option("--threads", type=click.IntRange(1, 1024), help="Default: one for each core.")
