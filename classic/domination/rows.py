"""The dynamic programme of `article.py`, compiled, and with the rule `independent` as a choice."""

import numpy as np

from classic.domination.board import free_cells, refusal, witness
from classic.jit import kernel
from problems import Budget, Domination, LimitReached, Result, algorithm

WIDEST = 13
# A layer has a line for each live state, with these fields.
PIECES, DOMINATED, COST, PARENT = range(4)
_PLACEMENTS_PER_SLICE = 2**25
_ONES = np.array([mask.bit_count() for mask in range(2**WIDEST)], np.int8)


def _warm_up() -> None:
    rows.solve(Domination.from_grid(2, 2), Budget())


@algorithm(supports=("independent",), reach=lambda board: refusal(board, WIDEST), warm_up=_warm_up)
def rows(board: Domination, budget: Budget) -> Result:
    """The article's DP over rows: the fewest pieces for each (pieces, dominated cells) of a row.

    Invariant: in a state of row r, every earlier row is wholly dominated. So the next row must
    hold a piece under each undominated cell, and may hold more. For a shorter side of w there are
    about 2.4^w live states a row, each with at most 2^w successors.
    """
    free = free_cells(board)
    width = free.shape[1]
    try:
        layers = _layers(free, "independent" in board.rules, budget)
    except LimitReached as limit:
        return Result("unknown", details={"note": str(limit)})
    finished = np.flatnonzero(layers[-1][:, DOMINATED] == 2**width - 1)
    if not len(finished):
        return Result("infeasible")
    state = finished[layers[-1][finished, COST].argmin()]
    masks = []
    for layer in reversed(layers):
        masks.append(layer[state, PIECES])
        state = layer[state, PARENT]
    cells = witness(board, _bits(np.array(masks[::-1]), width))
    return Result("optimal", len(cells), len(cells), cells)


def _layers(free: np.ndarray, independent: bool, budget: Budget) -> list[np.ndarray]:
    """The live states of each row, up to the first row that has none."""
    width = free.shape[1]
    # Pieces are dominated, so the two masks, read in base 3 and added, number a state.
    ternary = _bits(np.arange(2**width), width) @ 3 ** np.arange(width)
    line_of = np.full(3**width, -1, np.int32)
    found = np.empty((3**width, 4), np.int32)
    layer = np.array([[0, 2**width - 1, 0, 0]], np.int32)
    layers: list[np.ndarray] = []
    step = _PLACEMENTS_PER_SLICE >> width
    for allowed in (free @ 2 ** np.arange(width)).tolist():
        live = 0
        for first in range(0, max(len(layer), 1), step):
            budget.require()
            parents = first, min(first + step, len(layer))
            live = _extend(layer, parents, allowed, independent, ternary, line_of, found, live)
        if len(layers) % 16 == 15:
            budget.require(16 * layer.nbytes)
        layer = found[:live].copy()
        line_of[ternary[layer[:, PIECES]] + ternary[layer[:, DOMINATED]]] = -1
        layers.append(layer)
        if not live:
            break
    return layers


def _bits(masks: np.ndarray, width: int) -> np.ndarray:
    return (masks[:, None] >> np.arange(width)) & 1


@kernel
def _extend(
    layer: np.ndarray,
    parents: tuple[int, int],
    allowed: int,
    independent: bool,
    ternary: np.ndarray,
    line_of: np.ndarray,
    found: np.ndarray,
    live: int,
) -> int:
    """Add the successors of a range of states to the `live` found so far; gives their number."""
    whole_row = len(ternary) - 1
    for parent in range(parents[0], parents[1]):
        above = layer[parent, PIECES]
        forced = whole_row & ~layer[parent, DOMINATED]
        usable = allowed & ~above if independent else allowed
        if forced & ~usable:
            continue
        optional = usable & ~forced
        extra = optional
        while True:
            pieces = forced | extra
            if not (independent and pieces & (pieces << 1)):
                dominated = (above | pieces | (pieces << 1) | (pieces >> 1)) & whole_row
                cost = layer[parent, COST] + _ONES[np.uint32(pieces)]  # unsigned is faster
                state = ternary[pieces] + ternary[dominated]
                is_new = line_of[state] < 0
                if is_new:
                    line_of[state] = live
                    live += 1
                line = line_of[state]
                if is_new or cost < found[line, COST]:
                    found[line, PIECES], found[line, DOMINATED] = pieces, dominated
                    found[line, COST], found[line, PARENT] = cost, parent
            if not extra:
                break
            extra = (extra - 1) & optional
    return live
