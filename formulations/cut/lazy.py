"""The cut with connectivity added only where a solution breaks it."""

from collections.abc import Iterable, Iterator
from typing import Any

from formulations.cut.sides import ASCENT, FEATURES, add_sides, distances, outside
from formulations.cut.strengthening import SWITCHES, strengthen
from formulations.engines.cpsat.driver import CpSatMethod
from formulations.engines.cpsat.session import Session, new_model
from formulations.engines.interface import chosen
from formulations.solver_types import IntVar
from problems import Cut, Result
from problems.boards.graph import Node

Separator = tuple[bool, Node, Node, tuple[Node, ...]]  # a side, two nodes, and a wall between them


@CpSatMethod.declare(parameters=ASCENT, switches=SWITCHES, supports=("split-rest", *FEATURES))
def lazy(cut: Cut, session: Session, **switches: bool) -> Result:
    """Solve without connectivity, forbid each way in which the solutions fall apart, and repeat.

    A Boolean for each node. Each added clause says that two nodes of one side need a third of
    that side in a wall that separates them. Every round is a relaxation, so its bound holds.
    """
    model = new_model()
    inside = add_sides(model, cut)
    strengthen(model, cut, inside, switches)
    sides: dict[bool, dict[Node, IntVar]] = {True: inside, False: outside(inside)}
    for v in cut.nodes:  # the smallest walls are needed so often that they start in the model
        if v != cut.root:
            model.add_bool_or([~inside[v], *(inside[u] for u in cut.neighbors(v))])
    best: list[Node] | None = None
    bound = 1
    broken: dict[Separator, None] = {}

    def inspect(solution: Any) -> None:
        nonlocal best
        nodes = chosen(inside)(solution)
        found = dict.fromkeys(_separators(cut, set(nodes)))
        broken.update(found)
        if not found and (best is None or len(nodes) < len(best)):
            best = nodes
            session.budget.note(value=len(best), witness=best)

    while True:
        response = session.solve(model, on_solution=inspect)
        if response.status == "infeasible":
            return Result("infeasible", witness=best)  # with a witness, the runner sees a clash
        bound = max(bound, response.bound or 0)
        session.budget.note(bound=bound)
        if best is not None and len(best) <= bound:
            return Result("optimal", len(best), bound, best)
        if response.status != "optimal":
            if best is None:
                return Result("unknown", bound=bound)
            return Result("feasible", len(best), bound, best)
        model.add(sum(inside.values()) >= bound)
        for side, u, v, wall in broken:
            model.add_bool_or([~sides[side][u], ~sides[side][v], *(sides[side][w] for w in wall)])
        broken.clear()


def _separators(cut: Cut, inside: set[Node]) -> Iterator[Separator]:
    """For each stray component of a side, the walls between its nodes and the side's first."""
    for side in (True,) if "split-rest" in cut.rules else (True, False):
        members = [v for v in (cut.root, *cut.nodes) if (v in inside) == side]
        anchor, unseen = members[0], set(members)
        for start in members:
            if start in unseen:
                component = distances(cut, start, unseen)
                unseen.difference_update(component)
                if start != anchor:
                    wall = _wall(cut, component, anchor)
                    yield from ((side, v, anchor, wall) for v in component)


def _wall(cut: Cut, component: Iterable[Node], anchor: Node) -> tuple[Node, ...]:
    """A minimal separator: the component's neighbours that the anchor can get next to."""
    fence = dict.fromkeys(u for v in component for u in cut.neighbors(v))
    beyond = distances(cut, anchor, set(cut.nodes).difference(fence, component)).keys()
    return tuple(u for u in fence if not beyond.isdisjoint(cut.neighbors(u)))
