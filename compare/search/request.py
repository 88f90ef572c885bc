"""What a caller asks to have cross-checked, and the sources of instances that this comes to."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from compare.runs import Limits, positive
from compare.search.checking import SHRINK_SECONDS
from compare.search.sources.grids import Grids
from compare.search.sources.listed import Given, Sweep, first_readable
from compare.search.sources.samples import MOST_SAMPLES, Samples
from compare.search.sources.source import InTurn, Source
from compare.search.sources.spaces import spaces_for
from compare.search.tested import TestedMethod, words_of
from problems import InputError, Problem
from problems.arguments import integer
from problems.boards.board import Board
from problems.boards.rectangles import sides_of
from problems.files.instances import Case
from problems.generating import MAX_SWEEP_CELLS, random_cases
from problems.hooks import rules_of
from problems.limits import require_at_most
from problems.problem import name_of
from problems.variants import Variant

SEARCH_SECONDS = 30.0


@dataclass(frozen=True)
class Request:
    """With `search_seconds`, or no instances `given`, swept or `random`, it asks for a search."""

    problem: type[Problem]
    limits: Limits
    variant: Variant = field(default_factory=Variant)
    given: Sequence[Case[Problem]] = ()
    sweep: int | None = None  # cells
    random: int | None = None  # instances
    size: int | None = None
    family: str | None = None
    drawn: Any = None  # an iterator of cases to search, in place of the problem's generators
    everything: bool = False  # whether the whole catalogue joins in
    counts: bool = False
    shrink_seconds: float = SHRINK_SECONDS
    search_seconds: float | None = None
    jobs: int | None = None
    keep_witness: bool = True

    def __post_init__(self) -> None:
        if self.shrink_seconds != 0:
            positive(self.shrink_seconds, "a shrink time other than 0")
        if self.search_seconds is not None:
            positive(self.search_seconds, "the search time")
            if any(type(case.instance) is not self.problem for case in self.given):
                raise InputError("the samples of a search must all be of one class")
            if self.random or self.sweep is not None:
                raise InputError("--search-time is for a search, and not for --sweep or --random")
        if self.sweep is not None:
            cells = integer(self.sweep, "cells", least=1)
            require_at_most(cells, MAX_SWEEP_CELLS, "cells in a sweep")
            if not issubclass(self.problem, Board):
                raise InputError(f"{name_of(self.problem)} has no boards to sweep; give instances")
        if self.is_search and not (self.drawn or self.given):
            self._random_cases(self.family)  # which checks the size and the family

    @property
    def is_search(self) -> bool:
        is_listed = self.given or self.random or self.sweep is not None
        return self.search_seconds is not None or not is_listed

    @property
    def is_timed(self) -> bool:
        """Whether its report is a table of timings, and not a statement of coverage."""
        return not self.is_search and self.sweep is None

    def sources(
        self, methods: Sequence[TestedMethod], accepts: Callable[[Problem], bool]
    ) -> list[Source]:
        """`accepts` says whether the methods can make sense of an instance."""
        problem, variant = self.problem, self.variant.checked(self.problem)
        if self.is_search:
            first, *others = self._searches(methods, accepts)
            return [InTurn([first, *others]) if others else first]
        spaces = (
            spaces_for(problem, methods, variant, self.limits) if self.sweep or self.random else []
        )
        sources: list[Source] = [Given(self.given, self.variant)]
        if self.sweep:
            sources.append(Sweep(problem, spaces, self.sweep, variant))
        if self.random:
            cases = self._random_cases(self.family or (spaces[0].family if spaces else None))
            if spaces:
                cases = (replace(c, instance=spaces[0].fitted(c.instance)) for c in cases)
            specs = [method.spec for method in methods]
            sources.append(Given(first_readable(cases, self.random, specs), variant))
        return sources

    def _searches(
        self, methods: Sequence[TestedMethod], accepts: Callable[[Problem], bool]
    ) -> Iterator[Source]:
        """Boards are also searched from scratch, unless the samples are graphs or a strategy's."""
        problem, variant, seed = self.problem, self.variant.checked(self.problem), self.limits.seed
        is_board = issubclass(problem, Board)
        if self.drawn or not (self.given or is_board):
            cases = (case.under(variant) for case in self.drawn or self._random_cases(self.family))
            yield Samples(list(islice(cases, MOST_SAMPLES)), accepts, seed, cases)
            return
        kinds: dict[Hashable, list[Case[Problem]]] = {}
        for case in (case.under(variant) for case in self.given):
            kind = is_board and (words_of(case.instance), not sides_of(case.instance))
            kinds.setdefault(kind, []).append(case)
        yield from (Samples(cases, accepts, seed) for cases in kinds.values())
        boards = [cases[0].instance for cases in kinds.values() if sides_of(cases[0].instance)]
        if issubclass(problem, Board) and (boards or not self.given):
            spaces = spaces_for(problem, methods, variant, self.limits)
            rules = rules_of(boards[0]) if boards else frozenset(variant.rules)
            grids = Grids(
                problem, spaces, [], seed, Variant((), variant.options), family=self.family
            )
            yield grids.for_methods(methods, rules, self.size)

    def _random_cases(self, family: str | None) -> Any:
        side = self.problem.search_size if self.size is None else self.size
        seed = self.limits.seed
        return random_cases(self.problem, size=side, family=family, seed=seed, vary=True)
