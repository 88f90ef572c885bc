"""The article's divide and conquer, compiled: mended, as printed, and at the speed of memory."""

import numpy as np

from classic.jit import kernel
from classic.sparse import Indices, Integers
from problems import Budget, Tiling, algorithm
from problems.arguments import Cell

_SQUARES_A_SLICE = 2**21
_BLOCK = 64  # five templates of this side stay in the processor's cache
_TRUE_HOLE = 4  # templates 0 to 3 have their hole in a corner


def _warm_up() -> None:
    stamp.solve(Tiling.from_grid(2 * _BLOCK, 2 * _BLOCK, [(0, 0)]), Budget())


def _deficient_only(board: Tiling) -> str | None:
    return "it needs a 2^k by 2^k board with one hole" if board.k is None else None


@algorithm(reach=_deficient_only, warm_up=_warm_up)
def divide(board: Tiling, budget: Budget) -> Indices:
    """The recursion of `article`, compiled, for a 2^k by 2^k board with one hole."""
    (hole,) = board.holes
    return _quarter(board.rows, hole, budget)


@algorithm(reach=_deficient_only, warm_up=_warm_up)
def published(board: Tiling, budget: Budget) -> Indices:
    """The article's divide and conquer as printed, typo included: most of its tilings are wrong.

    When the hole is in the lower-left quarter, the article places that quarter one row too high.
    """
    (hole,) = board.holes
    return _quarter(board.rows, hole, budget, typo=True)


def _quarter(side: int, hole: Cell, budget: Budget, typo: bool = False) -> Indices:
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


@algorithm(reach=_deficient_only, warm_up=_warm_up)
def stamp(board: Tiling, budget: Budget) -> Indices:
    """Divide and conquer that stops at 64 by 64 blocks and copies them from five templates.

    Every block but the one with the board's hole has its own hole in a corner, and takes
    consecutive labels. So it is a template plus an offset, and the labels equal the recursion's.
    The cost is one pass over the array, in the order of memory.
    """
    (hole,) = board.holes
    if board.rows <= _BLOCK:
        return _quarter(board.rows, hole, budget)
    budget.require(4 * board.rows**2)
    last = _BLOCK - 1
    holes = [(0, 0), (0, last), (last, 0), (last, last), (hole[0] % _BLOCK, hole[1] % _BLOCK)]
    templates = np.stack([_quarter(_BLOCK, each, budget) for each in holes])
    blocks, count = _blocks(board.rows, hole), board.rows // _BLOCK
    labels = np.empty(board.shape, np.int32)
    for i, band in enumerate(labels.reshape(count, _BLOCK, count, _BLOCK)):
        budget.require()
        _stamp_band(band, templates, np.array(holes), blocks[:, i].copy())
    return labels


def _blocks(side: int, hole: Cell) -> Indices:
    """For each block: its template, the trominoes laid before it, and the label on its hole.

    The recursion is followed one level at a time, on all squares at once.
    """
    blocks = np.array([_TRUE_HOLE, 0, 0], np.int32).reshape(3, 1, 1)
    while side > _BLOCK:
        side //= 2
        kinds, offsets, plugs = blocks
        towards_hole = 2 * (hole[0] // side % 2) + hole[1] // side % 2
        with_hole = np.where(kinds == _TRUE_HOLE, towards_hole, kinds)
        blocks = np.empty((3, 2 * len(kinds), 2 * len(kinds)), np.int32)
        for which in range(4):
            blocks[:, which // 2 :: 2, which % 2 :: 2] = (
                np.where(with_hole == which, kinds, 3 - which),
                offsets + 1 + which * (side * side // 3),
                np.where(with_hole == which, plugs, offsets + 1),
            )
    return blocks


@kernel
def _stamp_band(band: Indices, templates: Indices, holes: Indices, blocks: Indices) -> None:
    """Fill one row of blocks; `band` is indexed by row, block and column."""
    for row in range(_BLOCK):
        for block in range(blocks.shape[1]):
            kind, offset, plug = blocks[0, block], blocks[1, block], blocks[2, block]
            for column in range(_BLOCK):
                band[row, block, column] = templates[kind, row, column] + offset
            if row == holes[kind, 0]:
                band[row, block, holes[kind, 1]] = plug
