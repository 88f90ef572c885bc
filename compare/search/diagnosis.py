"""What kind of mistake a refuted model has."""

from itertools import islice

from compare import catalogue
from compare.methods.specs import Catalogued, Spec
from compare.runs import Limits
from compare.search.panel import Trial
from compare.workers.jobs import Inspect, Solve, SolveWithoutPresolve, Unfinished
from compare.workers.pool import execute
from formulations.analysis.diagnosis import rejecting_lines
from problems.generating import random_cases
from problems.hooks import rules_of

SOLVER_FAULT = "suspected solver fault"
_SECONDS = 10.0
_SAMPLE_BOARDS, _SAMPLE_SIDE, _SAMPLE_SECONDS = 40, 4, 0.5


def diagnose(trial: Trial, suspect: int, limits: Limits) -> str | None:
    spec, run = trial.specs[suspect], trial.runs[suspect]
    if suspect not in trial.judgement.refuted or not run.is_modelled or spec.name == "auto":
        return None
    limits = limits.within(_SECONDS)
    rerun = execute(SolveWithoutPresolve(spec, trial.instance, limits))
    if run.proved and rerun.proved and rerun.interval != run.interval and not rerun.fault:
        change = f"from {run.answer} to {rerun.answer}"
        return f"{SOLVER_FAULT}: the answer changes {change} without presolve"
    if run.malformed:
        return "bad decoder: what it returns is not in the form of a witness of this instance"
    if run.fault and run.checked is not None:
        if run.value in (None, run.checked):
            return f"{SOLVER_FAULT}: two searches of one model contradict each other"
        return "wrong objective: the model's objective is not the value of its witness"
    if run.fault:
        return _bad_decoder(trial, spec, limits) or (
            "too loose: the model accepts an invalid witness, so a constraint is missing or weak"
        )
    better = trial.runs[trial.with_rival(suspect)[-1]].witness
    try:
        detail = execute(Inspect(spec, trial.instance, limits, rejecting_lines, (better,))).found
    except Unfinished:
        detail = ""
    return f"too tight: the model rejects a valid, better witness{detail}"


def _bad_decoder(trial: Trial, spec: Spec, limits: Limits) -> str | None:
    """A loose model gets some optimum wrong. One that gets them all right, while its witnesses
    fail time and again, is being read wrongly."""
    problem, limits = type(trial.instance), limits.within(_SAMPLE_SECONDS)
    if not catalogue.is_built_in(problem):
        return None
    reference = Catalogued(name=catalogue.SIDES[0])
    cases = random_cases(problem, size=_SAMPLE_SIDE, rules=rules_of(trial.instance), vary=True)
    solved = invalid = 0
    for board in [trial.instance, *(case.instance for case in islice(cases, _SAMPLE_BOARDS))]:
        run, truth = (execute(Solve(each, board, limits, False)) for each in (spec, reference))
        if run.proved and truth.proved:
            if run.interval != truth.interval:
                return None
            solved += run.status == "optimal"
            invalid += bool(run.fault)
    if invalid < max(3, solved / 4):
        return None
    return (
        f"bad decoder: the model has the right answer on all of {solved} solvable boards, but "
        f"what the decoder makes of it is invalid on {invalid}"
    )
