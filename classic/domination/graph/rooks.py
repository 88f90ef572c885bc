"""Rooks, on which searches do badly: the linear programme gives only half the optimum."""

import numpy as np

from classic.sparse import Integers
from problems import Budget, Domination, algorithm
from problems.arguments import Cell

_BLOCKED = 2**60  # above any sum of weights
_BYTES_A_STATE = 600


def _rooks_only(board: Domination) -> str | None:
    return None if board.piece == "rook" else "it takes only rooks"


def _count(board: Domination, budget: Budget) -> int:
    """Cell by cell. A state is the occupied columns, whether this row is occupied, and whether
    an earlier one was left empty. It holds the least weight and the number of ways to that."""
    costs, _ = _costs(board)
    independent = "independent" in board.rules
    states = {(0, False, False): (0, 1)}
    for row in costs.T:
        for column, cost in enumerate(row.tolist()):
            budget.require(_BYTES_A_STATE * len(states))
            after: dict[tuple[int, bool, bool], tuple[int, int]] = {}
            for (columns, occupied, gap), (weight, ways) in states.items():
                moves = [(columns, occupied, weight)]
                if cost < _BLOCKED and not (independent and (occupied or (columns >> column) & 1)):
                    moves.append((columns | (1 << column), True, weight + cost))
                for bits, here, total in moves:
                    ends_row = column == len(row) - 1
                    key = (bits, False, gap or not here) if ends_row else (bits, here, gap)
                    least, others = after.get(key, (total, 0))
                    if total <= least:
                        after[key] = total, ways + (others if total == least else 0)
            states = after
    every = 2 ** len(costs) - 1
    ends = [end for (columns, _, gap), end in states.items() if columns == every or not gap]
    return sum(ways for weight, ways in ends if weight == min(ends)[0])


@algorithm(supports=("independent", "weights", "piece"), reach=_rooks_only, count=_count)
def rooks(board: Domination, budget: Budget) -> list[Cell] | None:
    """Rooks in polynomial time, with blocked cells, weights and `independent`.

    A cell is undominated exactly when its row and its column are both empty, so rooks must occupy
    every row or every column. Take the cheapest cell of each. Independent rooks can fill only
    the lines that there are fewer of, which is an assignment problem (Kuhn 1955): cubic time.
    """
    costs, transposed = _costs(board)
    if "independent" in board.rules:
        options = [_assignment(costs, budget)]
    else:
        rows, columns = map(np.arange, costs.shape)
        options = [np.stack([rows, costs.argmin(1)]), np.stack([costs.argmin(0), columns])]
    totals = [sum(costs[tuple(cells)].tolist()) for cells in options]
    if min(totals) >= _BLOCKED:
        return None
    cells = options[totals.index(min(totals))]
    return sorted(zip(*(cells[::-1] if transposed else cells).tolist(), strict=True))


def _costs(board: Domination) -> tuple[Integers, bool]:
    """The weights, with no more rows than columns, and whether that took a transposition."""
    assert board.shape is not None
    costs = np.ones(board.shape, np.int64)
    if "weights" in board.features:
        costs.flat[:] = np.fromiter(board.weights.values(), np.int64)
    for cell in board.blocked:
        costs[cell] = _BLOCKED
    tall = board.shape[0] > board.shape[1]
    return (costs.T.copy() if tall else costs), tall


def _assignment(costs: Integers, budget: Budget) -> Integers:
    """The rows and columns of the cheapest cells, one in each row and at most one in a column.

    The Hungarian method: each row enters along a shortest augmenting path, and potentials keep
    all reduced costs non-negative. If a blocked cell is needed, just that cell is returned.
    scipy's would work in floats, which are not exact for the largest weights.
    """
    height, width = costs.shape
    row_of, column_of = np.full(width, -1), np.full(height, -1)
    row_potential, column_potential = np.zeros(height, np.int64), np.zeros(width, np.int64)
    for first in range(height):
        distance, reached_from = np.full(width, 2 * _BLOCKED), np.zeros(width, np.int64)
        done, row, length = np.zeros(width, np.bool_), first, 0
        while row >= 0:
            budget.require()
            through = length + costs[row] - row_potential[row] - column_potential
            nearer = (through < distance) & ~done
            distance[nearer], reached_from[nearer] = through[nearer], row
            # Of equally near columns an empty one comes first, since it ends the path.
            column = np.where(done, 6 * _BLOCKED, 2 * distance + (row_of >= 0)).argmin()
            done[column], row, length = True, row_of[column], distance[column]
            if length >= _BLOCKED // 2:
                return np.array([[reached_from[column]], [column]])
        passed = done & (row_of >= 0)
        row_potential[first] += length
        row_potential[row_of[passed]] += length - distance[passed]
        column_potential[passed] -= length - distance[passed]
        while column >= 0:
            row = row_of[column] = reached_from[column]
            column, column_of[row] = column_of[row], column
    return np.stack([np.arange(height), column_of])
