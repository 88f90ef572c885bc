"""With large numbers CP-SAT's presolve loses solutions, so such a model is solved without it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from formulations.engines.cpsat.protos import parts

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel

_PRESOLVE_LIMIT = 10**9  # some of its sums have 32 bits
# Parallel and neighbourhood searches presolve models of their own.
WITHOUT_PRESOLVE = {
    "cp_model_presolve": False,
    "num_workers": 1,
    "interleave_search": False,
    "use_lns_only": False,
}
_DOMAIN, _VARIABLE, _COEFFICIENT, _CONSTANT = (
    re.compile(rf" {field}: (-?\d+)$", re.MULTILINE)
    for field in ("domain", "vars", "coeffs", "offset")
)


def safeguards(model: CpModel) -> dict[str, Any]:
    """The parameters that this model needs, whatever others were asked for."""
    return WITHOUT_PRESOLVE if magnitude(model) >= _PRESOLVE_LIMIT else {}


def magnitude(model: CpModel) -> int:
    """The most that the terms of one constraint, or of the objective, can add up to in size."""
    sizes, largest = [], 0
    for part in parts(model):
        if part.startswith("variables"):
            sizes.append(max(map(abs, _numbers(_DOMAIN, part)), default=0))
        elif "coeffs" in part or "offset" in part:
            terms = zip(_numbers(_VARIABLE, part), _numbers(_COEFFICIENT, part), strict=False)
            total = sum(abs(weight) * sizes[max(index, ~index)] for index, weight in terms)
            largest = max(largest, total + sum(map(abs, _numbers(_CONSTANT, part))))
    return max([largest, *sizes])


def _numbers(field: re.Pattern[str], text: str) -> Iterator[int]:
    return map(int, field.findall(text))
