"""What a prediction covered, and what its calls are worth, in the words that the page and the commands share."""

from collections.abc import Sequence
from dataclasses import dataclass

from predictor.cards import GENOMIC, genome_auc, model_folder, read_card


@dataclass(frozen=True)
class Summary:
    records: int = 0
    skipped: int = 0  # invalid records
    placed: int = 0  # records whose header gives a genome region
    misplaced: int = 0  # records whose header gives a region of another length
    scored: int = 0
    unscored: int = 0  # cytosines near an end or an ambiguous base
    called: int = 0
    rows: int = 0
    compare_called: int = 0  # among the rows

    def __add__(self, other: "Summary") -> "Summary":
        return Summary(*map(sum, zip(vars(self).values(), vars(other).values(), strict=True)))

    def coverage(self) -> list[str]:
        sentences = [
            f"Scored {counted(self.scored, 'cytosine')} in {counted(self.records, 'record')}; "
            f"{self.called:,} called 4mC."
        ]
        if self.unscored:
            sentences.append(
                f"Not scored: {counted(self.unscored, 'cytosine')} within 20 bases of an end or an ambiguous base."
            )
        if self.placed:
            sentences.append(
                f"BED, bedGraph and GFF3 use genome coordinates for {counted(self.placed, 'record')} with a region in "
                "the header; CSV positions count from the start of the record."
            )
        if self.misplaced:
            sentences.append(
                f"The header's region does not match the sequence's length in {counted(self.misplaced, 'record')}, "
                "so there all formats count from the start of the record."
            )
        return sentences


@dataclass(frozen=True)
class ModelUsed:
    """What a result keeps of a model, so that it stays readable when the model has changed or gone."""

    name: str
    version: str
    checksum: str
    threshold: float
    chance_rate: float  # the share of ordinary cytosines that reach the threshold
    genome_auc: float | None


def chance_sentence(models: Sequence[ModelUsed], scored: int) -> str:
    calls = " and ".join(
        f"{model.name} would call about {_roughly(model.chance_rate * scored)} ({_percent(model.chance_rate)})"
        for model in models
    )
    species = " mouse" if models[0].genome_auc is not None else ""
    return (
        f"By chance alone, on {counted(scored, f'ordinary{species} cytosine')}, {calls}; "
        f"for sites taken from a genome, rank by {_best_on_genomes(models)}."
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _best_on_genomes(models: Sequence[ModelUsed]) -> str:
    if models[0].genome_auc is None:  # a lab's own model, perhaps of another species
        return models[0].name
    aucs = {GENOMIC: genome_auc(read_card(model_folder(GENOMIC)))} | {model.name: model.genome_auc for model in models}
    return max(aucs, key=lambda name: aucs[name] or 0)


def _roughly(count: float) -> str:
    return f"{count:,.0f}" if count >= 10 else _two_digits(count)


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.1 else f"{_two_digits(100 * share)}%"


def _two_digits(number: float) -> str:
    return f"{float(f'{number:.2g}'):f}".rstrip("0").rstrip(".")
