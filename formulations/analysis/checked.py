"""A method's model of an instance, whose solutions go to the decoder and the checker."""

import signal
from collections.abc import Callable
from functools import cache
from types import FrameType
from typing import Any, TypeVar

from formulations.analysis.cpsat.calls import CallTracer
from formulations.analysis.traced import TracedModel, Tracer
from formulations.engines.formulation import Formulation
from formulations.engines.interface import Response
from problems import Problem
from problems.hooks import objective_of, sense_of

T = TypeVar("T")
Follows = Callable[[str], bool]  # whether a file's lines are traced, beside the method's own
PATIENCE = 0.2  # CPU seconds


class CheckedModel:
    """Without `follows` it has no lines, and is quicker to build."""

    def __init__(
        self,
        method: Formulation,
        instance: Problem,
        follows: Follows | None = None,
        note: Callable[[FrameType], Any] = lambda frame: None,
    ) -> None:
        self.instance, own_file, seen = instance, method.source_file, method.own_copy(instance)
        if follows is None:
            model, self.decode = method.build(seen)
            traced = TracedModel(method, model, {})
        else:
            is_followed = cache(lambda file: file == own_file or follows(file))
            kind = CallTracer if method.side == "cpsat" else Tracer
            with kind(method, is_followed, method.new_model(), note) as tracer:
                self.decode = method.fill(seen, tracer.model)
            traced = tracer.traced()
        self.traced = traced.given(sense=sense_of(instance) if instance.optimises else 0)

    def witness(self, response: Response) -> Any:
        """None unless it holds a solution that the decoder can read."""
        return attempted(lambda: self.decode(response.solver)) if response.is_solved else None

    def cost(self, witness: Any) -> int | None:
        """None unless it is valid."""
        if witness is None:
            return None
        return attempted(lambda: sense_of(self.instance) * objective_of(self.instance, witness))

    def checked_cost(self, response: Response) -> int | None:
        return self.cost(self.witness(response))


def attempted(call: Callable[[], T], seconds: float = PATIENCE) -> T | None:
    """None if it fails or does not end. Decoders and checkers owe nothing on what is no solution,
    and one that follows successors may loop until the memory is full."""

    def give_up(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGVTALRM, give_up)
    try:
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)  # a finaliser may swallow one
            return call()
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except Exception:
        return None
