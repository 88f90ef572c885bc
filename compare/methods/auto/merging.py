"""One result from those of several stages."""

import math

from problems import Result
from problems.contract.method import Stage, Status


def merged(results: list[tuple[Stage, Result]]) -> Result:
    """The best solution with the best bound. If they clash, both stay, for the runner to see."""
    finder, best = min(reversed(results), key=lambda each: _upper_bound(each[1]))
    prover, proof = max(reversed(results), key=lambda each: _lower_bound(each[1]))
    low, high = _lower_bound(proof), _upper_bound(best)
    bound = int(low) if math.isfinite(low) else None
    if low > high:
        note = f"its stages clash: {finder.name} found what {prover.name} rules out"
        status: Status = "feasible" if bound is not None else "infeasible"
        return Result(status, best.value, bound, best.witness, {"note": note})
    if low == high and proof.status in ("optimal", "infeasible"):
        return proof.credited_to(prover)
    status = "unknown" if high == math.inf else "optimal" if low == high else "feasible"
    return Result(status, best.value, bound, best.witness, best.details).credited_to(finder)


def is_proof(result: Result) -> bool:
    return _lower_bound(result) >= _upper_bound(result)


def _lower_bound(result: Result) -> float:
    if result.status in ("optimal", "infeasible"):
        return _upper_bound(result)
    return -math.inf if result.bound is None else result.bound


def _upper_bound(result: Result) -> float:
    return (result.value or 0) if result.status in ("optimal", "feasible") else math.inf
