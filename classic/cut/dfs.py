"""The article's search under the article's rules, compiled: every simple path from the root."""

from functools import partial

import numpy as np

from classic.cut.arrays import Arrays, as_arrays, witness
from classic.incumbent import Incumbent
from classic.jit import kernel
from classic.sparse import flood
from problems import Budget, Cut, Result, algorithm

_SLICE = 4_000_000  # steps between two looks at the clock


def _positive_only(cut: Cut) -> str | None:
    return None if min(cut.values.values()) > 0 else "it needs positive values"


def _warm_up() -> None:
    dfs.solve(Cut.from_grid([[1, 1]], ["path"]), Budget())


@algorithm(
    requires=("path",),
    supports=("split-rest", "tolerance", "missing-cells"),
    reach=_positive_only,
    warm_up=_warm_up,
)
def dfs(cut: Cut, budget: Budget) -> Result:
    """The article's depth-first search over the simple paths from the corner.

    A path is given up once it is as long as the best one, or holds more than half of the total.
    The article never looks at the other part; without `split-rest`, a path of the right sum counts
    only if that part is connected. Time grows with the number of paths, about 2.6^k for k cells
    of a grid; memory is linear.
    """
    board = as_arrays(cut)
    if board.low > board.high:
        return Result("infeasible")
    n = len(board.values)
    path, edge, best = np.zeros((3, n), np.int64)
    on_path = np.zeros(n, np.bool_)
    path[0], edge[0], on_path[board.root] = board.root, board.start[board.root], True
    # A path through all n nodes would leave no other part.
    incumbent = Incumbent(len, value=n, bound=1, budget=budget, decode=partial(witness, cut))
    length = 1
    while length and not budget.expired():
        length, shortest = _walk(board, path, edge, on_path, best, length, incumbent.value)
        incumbent.offer(best[:shortest])
    if not length:
        incumbent.close()
    elif incumbent.solution is None:
        return Result("unknown")
    return incumbent.result()


@kernel
def _walk(
    board: Arrays,
    path: np.ndarray,
    edge: np.ndarray,
    on_path: np.ndarray,
    best: np.ndarray,
    length: int,
    shortest: int,
) -> tuple[int, int]:
    """Search for one slice. `edge[i]` is the next way out of `path[i]`; length 0 is the end."""
    values, start, adjacent = board.values, board.start, board.adjacent
    total = 0
    for i in range(length):
        total += values[path[i]]
    steps = 0
    while length and steps < _SLICE:
        steps += 1
        here = path[length - 1]
        just_arrived = edge[length - 1] == start[here]
        if just_arrived and board.low <= total <= board.high and length < shortest:
            steps += len(values)
            if not board.whole_rest or _rest_is_connected(board, on_path, length):
                shortest = length
                for i in range(length):
                    best[i] = path[i]
        if length + 1 >= shortest or total >= board.high or edge[length - 1] == start[here + 1]:
            on_path[here] = False
            total -= values[here]
            length -= 1
            continue
        there = adjacent[edge[length - 1]]
        edge[length - 1] += 1
        if not on_path[there]:
            path[length], edge[length], on_path[there] = there, start[there], True
            total += values[there]
            length += 1
    return length, shortest


@kernel
def _rest_is_connected(board: Arrays, on_path: np.ndarray, length: int) -> bool:
    queue = np.empty(len(on_path), np.int64)
    rest = flood(board.start, board.adjacent, on_path.copy(), queue, int(on_path.argmin()))
    return length + rest == len(on_path)
