"""What each line does on one instance: what it removes, and the checker's word on that."""

from collections.abc import Callable, Collection
from contextlib import suppress
from itertools import islice
from typing import Any, Literal, NamedTuple

from formulations.analysis.checked import CheckedModel, Follows, attempted
from formulations.analysis.lines import Lines, Solved
from formulations.analysis.loosening import is_deformed
from formulations.analysis.traced import Line, TracedModel, share
from formulations.engines.formulation import Formulation
from problems import Budget, InvalidWitness, LimitReached, Problem
from problems.errors import brief
from problems.hooks import objective_of, sense_of

Role = Literal["needed", "implied", "prunes", "wrong", "unknown"]
_MOST_JUDGED = 6  # of the solutions that one line removes
_LONGEST_WITNESS = 120


class Finding(NamedTuple):
    role: Role
    text: str = ""
    witness: Any = None  # that shows it

    @property
    def strength(self) -> int:
        """An `unknown` with a reason of its own has shown that the line removes something."""
        order = ["implied", "unknown", "prunes", "needed", "wrong"]
        return -1 if self.text == UNKNOWN.text else order.index(self.role)


UNKNOWN = Finding("unknown", "the time was too short")
WITH_HELPERS = Finding("implied", "in a model with variables that the decoder does not read")


class CheckedLines(Lines):
    def __init__(self, model: TracedModel, checked: CheckedModel) -> None:
        super().__init__(model, checked.decode)
        self.checked = checked

    def roles(
        self, budget: Budget, skipped: Collection[Line], only_draws: bool = False
    ) -> dict[Line, Finding]:
        lines = [line for line in self.model.lines() if line not in skipped]
        return each_role(self._drawn_role if only_draws else self.role, lines, budget)

    def role(self, line: Line, budget: Budget) -> Finding:
        found = UNKNOWN
        with suppress(LimitReached):
            for each in islice(self.removed(line, budget), _MOST_JUDGED):
                judged = self._flaw(each) or found
                if judged.role not in ("needed", "prunes"):  # after the cheapest, none is better
                    judged = self._loss(each.witness, budget)
                found = max(found, judged, key=lambda finding: finding.strength)
                if found.role in ("needed", "wrong"):
                    break
            if found is UNKNOWN:
                has_helpers = len(self.read) < self.model.engine.size(self.model.model).variables
                return WITH_HELPERS if has_helpers else Finding("implied")
        return found

    def _drawn_role(self, line: Line, budget: Budget) -> Finding:
        """For an instance that is too large for proofs. Other lines may imply a needed one on all
        small instances, while on a large one most solutions without it are invalid."""
        with suppress(LimitReached):
            for each in self.drawn(self.model.without_lines([line]), budget):
                if (flaw := self._flaw(each)) and not self.has(each, budget):
                    return flaw
        return UNKNOWN

    def _flaw(self, solution: Solved) -> Finding | None:
        (witness, _, value), instance = solution, self.checked.instance
        shown, sense = brief(witness, _LONGEST_WITNESS), sense_of(instance)
        if witness is None:
            text = "it admits a solution that the decoder cannot read"
        elif (cost := self.checked.cost(witness)) is None:
            objection = attempted(lambda: _objection(instance, witness))
            text = f"it admits {shown}: {objection or 'the checker fails on that'}"
        elif value is not None and value < cost:
            text = f"it values {shown} at {sense * value}, not {sense * cost}"
        else:
            return None
        return Finding("needed", text, witness)

    def _loss(self, witness: Any, budget: Budget) -> Finding:
        """Of a valid witness that only one line keeps out."""
        shown, cost = brief(witness, _LONGEST_WITNESS), self.checked.cost(witness) or 0
        if self._is_deformed(witness, budget):
            return Finding("unknown", f"the checker accepts {shown}, which may not be well formed")
        best = self.model.confirming().given(optimises=True).solve(budget)
        if best.status == "infeasible" or (best.bound is not None and cost < best.bound):
            return Finding("wrong", shown, witness)
        if best.status != "optimal":
            raise LimitReached
        return Finding("prunes", shown, witness)

    def _is_deformed(self, witness: Any, budget: Budget) -> bool:
        """Beside each of the model's own solutions that can be listed."""
        own = None
        with suppress(LimitReached):
            for own, *_ in self.listed(self.model, budget):
                if not is_deformed(witness, own, self.checked.instance):
                    break
        return is_deformed(witness, own, self.checked.instance)


def _objection(instance: Problem, witness: Any) -> str:
    try:
        objective_of(instance, witness)
    except InvalidWitness as objection:
        return str(objection)
    return ""


def on_lines(
    method: Formulation,
    instance: Problem,
    budget: Budget,
    follows: Follows,
    wrong: Collection[Line],
    function: Callable[..., Any],
    *arguments: Any,
) -> Any:
    """`function(lines, budget, *arguments)`. The `wrong` lines are left out, unless needed too."""
    checked = CheckedModel(method, instance, follows)
    lines = CheckedLines(checked.traced, checked)
    for line in sorted(lines.model.lines().keys() & set(wrong)):
        if lines.role(line, share(budget, 2)).role != "needed":
            lines = CheckedLines(lines.model.without_lines([line]), checked)
    return function(lines, budget, *arguments)


def each_role(
    role: Callable[[Line, Budget], Finding], lines: list[Line], budget: Budget
) -> dict[Line, Finding]:
    """Most are quick, so each may take three times its part."""
    parts = ((line, max(1.1, (len(lines) - done) / 3)) for done, line in enumerate(lines))
    return {
        line: UNKNOWN if budget.expired() else role(line, share(budget, n)) for line, n in parts
    }
