"""Reading a finished job's rows back, a chunk at a time."""

from collections.abc import Iterator
from functools import lru_cache

import polars as pl

from predictor.scoring import Part
from predictor.table import result_table
from webserver.models import Job


def parts(job: Job) -> Iterator[Part]:
    chunks = list(job.chunks.values_list("number", "batch"))
    records = lru_cache(maxsize=1)(job.folder.records)
    return (Part(records(batch), job.folder.sites(number)) for number, batch in chunks)


def rows(job: Job, start: int, stop: int) -> pl.DataFrame:
    """Rows `start:stop` of the result, from only the chunks that hold them."""
    tables, first = [], 0
    for chunk in job.chunks.all():
        last = first + chunk.summary.rows
        if max(first, start) < min(last, stop):
            sites = job.folder.sites(chunk.number)[max(start - first, 0) : stop - first]
            tables.append(result_table(Part(job.folder.records(chunk.batch), sites), job.options.mode))
        first = last
    return pl.concat(tables) if tables else pl.DataFrame()
