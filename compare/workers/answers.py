"""From a method's own word to a Run that the checker has seen."""

import math
from collections.abc import Mapping
from typing import Any, get_args

from compare.methods.plugins import user_code
from compare.runs import Run, amended
from problems import InputError, InvalidWitness, Problem, Result
from problems.arguments import integer
from problems.contract.method import Status
from problems.errors import Malformed, MethodFailed
from problems.hooks import normalised, objective_of, sense_of
from problems.schema import plain


def checked_run(instance: Problem, result: Any, blank: Run, keep_witness: bool) -> Run:
    blank = amended(blank, sense=sense_of(instance))
    try:
        run = _claim(instance, result, blank)
    except InputError as error:
        return amended(blank, status="crashed", note=f"its result makes no sense: {error}")
    if result.witness is not None:
        try:
            run = _checked(instance, result.witness, run)
        except MethodFailed as error:
            return amended(blank, status="crashed", note=str(error))
        except Exception as error:  # the checker of the user's own problem
            return amended(
                blank, status="crashed", note=user_code.explain(error), broke_checker=True
            )
    run = _with_details(run, result.details)
    if not run.fault:
        run = amended(run, fault=_contradiction(run))
    if run.status == "optimal" and not run.fault:
        run = amended(run, bound=run.value)
    # A rejected witness is the evidence, so it is always sent.
    if run.witness is None or not (keep_witness or run.fault):
        return amended(run, witness=None)
    return run


def salvaged(
    instance: Problem, run: Run, value: int | None, bound: int | None, witness: Any
) -> Run:
    """A run that ended with no answer, with what its method had handed in before."""
    if not instance.optimises:
        value = bound = None
    bounds = (each for each in (bound, run.bound) if each is not None)
    bound = max(bounds, key=lambda each: sense_of(instance) * each, default=None)
    if witness is None:
        return amended(run, value=value, bound=bound)
    kept = checked_run(instance, Result("feasible", None, bound, witness), run, keep_witness=True)
    status = "crashed" if run.status == "crashed" else kept.status
    return amended(kept, status=status, details=run.details, note=kept.note or run.note)


def _contradiction(run: Run) -> str | None:
    low, high = run.interval
    if low > run.cost:
        return f"it says that {run.exclusion}, which its own valid witness contradicts"
    return f"it claims {run.value or 0}, and also that {run.exclusion}" if low > high else None


def _claim(instance: Problem, result: Any, blank: Run) -> Run:
    if not isinstance(result, Result) or result.status not in get_args(Status):
        raise InputError(f"the status must be one of {', '.join(get_args(Status))}")
    if not isinstance(result.details, Mapping):
        raise InputError("the details must be a dict")
    value = None if result.value is None else integer(result.value, "the value")
    trivial = (None, -blank.sense * math.inf)
    bound = None if result.bound in trivial else _whole_bound(result.bound, blank.sense)
    status = result.status
    solved = status in ("optimal", "feasible")
    if not instance.optimises:
        status, value, bound = "optimal" if solved else status, None, None
    if solved and value is None and result.witness is None:
        needed = "a value or a witness" if instance.optimises else "a witness"
        raise InputError(f"{status} needs {needed}")
    value = value if solved else None
    return amended(blank, status=status, value=value, bound=bound)


def _with_details(run: Run, given: Mapping[str, Any]) -> Run:
    """Its functions are called only now that the answer is checked, so they cannot improve it."""
    details = dict(given)
    for key, value in given.items():
        if callable(value):
            try:
                details[key] = value()
            except Exception as error:
                details |= {key: None, "note": f"its {key} failed: {user_code.explain(error)}"}
    details = plain(details)
    return amended(run, note=details.pop("note", None), details=details)


def _whole_bound(bound: Any, sense: int) -> int:
    """An LP's bound is tightened, short of noise: both 9.9999999 and 10.0000001 give 10."""
    is_fraction = isinstance(bound, float) and math.isfinite(bound) and not bound.is_integer()
    return sense * math.ceil(sense * bound - 1e-6) if is_fraction else integer(bound, "the bound")


def _checked(instance: Problem, witness: Any, run: Run) -> Run:
    try:
        run = amended(run, witness=normalised(instance, witness))
        objective = objective_of(instance, run.witness)
    except Malformed as error:
        return amended(run, fault=str(error), malformed=True)
    except InvalidWitness as error:
        return amended(run, fault=str(error), fault_place=user_code.line_of(error))
    if not instance.optimises:
        return amended(run, checked=0)
    if run.value not in (None, objective):
        fault = f"it claims {run.value}, but its witness is worth {objective}"
        return amended(run, checked=objective, fault=fault)
    value = objective if run.status in ("optimal", "feasible") else None
    return amended(run, checked=objective, value=value)
