"""Which other rules a wrong method solves."""

import time
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

from compare import catalogue
from compare.methods.specs import Catalogued, Spec
from compare.runs import Run
from compare.search.panel import Panel, Trial
from compare.workers.jobs import Solve
from compare.workers.pool import execute
from problems import InvalidWitness, Problem
from problems.hooks import rules_of

# On fewer boards, many a mistake looks like some other rule.
_FEWEST_BOARDS, _FEWEST_FAILURES = 10, 2


def lookalikes(
    panel: Panel, trials: Sequence[Trial], excused: Collection[Spec], seconds: float
) -> Iterator[str]:
    """A sentence for each suspect whose every answer is right under some other rules."""
    failed = [t for t in trials if t.judgement.refutes and all(r.count is None for r in t.runs)]
    suspects = dict.fromkeys(t.specs[i] for t in failed for i in t.judgement.suspects)
    if not failed:
        return
    problem, stated = type(failed[0].instance), failed[0].instance.rules
    references = [spec for spec in panel.specs if spec not in suspects]
    if catalogue.is_built_in(problem):
        references = [Catalogued(name=side) for side in catalogue.SIDES]
    deadline = time.perf_counter() + seconds

    def matches(run: Run, instance: Problem) -> bool:
        if run.fault and not _holds(run, instance):
            return False
        for spec in references:
            if (left := deadline - time.perf_counter()) <= 0:
                break
            truth = execute(Solve(spec, instance, panel.limits.within(left), keep_witness=False))
            if truth.proved and not truth.fault:
                return truth.interval == run.interval
        return False

    for suspect in (spec for spec in suspects if spec not in excused):
        answers = [
            (t.specs.index(suspect) in t.judgement.suspects, run, t.instance)
            for t in trials
            if suspect in t.specs and rules_of(t.instance) == stated
            if (run := t.runs[t.specs.index(suspect)]).proved
        ]
        answers.sort(key=lambda answer: not answer[0])  # to fail fast
        if len(answers) < _FEWEST_BOARDS or sum(each[0] for each in answers) < _FEWEST_FAILURES:
            continue
        for rules in _other_rules(problem, stated):
            ruled = [(run, instance.with_rules(rules)) for _, run, instance in answers]
            # Witnesses come first, since a solve under other rules may have kernels to compile.
            if any(run.witness is not None and not _holds(run, each) for run, each in ruled):
                continue
            if all(matches(run, each) for run, each in ruled):
                words = " + ".join(f"`{rule}`" for rule in rules) or "the problem with no rule"
                yield f"{suspect.label} behaves like {words} on all {len(answers)} boards examined"
                break


def _holds(run: Run, instance: Problem) -> bool:
    try:
        return run.witness is not None and instance.check(run.witness) == run.value
    except InvalidWitness:
        return False


def _other_rules(problem: type[Problem], stated: frozenset[str]) -> list[tuple[str, ...]]:
    rules = sorted(problem.known_rules)
    subsets = (each for size in range(len(rules) + 1) for each in combinations(rules, size))
    return [each for each in subsets if frozenset(each) != stated]
