"""The one way that kernels are compiled."""

import contextlib
import functools
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile on first call and cache on disk; where no folder can be written, only compile."""
    try:
        compiled = numba.njit(cache=True, nogil=True)(function)
    except RuntimeError:
        return numba.njit(nogil=True)(function)
    # numba dates a kernel by its own file alone, and would keep stale copies of what it calls.
    with contextlib.suppress(AttributeError):
        compiled._cache._cache_file._source_stamp = _digest(function.__module__.split(".")[1])
    return compiled


def inline(function: F) -> F:
    """A small helper of kernels, expanded where it is called."""
    return numba.njit(inline="always")(function)


def subroutine(function: F) -> F:
    """A part of a kernel that allocates nothing and returns no array.

    It is compiled without reference counts or a Python entry point, which are most of the run
    time and of the compile time when the argument is a tuple of many arrays.
    """
    return register_jitable(_nrt=False, error_model="numpy")(function)


@functools.cache
def _digest(problem: str) -> str:
    """Of all the source that a problem's kernels can reach."""
    package = Path(__file__).parent
    files = sorted([*package.glob("*.py"), *(package / problem).rglob("*.py")])
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
