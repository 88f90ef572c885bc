"""The article's depth-first search, mended."""

from problems import Budget, Cut, algorithm
from problems.boards.graph import Node


def _out_of_reach(cut: Cut) -> str | None:
    fits = len(cut.nodes) <= 25 and min(cut.values.values()) > 0
    return None if fits else "it takes up to 25 nodes, with positive values"


@algorithm(supports=("missing-cells",), reach=_out_of_reach)
def article(cut: Cut, budget: Budget) -> list[Node] | None:
    """The article's search in plain Python: grow the root's part until it holds half the total.

    The article grows it only from its last cell, and never asks whether the rest is connected.

    >>> solve(Cut.from_grid([[1, 1], [1, 3]]), "classic.article").value
    3
    """
    best: list[Node] | None = None

    def grow(part: list[Node], total: int, undecided: set[Node]) -> None:
        nonlocal best
        budget.require()
        if 2 * total > cut.total or (best and len(part) >= len(best)):
            return
        if 2 * total < cut.total:
            for node in (u for v in part for u in cut.neighbors(v)):
                if node in undecided:
                    undecided = undecided - {node}  # the later branches do without it
                    grow([*part, node], total + cut.values[node], undecided)
        elif _is_connected(cut, set(cut.nodes) - set(part)):
            best = part
            budget.note(value=len(best), witness=best)

    grow([cut.root], cut.values[cut.root], set(cut.nodes) - {cut.root})
    return best


def _is_connected(cut: Cut, nodes: set[Node]) -> bool:
    reached = [next(iter(nodes))]
    for v in reached:
        reached += [u for u in cut.neighbors(v) if u in nodes and u not in reached]
    return len(reached) == len(nodes)
