"""Programs on files that hold several cases, where the judge's format allows such files.

A program is first run on one case at a time. Those that it got right are then sent together, which
shows whether it reads to the end, and whether it carries anything over from case to case.
"""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from compare.methods.specs import Catalogued, Command
from compare.outcomes import Counterexample, Outcome
from compare.runs import Run
from compare.search.panel import Panel, Trial
from compare.search.request import Request
from compare.verdicts import judge
from compare.workers.jobs import Solve
from compare.workers.pool import execute
from problems import Problem
from problems.boards.rectangles import thinnings
from problems.files.exchange import input_text
from problems.hooks import complexity_of, rules_of

_MOST_KEPT, _MOST_SENT = 2000, 100  # generated cases
_QUICK_SECONDS = 0.05  # above the quickest run; slower generated cases are not sent again
_MOST_SHOWN = 2000  # characters
_GENERATED = "several generated cases"
_REFERENCE = Catalogued(name="classic")


class SeveralCases:
    def __init__(self, request: Request, program: Command) -> None:
        self._request, self._program = request, program
        self._file_of = {case.name: case.file or "the given cases" for case in request.given}
        self._files: dict[tuple[str, frozenset[str]], list[Problem]] = defaultdict(list)
        self._seconds: dict[Problem, float] = {}
        self._rivals: dict[Problem, Run] = {}
        self._has_failed = False

    def record(self, name: str, trial: Trial) -> None:
        instance = trial.instance
        if self._program not in trial.specs or not self._program.reads_several(instance):
            return
        position = trial.specs.index(self._program)
        self._has_failed |= position in trial.judgement.to_shrink
        run, origin = trial.runs[position], self._file_of.get(name, _GENERATED)
        rivals = [
            other
            for spec, other in zip(trial.specs, trial.runs, strict=True)
            if not spec.is_program and not other.fault and other.interval == run.interval
        ]
        cases = self._files[origin, rules_of(instance)]
        if run.proved and rivals and (origin != _GENERATED or len(cases) < _MOST_KEPT):
            cases.append(instance)
            self._seconds[instance], self._rivals[instance] = run.wall, rivals[0]

    def outcomes(self) -> Iterator[Outcome]:
        """At most one: the first file on which the program fails."""
        for name, cases in () if self._has_failed else self._to_send():
            if outcome := self._failure(name, cases):
                yield replace(outcome, counterexamples=self._shrunk(outcome, cases).counterexamples)
                return

    def _to_send(self) -> Iterator[tuple[str, list[Problem]]]:
        """A given file goes as it is. Generated cases go there and back, for both orders."""
        for (origin, _), cases in self._files.items():
            if origin == _GENERATED and cases:
                bar = min(self._seconds[case] for case in cases) + _QUICK_SECONDS
                quick = [case for case in cases if self._seconds[case] < bar]
                chosen = Random(self._request.limits.seed).sample(
                    quick, min(len(quick), _MOST_SENT)
                )
                yield origin, [quick[0], quick[0]]
                yield origin, [*chosen, *reversed(chosen)]
            elif len(cases) > 1:
                yield origin, cases

    def _failure(self, name: str, cases: Sequence[Problem]) -> Outcome | None:
        texts = tuple(input_text(case, "judge") or "" for case in cases)
        usual = sum(self._seconds.get(case, _QUICK_SECONDS) for case in cases)
        limits = replace(self._request.limits, seconds=2 + 3 * usual)
        whole = execute(Solve(replace(self._program, earlier=texts[:-1]), cases[-1], limits))
        claims = [
            replace(whole, status="infeasible" if n is None else "optimal", value=n, bound=n)
            for n in whole.details.get("optima", ())
        ]
        for position, run in enumerate(claims) if claims else [(-1, whole)]:
            case, rival = cases[position], self._rival(cases[position])
            judgement = judge([run, rival], named=[0])
            if judgement.verdict == "agree":
                continue
            where = f", on case {position + 1}" if claims else ""
            reason = f"with {len(cases)} cases in one file{where}, {judgement.reason}"
            replay = Panel((self._program, _REFERENCE), self._request.limits).replay(
                cases[0], *cases[1:]
            )
            file = f"The file is:\n{''.join(texts)[:_MOST_SHOWN]}".rstrip()
            found = Counterexample(case, (run, rival), reason, file, replay, tuple(cases))
            blamed = (run.method,) if judgement.culprits else ()
            return Outcome(name, case, found.runs, judgement.verdict, reason, blamed, {}, (found,))
        return None

    def _rival(self, case: Problem) -> Run:
        if case not in self._rivals:
            self._rivals[case] = execute(Solve(_REFERENCE, case, self._request.limits))
        return self._rivals[case]

    def _shrunk(self, outcome: Outcome, cases: Sequence[Problem]) -> Outcome:
        deadline = time.monotonic() + self._request.shrink_seconds
        candidates = self._simpler(cases)
        while time.monotonic() < deadline and (simpler := next(candidates, None)):
            found = self._failure(outcome.name, simpler)
            if found and found.verdict == outcome.verdict:
                outcome, candidates = found, self._simpler(simpler)
        return outcome

    def _simpler(self, cases: Sequence[Problem]) -> Iterator[list[Problem]]:
        """Fewer cases; then one case made smaller."""
        yield from ([cases[i] for i in kept] for kept in thinnings(len(cases)) if len(kept) > 1)
        for i, case in enumerate(cases):
            for less in case.smaller(()):
                if complexity_of(less) < complexity_of(case) and self._program.reads_several(less):
                    yield [*cases[:i], less, *cases[i + 1 :]]
