"""The options of a prediction. The form, the commands and the library all build them with `Options.parse`."""

import math
from dataclasses import dataclass, fields
from typing import Any

from predictor.cards import ENSEMBLE, GENOMIC, model_folder, model_folders
from predictor.errors import OptionError

FORMATS = ("csv", "bed", "bedgraph", "gff3")
CHOICES = {
    "mode": ("windows", "scan"),
    "strand": ("both", "+", "-"),
    "report": ("called", "all"),
    "format": FORMATS,
    "skip_invalid": ("true", "false", "1", "0", "yes", "no", "on", "off"),
}


@dataclass(frozen=True)
class Options:
    mode: str
    model: str
    compare: str | None
    threshold: float | None  # None is the model's own
    skip_invalid: bool
    strand: str
    report: str
    format: str

    @classmethod
    def parse(cls, **given: Any) -> "Options":
        """Check options given as text or as values. One that is absent, None or empty takes its default."""
        if unknown := sorted(set(given) - set(OPTION_NAMES)):
            raise OptionError(f"There is no option {unknown[0][:50]!r}. Choose from: {', '.join(OPTION_NAMES)}.")
        if given.get("strand") == " ":  # what `curl -d strand=+` sends
            given["strand"] = "+"
        text = {name: "" if given.get(name) is None else str(given[name]).strip() for name in OPTION_NAMES}

        def choose(name: str, default: str) -> str:
            value = text[name].lower() or default
            if value not in CHOICES[name]:
                raise OptionError(f"{name} cannot be {text[name][:50]!r}. Choose from: {', '.join(CHOICES[name])}.")
            return value

        mode = choose("mode", "windows")
        scan = mode == "scan"
        model = _model_name(text["model"] or (GENOMIC if scan else ENSEMBLE))
        other = text["compare"] or ("none" if scan or model == GENOMIC else GENOMIC)
        compare = None if other.lower() == "none" else _model_name(other)
        if compare == model:
            raise OptionError(f"compare and model are both {model}. Choose another model to compare, or none.")
        strand = choose("strand", "both")
        if strand == "-" and not scan:
            raise OptionError("A window's C is on the + strand. Choose strand both or +, or scan the sequences.")
        return cls(
            mode=mode,
            model=model,
            compare=compare,
            threshold=_threshold(text["threshold"]) if text["threshold"] else None,
            skip_invalid=choose("skip_invalid", "false") in ("true", "1", "yes", "on"),
            strand=strand,
            report=choose("report", "called" if scan else "all"),
            format=choose("format", "csv"),
        )


OPTION_NAMES = tuple(field.name for field in fields(Options))


def _model_name(text: str) -> str:
    """The name as the model's folder spells it, in whatever case it was typed."""
    names = model_folders()
    alike = (name for name in names if name.lower() == text.lower())
    return text if text in names else model_folder(next(alike, text)).name


def _threshold(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 <= value <= 1:
        raise OptionError(f"threshold cannot be {text[:50]!r}. Give a number from 0 to 1, such as 0.8.")
    return value
