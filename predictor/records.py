"""A batch of whole FASTA records, as the reader hands them to scoring."""

from dataclasses import dataclass

import polars as pl

from predictor.dna import WINDOW, Bases, Windows

RECORD_SCHEMA = pl.Schema(
    {"record": pl.Int64, "id": pl.String, "description": pl.String, "start": pl.Int64, "length": pl.Int64}
)


@dataclass(frozen=True)
class Records:
    """Sequences laid end to end in `bases`, with one row of `index` each.

    `record` counts from 1 over the whole input, `start` is the sequence's offset in `bases`, and a missing
    description is the empty string.
    """

    index: pl.DataFrame
    bases: Bases

    def __len__(self) -> int:
        return self.index.height

    @property
    def windows(self) -> Windows:
        """The sequences as rows, for a batch of validated windows."""
        return self.bases.reshape(-1, WINDOW)
