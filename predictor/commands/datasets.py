"""`fourmc datasets`."""

from pathlib import Path

import click

GITHUB = "https://raw.githubusercontent.com"


@click.command()
@click.option("--data", type=click.Path(file_okay=False, path_type=Path), help="Default: datasets in the data folder.")
@click.option("--mirror", metavar="URL", default=GITHUB, show_default=True, help="Serves URL/REPOSITORY/COMMIT/PATH.")
def datasets(data: Path | None, mirror: str) -> None:
    """Download the public data that train and evaluate read.

    Each file is checked against its SHA-256, and one that is already right is kept.
    """
    if not mirror.startswith(("http://", "https://")):
        raise click.UsageError("--mirror must begin with http:// or https://.")

    from predictor.training.datasets import Datasets
    from predictor.training.download import download

    folder = Datasets(data).folder
    click.echo(f"{download(folder, mirror)} files are in {folder}, and match their checksums.")
