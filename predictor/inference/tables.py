"""The `genomic` model at work: a window's log-odds is a sum of integer table entries, one for each 5-mer."""

from collections.abc import Mapping

import numpy as np

from predictor.dna import WINDOW, Bases, Offsets, Scores
from predictor.jit import kernel

WORD = 5
PLACES = WINDOW - WORD + 1


class Tables:
    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._words = arrays["words"]
        self._unit = float(arrays["unit"])

    def score(self, bases: Bases, starts: Offsets) -> Scores:
        """The probability, at equal priors, of each window `bases[start : start + WINDOW]`."""
        return 1 / (1 + np.exp(-self._unit * _sum_words(bases, starts, self._words)))


@kernel
def _sum_words(bases: Bases, starts: Offsets, words: np.ndarray) -> np.ndarray:
    codes = np.empty(len(bases), np.uint16)
    code = 0
    for offset in range(len(bases)):
        code = (code << 2 | bases[offset] & 3) & (4**WORD - 1)
        codes[offset] = code
    sums = np.empty(len(starts), np.int32)
    for site in range(len(starts)):
        window = codes[starts[site] + WORD - 1 :]
        total = 0
        for place in range(PLACES):
            total += words[place, window[place]]
        sums[site] = total
    return sums
