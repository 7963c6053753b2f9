"""The command, as a whole process."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.inputs import Dna
from benchmarks.timing import Row, run_process
from tests.support import FOURMC

CHROMOSOME = 200_000_000


def predict(dna: Dna, folder: Path) -> Iterator[Row]:
    imports = run_process([sys.executable, "-c", "import numba, polars"], repeats=7)
    for count, repeats in ((10, 7), (100_000, 1), (1_000_000, 1)):
        (fasta := folder / "windows.fa").write_text(dna.window_fasta(count))
        usage = run_process([*FOURMC, "predict", fasta, "-o", folder / "out.csv"], repeats)
        baseline = f"importing numba and polars {imports.seconds:.2f} s" if count == 10 else ""
        yield Row(f"`fourmc predict`, {count:,} windows", str(usage), baseline)


def scan(dna: Dna, folder: Path) -> Iterator[Row]:
    command = [*FOURMC, "scan", folder / "genome.fa", "-o", folder / "out.bed"]
    dna.write_genome(folder / "genome.fa", 1, CHROMOSOME)
    two, one = run_process([*command, "--threads", 2]), run_process([*command, "--threads", 1])
    yield Row("`fourmc scan`, 200 Mb to BED", str(two))
    yield Row("Two threads, that scan", f"{one.seconds / two.seconds:.2f}×", f"one thread {one}")
    dna.write_genome(folder / "genome.fa", 10, CHROMOSOME)
    two, one = (run_process([*command, "--threads", threads], repeats=1) for threads in (2, 1))
    yield Row("`fourmc scan`, ten such chromosomes", str(two))
    yield Row("Two threads, those ten", f"{one.seconds / two.seconds:.2f}×", f"one thread {one}")
