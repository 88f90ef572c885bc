"""What a caller asks to have cross-checked, and the sources of instances that this comes to."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from compare.runs import Limits
from compare.search.checking import SHRINK_SECONDS
from compare.search.sources.drawn import Drawn
from compare.search.sources.grids import Grids
from compare.search.sources.listed import Given, Sweep, first_readable
from compare.search.sources.source import Source
from compare.search.sources.spaces import spaces_for
from compare.search.tested import TestedMethod
from problems import InputError, Problem
from problems.arguments import integer
from problems.boards.board import Board
from problems.files.instances import Case
from problems.generating import MAX_SWEEP_CELLS, random_cases
from problems.limits import require_at_most
from problems.problem import name_of
from problems.variants import Variant

SEARCH_SECONDS = 30.0


@dataclass(frozen=True)
class Request:
    """With no instances `given`, swept or `random`, it asks for a search."""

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
    search_seconds: float = SEARCH_SECONDS
    jobs: int | None = None
    keep_witness: bool = True

    def __post_init__(self) -> None:
        if self.sweep is not None:
            cells = integer(self.sweep, "cells", least=1)
            require_at_most(cells, MAX_SWEEP_CELLS, "cells in a sweep")
            if not issubclass(self.problem, Board):
                raise InputError(f"{name_of(self.problem)} has no boards to sweep; give instances")
        if self.is_search and self.drawn is None:
            self._random_cases(self.family)  # which checks the size and the family

    @property
    def is_search(self) -> bool:
        return not (self.given or self.random) and self.sweep is None

    @property
    def is_timed(self) -> bool:
        """Whether its report is a table of timings, and not a statement of coverage."""
        return not self.is_search and self.sweep is None

    def sources(self, methods: Sequence[TestedMethod]) -> list[Source]:
        problem, variant = self.problem, self.variant.checked(self.problem)
        is_generated = self.drawn is None and (self.is_search or self.sweep or self.random)
        spaces = spaces_for(problem, methods, variant, self.limits) if is_generated else []
        if self.is_search and issubclass(problem, Board) and self.drawn is None:
            options = Variant((), variant.options)
            grids = Grids(problem, spaces, [], self.limits.seed, options, family=self.family)
            return [grids.for_methods(methods, frozenset(variant.rules), self.size)]
        if self.is_search:
            cases = self.drawn or self._random_cases(self.family)
            return [Drawn(case.under(variant) for case in cases)]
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

    def _random_cases(self, family: str | None) -> Any:
        side = self.problem.search_size if self.size is None else self.size
        seed = self.limits.seed
        return random_cases(self.problem, size=side, family=family, seed=seed, vary=True)
