"""Saving a result under a name that the user chose."""

from collections.abc import Iterable
from contextlib import nullcontext
from gzip import GzipFile
from pathlib import Path

from predictor.files import written_whole
from predictor.options import FORMATS


def format_of(path: Path) -> str | None:
    """The format that a name such as `sites.bed` or `sites.gff.gz` asks for."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix[1:]
    return suffix if suffix in FORMATS else {"gff": "gff3", "bg": "bedgraph"}.get(suffix)


def write_file(path: Path, blocks: Iterable[bytes]) -> None:
    """Write all of the blocks or nothing, compressed if the name ends in `.gz`."""
    compress = path.suffix.lower() == ".gz"
    with written_whole(path) as file, GzipFile("", "wb", 3, file, mtime=0) if compress else nullcontext(file) as output:
        for block in blocks:
            output.write(block)
