"""Which constraints of a model reject a valid witness, and which lines of code made them."""

from __future__ import annotations

import linecache
import sys
from collections import Counter
from collections.abc import Hashable
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Any

from formulations.driver import Decoder, Formulation
from formulations.session import Session, new_model
from problems import Budget, Method, Problem

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel

Place = tuple[str, int]
_MOST_PLACES = 4


def rejecting_constraints(method: Method, instance: Problem, witness: Any, budget: Budget) -> str:
    """The end of a sentence that names an irreducible set of them, or "" if that cannot be done."""
    if not isinstance(method, Formulation):
        return ""
    model, decode, places = _traced_build(method, instance)
    values = _values_for(witness, instance, model, decode)
    if values is None:
        return ""
    session = Session(budget, {"cp_model_presolve": False}, {})
    everything = list(range(len(model.proto.constraints)))
    if not _rejects(model, everything, values, session):
        return "; its constraints allow that witness, so look at the objective"
    core = _irreducible(model, everything, values, session)
    lines = [
        f"\n  {Path(file).name}, line {line}: {linecache.getline(file, line).strip()}"
        + (f"  ({times} constraints)" if times > 1 else "")
        for (file, line), times in sorted(Counter(places[i] for i in core).items())
    ]
    if len(lines) > _MOST_PLACES:
        lines[_MOST_PLACES:] = [f"\n  and {len(lines) - _MOST_PLACES} more lines"]
    together = "together, within the variables' domains, these" if len(core) > 1 else "this"
    return f"; {together} rule{'s' * (len(core) == 1)} it out:{''.join(lines)}" if core else ""


def _traced_build(method: Formulation, instance: Problem) -> tuple[CpModel, Decoder, list[Place]]:
    """Build the model, noting for each constraint the line in the function's file that added it."""
    model = new_model()
    file = getattr(getattr(method.function, "__code__", None), "co_filename", "")
    places: list[Place] = []
    current = 0

    def trace(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal current
        if frame.f_code.co_filename != file:
            return None
        places.extend([(file, current)] * (len(model.proto.constraints) - len(places)))
        current = frame.f_back.f_lineno if event == "return" and frame.f_back else frame.f_lineno
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        decode = method.function(instance, model, **method.options)
    finally:
        sys.settrace(previous)
    return model, decode, places


class _Probe:
    """Stands in for a solver, to learn what a decoder makes of chosen values."""

    def __init__(self, model: CpModel, values: dict[int, int]) -> None:
        self._variables = model.proto.variables
        self._values = values
        self.read: set[int] = set()

    def value(self, variable: Any) -> int:
        if isinstance(variable, int):
            return variable
        index = variable.index if variable.index >= 0 else ~variable.index
        self.read.add(index)
        value = self._values.get(index, self._variables[index].domain[0])
        return value if variable.index >= 0 else 1 - value

    def boolean_value(self, literal: Any) -> bool:
        return bool(self.value(literal))

    Value, BooleanValue = value, boolean_value


def _values_for(
    witness: Any, instance: Problem, model: CpModel, decode: Decoder
) -> dict[int, int] | None:
    """Values of the variables that the decoder reads, which it turns into this witness.

    Each Boolean is changed alone to see which parts of the witness it switches. That finds them
    for the usual encodings, and the result is checked, so for others there is None.
    """

    def decoded(probe: _Probe) -> frozenset[Hashable] | None:
        try:
            return instance.parts(decode(probe))
        except Exception:  # the user's decoder owes nothing on values that are no solution
            return None

    lowest = _Probe(model, {})
    base = decoded(lowest)
    if base is None:
        return None
    target = instance.parts(witness)
    values = {}
    for index in sorted(lowest.read):
        domain = list(model.proto.variables[index].domain)
        if domain[-1] - domain[0] != 1:
            continue  # of many values several may mean the same, and fixing one would mislead
        changed = decoded(_Probe(model, {index: domain[-1]}))
        if changed is not None and changed != base:
            values[index] = domain[-1] if changed ^ base <= target ^ base else domain[0]
    return values if values and decoded(_Probe(model, values)) == target else None


def _rejects(model: CpModel, kept: list[int], values: dict[int, int], session: Session) -> bool:
    trial = new_model()
    for variable in model.proto.variables:
        trial.proto.variables.add().copy_from(variable)
    for index in kept:
        trial.proto.constraints.add().copy_from(model.proto.constraints[index])
    for index, value in values.items():
        fixed = trial.proto.constraints.add().linear
        fixed.vars.append(index)
        fixed.coeffs.append(1)
        fixed.domain.extend([value, value])
    session.budget.require()
    return session.solve(trial).status == "infeasible"


def _irreducible(
    model: CpModel, core: list[int], values: dict[int, int], session: Session
) -> list[int]:
    """Drop constraints in halving runs for as long as the rest still reject the values."""
    run = len(core)
    while run:
        start = 0
        while start < len(core):
            rest = core[:start] + core[start + run :]
            if _rejects(model, rest, values, session):
                core = rest
            else:
                start += run
        run //= 2
    return core
