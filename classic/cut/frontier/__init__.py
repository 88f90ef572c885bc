"""Search and dynamic programming over a frontier diagram."""

from classic.cut import subsets
from classic.cut.frontier.order import MOST_NODES, too_wide
from classic.cut.frontier.solver import Solver
from problems import Budget, Cut, Result, algorithm

_PATH_WIDTH = 10


def _warm_up() -> None:
    subsets.warm_up()
    cut = Cut.from_grid([[1, 1]])
    frontier.solve(cut, Budget())
    frontier.configure(search=False).solve(cut, Budget())


@algorithm(
    supports=("split-rest", "tolerance", "missing-cells"),
    reach=too_wide,
    warm_up=_warm_up,
    count=lambda cut, budget, search, sweep: Solver(cut, budget, search, sweep).count(),
    solutions=lambda cut, budget, search, sweep: Solver(cut, budget, search, sweep).solutions(),
)
def frontier(cut: Cut, budget: Budget, *, search: bool = True, sweep: bool = True) -> Result:
    """Search, then dynamic programming, over a decision diagram of all the connected splits.

    The diagram comes from frontier-based search (Kawahara et al. 2017), and has about 3^w states a
    node for a frontier of w nodes. A depth-first search with bounds on the sum settles most
    instances. Where many sums come close and none fits, a sweep computes all the sums as bitsets,
    in time proportional to states x sizes x total. `search` switches the search that comes first,
    and `sweep` the sweep; what remains open is searched.
    """
    return Solver(cut, budget, search, sweep).result()


def _too_wide_for_paths(cut: Cut) -> str | None:
    if cut.shape and min(cut.shape) <= _PATH_WIDTH and len(cut.nodes) <= MOST_NODES:
        return None
    return f"it takes grids up to {_PATH_WIDTH} cells wide, with at most {MOST_NODES:,} cells"


def _warm_up_paths() -> None:
    _warm_up()
    cut = Cut.from_grid([[1, 1]], ["path"])
    simpath.solve(cut, Budget())
    simpath.configure(search=False).solve(cut, Budget())


@algorithm(
    requires=("path",),
    supports=("split-rest", "tolerance", "missing-cells"),
    reach=_too_wide_for_paths,
    warm_up=_warm_up_paths,
)
def simpath(cut: Cut, budget: Budget, *, search: bool = True, sweep: bool = True) -> Result:
    """Like `frontier`, over a decision diagram of the simple paths from the root of a grid.

    A state records the fragments of the path as Knuth's Simpath does (TAOCP 7.1.4), and the
    connected components of the rest. There are about 4^w states a cell on a grid w wide.
    """
    return Solver(cut, budget, search, sweep).result()
