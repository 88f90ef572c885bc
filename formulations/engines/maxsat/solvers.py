"""Calls to PySAT's solvers, none of which has a time limit of its own."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from formulations.engines.interface import InvalidModel, Lookup, Progress, Response, Solution
from formulations.engines.listing import ExcludingSearch
from formulations.engines.polling import polling
from formulations.solver_types import WCNF
from problems import Budget, Skip

RC2_SETTINGS = {"solver": "glucose4", "adapt": True, "exhaust": True, "minz": True, "trim": 0}
_CADICAL = "cadical195"
_CONFLICTS_A_CALL = 10_000  # CaDiCaL cannot be interrupted, so it is asked for so many at a time
_PROOF_SHARE = 0.9
_TAUTOLOGY = (1, -1)  # MapleSAT crashes on a formula with no variable


def truth(literal: Any, lookup: Lookup) -> bool:
    if not literal:
        raise InvalidModel(f"the decoder asks for {literal!r}, but literals are numbered from 1")
    return bool(lookup(abs(int(literal)))) == (literal > 0)


class SatSearch(ExcludingSearch):
    """For any model of some clauses."""

    def __init__(
        self, clauses: Iterable[Sequence[int]], budget: Budget, name: str | None = None
    ) -> None:
        from pysat.solvers import Solver

        self._budget, self._name = budget, name or _CADICAL
        self._oracle = Solver(name=self._name)
        if self._name == _CADICAL:
            self._oracle.configure({"seed": budget.seed})
        for clause in (_TAUTOLOGY, *clauses):
            self._oracle.add_clause(clause)

    def prefer(self, literals: list[int]) -> None:
        if literals:
            self._oracle.set_phases(literals)

    def solve(self, progress: Progress) -> Response:
        answer = None
        while answer is None:
            if self._budget.expired():
                return Response("unknown")
            answer = self._call()
        if not answer:
            return Response("infeasible")
        return Response("optimal", solver=_solution(self._oracle.get_model()))

    def exclude(self, values: Mapping[int, Any], cost: int | None) -> None:
        if self._name.startswith(("kissat", "ks")):  # it would crash
            raise Skip("Kissat solves a formula only once, so it cannot count")
        self._oracle.add_clause(_blocking(values))

    def close(self) -> dict[str, Any]:
        return {**_effort(self._oracle), "parameters": {"solver": self._name}}

    def _call(self) -> bool | None:
        try:
            self._oracle.accum_stats()  # a solver that lacks these cannot be resumed either
            self._oracle.conf_budget(_CONFLICTS_A_CALL)
            return self._oracle.solve_limited()
        except NotImplementedError:  # the runner stops it
            return self._oracle.solve()


class _Stopped(Exception):
    pass


class Rc2Search(ExcludingSearch):
    """RC2 raises a lower bound core by core, and has no solution before an optimal one."""

    def __init__(
        self, formula: WCNF, sense: int, budget: Budget, given: Mapping[str, Any], follows_up: bool
    ) -> None:
        from pysat.examples.rc2 import RC2, RC2Stratified
        from pysat.formula import WCNF

        self._formula, self._budget, self._follows_up = formula, budget, follows_up
        self._parameters = {**RC2_SETTINGS, **given}
        self._soft = [(c, int(w)) for c, w in zip(formula.soft, formula.wght, strict=True)]
        self._total = sum(weight for _, weight in self._soft) if sense < 0 else 0
        self._constant = sum(weight for clause, weight in self._soft if not clause) - self._total
        own = WCNF()  # RC2 changes its formula, and takes no empty clause
        own.nv, own.hard = formula.nv, [clause for clause in formula.hard if clause]
        for clause, weight in self._soft:
            if clause:
                own.append(clause, weight)
        self._is_empty = len(own.hard) < len(formula.hard)
        own.append(_TAUTOLOGY)
        self._rc2 = (RC2Stratified if len(set(own.wght)) > 1 else RC2)(own, **self._parameters)
        self._call = self._rc2.oracle.solve_limited
        self._rc2.oracle.solve_limited = self._watched
        self._proving, self._progress = budget, Progress()
        self._bound = self._constant

    def solve(self, progress: Progress) -> Response:
        if self._is_empty:
            return Response("infeasible")
        share = _PROOF_SHARE if self._follows_up else 1
        self._proving = self._budget.within(share * self._budget.remaining())
        self._progress = progress
        try:
            with polling(self._interrupt_at_limit):
                model = self._rc2.compute()
        except _Stopped:
            return self._any_solution(progress)
        if model is None:
            return Response("infeasible")
        return self._solved(_solution(model), self._rc2.cost + self._constant, progress)

    def list_optima(self, *arguments: Any) -> None:
        self._follows_up = False
        super().list_optima(*arguments)

    def exclude(self, values: Mapping[int, Any], cost: int | None) -> None:
        self._rc2.add_clause(_blocking(values))

    def close(self) -> dict[str, Any]:
        del self._rc2.oracle.solve_limited  # a circle, which would keep the solver's memory
        return {**_effort(self._rc2.oracle), "parameters": self._parameters}

    def _watched(self, assumptions: Sequence[int] = (), expect_interrupt: bool = False) -> Any:
        """RC2 takes an interrupted call for an unsatisfiable one, so it must never see one."""
        self._bound = self._rc2.cost + self._constant
        self._progress.bounded(self._bound)
        if not self._proving.expired():
            answer = self._call(assumptions, math.isfinite(self._proving.remaining()))
            if not self._proving.expired():
                return answer
        raise _Stopped

    def _interrupt_at_limit(self) -> None:
        if self._proving.expired():
            with suppress(NotImplementedError):  # the runner stops it
                self._rc2.oracle.interrupt()

    def _any_solution(self, progress: Progress) -> Response:
        if not self._follows_up:
            return Response("unknown", bound=self._bound)
        search = SatSearch(self._formula.hard, self._budget)
        search.prefer([clause[0] for clause, _ in self._soft if len(clause) == 1])
        if (response := search.solve(progress)).is_solved:
            return self._solved(response.solver, self._bound, progress)
        return response._replace(bound=self._bound if response.status == "unknown" else None)

    def _solved(self, solution: Solution, bound: int, progress: Progress) -> Response:
        false = (weight for clause, weight in self._soft if not any(map(solution.value, clause)))
        cost = sum(false) - self._total
        progress.found(cost)
        return Response("optimal" if bound >= cost else "feasible", cost, bound, solution)


def _solution(model: Sequence[int] | None) -> Solution:
    """A variable that is in no clause is false."""
    return Solution(truth, set(model or ()).__contains__)


def _blocking(values: Mapping[int, Any]) -> list[int]:
    return [-index if value else index for index, value in values.items()]


def _effort(oracle: Any) -> dict[str, int]:
    try:
        statistics = oracle.accum_stats()
    except NotImplementedError:
        return {}
    return {
        "nodes": statistics["decisions"],
        "conflicts": statistics["conflicts"],
        "work": statistics["propagations"],
    }
