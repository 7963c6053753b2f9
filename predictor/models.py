"""A frozen model in memory. Loading one runs no stored code and needs no scikit-learn."""

import hashlib
import io
import threading
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from predictor.cards import ARRAYS_FILE, Card, model_folder, read_card
from predictor.dna import WINDOW, Bases, Offsets, Scores, Windows
from predictor.errors import ModelError
from predictor.inference.ensemble import Ensemble
from predictor.inference.forest import Forest
from predictor.inference.tables import Tables

Millionths = NDArray[np.int32]

MILLION = 1_000_000


class Scorer(Protocol):
    def score(self, bases: Bases, starts: Offsets) -> Scores:
        """The probability of each window `bases[start:start + 41]`."""


class Kind(NamedTuple):
    build: Callable[[Mapping[str, np.ndarray]], Scorer]
    sites_per_second: float  # a round figure for one core, which sizes chunks and estimates a job's work


KINDS = {"ensemble": Kind(Ensemble, 40_000), "forest": Kind(Forest, 1_000_000), "tables": Kind(Tables, 20_000_000)}


def to_millionths(scores: Scores) -> Millionths:
    """Scores as they are printed, compared and stored. Cutting off, not rounding, keeps 0.4999996 below 0.5."""
    return (scores * MILLION + 1e-6).astype(np.int32)  # the nudge keeps 0.29 from becoming 0.289999


def score_windows(scorer: Scorer, windows: Windows) -> Scores:
    return scorer.score(np.require(windows, requirements=["C", "W"]).reshape(-1), np.arange(len(windows)) * WINDOW)


class Model:
    """Safe to share between threads. `arrays["background"]` holds the sorted scores of ordinary cytosines."""

    def __init__(self, card: Card, arrays: Mapping[str, np.ndarray]) -> None:
        self.card = card
        self.name: str = card["name"]
        self.threshold: float = card["threshold"]
        self.sites_per_second = KINDS[card["kind"]].sites_per_second
        self.scorer = KINDS[card["kind"]].build(arrays)
        self.score = self.scorer.score
        self.background: Millionths = arrays["background"]

    def background_rates(self, scores: Millionths) -> Millionths:
        """The share of ordinary cytosines that score at least as high."""
        return self._rate_by_score[scores]

    @cached_property
    def _rate_by_score(self) -> Millionths:
        # The site itself counts as one more cytosine, so that a score above all of the background has a rate above 0.
        total = len(self.background) + 1
        rates = np.ceil(np.arange(total, 0, -1) * MILLION / total).astype(np.int32)
        return np.repeat(rates, np.diff(self.background, prepend=-1, append=MILLION))


_loaded: dict[Path, Model] = {}
_loading = threading.Lock()


def load_model(name: str) -> Model:
    return load_folder(model_folder(name))


def load_folder(folder: Path) -> Model:
    """The model that the folder holds now. Its arrays are read again only if its card has changed."""
    card = read_card(folder)
    with _loading:
        if folder not in _loaded or _loaded[folder].card != card:
            _loaded[folder] = Model(card, _read_arrays(folder, card["checksum"]))
        return _loaded[folder]


def _read_arrays(folder: Path, checksum: str) -> dict[str, np.ndarray]:
    path = folder / ARRAYS_FILE
    content = path.read_bytes() if path.is_file() else b""
    if hashlib.sha256(content).hexdigest() != checksum:
        raise ModelError(f"The arrays of model {folder.name} do not match its card. Restore it or train it again.")
    return dict(np.load(io.BytesIO(content), allow_pickle=False))
