"""Running a decoder backwards: from a witness to the values of a model's variables."""

import math
import signal
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from numbers import Integral
from typing import Any, TypeVar

from formulations.engines.formulation import Formulation
from formulations.engines.interface import Decoder
from problems import Problem, schema
from problems.hooks import parts_of

T = TypeVar("T")
Vector = Mapping[Hashable, int]
_PATIENCE = 0.2  # CPU seconds


def attempted(call: Callable[[], T]) -> T | None:
    """None if it fails or does not end. Decoders and checkers owe nothing on what is no solution,
    and one that follows successors may loop until the memory is full."""

    def give_up(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGVTALRM, give_up)
    try:
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, _PATIENCE)
            return call()
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except Exception:
        return None


class Encoding:
    """Learns what each variable adds to the witness, by raising one at a time from its lowest.

    That finds chosen things, counts and numbers that are read as they are. Each result is decoded
    again, so for other encodings there is None.
    """

    def __init__(self, method: Formulation, model: Any, decode: Decoder, instance: Problem) -> None:
        def decoded(values: Mapping[int, int]) -> Any:
            solution = method.solution(model, lambda i: values[i] if i in values else lowest(i))
            return attempted(lambda: decode(solution))

        def lowest(index: int) -> int:
            low = method.domain(model, index)[0]
            return self.lowest.setdefault(index, int(low) if math.isfinite(low) else 0)

        self.lowest: dict[int, int] = {}  # of the variables that the decoder reads
        self._decoded, self._base = decoded, decoded({})
        probed = () if self._base is None else list(self.lowest.items())
        self._raised = {index: decoded({**self.lowest, index: low + 1}) for index, low in probed}
        self._views = [lambda witness: Counter(parts_of(instance, witness)), _members, _numbers]
        self._steps: dict[object, dict[int, Vector]] = {}

    def values_for(self, witness: Any) -> dict[int, int] | None:
        """Values that the decoder turns into this witness. They may lie outside the domains."""
        for view in self._views:
            if view not in self._steps:
                changes = {i: self._change(view, raised) for i, raised in self._raised.items()}
                self._steps[view] = {i: step for i, step in changes.items() if step}
            if (wanted := self._change(view, witness)) is None:
                continue
            values = {i: self.lowest[i] + _times(s, wanted) for i, s in self._steps[view].items()}
            if values and self._change(view, self._decoded(values)) == wanted:
                return values
        return None

    def _change(self, view: Callable[[Any], Vector], witness: Any) -> Vector | None:
        def difference() -> Vector:
            change = Counter(view(witness))
            change.subtract(view(self._base))
            return {key: amount for key, amount in change.items() if amount}

        return None if witness is None else attempted(difference)


def _times(step: Vector, wanted: Vector) -> int:
    """How often the step fits."""
    return min(wanted.get(key, 0) // amount for key, amount in step.items())


def _members(witness: Any) -> Vector:
    return Counter(map(schema.identity, witness.items() if isinstance(witness, dict) else witness))


def _numbers(witness: Any) -> Vector:
    return {path: int(atom) for path, atom in schema.leaves(witness) if isinstance(atom, Integral)}
