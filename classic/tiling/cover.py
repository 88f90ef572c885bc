"""Knuth's Algorithm X, on bit masks."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from classic.jit import kernel, subroutine
from classic.sparse import Indices, Integers
from classic.tiling.region import Placements, Region
from classic.tiling.search import Search
from classic.turns import EXHAUSTED, FOUND, PAUSED, Steps, slices
from problems import Budget, Tiling, algorithm

MOST_CELLS = 1024
_NO_ITEM = 2**62
_Unsigned = NDArray[np.uint32]  # an index that cannot be negative needs no test


class _Tree(NamedTuple):
    """Level d lists, in live[start[d]:start[d + 1]], the placements that fit beside laid[:d].

    Those to branch on come first: live[cursor[d]:stop[d]] are still to be tried.
    """

    masks: Integers  # by word, then placement
    items: _Unsigned  # of each placement: its stock, then its cells, padded with a spare item
    sizes: Indices
    need: Integers  # of each item: the area that a stock has left, or 1 on an uncovered cell
    options: Indices  # the live placements of each item, at the newest level
    single: Integers  # the need at which an item takes exactly one more placement
    live: _Unsigned
    start: Integers
    cursor: Integers
    stop: Integers
    laid: Indices


class CoverSearch(Search):
    def __init__(self, region: Region, placements: Placements, budget: Budget) -> None:
        super().__init__(region, placements, budget)
        cells, count, stocks = placements.cells, len(placements.stock), len(placements.supply)
        sizes, owners = cells.lengths().astype(np.int32), cells.owners()
        levels = region.area // int(sizes.min(initial=MOST_CELLS)) + 3
        budget.require(4 * count * levels)
        masks = np.zeros((region.area // 64 + 1, count), np.int64)
        np.bitwise_or.at(masks, (cells.items // 64, owners), np.int64(1) << (cells.items % 64))
        items = np.full((count, 1 + sizes.max(initial=0)), stocks + region.area, np.uint32)
        items[:, 0] = placements.stock
        items[owners, 1 + np.arange(len(owners)) - cells.start[owners]] = stocks + cells.items
        need = np.concatenate([placements.supply, np.ones(region.area, np.int64), [0]])
        single = np.where(np.arange(len(need)) < stocks, MOST_CELLS, 1)
        np.minimum.at(single, placements.stock, sizes)
        live = np.empty(count * levels + 1, np.uint32)
        live[:count] = np.arange(count)
        start, cursor, stop = np.zeros((3, levels), np.int64)
        start[1], cursor[0] = count, -1
        options, laid = np.zeros(len(need), np.int32), np.zeros(levels, np.int32)
        self._tree = _Tree(
            masks, items, sizes, need, options, single, live, start, cursor, stop, laid
        )
        self._depth = 0
        self._slices = slices()

    def advance(self) -> Steps[Indices | None]:
        while True:
            work = next(self._slices)
            outcome, self._depth = _explore(self._tree, self._depth, work)
            if outcome != PAUSED:
                return self._tree.laid[: self._depth].copy() if outcome == FOUND else None
            yield work


def _small_only(board: Tiling) -> str | None:
    small = board.rows * board.columns - len(board.holes) <= MOST_CELLS
    return None if small else f"it takes at most {MOST_CELLS} cells"


@algorithm(
    supports=("polyominoes",),
    reach=_small_only,
    warm_up=CoverSearch.warm_up,
    count=CoverSearch.count,
    solutions=CoverSearch.tilings,
)
def cover(board: Tiling, budget: Budget) -> Indices | None:
    """Exact-cover search (Algorithm X) for any pieces on a small region.

    It branches on the cell, or the piece with one use left, that has the fewest placements. Each
    level copies the placements that still fit, so going back costs nothing and deep levels,
    where the time goes, are short. The time is exponential in the cells. See Knuth (2000).
    """
    return next(CoverSearch.tilings(board, budget), None)


@kernel
def _explore(tree: _Tree, depth: int, work: int) -> tuple[int, int]:
    while work > 0:
        if tree.cursor[depth] < 0:
            tree.cursor[depth] = tree.stop[depth] = tree.start[depth]
            item = _scarcest(tree, depth)
            if item < 0:
                return FOUND, depth
            if tree.options[item]:
                _bring_forward(tree, depth, item)
        if tree.cursor[depth] < tree.stop[depth]:
            tree.laid[depth] = tree.live[tree.cursor[depth]]
            tree.cursor[depth] += 1
            _draw(tree, tree.laid[depth], 1)
            _keep_fitting(tree, depth)
            work -= 200 + (4 + len(tree.masks)) * (tree.start[depth + 1] - tree.start[depth])
            depth += 1
            tree.cursor[depth] = -1
        elif depth == 0:
            return EXHAUSTED, depth
        else:
            depth -= 1
            _draw(tree, tree.laid[depth], -1)
    return PAUSED, depth


@subroutine
def _draw(tree: _Tree, placement: int, times: int) -> None:
    tree.need[tree.items[placement, 0]] -= times * tree.sizes[placement]
    for k in range(1, 1 + tree.sizes[placement]):
        tree.need[tree.items[placement, k]] -= times


@subroutine
def _keep_fitting(tree: _Tree, depth: int) -> None:
    """List the next level. A placement is always copied and only sometimes kept: no branches."""
    laid, end = tree.laid[depth], tree.start[depth + 1]
    first_word = tree.masks[0, laid]
    for other in tree.live[tree.start[depth] : end]:
        overlap = tree.masks[0, other] & first_word
        for word in range(1, len(tree.masks)):
            overlap |= tree.masks[word, other] & tree.masks[word, laid]
        tree.live[np.uint64(end)] = other
        end += (overlap == 0) & (tree.sizes[other] <= tree.need[tree.items[other, 0]])
    tree.start[depth + 2] = end


@subroutine
def _scarcest(tree: _Tree, depth: int) -> int:
    """The item with the fewest placements, of those that take exactly one more; -1 if done."""
    for item in range(len(tree.options)):
        tree.options[item] = 0
    for placement in tree.live[tree.start[depth] : tree.start[depth + 1]]:
        for k in range(tree.items.shape[1]):
            tree.options[tree.items[placement, k]] += 1
    lowest = _NO_ITEM
    for item in range(len(tree.need)):
        need, options = tree.need[item], tree.options[item]
        eligible = (need == tree.single[item]) | ((need > 0) & (options == 0))
        # Options, then item, in one number: a plain minimum needs no branch.
        lowest = min(lowest, options * len(tree.need) + item if eligible else _NO_ITEM)
    return -1 if lowest == _NO_ITEM else lowest % len(tree.need)


@subroutine
def _bring_forward(tree: _Tree, depth: int, item: int) -> None:
    for i in range(tree.start[depth], tree.start[depth + 1]):
        placement = tree.live[i]
        holds = False
        for k in range(tree.items.shape[1]):
            holds |= tree.items[placement, k] == item
        if holds:
            tree.live[i] = tree.live[tree.stop[depth]]
            tree.live[tree.stop[depth]] = placement
            tree.stop[depth] += 1
