"""The Python API: the same results as the server and the commands, in memory."""

import io
import os
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

import polars as pl

from predictor.errors import OptionError
from predictor.formats import render
from predictor.options import Options
from predictor.output import format_of, write_file
from predictor.pipeline import Run
from predictor.reading import Source
from predictor.scoring import Part
from predictor.summary import ModelUsed, Summary
from predictor.table import result_table

File = str | os.PathLike[str] | BinaryIO


@dataclass(frozen=True)
class Result:
    options: Options
    models: list[ModelUsed]
    summary: Summary
    skipped: pl.DataFrame = field(repr=False)
    parts: list[Part] = field(repr=False)

    @cached_property
    def table(self) -> pl.DataFrame:
        """The CSV's columns, with headers exactly as given."""
        return pl.concat(result_table(part, self.options.mode) for part in self.parts)

    def write(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Save the result, by default in the format that the file's suffix names."""
        format = Options.parse(format=format or format_of(Path(path)) or self.options.format).format
        write_file(Path(path), render(self.parts, self.options.mode, format))


def predict(file: File | None = None, *, text: str | None = None, threads: int | None = None, **options: Any) -> Result:
    """Score the 41-base windows of FASTA `text`, of a `file` (a path or a binary stream), or of both.

    >>> result = predict(text=">site\\nAGGTTAGATCGGATATTAGGCTTAGAGGATTAGGCATTAGA")
    >>> result.table.select("id", "position", "strand").row(0)
    ('site', 21, '+')
    """
    parsed = Options.parse(**options)
    skipped = [pl.DataFrame(schema={"record": pl.Int64, "id": pl.String, "cause": pl.String})]
    with ExitStack() as stack:
        sources = [] if text is None else [Source("the text", io.BytesIO(text.encode()))]
        if isinstance(file, str) and "\n" in file:
            raise OptionError("The first argument is a file's path. Pass FASTA itself as text=...")
        if isinstance(file, str | os.PathLike):
            sources.append(Source(Path(file).name, stack.enter_context(Path(file).open("rb"))))
        elif file is not None:
            sources.append(Source("the file", file))
        run = Run(sources, parsed, skipped.append, threads)
        parts = list(run)
    return Result(parsed, run.plan.models, run.summary, pl.concat(skipped), parts)


def scan(file: File | None = None, *, text: str | None = None, threads: int | None = None, **options: Any) -> Result:
    """Score every cytosine of sequences of any length, on both strands, and keep the called ones."""
    return predict(file, text=text, threads=threads, mode="scan", **options)
