"""What `solvetwice check` prints, while it runs and at its end."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import product
from pathlib import Path

from rich.text import Text

from compare.api import run_check
from compare.catalogue.tour import Stop, stops
from compare.display.tables import counterexample_lines, outcome_lines, print_lines
from compare.display.terminal import console, note, progress, show, show_json
from compare.methods.specs import listed, parse
from compare.outcomes import Counterexample, Outcome
from compare.output import Output
from compare.reports import Report
from compare.runs import Limits
from compare.search.request import SEARCH_SECONDS, Request
from compare.workers.cores import usable_cores
from compare.workers.jobs import Unfinished, WarmUp
from compare.workers.parallel import in_order
from compare.workers.pool import execute
from problems import InputError
from problems.hooks import rules_of
from problems.problem import name_of

_LIMIT_FLAGS = {"seconds": "time-limit", "memory_mb": "memory-limit"}  # others are named alike


@dataclass
class Presenter:
    problem: str
    methods: Sequence[str]
    request: Request
    folder: Path | None = None  # for counterexamples
    json: bool = False
    verbose: bool = False
    output: Output = field(default_factory=Output)
    _shown: dict[str, Counterexample] = field(default_factory=dict)  # by method

    def observe(self, outcomes: Iterator[Outcome], total: int | None) -> Iterator[Outcome]:
        for outcome in progress(outcomes, total, "checking"):
            if self.json:
                show_json(outcome.to_json(streamed=True))
            elif not self.request.is_timed:
                self._show_at_once(outcome)
            is_plain = outcome.verdict == "agree" and not outcome.skipped
            # A sweep may be too large to keep.
            if self.request.is_timed or self.verbose or not is_plain:
                yield outcome.without_witnesses()

    def conclude(self, report: Report) -> None:
        if self.json:
            saved = map(self._advice, report.counterexamples if self.folder else ())
            lines = [*saved, *report.notes, *report.statement]
        else:
            report.show(console(), self.verbose, self._advice, list(self._shown.values()))
            lines = []
        if self.request.is_search and report.verdict == "agree":
            lines.append(f"To go further: {self._further()}")
        for line in lines:
            (note if self.json else show)(line)

    def _show_at_once(self, outcome: Outcome) -> None:
        for found in outcome.counterexamples:
            if found.runs[0].method not in self._shown:
                self._shown[found.runs[0].method] = found
                print_lines(console(), counterexample_lines(console(), found))
                show(self._advice(found) + "\n")

    def _advice(self, found: Counterexample) -> str:
        """Write the instance under a name that only this content has, and say how to rerun it."""
        try:
            text, suffix = found.file
        except InputError as error:
            return f"It is not saved: {error}. To replay it in Python:\n  {found.replay}"
        digest = sha256(text.encode()).hexdigest()[:6]
        path = Path(self.folder or "", f"counterexample-{name_of(found.instance)}-{digest}{suffix}")
        try:
            self.output.write({path: text})
        except InputError as error:
            return f"Could not save it: {error}. The file would be:\n{text}"
        rules = [f"--rule={rule}" for rule in sorted(rules_of(found.instance))]
        return f"Saved as {path}. To reproduce:\n  {self._command([str(path)], rules)}"

    def _further(self) -> str:
        request, variant = self.request, self.request.variant
        flags = [f"--rule={rule}" for rule in sorted(variant.rules)]
        for key, values in variant.options.items():
            flags += [f"--option={key}={each}" for each in listed(values)]
        drawn = {"family": request.family, "size": request.size}
        flags += [f"--{key}={value}" for key, value in drawn.items() if value]
        flags += [f"--search-time={10 * (request.search_seconds or SEARCH_SECONDS):g}"]
        return self._command(list(dict.fromkeys(case.file for case in request.given)), flags)

    def _command(self, files: list[str], more: list[str]) -> str:
        request, usual = self.request, vars(Limits())
        flags = [f"--method={name}" for name in self.methods]
        switches = {"--all": request.everything, "--count": request.counts}
        flags += [flag for flag, is_on in switches.items() if is_on]
        limits = {key: value for key, value in vars(request.limits).items() if value != usual[key]}
        flags += [f"--{_LIMIT_FLAGS.get(key, key)}={value:.12g}" for key, value in limits.items()]
        words = [f"./{each}" if each.startswith("-") else each for each in [self.problem, *files]]
        return shlex.join(["solvetwice", "check", *words, *flags, *more])


def tour(limits: Limits, json: bool, keep_witness: bool) -> int:
    everything: list[Outcome] = []
    route = stops()
    _compile(route, limits)
    for stop in route:
        request = Request(
            type(stop.cases[0].instance), limits, given=stop.cases, keep_witness=keep_witness
        )
        presenter = Presenter(name_of(request.problem), stop.methods, request, json=json)
        report = run_check(request, stop.methods, presenter.observe)
        everything += report.outcomes
        if json:
            continue
        print_lines(console(), [Text(stop.title, "bold cyan")])
        if report.verdict == "agree":
            print_lines(console(), outcome_lines(console(), report.outcomes, every_board=True))
        else:
            report.show(console())
        show()
    report = Report(tuple(everything))
    if not json:
        show(report.summary)
        show("Next: `solvetwice audit` shows where the three published programs go wrong.")
    return report.exit_status


def _compile(stops: Sequence[Stop], limits: Limits) -> None:
    """On all cores, and before anything is timed."""

    def warm_up(stop: Stop) -> None:
        for case, method in product(stop.cases, stop.methods):
            with suppress(Unfinished):  # the run itself will say so
                execute(WarmUp(parse(method), case.instance, limits))

    warming = in_order(warm_up, stops, usable_cores(), len(stops))
    list(progress(warming, len(stops), "compiling"))
