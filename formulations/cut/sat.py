"""The cut as MaxSAT."""

from collections.abc import Iterator
from itertools import combinations, count

from formulations.blocks.adders import add_sum
from formulations.cut.sides import FEATURES, balanced_sums
from formulations.engines.interface import Decoder, chosen
from formulations.engines.maxsat.driver import maxsat
from formulations.solver_types import WCNF
from problems import Cut
from problems.boards.graph import Node

_MOST_NODES = 400  # the number of clauses grows with the square of this


@maxsat(
    supports=("split-rest", *FEATURES),
    reach=lambda cut: f"it takes up to {_MOST_NODES} nodes" if cut.size > _MOST_NODES else None,
)
def steps(cut: Cut, formula: WCNF) -> Decoder:
    """Each part is reached step by step from one source, and binary adders balance the sums.

    For each part, a Boolean for each node and number of steps.
    """
    fresh = count(1)
    inside = {v: next(fresh) for v in cut.nodes}
    formula.extend([[inside[cut.root]], [-literal for literal in inside.values()]])
    add_sum(formula, fresh, [(inside[v], cut.values[v]) for v in inside], *balanced_sums(cut))
    for literal in inside.values():
        formula.append([-literal], weight=1)
    _add_reached(formula, fresh, cut, inside, {cut.root: inside[cut.root]})
    if "split-rest" not in cut.rules:
        source = {v: next(fresh) for v in inside}
        formula.extend([-a, -b] for a, b in combinations(source.values(), 2))
        formula.extend([-source[v], -inside[v]] for v in inside)
        _add_reached(formula, fresh, cut, {v: -inside[v] for v in inside}, source)
    return chosen(inside)


def _add_reached(
    formula: WCNF, fresh: Iterator[int], cut: Cut, member: dict[Node, int], reached: dict[Node, int]
) -> None:
    for _ in range(len(member) - 2):
        before, reached = reached, {v: next(fresh) for v in member}
        for v in member:
            near = [before[u] for u in (v, *cut.neighbors(v)) if u in before]
            formula.extend([[-reached[v], member[v]], [-reached[v], *near]])
    for v in member:
        formula.append([-member[v], *([reached[v]] if v in reached else [])])
