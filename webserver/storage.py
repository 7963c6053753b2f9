"""A job's folder. Each file is written whole, so running a chunk twice is harmless.

input-N            each paste or upload, as submitted
records-N.parquet  the index of batch N
bases-N.npy        its bases
sites-N.parquet    the sites of chunk N
skipped.csv        the invalid records that were left out
"""

import shutil
from pathlib import Path
from uuid import UUID

import numpy as np
import polars as pl
from django.conf import settings

from predictor.files import written_whole
from predictor.records import Records


class JobFolder:
    def __init__(self, job_id: UUID) -> None:
        self.path: Path = settings.JOBS_DIR / str(job_id)
        self.skipped = self.path / "skipped.csv"

    def input(self, number: int) -> Path:
        return self.path / f"input-{number}"

    def save_records(self, batch: int, records: Records) -> None:
        self._save_table(f"records-{batch}", records.index)
        with written_whole(self.path / f"bases-{batch}.npy") as file:
            np.save(file, records.bases)

    def records(self, batch: int) -> Records:
        # Mapped, so that a chunk reads only its own stretch of a chromosome.
        bases = np.load(self.path / f"bases-{batch}.npy", mmap_mode="c")
        return Records(self._table(f"records-{batch}"), np.asarray(bases))

    def save_sites(self, chunk: int, sites: pl.DataFrame) -> None:
        self._save_table(f"sites-{chunk}", sites)

    def sites(self, chunk: int) -> pl.DataFrame:
        return self._table(f"sites-{chunk}")

    def keep_only_inputs(self) -> None:
        for file in self.path.glob("*"):
            if not file.name.startswith("input-"):
                file.unlink(missing_ok=True)

    def delete(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)

    def _save_table(self, name: str, table: pl.DataFrame) -> None:
        with written_whole(self.path / f"{name}.parquet") as file:
            table.write_parquet(file, compression="lz4")

    def _table(self, name: str) -> pl.DataFrame:
        return pl.read_parquet(self.path / f"{name}.parquet", glob=False).rechunk()
