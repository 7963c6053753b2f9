"""`fourmc reproduce`."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

import click

from predictor.commands.parameters import data_option, threads_option
from predictor.errors import FourmcError

PLOTTING_LIBRARIES = ("matplotlib", "logomaker")


@click.command()
@data_option
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    default="reproduction.html",
    show_default=True,
    help="The report.",
)
@click.option("--quick", is_flag=True, help="Try the command with tiny settings. Its figures mean little.")
@threads_option
def reproduce(data: Path | None, output: Path, quick: bool, threads: int | None) -> None:
    """Repeat both papers' experiments, and report our figures beside theirs.

    This takes about half an hour of one core. Each finished step is cached, so an interrupted run goes on
    where it stopped.
    """
    if missing := [name for name in PLOTTING_LIBRARIES if not find_spec(name)]:
        raise FourmcError(f"The report needs {' and '.join(missing)}. {_how_to_install()}")
    if not (output.parent.is_dir() and os.access(output.parent, os.W_OK)):
        raise click.UsageError(f"{output.parent} is not a folder that you can write to. Choose another --output.")

    from predictor.reproduction.protocol import FULL, QUICK
    from predictor.reproduction.report import write_report
    from predictor.training.datasets import Datasets
    from predictor.training.steps import Steps

    write_report(Datasets(data), output, QUICK if quick else FULL, Steps.resumable(threads))
    click.echo(f"Wrote {output}")


def _how_to_install() -> str:
    # By path: on a package index, this project's name could belong to anyone.
    checkout = Path(__file__).resolve().parents[2]
    if (checkout / "pyproject.toml").is_file():
        return f'Run: "{sys.executable}" -m pip install -e "{checkout}[reproduce]"'
    return f'In a checkout of fourmc, run: "{sys.executable}" -m pip install ".[reproduce]"'
