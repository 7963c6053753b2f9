"""The exponential on vectors, which is several times as fast as the C library's on one number after another."""

from typing import Any

import numpy as np
from numba.extending import register_jitable

from predictor.inference.simd import maximum, multiply_add, view

# 2**x on [-0.5, 0.5] to 2e-14, highest power first: the Chebyshev interpolant of degree 9.
_EXP2 = (
    1.0212097549811005e-07,
    1.3259945262689143e-06,
    1.5252640059770786e-05,
    0.00015403432339553542,
    0.001333355825801874,
    0.009618129195951041,
    0.05550410866428854,
    0.24022650695631514,
    0.6931471805599526,
    1.000000000000014,
)
_ROUNDER = 1.5 * 2**52  # adding this leaves the nearest integer in a float's low bits
LARGEST_EXPONENT = 1000.0


@register_jitable(inline="always")
def exp2(exponent: Any) -> Any:
    """2**exponent, up to `LARGEST_EXPONENT`: a polynomial for the fraction, and the rest added to its exponent bits."""
    floored = maximum(exponent, -LARGEST_EXPONENT)
    rounded = floored + _ROUNDER
    fraction = floored - (rounded - _ROUNDER)
    power = multiply_add(fraction, _EXP2[0], _EXP2[1])
    for term in range(2, len(_EXP2)):
        power = multiply_add(power, fraction, _EXP2[term])
    return view(view(power, np.int64) + (view(rounded, np.int64) << 52), np.float64)
