"""How every kernel is compiled: serial, without the GIL, and cached on disk."""

from collections.abc import Callable
from typing import Any

import numba


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    try:
        compiled.enable_caching()
    except RuntimeError:
        return compiled  # No folder is writable, not even the user's cache: compile in each process.
    return compiled
