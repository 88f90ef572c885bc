"""Two scripts on one set of data."""

from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import TYPE_CHECKING

from compare.runs import Limits
from compare.scripts.capture import Captured, ScriptFailed, capture
from compare.scripts.jobs import in_worker
from compare.scripts.later import later_solves
from compare.scripts.script import Script
from compare.workers.jobs import Unfinished
from formulations.analysis.difference.comparison import Comparison
from problems import Budget, InputError

if TYPE_CHECKING:
    from formulations.analysis.cpsat.parts import Part

_LARGE = 20_000  # constraints
_BRIEFLY = 0.1  # seconds


@dataclass(frozen=True)
class Edit:
    old: Script
    new: Script
    prunes: bool

    def compare(self, data: bytes, limits: Limits, is_thorough: bool = True) -> Comparison:
        """Only a thorough comparison runs the scripts twice, and explains a difference.

        It raises ScriptFailed if OLD fails.
        """
        try:
            return in_worker(limits, self._in_worker, data, is_thorough)
        except Unfinished as failure:
            if failure.run.status == "crashed" and is_thorough:  # otherwise it may be OLD's fault
                return Comparison(error=str(failure.run.note))
            return Comparison(undecided=str(failure.run.note))

    def _in_worker(self, budget: Budget, data: bytes, is_thorough: bool) -> Comparison:
        from formulations.analysis.cpsat.parts import Part
        from formulations.analysis.difference.relation import Pair

        old = capture(self.old, budget.seed, data)
        try:
            new = capture(self.new, budget.seed, data)
        except ScriptFailed as failure:
            if failure.__cause__ is None and is_thorough and not data:  # it is no such script
                raise
            return Comparison(error=str(failure))
        parts = Part.of(old.traced), Part.of(new.traced)
        pair = Pair(*parts)
        is_large = len(parts[0].constraints) > _LARGE
        if is_thorough and not (is_large and pair.differs_only_in_edited_lines()):
            for script, part in zip((self.old, self.new), parts, strict=True):
                _require_repeatable(script, part, budget, data)
        found = pair.compare(budget.within(0.9 * budget.remaining()), self.prunes, is_thorough)
        if found.verdict == "agree" and (line := self._later_difference(old, new)):
            doubt = f"only the first solve is compared, and a later one may differ, by `{line}`"
            found = replace(found, proved=False, undecided=doubt)
        is_feasible = not is_thorough and old.traced.solve(budget.within(_BRIEFLY)).is_solved
        return replace(found, is_random=old.is_random or new.is_random, is_feasible=is_feasible)

    def _later_difference(self, old: Captured, new: Captured) -> str:
        olds, news = (
            later_solves(each.stack, script.file.paths if script.file else [])
            for script, each in ((self.old, old), (self.new, new))
        )
        return next((b or a for a, b in zip_longest(olds, news) if a != b), "")


def _require_repeatable(script: Script, first: "Part", budget: Budget, data: bytes) -> None:
    from formulations.analysis.cpsat.parts import Part
    from formulations.analysis.difference.relation import Pair

    second = Part.of(capture(script, budget.seed, data).traced)
    if lines := [line for each in Pair(first, second).differing_lines() for line in each]:
        raise InputError(
            f"{script.name} builds another model each time, even with the seeds of random and "
            f"numpy fixed. This differs:\n  {lines[0].file}, line {lines[0].line}: {lines[0].text}"
        )
