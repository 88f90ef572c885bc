"""The best solution found so far, and the lower bound that it has to meet."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from problems import Budget, LimitReached, Result


@dataclass(eq=False)
class Incumbent:
    """Until there is a `solution`, `value` is one `unit` above the cost of every solution."""

    cost: Callable[[np.ndarray], int]
    value: int
    bound: int = 0
    unit: int = 1  # divides every cost
    budget: Budget | None = None  # keeps the trace; a subproblem has none
    decode: Callable[[np.ndarray], Any] = np.copy  # gives the witness, in the problem's own form
    solution: np.ndarray | None = None

    @property
    def closed(self) -> bool:
        """Whether `solution` is proved optimal or, if it is None, the instance infeasible."""
        return self.bound >= self.value

    @property
    def cutoff(self) -> int:
        """The most that a better solution could cost."""
        return self.value - self.unit

    def witness(self) -> Any:
        return None if self.solution is None else self.decode(self.solution)

    def offer(self, solution: np.ndarray | None) -> None:
        """Keep a copy of the solution, if it is better."""
        if solution is not None and (value := int(self.cost(solution))) < self.value:
            self.solution, self.value = solution.copy(), value
            if self.budget:
                self.budget.note(value=value)
                self.budget.offer(self.witness)

    def raise_bound(self, bound: int) -> None:
        rounded_up = bound + (-bound % self.unit)
        if (bound := min(rounded_up, self.value)) > self.bound:
            self.bound = bound
            infeasible = self.closed and self.solution is None
            if self.budget and not infeasible:
                self.budget.note(bound=bound)

    def close(self) -> None:
        """Record a proof that there is no better solution."""
        self.raise_bound(self.value)

    def result_of(self, close: Callable[[], object]) -> Result:
        """Let `close` work until it has a proof or meets a limit, and report what is known then."""
        try:
            close()
        except LimitReached as limit:
            return self.result(str(limit))
        return self.result()

    def result(self, note: str = "") -> Result:
        """What is known now. The note says why the gap is still open, if it is."""
        if self.closed and self.solution is None:
            return Result("infeasible")
        if self.closed:
            return Result("optimal", self.value, self.value, self.witness())
        details = {"note": note} if note else {}
        if self.solution is None:
            return Result("unknown", bound=self.bound, details=details)
        return Result("feasible", self.value, self.bound, self.witness(), details)
