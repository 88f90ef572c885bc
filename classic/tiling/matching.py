"""Dominoes as a perfect matching. scipy's can take minutes on a 100x100 board with holes."""

import numpy as np

from classic.jit import kernel, subroutine
from classic.sparse import Indices
from classic.tiling.obstacles import wrong_area
from classic.tiling.region import Placements, Region
from classic.turns import finish
from problems import Budget, Tiling, algorithm

_NONE = -1


def _dominoes_only(board: Tiling) -> str | None:
    if any(len(piece.cells) != 2 for piece in board.pieces):
        return "it takes only dominoes"
    if len(board.pieces) > 1 and any(piece.uses is not None for piece in board.pieces):
        return "it cannot count upright and flat dominoes apart"
    return None


def _warm_up() -> None:
    matching.solve(Tiling.from_grid(2, 2, pieces="dominoes"), Budget())


@algorithm(supports=("polyominoes",), reach=_dominoes_only, warm_up=_warm_up)
def matching(board: Tiling, budget: Budget) -> Indices | None:
    """Dominoes on any region, as a perfect matching between the black and the white cells.

    A round grows alternating trees from all uncovered black cells at once, and shifts the dominoes
    along one augmenting path in each tree that has one. A round that finds none refutes the region
    (Berge 1957). A round takes linear time, and there are fewer rounds than cells.
    """
    region = Region.of(board)
    black = np.flatnonzero(np.argwhere(region.mask).sum(axis=1) % 2).astype(np.int32)
    if 2 * len(black) != region.area or wrong_area(region):
        return None
    placements = finish(region.placements(budget), budget)
    domino = np.full(region.area, _NONE, np.int32)
    uncovered = black
    while len(uncovered):
        budget.require()
        if not _augment(placements, uncovered, domino, *np.full((3, region.area), _NONE, np.int32)):
            return None
        uncovered = uncovered[domino[uncovered] == _NONE]
    return region.labels(placements, domino[black])


@kernel
def _augment(
    placements: Placements,
    uncovered: Indices,
    domino: Indices,
    root: Indices,
    reached_by: Indices,
    queue: Indices,
) -> bool:
    """One round. `domino` is the placement on each cell, `root` the tree of a black cell, and
    `reached_by` the placement over which a white cell joined a tree."""
    ends, covering = placements.cells.items, placements.covering
    for i, cell in enumerate(uncovered):
        queue[i] = root[cell] = cell
    head, tail, improved = 0, len(uncovered), False
    while head < tail:
        cell = queue[head]
        head += 1
        for i in range(covering.start[cell], covering.start[cell + 1]):
            white = _other(ends, covering.items[i], cell)
            if domino[root[cell]] != _NONE or reached_by[white] != _NONE:
                continue
            reached_by[white] = covering.items[i]
            if domino[white] == _NONE:
                _shift(ends, white, domino, reached_by)
                improved = True
            else:
                queue[tail] = _other(ends, domino[white], white)
                root[queue[tail]] = root[cell]
                tail += 1
    return improved


@subroutine
def _shift(ends: Indices, white: int, domino: Indices, reached_by: Indices) -> None:
    while white != _NONE:
        black = _other(ends, reached_by[white], white)
        lifted = domino[black]
        domino[black] = domino[white] = reached_by[white]
        white = _NONE if lifted == _NONE else _other(ends, lifted, black)


@subroutine
def _other(ends: Indices, placement: int, cell: int) -> int:
    return ends[2 * placement] + ends[2 * placement + 1] - cell
