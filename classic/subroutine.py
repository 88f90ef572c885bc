"""Functions that only kernels call."""

from numba.extending import register_jitable

from classic.jit import F


def subroutine(function: F) -> F:
    """A part of a kernel that allocates nothing and returns no array.

    It is compiled without reference counts or a Python entry point, which are most of the run
    time and of the compile time when the argument is a tuple of many arrays.
    """
    return register_jitable(_nrt=False, error_model="numpy")(function)
