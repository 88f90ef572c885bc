"""Branch and bound over the connected sets, or the simple paths, that hold the root."""

from collections.abc import Iterator
from itertools import count

from classic.cut.arrays import as_arrays, witness
from classic.cut.gap import Gap
from classic.cut.subsets.search import Growth
from classic.cut.subsets.walks import tuned_walks
from problems import Budget, Cut, Result, algorithm
from problems.boards.graph import Node

_ANNEALING_A_NODE = 40_000  # in a round: the larger the instance, the less is left for a proof


def close(gap: Gap, rounds: int | None = None) -> None:
    """Close the gap from both ends, by a slice of each search a round."""
    sizes = gap.sizes
    if not sizes:
        return
    improver = Growth(gap.board, gap.sides, sizes[0], sizes[-1])
    climber = None
    for _ in count() if rounds is None else range(rounds):
        gap.budget.require()
        improver.least, improver.most = sizes[0], sizes[-1]
        _advance(improver, gap)
        gap.anneal(_ANNEALING_A_NODE * len(gap.sides))
        if len(sizes) > 1:
            if climber is None or climber.most != sizes[0]:
                climber = Growth(gap.board, gap.sides, sizes[0], sizes[0])
            _advance(climber, gap)
        if not sizes:
            return


def _advance(search: Growth, gap: Gap) -> None:
    if (part := search.advance()) is not None:
        gap.improve(part)
    if search.exhausted:
        gap.refute(search.least, search.most)


def _solutions(cut: Cut, budget: Budget) -> Iterator[list[Node]]:
    gap = Gap(cut, budget)
    close(gap)
    if gap.incumbent.solution is None:
        return
    size = gap.incumbent.value
    walked: set[bytes] = set()
    for part in Growth(gap.board, gap.sides, size, size):
        budget.require()
        if part is None:
            continue
        if gap.board.path_only:
            cells = part[part.argsort()].tobytes()
            if cells in walked:
                continue
            walked.add(cells)
        yield witness(cut, part)


def warm_up() -> None:
    cut = Cut.from_grid([[1, 1]])
    close(Gap(cut, Budget()))
    tuned_walks(as_arrays(cut), 2)


@algorithm(
    supports=("split-rest", "path", "tolerance", "missing-cells"),
    warm_up=warm_up,
    solutions=_solutions,
)
def subsets(cut: Cut, budget: Budget) -> Result:
    """Branch and bound over connected sets, or paths, on any graph and under every rule.

    The part grows from the root: its heaviest neighbour joins it or is shut out for good, so each
    connected set is met once. A branch ends when the rest can no longer connect, or no choice of
    the reachable nodes can make up the sum; a path must also pass a Lagrangian bound from walks.
    One search improves the best cut while another refutes sizes from below. A branch costs
    O(nodes + edges), their number is exponential, and memory is linear. The bound from walks is
    that of Christofides, Mingozzi and Toth (1981).
    """
    gap = Gap(cut, budget)
    return gap.incumbent.result_of(lambda: close(gap))
