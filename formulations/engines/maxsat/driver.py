"""The `maxsat` decorator: a function that writes clauses becomes a method."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from numbers import Integral
from typing import Any

from formulations.blocks.adders import add_sum
from formulations.engines.decorators import decorator
from formulations.engines.formulation import FOLLOW_UP, PRESETS, Formulation
from formulations.engines.interface import (
    Export,
    InvalidModel,
    Lookup,
    Progress,
    Query,
    Response,
    Search,
    Size,
)
from formulations.engines.maxsat.solvers import RC2_SETTINGS, Rc2Search, SatSearch, truth
from formulations.solver_types import WCNF
from problems import Budget, InputError, Problem, Skip
from problems.errors import brief, unknown

_BRIEF_SEARCH = 0.1  # seconds


@dataclass(frozen=True, kw_only=True)
class MaxSatFormulation(Formulation):
    """Make a method of a formula, which RC2 solves for an optimum and CaDiCaL for a decision.

    The function fills a `WCNF` of PySAT, and `solver.value(literal)` is a truth value. The
    objective is the weight of the soft clauses that are false or, if the problem maximises, true.

    >>> @maxsat
    ... def clauses(board: Domination, formula):
    ...     piece = {v: number for number, v in enumerate(board.allowed, start=1)}
    ...     for v in board.nodes:
    ...         formula.append([piece[u] for u in (v, *board.neighbors(v)) if u in piece])
    ...     for v in piece:
    ...         formula.append([-piece[v]], weight=1)
    ...     return lambda solver: [v for v in piece if solver.value(piece[v])]
    >>> solve(Domination.from_grid(4, 4), clauses).value
    4
    """

    side = "maxsat"
    package, module = "python-sat", "pysat"
    suffixes = (".wcnf", ".cnf")

    def warm_up(self) -> None:
        formula = self.new_model()
        formula.extend([[1, 2], [-1], [-2]], weights=[None, 1, 1])
        only_decides = self.problem and not self.problem.optimises
        for sense in (0,) if only_decides else (0, 1):
            self.load(formula, sense, Budget()).solve(Progress())

    def check_parameter(self, key: str, value: Any) -> None:
        super().check_parameter(key, value)
        if key not in (known := [*self.options, *RC2_SETTINGS, FOLLOW_UP, PRESETS]):
            raise unknown("option or MaxSAT parameter", key, known)

    def require_valid_parameters(self) -> None:
        from pysat.solvers import SolverNames

        solvers = [names for key, names in vars(SolverNames).items() if key[0] != "_"]
        for key, value in self.given.items():
            self.check_parameter(key, value)
            if key == "solver" and not any(value in names for names in solvers):
                raise unknown("PySAT solver", str(value), [max(n, key=len) for n in solvers])
            if key != "solver" and not (isinstance(value, int) and value >= 0):
                raise InputError(f"{key} is a switch or a count, not {value!r}")
        if name := self.given.get("solver"):
            self.require_usable(name)

    def new_model(self) -> WCNF:
        return _formula_class()()

    def require_sound(self, model: WCNF, instance: Problem) -> None:
        for weight in set(model.wght):
            if weight <= 0 or weight != int(weight):
                raise InvalidModel(f"a weight must be a positive whole number, not {weight}")
        for clauses in (model.hard, model.soft):  # which the function may have added to directly
            for i, clause in enumerate(clauses):
                if type(clause) is not list or set(map(type, clause)) - {int} or 0 in clause:
                    clauses[i] = _literals(list(clause))
            model.nv = max(int(model.nv), *(max(map(abs, c), default=0) for c in clauses), 0)

    def size(self, model: WCNF) -> Size:
        return Size(model.nv, len(model.hard) + len(model.soft))

    def constraints(self, model: WCNF) -> int:
        return len(model.hard)

    def domain(self, model: WCNF, index: int) -> tuple[int, int]:
        return 0, 1

    def variable_name(self, model: WCNF, index: int) -> str:
        return str(index)

    def constraint_text(self, model: WCNF, index: int) -> str:
        return str(model.hard[index])

    def evaluate(self, model: WCNF, expression: Any, lookup: Lookup) -> bool:
        return truth(expression, lookup)

    def load(self, model: WCNF, sense: int, budget: Budget) -> Search:
        if not sense:
            return SatSearch(model.hard, budget, self.given.get("solver"))
        return Rc2Search(model, sense, budget, self.given, self.follows_up)

    def changed(self, model: WCNF, query: Query) -> WCNF:
        dropped, copy = set(query.dropped), self.new_model()
        copy.nv = max(model.nv, *query.fixed, *query.costs, 0)
        copy.hard = [clause for i, clause in enumerate(model.hard) if i not in dropped]
        copy.hard += [[index if value else -index] for index, value in query.fixed.items()]
        copy.extend([[-i if value else i for i, value in each.items()] for each in query.excluded])
        copy.soft, copy.wght = model.soft, model.wght
        if fails := {copy.nv + number: model.hard[i] for number, i in enumerate(query.broken, 1)}:
            copy.extend([list(fails), *([-x, -literal] for x in fails for literal in fails[x])])
        if query.sense and query.cost_range:
            _hold_cost(copy, query.sense, *query.cost_range)
        return copy

    def ask(self, model: WCNF, query: Query, budget: Budget) -> Response:
        copy = self.changed(model, query)
        if query.goal and not query.costs:
            return Rc2Search(copy, query.sense, budget, {}, follows_up=True).solve(Progress())
        search = SatSearch(copy.hard, budget.within(_BRIEF_SEARCH) if query.costs else budget)
        search.prefer([-index if cost > 0 else index for index, cost in query.costs.items()])
        return search.solve(Progress())

    def examine(self, model: WCNF, sense: int, budget: Budget, solvable: bool) -> dict[str, int]:
        return {"nonzeros": sum(map(len, model.hard)) + sum(map(len, model.soft))}

    def write(self, model: WCNF, suffix: str, budget: Budget) -> Export:
        """In the format of the MaxSAT Evaluations since 2022, or as DIMACS CNF."""
        if suffix == ".cnf" and model.soft:
            raise Skip("it has soft clauses, so write it as .wcnf")
        if suffix == ".cnf":
            lines = [["p", "cnf", model.nv, len(model.hard)], *([*c, 0] for c in model.hard)]
        else:
            lines = [["h", *clause, 0] for clause in model.hard]
            lines += [[int(w), *c, 0] for w, c in zip(model.wght, model.soft, strict=True)]
        return Export("".join(" ".join(map(str, line)) + "\n" for line in lines).encode())


@functools.cache
def _formula_class() -> type[WCNF]:
    from pysat.formula import WCNF

    class Formula(WCNF):
        def append(self, clause: Iterable[int], weight: int | None = None) -> None:
            """PySAT would use up a generator before it keeps it, and take weight 0 for hard."""
            if weight != 0:
                super().append(list(clause), weight)

    return Formula


def _hold_cost(formula: WCNF, sense: int, low: int, high: int) -> None:
    fresh, terms = count(formula.nv + 1), []
    for clause, weight in zip(formula.soft, formula.wght, strict=True):
        is_false = next(fresh)
        formula.extend([[is_false, *clause], *([-is_false, -literal] for literal in clause)])
        terms.append((is_false, int(weight)))
    total = int(sum(formula.wght)) if sense < 0 else 0  # the cost is the false weight less this
    add_sum(formula, fresh, terms, max(low + total, 0), high + total)


def _literals(clause: Any) -> list[int]:
    if not all(isinstance(each, Integral) and each and each is not True for each in clause):
        raise InvalidModel(
            f"a literal is a whole number other than 0, but a clause is {brief(clause)}"
        )
    return list(map(int, clause))


maxsat = decorator(MaxSatFormulation, "maxsat")
