"""One whole cross-check: given boards, a sweep or a search, and what it covered."""

import uuid
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, islice, repeat, takewhile

from compare import catalogue
from compare.methods.plugins.tracing import Lines
from compare.methods.specs import Catalogued, Command, MethodLike, Spec, listed
from compare.outcomes import Outcome
from compare.runs import Limits
from compare.search import strategies
from compare.search.boards import Boards
from compare.search.checking import SHRINK_SECONDS, CrossCheck
from compare.search.coverage import Coverage, coverage, statement
from compare.search.hunt import SEARCH_SECONDS, Hunt
from compare.search.narrowing import narrower_spaces
from compare.search.panel import Panel, Trial, assemble
from compare.search.sequence import Scope
from compare.search.subjects import Subject
from compare.workers.cores import usable_cores
from compare.workers.jobs import Load
from compare.workers.parallel import in_order
from compare.workers.pool import execute
from problems import Problem
from problems.arguments import integer
from problems.boards.rectangles import sides_of
from problems.files.instances import Case
from problems.hooks import families_of, space_of
from problems.variants import Variant

_BATCH = 32  # boards of a sweep


@dataclass(frozen=True)
class Settings:
    """With `everything`, the whole catalogue joins in. `jobs` None leaves the choice open."""

    limits: Limits
    everything: bool = False
    counts: bool = False
    shrink_seconds: float = SHRINK_SECONDS
    search_seconds: float = SEARCH_SECONDS
    jobs: int | None = None
    keep_witness: bool = True


class Examination:
    def __init__(self, boards: Boards, methods: Sequence[MethodLike], settings: Settings) -> None:
        self._boards, self._settings = boards, settings
        self._jobs = 1 if boards.is_timed else max(1, usable_cores() // settings.limits.workers)
        if settings.jobs is not None:
            self._jobs = min(integer(settings.jobs, "jobs", least=1), usable_cores())
        problems = dict.fromkeys([boards.problem, *(type(case.instance) for case in boards.given)])
        shrinking = settings.shrink_seconds if boards.strategy is None else 0
        keeps_kind = boards.family is not None
        self._checks = {
            p: CrossCheck(self._panel(p, methods), shrinking, keeps_kind) for p in problems
        }
        panel = self._checks[boards.problem].panel
        examined = panel.specs if settings.everything else panel.specs[: panel.named or None]
        self._subjects = [self._subject(spec) for spec in examined]
        if boards.is_search and any(
            subject.only_counts for subject in self._subjects[: panel.named]
        ):
            self._checks[boards.problem] = CrossCheck(
                replace(panel, counts=True), settings.shrink_seconds, keeps_kind
            )
        if boards.is_search or boards.sweep or boards.random:
            users = [subject for subject in self._subjects if subject.is_users]
            variant = boards.variant.checked(boards.problem)
            narrower = narrower_spaces(boards.problem, users, variant, settings.limits)
            self._boards = replace(boards, narrower=narrower)
        self._hunt: Hunt | None = None

    @property
    def count(self) -> int | None:
        return self._boards.count

    def outcomes(self) -> Generator[Outcome, None, None]:
        check = self._checks[self._boards.problem]
        if self._boards.is_search:
            scope, seconds = self._scope(), self._settings.search_seconds
            self._hunt = Hunt(check, self._subjects, scope, seconds, self._jobs)
            return self._hunt.outcomes()
        if self._boards.strategy is not None:
            return self._drawn(check)
        return self._listed(self._boards.cases(check.panel))

    def notes(self) -> list[str]:
        return [note for check in self._checks.values() for note in check.notes()]

    def coverage(self) -> list[Coverage]:
        return [coverage(subject, self._boards.problem) for subject in self._subjects]

    def never_answered(self) -> list[str]:
        """The named methods with no confirmed answer in a search."""
        named = self._subjects[: self._checks[self._boards.problem].panel.named]
        return [subject.spec.label for subject in named if self._hunt and not subject.boards]

    def statement(self) -> list[str]:
        if self._boards.is_timed:
            return []
        limits = self._settings.limits
        seconds = self._hunt.seconds_a_board if self._hunt else limits.seconds
        lines: list[str] = []
        for subject in self._subjects:
            is_brief = self._settings.everything and not subject.is_users
            lines += islice(
                statement(subject, self._boards.problem, seconds), 1 if is_brief else None
            )
        return [*lines, *self._conditions()]

    def _conditions(self) -> Iterator[str]:
        boards, variant = self._boards, self._boards.variant
        given = [
            *sorted(variant.rules),
            *(
                f"{key}={'+'.join(map(str, listed(value)))}"
                for key, value in variant.options.items()
            ),
        ]
        if self._hunt:
            given += [f"sides up to {boards.size}"] * bool(boards.size)
            given += [f"the family {boards.family}"] * bool(boards.family)
        given += dict.fromkeys(space.restriction for space in boards.narrower)
        if given:
            yield f"Every board had: {', '.join(given)}."
        if boards.strategy is not None:
            yield f"Drawn by a Hypothesis strategy from seed {self._settings.limits.seed}."
        if self._hunt:
            graphs = any(subject.saw_graphs for subject in self._subjects)
            kind = "; no graphs" * ("graph" in families_of(boards.problem) and not graphs)
            seed = self._settings.limits.seed
            yield f"Searched for {self._hunt.spent:.0f} s from seed {seed}{kind}."

    def _panel(self, problem: type[Problem], methods: Sequence[MethodLike]) -> Panel:
        settings, boards = self._settings, self._boards
        panel = assemble(
            problem,
            methods,
            settings.limits,
            everything=settings.everything,
            counts=settings.counts,
        )
        sides = catalogue.references(problem) if boards.is_search else ()
        return replace(
            panel,
            keep_witness=settings.keep_witness or boards.is_search,  # to guide the shrinking
            standby=tuple(Catalogued(name=side) for side in sides),
            traced_as="" if boards.is_timed else uuid.uuid4().hex,
        )

    def _subject(self, spec: Spec) -> Subject:
        boards = self._boards
        declared = execute(Load(spec, None, Limits(seconds=1), boards.problem))
        subject = Subject(spec, declared, lines=None if boards.is_timed else Lines())
        if isinstance(spec, Command) and boards.is_search:
            subject.format = spec.drawn_format
        if subject.format == "judge":
            longest = self._longest_side()
            contest = space_of(boards.problem).contest_sides or range(1, longest + 1)
            longest = boards.size or min(contest[-1], longest)
            subject.sides = range(min(contest[0], longest), longest + 1)
        return subject

    def _longest_side(self) -> int:
        problem = self._boards.problem
        return self._boards.size or space_of(problem).longest_side or problem.search_size

    def _scope(self) -> Scope:
        problem, variant = self._boards.problem, self._boards.variant.checked(self._boards.problem)
        users = [s for s in self._subjects if s.is_users] or self._subjects
        plain = not (variant.options or self._boards.family)
        variants = dict.fromkeys(
            words for s in users for words in s.variants(problem, frozenset(variant.rules), plain)
        )
        longest = max(s.sides[-1] if s.sides else self._longest_side() for s in users)

        def admits(board: Problem) -> bool:
            fits = max(sides_of(board), default=0) <= longest
            return fits and any(subject.spec.reads(board) for subject in users)

        options = Variant((), variant.options)
        family, narrower = self._boards.family, self._boards.narrower
        return Scope(problem, list(variants), options, longest, family, admits, narrower)

    def _drawn(self, check: CrossCheck) -> Generator[Outcome, None, None]:
        strategy = self._boards.strategy.map(self._boards.variant.of)
        seconds = self._settings.search_seconds, self._settings.shrink_seconds
        for number, trial in enumerate(strategies.trials(strategy, check.panel, *seconds), start=1):
            self._record(trial)
            yield check.outcome(f"#{number}", trial)

    def _record(self, trial: Trial) -> set[Subject]:
        """Returns the methods whose answer nothing settled."""
        unsettled = set()
        for subject, run in zip(self._subjects, trial.runs, strict=False):
            subject.record(trial.instance, run, settled := trial.settles(subject.spec))
            if not (settled or run.status == "skipped"):
                unsettled.add(subject)
        return unsettled

    def _listed(self, cases: Iterator[Case[Problem]]) -> Generator[Outcome, None, None]:
        def tried(batch: list[Case[Problem]]) -> list[tuple[Case[Problem], Trial]]:
            boards = [case.instance for case in batch]
            panel = self._checks[type(boards[0])].panel
            trials = panel.try_on_all(boards) if boards[1:] else [panel.try_on(boards[0])]
            return list(zip(batch, trials, strict=True))

        # Batches grow, so that the first answers come at once and slow methods show progress.
        sizes = (
            repeat(1)
            if self._boards.given or self._boards.random
            else chain(range(1, _BATCH), repeat(_BATCH))
        )
        batches = takewhile(bool, (list(islice(cases, size)) for size in sizes))
        unsettled: set[Subject] = set()
        with closing(in_order(tried, batches, self._jobs, ahead=2)) as results:
            for case, trial in chain.from_iterable(results):
                unsettled |= self._record(trial)
                yield self._checks[type(trial.instance)].outcome(case.name, trial)
        if cells := self._boards.sweep:
            text = "; ".join(space.exhaustive_text(cells) for space in self._boards.spaces)
            for subject in {s for s in self._subjects if s.boards} - unsettled:
                subject.exhausted["sweep"] = text
