"""Set cover after reductions. They are written apart from the classic side's, on plain sets."""

from dataclasses import dataclass

from formulations.domination.pieces import guards
from formulations.engines.cpsat.driver import CpSatFormulation
from formulations.engines.cpsat.session import LEAN
from formulations.engines.interface import Decoder
from formulations.solver_types import CpModel
from problems import Domination, Problem
from problems.boards.rectangles import sides_of
from problems.contract.method import Ability

# Presolve finds little after the reductions, and a quick minimisation of each core is enough.
_CORES = {**LEAN, "optimize_with_core": True, "core_minimization_level": 1}
_LARGE_GRAPH = 500  # nodes


@dataclass(frozen=True, kw_only=True)
class _OneOptimum(CpSatFormulation):
    """A model that keeps the optimum, but not every optimal solution."""

    @property
    def tasks(self) -> frozenset[Ability]:
        return frozenset({"solve"})


@dataclass(frozen=True, kw_only=True)
class _WhereItPays(_OneOptimum):
    """For the plain name `cpsat`, which otherwise means the whole model, as in an export."""

    def refusal(self, instance: Problem, task: Ability = "solve") -> str | None:
        pays = task == "solve" and not sides_of(instance) and instance.size >= _LARGE_GRAPH
        return super().refusal(instance, task) if pays else "`cover` will do"


@_OneOptimum.declare(
    parameters=_CORES, supports=("total", "weights", "directed", "piece", "distance")
)
def reduced(board: Domination, model: CpModel) -> Decoder:
    """Set cover on what is left by the three usual reductions."""
    nodes, kernel = board.nodes, _Kernel(board)
    piece = {u: model.new_bool_var(f"piece{nodes[u]!r}") for u in kernel.columns}
    for row in kernel.rows.values():
        model.add_bool_or([piece[u] for u in sorted(row)])
    paid = sum(kernel.weights[u] for u in kernel.taken)
    model.minimize(paid + sum(kernel.weights[u] * piece[u] for u in piece))
    return lambda solver: [
        nodes[u] for u in sorted(kernel.taken + [u for u in piece if solver.value(piece[u])])
    ]


where_it_pays = _WhereItPays(
    function=reduced.function, parameters=reduced.parameters, supports=reduced.supports
)


class _Kernel:
    """The covering matrix, with a row for each node to dominate and a column for each piece.

    Until nothing changes: a row's only column is taken; a row goes if it contains another; and a
    column goes if another that is no heavier contains it. Nodes are given by position.
    """

    def __init__(self, board: Domination) -> None:
        position = {v: i for i, v in enumerate(board.nodes)}
        self.weights = list(board.weights.values())
        self.taken: list[int] = []
        self.rows = {position[v]: {position[u] for u in guards(board, v)} for v in board.nodes}
        self.columns: dict[int, set[int]] = {position[u]: set() for u in board.allowed}
        for v, row in self.rows.items():
            for u in row:
                self.columns[u].add(v)
        self._changed_rows, self._changed_columns = set(self.rows), set(self.columns)
        while self._changed_rows or self._changed_columns:
            rows, self._changed_rows = sorted(self._changed_rows), set()
            for v in rows:
                self._reduce_row(v)
            columns, self._changed_columns = sorted(self._changed_columns), set()
            for u in columns:
                self._reduce_column(u)

    def _reduce_row(self, v: int) -> None:
        if not (row := self.rows.get(v)):  # an empty one stays, and makes the model infeasible
            return
        for implied in _common([self.columns[u] for u in row]) - {v}:
            self._drop_row(implied)
        if len(row) == 1:
            self.taken += row
            self._drop_row(v)
            self._drop_column(self.taken[-1])

    def _reduce_column(self, u: int) -> None:
        if (column := self.columns.get(u)) is None:
            return
        others = _common([self.rows[v] for v in column]) - {u} if column else ()
        if not column or any(self.weights[other] <= self.weights[u] for other in others):
            self._drop_column(u)

    def _drop_row(self, v: int) -> None:
        self._changed_columns |= self.rows[v]
        for u in self.rows.pop(v):
            self.columns[u].remove(v)

    def _drop_column(self, u: int) -> None:
        self._changed_rows |= self.columns[u]
        for v in self.columns.pop(u):
            self.rows[v].remove(u)


def _common(sets: list[set[int]]) -> set[int]:
    return set.intersection(*sorted(sets, key=len))
