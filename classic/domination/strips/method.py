"""The methods: `strips` solves, and `diagram` counts and lists."""

from collections.abc import Iterator

from classic.domination.board import refusal, witness
from classic.domination.strips.diagram import Diagram
from classic.domination.strips.frontier import WIDEST
from classic.domination.strips.plan import Plan
from classic.domination.strips.seams import Infeasible
from problems import Budget, Domination, LimitReached, Result, algorithm
from problems.contract.algorithm import counter


def _warm_up() -> None:
    """A count goes through every kernel."""
    diagram.count(Domination.from_grid(3, 3), Budget())


def _solutions(board: Domination, budget: Budget) -> Iterator[list[tuple[int, int]]]:
    if optima := _optima(board, budget):
        for pieces in optima.placements():
            yield witness(board, pieces)


@algorithm(supports=("independent",), reach=refusal, warm_up=_warm_up)
def strips(board: Domination, budget: Budget) -> Result:
    """A profile DP, a cell at a step, pruned by exact tables of vertical strips.

    A strip w wide costs 2.41^w a cell, and a narrow board is one strip. On a board up to 61 wide,
    a Lagrangian relaxation into a few strips (Fisher 1981) bounds the cost to go, and a sweep keeps
    only the frontiers that could still win. On a wider one it gives a lower bound, and solving one
    strip at a time gives a placement.
    """
    plan, note = Plan(board, budget), ""
    for stage in plan.prove, plan.approximate:
        try:
            stage()
        except Infeasible:
            plan.incumbent.close()
        except LimitReached as limit:
            note = str(limit)
        if plan.incumbent.closed or budget.expired():
            break
    return plan.incumbent.result(note)


@counter(
    supports=("independent",),
    reach=lambda board: refusal(board, WIDEST),
    warm_up=_warm_up,
    solutions=_solutions,
)
def diagram(board: Domination, budget: Budget) -> int:
    """Counts or lists the optimal placements of a board as paths through the pruned profile DP.

    It proves the optimum as `strips` does, and sweeps once more, keeping every frontier that could
    equal it. That takes 8 bytes for each frontier at each cell.
    """
    optima = _optima(board, budget)
    return optima.count() if optima else 0


def _optima(board: Domination, budget: Budget) -> Diagram | None:
    """Every optimal placement; None if the board has no placement."""
    plan = Plan(board, budget)
    try:
        plan.prove()
    except Infeasible:
        return None
    if not plan.incumbent.closed:
        raise LimitReached("the optimum cannot be proved within the limits")
    if plan.incumbent.solution is None:
        return None
    return Diagram(plan.sweep_for_optima(), plan.incumbent.value)
