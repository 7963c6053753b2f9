"""Results as CSV, BED6, bedGraph and GFF3. Every route writes them through `render`, so all give the same bytes."""

import io
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote

import polars as pl

from predictor.records import Records
from predictor.regions import DuplicateFinder, in_genome, place
from predictor.scoring import Part
from predictor.table import locate, result_table, score_columns, strand_sign

ROWS_AT_A_TIME = 100_000

# A spreadsheet runs a cell that starts like this, and in many locales it starts a new cell at each semicolon.
_FORMULA = r'(^\s*|[;\t]"*)([=+@-])'
# Track readers skip a line that starts like a comment or a header; the other characters start a formula or a quote.
_UNSAFE_IN_BED = r'(?i)^(?:[#>!"=+@-]|track|browser|visibility)'
_UNSAFE_IN_GFF3 = r"^[+@-]|[^a-zA-Z0-9.:^*$@!+_?|-]"


def render(parts: Iterable[Part], mode: str, format: str) -> Iterator[bytes]:
    writer = _Csv(mode) if format == "csv" else _Track(format)
    batch = None
    for part in parts:
        is_first = batch is None
        if part.records is not batch:
            batch = part.records
            writer.start_batch(batch)
        if is_first:
            yield writer.header(Part(batch, part.sites.clear()))
        for sites in part.sites.iter_slices(ROWS_AT_A_TIME):
            yield writer.rows(Part(batch, sites))


def skipped_csv(skipped: pl.DataFrame) -> bytes:
    return _text(_inert(skipped, "id"))


class _Csv:
    def __init__(self, mode: str) -> None:
        self._mode = mode

    def start_batch(self, records: Records) -> None:
        self._index = _inert(records.index, "id", "description")

    def header(self, empty: Part) -> bytes:
        return _text(result_table(empty, self._mode), include_header=True)

    def rows(self, part: Part) -> bytes:
        return _text(result_table(part, self._mode, self._index))


class _Track:
    def __init__(self, format: str) -> None:
        self._format = format
        self._duplicates = DuplicateFinder()

    def start_batch(self, records: Records) -> None:
        places = place(records)
        self._duplicates.check(places)
        self._places = places.select("origin", "direction", chromosome=self._escaped(places["chromosome"]))

    def header(self, empty: Part) -> bytes:
        return b"##gff-version 3\n" if self._format == "gff3" else b""

    def rows(self, part: Part) -> bytes:
        sites = locate(part)
        places = self._places[sites["row"]]
        chromosome = places["chromosome"]
        end, reverse = in_genome(places, sites["position"], sites["reverse"])
        strand = strand_sign(reverse)
        probability, prediction, *other_scores = score_columns(part)
        columns: list[Any]
        if self._format == "bed":
            columns = [chromosome, end - 1, end, prediction, part.sites["probability"] // 1000, strand]
        elif self._format == "bedgraph":
            columns = [chromosome, end - 1, end, probability]
        else:
            kind, attributes = pl.lit("base"), _attributes(prediction.alias("Name"), *other_scores)
            columns = [chromosome, pl.lit("fourmc"), kind, end, end, probability, strand, pl.lit("."), attributes]
        table = pl.select(column.alias(str(number)) for number, column in enumerate(columns))
        return _text(table, separator="\t", quote_style="never")

    def _escaped(self, names: pl.Series) -> pl.Series:
        """Percent-encode the rare name that is not safe as it stands."""
        unsafe = names.filter(names.str.contains(_UNSAFE_IN_GFF3 if self._format == "gff3" else _UNSAFE_IN_BED))
        return names.replace({name: self._escape(name) for name in unsafe}) if len(unsafe) else names

    def _escape(self, name: str) -> str:
        if self._format == "gff3":
            name = quote(name, safe=":^*$@!+?|").replace("~", "%7E")
            if name[0] not in "+@-":
                return name
        return f"%{ord(name[0]):02X}{name[1:]}"


def _attributes(*columns: pl.Series) -> pl.Expr:
    values = (column.cast(pl.Decimal(7, 6)) if column.dtype.is_float() else column for column in columns)
    return pl.concat_str([pl.lit(f"{value.name}=") + pl.lit(value.cast(pl.String)) for value in values], separator=";")


def _inert(table: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """Put an apostrophe before whatever a spreadsheet would run, and leave empty text unquoted."""
    return table.with_columns(pl.col(columns).str.replace_all(_FORMULA, "${1}'${2}").replace("", None))


def _text(table: pl.DataFrame, include_header: bool = False, **dialect: Any) -> bytes:
    buffer = io.BytesIO()
    table.write_csv(buffer, include_header=include_header, float_precision=6, **dialect)
    return buffer.getvalue()
