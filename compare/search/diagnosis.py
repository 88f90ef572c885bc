"""What kind of mistake a refuted model has."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice, product
from typing import Any

from compare import catalogue
from compare.methods.plugins.user_code import is_users_file
from compare.methods.specs import Catalogued, Spec
from compare.quoting import indented, quoted
from compare.runs import Limits
from compare.search.panel import Trial
from compare.workers.jobs import Inspect, Solve, SolveWithoutPresolve, Unfinished
from compare.workers.pool import execute
from formulations.analysis.blame import fixes, sufficient
from formulations.analysis.conflicts import acceptance
from formulations.analysis.traced import Group
from problems import Problem
from problems.boards.board import Board
from problems.generating import random_cases
from problems.hooks import rules_of

SOLVER_FAULT = "suspected solver fault"
_SECONDS = 10.0
_SAMPLE_BOARDS, _SAMPLE_SIDE, _SAMPLE_SECONDS = 25, 5, 0.5
_NO_FIX = {
    "objective": "its constraints allow that witness, so look at the objective",
    "time": "no line can be named: the model is too slow to solve with lines dropped",
    "none": "no line can be named: dropping lines gave no valid solution that is as good, "
    "so look for a missing variable, and at the objective",
}


def diagnose(
    trial: Trial, suspect: int, limits: Limits, others: Iterable[Problem] = ()
) -> str | None:
    """`others` are more valid instances, such as the one before shrinking, to tell lines apart."""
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
        rule = f"; it breaks the checker's rule in {run.fault_place}" if run.fault_place else ""
        return _bad_decoder(trial, spec, limits) or (
            "too loose: the model accepts an invalid witness, so a constraint is missing or weak"
            + rule
            + _rivals_lines(trial, suspect, limits)
        )
    better = trial.runs[trial.with_rival(suspect)[-1]].witness
    blamed = blamed_groups(spec, trial.instance, better, others, limits)
    lines = blamed if isinstance(blamed, str) else _listed(blamed)
    return f"too tight: the model rejects a valid, better witness; {lines}"


def _rivals_lines(trial: Trial, suspect: int, limits: Limits) -> str:
    """Where a user's second model rejects the invalid witness."""
    arguments = (trial.runs[suspect].witness, is_users_file)
    for spec, run in zip(trial.specs, trial.runs, strict=True):
        if spec.is_plugin and run.is_modelled and not run.fault:
            with suppress(Unfinished):
                found = execute(Inspect(spec, trial.instance, limits, acceptance, arguments)).found
                if found.accepts is False and found.conflict:
                    return f"; in {spec.label}, {_listed(each.group for each in found.conflict)}"
    return ""


def blamed_groups(
    spec: Spec, instance: Problem, better: Any, others: Iterable[Problem], limits: Limits
) -> list[Group] | str:
    """Those that rule out a valid, better witness; or why none can be named."""
    limits = limits.within(_SECONDS)
    try:
        found = execute(Inspect(spec, instance, limits, fixes, (better, is_users_file))).found
    except Unfinished as failure:
        return f"no line can be named: {failure.run.note}"
    if isinstance(found, str):
        return _NO_FIX[found]
    if len({(group.file, group.line) for fix in found for group in fix}) > 1 and len(found) > 1:
        arguments = (found, [*others, *_samples(instance)], is_users_file)
        with suppress(Unfinished):
            found = execute(Inspect(spec, instance, limits, sufficient, arguments)).found
    return [group for fix in found for group in fix]


def _listed(groups: Iterable[Group]) -> str:
    """Domains come first, since they are the easiest to overlook."""
    ordered = sorted(groups, key=lambda group: (group.kind == "constraint", group))
    lines = indented(
        quoted(g) + ("" if g.kind == "constraint" else "  (the domain)") for g in ordered
    )
    opening = "together these rule it out:" if len(lines) > 1 else "this rules it out:"
    return "\n".join([opening, *lines])


def _samples(like: Problem) -> list[Problem]:
    """Small boards of a built-in problem."""
    problem, rules = type(like), rules_of(like)
    if not (catalogue.is_built_in(problem) and issubclass(problem, Board)):
        return []
    cases = random_cases(problem, size=_SAMPLE_SIDE, rules=rules, vary=True)
    sides = range(1, _SAMPLE_SIDE + 1)
    plain = (problem.search_space.empty(problem, *shape) for shape in product(sides, sides))
    boards = [board.with_rules(rules) for board in plain if board is not None]
    return boards + [case.instance for case in islice(cases, _SAMPLE_BOARDS)]


def _bad_decoder(trial: Trial, spec: Spec, limits: Limits) -> str | None:
    """A loose model gets some optimum wrong. One that gets them all right, while its witnesses
    fail time and again, is being read wrongly."""
    if not (samples := _samples(trial.instance)):
        return None
    reference, limits = Catalogued(name=catalogue.SIDES[0]), limits.within(_SAMPLE_SECONDS)
    solved = invalid = 0
    for board in [trial.instance, *samples]:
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
