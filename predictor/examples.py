"""Example input for each mode. It is synthetic: random bases, not mouse DNA."""

import random
import textwrap

from predictor.dna import FLANK


def _examples() -> dict[str, str]:
    generator = random.Random(4)

    def dna(length: int) -> str:
        return "".join(generator.choices("ACGT", weights=(29, 21, 21, 29), k=length))

    windows = (f">example_{number} synthetic\n{dna(FLANK)}C{dna(FLANK)}\n" for number in range(1, 41))
    return {"windows": "".join(windows), "scan": f">example_region synthetic\n{textwrap.fill(dna(12_000), 80)}\n"}


EXAMPLES = _examples()
