"""The one way that kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile on first call and cache on disk; where no folder can be written, only compile."""
    try:
        return numba.njit(cache=True, nogil=True)(function)
    except RuntimeError:
        return numba.njit(nogil=True)(function)


def inline(function: F) -> F:
    """A small helper of kernels, expanded where it is called."""
    return numba.njit(inline="always")(function)
