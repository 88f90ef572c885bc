"""With large numbers CP-SAT's presolve loses solutions, so such a model is solved without it."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from formulations.engines.cpsat.protos import parts
from formulations.solver_types import CpModel

_PRESOLVE_LIMIT = 10**9  # some of its sums have 32 bits
# Parallel and neighbourhood searches presolve models of their own.
WITHOUT_PRESOLVE = {
    "cp_model_presolve": False,
    "num_workers": 1,
    "interleave_search": False,
    "use_lns_only": False,
}
_TERM_LENGTH = len(" offset: 1")  # the least text that a term takes
_OWN_DOMAIN = re.compile(r"\n  domain: (-?\d+)")  # that of a constraint is indented further
_VARIABLE, _COEFFICIENT, _CONSTANT = (
    re.compile(rf"{field}: (-?\d+)$", re.MULTILINE) for field in ("vars", "coeffs", "offset")
)


def safeguards(model: CpModel) -> dict[str, Any]:
    """The parameters that this model needs, whatever others were asked for."""
    return WITHOUT_PRESOLVE if magnitude(model, _PRESOLVE_LIMIT) >= _PRESOLVE_LIMIT else {}


def magnitude(model: CpModel, threshold: int = 0) -> int:
    """The most that one variable, or the terms of one constraint or of the objective, can add up
    to in size. Constraints that are too short to reach the `threshold` are not read."""
    texts = parts(model)
    whole = "\n".join(texts)
    widest, weight, constant = (
        max((abs(int(each)) for each in set(field.findall(whole))), default=0)
        for field in (_OWN_DOMAIN, _COEFFICIENT, _CONSTANT)
    )
    largest_term = max(widest * weight, constant)

    @cache
    def size(index: int) -> int:
        return max(map(abs, _numbers(_OWN_DOMAIN, texts[first + index])), default=0)

    def total(text: str) -> int:
        terms = zip(_numbers(_VARIABLE, text), _numbers(_COEFFICIENT, text), strict=False)
        variable_part = sum(abs(factor) * size(max(index, ~index)) for index, factor in terms)
        return variable_part + sum(map(abs, _numbers(_CONSTANT, text)))

    first = 1 if model.proto.name else 0  # the name comes before the variables
    long = (text for text in texts if len(text) // _TERM_LENGTH * largest_term >= threshold)
    return max([widest, *map(total, long)])


def _numbers(field: re.Pattern[str], text: str) -> Iterator[int]:
    return map(int, field.findall(text))
