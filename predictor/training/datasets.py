"""The public data sets, in the layout that `fourmc datasets` writes. None is part of fourmc."""

import hashlib
from pathlib import Path

import numpy as np
import polars as pl

from predictor.dna import WINDOW, Windows, to_windows
from predictor.errors import InputError
from predictor.files import data_folder
from predictor.reading import Source, read_sequences, read_windows
from predictor.sites import all_windows

CALIBRATION = "background/calibration.fasta"


class Datasets:
    """Files are named as in the folder, such as `background/test.fasta`."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or data_folder() / "datasets"

    def path(self, name: str) -> Path:
        if not (self.folder / name).is_file():
            raise InputError(f"{self.folder / name} is missing. Run `fourmc datasets`, or name its folder with --data.")
        return self.folder / name

    def checksums(self, *names: str) -> dict[str, str]:
        return {name: checksum(self.path(name)) for name in names}

    def windows(self, name: str) -> Windows:
        return windows_of(self.path(name))

    def cytosines(self, name: str) -> Windows:
        return cytosines_of(self.path(name))

    def fragments(self, name: str) -> list[Windows]:
        """The cytosines of each record."""
        fragments = []
        with self.path(name).open("rb") as file:
            for records in read_sequences([Source(name, file)]):
                offsets, windows = all_windows(records)
                fragments += np.split(windows, np.searchsorted(offsets, records.index["start"].to_numpy()[1:]))
        return fragments

    def sites(self, name: str) -> Windows:
        """The sites of an i4mC-GRU table. Its other rows are no negatives, only pieces of the sites."""
        damaged = InputError(f"{self.path(name)} is not the published table. Run `fourmc datasets` to restore it.")
        try:
            sequences = pl.read_csv(self.path(name).read_bytes()).filter(label=1)["sequence"]
        except pl.exceptions.PolarsError as error:
            raise damaged from error
        if not sequences.str.contains(f"^[ACGT]{{{WINDOW}}}$").all():
            raise damaged
        return to_windows(sequences)


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def windows_of(path: Path) -> Windows:
    with path.open("rb") as file:
        return np.concatenate([records.windows for records in read_windows([Source(path.name, file)])])


def cytosines_of(path: Path) -> Windows:
    """The window of every cytosine that can be scored, on both strands."""
    with path.open("rb") as file:
        return np.concatenate([all_windows(records)[1] for records in read_sequences([Source(path.name, file)])])
