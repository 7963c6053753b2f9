"""The public data sets, in the layout that `fourmc datasets` writes. None is part of fourmc."""

import hashlib
from pathlib import Path

import numpy as np

from predictor.dna import Windows
from predictor.errors import InputError
from predictor.files import data_folder
from predictor.reading import Source, read_sequences, read_windows
from predictor.sites import all_windows


class Datasets:
    """Files are named as in the folder, such as `background/test.fasta`."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or data_folder() / "datasets"

    def path(self, name: str) -> Path:
        if not (self.folder / name).is_file():
            raise InputError(f"{self.folder / name} is missing. Run `fourmc datasets`, or name its folder with --data.")
        return self.folder / name

    def checksums(self, *names: str) -> dict[str, str]:
        return {name: hashlib.sha256(self.path(name).read_bytes()).hexdigest() for name in names}

    def windows(self, name: str) -> Windows:
        return windows_of(self.path(name))

    def cytosines(self, name: str) -> Windows:
        return cytosines_of(self.path(name))


def windows_of(path: Path) -> Windows:
    with path.open("rb") as file:
        return np.concatenate([records.windows for records in read_windows([Source(path.name, file)])])


def cytosines_of(path: Path) -> Windows:
    """The window of every cytosine that can be scored, on both strands."""
    with path.open("rb") as file:
        return np.concatenate([all_windows(records)[1] for records in read_sequences([Source(path.name, file)])])
