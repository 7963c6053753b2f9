"""Where records lie in the genome, when their headers say so, for the track formats."""

import polars as pl

from predictor.errors import InputError
from predictor.records import Records

_NUMBER = "[0-9][0-9,]{0,14}"
_RANGE = rf"(?<chromosome>\S+):(?<first>{_NUMBER})-(?<last>{_NUMBER})"
_ENSEMBL = rf"\bchromosome:[^\s:]+:(?<chromosome>[^\s:]+):(?<first>{_NUMBER}):(?<last>{_NUMBER}):(?<strand>-?)1\b"
_REVERSE = ["-", "(-)", "/rc", "c"]
# Each form: the part of the header, some text that it must hold, and the pattern. The first that matches counts.
_FORMS = [
    # UCSC: range=chr7:1001-5000 5'pad=0 3'pad=0 strand=-
    ("description", "range=", rf"(?:^|\s)range={_RANGE}(?:\s|$)(?:.*\bstrand=(?<strand>[+-]))?"),
    # samtools: chr7:1001-5000 or chr7:1001-5000/rc. bedtools: chr7:1000-5000, with name:: before or (-) after.
    ("id", ":", rf"^(?:\S*::)?{_RANGE}(?<strand>/rc|\([+.-]?\))?$"),
    # bedtools, after a name with spaces
    ("description", "::", rf"::{_RANGE}(?<strand>\([+.-]?\))?$"),
    # NCBI's other strand: NC_000073.7:c5000-1001
    ("id", ":c", rf"^(?<chromosome>\S+):(?<strand>c)(?<last>{_NUMBER})-(?<first>{_NUMBER})$"),
    # Ensembl: chromosome:GRCm39:7:1001:5000:-1, after the name or in its place
    ("description", "chromosome:", _ENSEMBL),
    ("id", "chromosome:", _ENSEMBL),
]
_FIELDS = ("chromosome", "first", "last", "strand")


def place(records: Records) -> pl.DataFrame:
    """For each record its `chromosome`, the 1-based coordinate of its first base (`origin`) and its `direction`.

    The record's length tells a 1-based region from a 0-based one. Without a region (`placed` is null), or with one
    that fits neither (`placed` is false), the record is its own chromosome.
    """
    headers = records.index.with_columns(pl.lit(None, pl.String).alias(name) for name in _FIELDS)
    for column, text, pattern in _FORMS:
        if headers[column].str.contains(text, literal=True).any():
            found, is_open = headers[column].str.extract_groups(pattern).struct.unnest(), pl.col("first").is_null()
            headers = headers.with_columns(
                pl.when(is_open).then(found[name]).otherwise(name).alias(name) for name in _FIELDS
            )
    first, last = (pl.col(name).str.replace_all(",", "", literal=True).cast(pl.Int64) for name in ("first", "last"))
    placed = (pl.col("length") - (last - first)).is_between(0, 1) & (last >= pl.col("length"))
    reverse = placed & pl.col("strand").is_in(_REVERSE)
    return headers.select(
        "record",
        "id",
        placed=placed,
        chromosome=pl.when(placed).then("chromosome").otherwise("id"),
        origin=pl.when(reverse).then(last).when(placed).then(last - pl.col("length") + 1).otherwise(1),
        direction=pl.when(reverse).then(-1).otherwise(1),
    )


def count_regions(records: Records) -> tuple[int, int]:
    """How many headers give a region that fits the record, and how many one that does not."""
    if not any(records.index[column].str.contains(":", literal=True).any() for column in ("id", "description")):
        return 0, 0
    placed = place(records)["placed"]
    return int(placed.sum()), int((~placed).sum())


def in_genome(places: pl.DataFrame, positions: pl.Series, reverse: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Each site's 1-based coordinate and whether it is on the - strand, given its record's row of `place`."""
    return places["origin"] + places["direction"] * (positions - 1), reverse ^ (places["direction"] < 0)


class DuplicateFinder:
    """Refuses records that a track could not tell apart: the same ID at the same place."""

    def __init__(self) -> None:
        self._seen: dict[str, int] = {}

    def check(self, places: pl.DataFrame) -> None:
        keys = places.select(pl.concat_str("id", "chromosome", "origin", "direction", separator=" ")).to_series()
        for row, (key, record) in enumerate(zip(keys.to_list(), places["record"].to_list(), strict=True)):
            if (earlier := self._seen.setdefault(key, record)) != record:
                raise InputError(
                    f"Records {earlier} and {record} have the same ID, {places['id'][row][:80]}, so a BED, bedGraph or "
                    "GFF3 track could not tell their sites apart. Give each record its own ID, or use the CSV format."
                )
