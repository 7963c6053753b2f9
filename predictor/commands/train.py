"""`fourmc train`."""

from pathlib import Path

import click

from predictor.cards import ENSEMBLE


@click.group(invoke_without_command=True)
@click.pass_context
def train(context: click.Context) -> None:
    """Train a model. Alone, this rebuilds 4mcpred-el."""
    if context.invoked_subcommand is None:
        context.invoke(ensemble)


@train.command(ENSEMBLE)
@click.option("--data", type=click.Path(exists=True, file_okay=False, path_type=Path), help="The public data sets.")
@click.option("-o", "--output", type=click.Path(path_type=Path), help="A new folder for the model.")
@click.option("--split", type=click.IntRange(1, 10), default=5, show_default=True, help="5 is the published partition.")
@click.option("--threads", type=click.IntRange(1), help="Default: one for each core.")
def ensemble(data: Path | None, output: Path | None, split: int, threads: int | None) -> None:
    """Rebuild the 4mCpred-EL ensemble from the public data."""
    from predictor.cards import own_models_folder
    from predictor.files import data_folder
    from predictor.pipeline import available_cores
    from predictor.training.datasets import Datasets
    from predictor.training.ensemble import train_ensemble

    output = output or own_models_folder() / f"{ENSEMBLE}-split-{split}"
    train_ensemble(Datasets(data), output, split, jobs=threads or available_cores(), cache=data_folder() / "cache")
    click.echo(f"Wrote {output}")
