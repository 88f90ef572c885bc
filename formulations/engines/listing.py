"""Listing optimal solutions with any solver: solve, exclude what the decoder read, solve again."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

from formulations.engines.interface import Decoder, Emit, Progress, Response, Search
from problems import LimitReached, Skip


class ExcludingSearch(Search):
    """Its responses hold a `Solution`."""

    def trusted(self, response: Response, magnitude: float, limit: float) -> Response:
        """The response, without its proof if the model's numbers are too large for the solver."""
        if magnitude > limit:
            self.doubt = (
                f"its numbers reach {magnitude:,.0f}, and this solver's proofs count only up to "
                f"{limit:,}"
            )
        if self.doubt and response.value is not None:
            return response._replace(status="feasible", bound=None)
        return Response("unknown") if self.doubt and not response.is_solved else response

    @abstractmethod
    def exclude(self, values: Mapping[int, Any], cost: int | None) -> None:
        """From now on, one of these variables has another value. No solution costs less."""

    def list_optima(self, decode: Decoder, emit: Emit) -> None:
        response = first = self.solve(Progress())
        while response.status == "optimal" and response.value == first.value:
            response.solver.read.clear()
            emit(decode(response.solver))
            if not response.solver.read:
                return
            self.exclude(response.solver.read, first.value)
            response = self.solve(Progress())
        if self.doubt:
            raise Skip(self.doubt)
        if response.status not in ("optimal", "infeasible"):
            raise LimitReached("the solver stopped at a limit")
