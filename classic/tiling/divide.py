"""The article's divide and conquer, compiled: mended, and as printed."""

import numpy as np

from classic.jit import kernel
from classic.sparse import Indices, Integers
from problems import Budget, Tiling, algorithm
from problems.arguments import Cell

_SQUARES_A_SLICE = 2**21


def deficient_only(board: Tiling) -> str | None:
    return "it needs a 2^k by 2^k board with one hole" if board.k is None else None


def _warm_up() -> None:
    quarter(2, (0, 0), Budget())


@algorithm(reach=deficient_only, warm_up=_warm_up)
def divide(board: Tiling, budget: Budget) -> Indices:
    """The recursion of `article`, compiled, for a 2^k by 2^k board with one hole."""
    (hole,) = board.holes
    return quarter(board.rows, hole, budget)


@algorithm(reach=deficient_only, warm_up=_warm_up)
def published(board: Tiling, budget: Budget) -> Indices:
    """The article's divide and conquer as printed, typo included: most of its tilings are wrong.

    When the hole is in the lower-left quarter, the article places that quarter one row too high.
    """
    (hole,) = board.holes
    return quarter(board.rows, hole, budget, typo=True)


def quarter(side: int, hole: Cell, budget: Budget, typo: bool = False) -> Indices:
    """The labels of a square, with trominoes numbered in the order that they are laid."""
    budget.require(4 * side * side)
    labels = np.zeros((side, side), np.int32)
    calls = np.empty((3 * side.bit_length() + 1, 5), np.int64)
    calls[0] = 0, 0, side, *hole
    pending, laid = int(side > 1), 0
    while pending:
        budget.require()
        pending, laid = _recurse(labels, calls, pending, laid, typo)
    return labels


@kernel
def _recurse(
    labels: Indices, calls: Integers, pending: int, laid: int, typo: bool
) -> tuple[int, int]:
    """A slice of the recursion in `article.py`, on a stack of its own so that it can pause."""
    for _ in range(_SQUARES_A_SLICE):
        if pending == 0:
            break
        pending -= 1
        top, left, half = calls[pending, 0], calls[pending, 1], calls[pending, 2] // 2
        hole_row, hole_column = calls[pending, 3], calls[pending, 4]
        laid += 1
        for which in range(3, -1, -1):  # the upper left is pushed last, so it is tiled first
            lower, right = which // 2, which % 2
            its_top, its_left = top + lower * half, left + right * half
            if lower == (hole_row >= top + half) and right == (hole_column >= left + half):
                row, column = hole_row, hole_column
                if typo and lower and not right:
                    its_top -= 1
            else:
                row, column = top + half - 1 + lower, left + half - 1 + right
                labels[row, column] = laid
            if half > 1:
                calls[pending] = its_top, its_left, half, row, column
                pending += 1
    return pending, laid
