"""`auto`: the two sides take turns on one core until one of them has a proof."""

from dataclasses import dataclass
from typing import Any

from problems import Budget, LimitReached, Method, Problem, Result, Skip

Stage = tuple[str, Method, float]  # name, method, most seconds


@dataclass(frozen=True, kw_only=True)
class Auto(Method):
    """`function(instance, seconds)` gives the stages. The best witness and bound are merged."""

    side = "auto"

    def refusal(self, instance: Problem, task: Any = "solve") -> str | None:
        return None if task == "solve" else "it only solves"

    def warm_up(self) -> None:
        pass

    def stages(self, instance: Problem, seconds: float) -> list[Stage]:
        return self.function(instance, seconds)

    def solve(self, instance: Problem, budget: Budget) -> Result:
        results: list[tuple[str, Result]] = []
        for name, method, seconds in self.stages(instance, budget.remaining()):
            try:
                result = method.solve(instance, budget.within(seconds))
            except (Skip, LimitReached, MemoryError) as reason:
                result = Result("unknown", details={"note": str(reason) or "out of memory"})
            results.append((name, result))
            merged = _merged(results)
            if merged.status in ("optimal", "infeasible") or budget.expired():
                break
        return merged


def _merged(results: list[tuple[str, Result]]) -> Result:
    name, last = results[-1]
    if last.status in ("optimal", "infeasible"):
        return Result(
            last.status, last.value, last.bound, last.witness, {**last.details, "by": name}
        )
    bound = max((result.bound for _, result in results if result.bound is not None), default=None)
    found = [(result.value, i) for i, (_, result) in enumerate(results) if result.value is not None]
    if not found:
        return Result("unknown", bound=bound, details={**last.details, "by": name})
    value, index = min(found)
    name, best = results[index]
    status: Any = "optimal" if bound == value else "feasible"
    return Result(status, value, bound, best.witness, {**best.details, "by": name})
