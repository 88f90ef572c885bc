"""The boards that a caller asks for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, product
from typing import Any

from compare.search.panel import Panel
from problems import InputError, Problem
from problems.arguments import integer
from problems.boards.space import Space
from problems.files.instances import Case
from problems.generating import MAX_SWEEP_CELLS, random_cases
from problems.hooks import space_of
from problems.limits import require_at_most
from problems.problem import name_of
from problems.variants import Variant

_DRAWS_A_BOARD = 50  # to find one that a program can read


@dataclass(frozen=True)
class Boards:
    """With none `given`, swept, `random` or drawn by a `strategy`, it is a search."""

    problem: type[Problem]
    variant: Variant = field(default_factory=Variant)
    given: Sequence[Case[Problem]] = ()
    sweep: int | None = None  # cells
    random: int | None = None  # boards
    size: int | None = None
    family: str | None = None
    strategy: Any = None  # of Hypothesis, which then draws all the boards
    narrower: Sequence[Space] = ()  # the spaces to draw from, in place of the problem's own

    def __post_init__(self) -> None:
        if self.sweep is not None:
            require_at_most(
                integer(self.sweep, "cells", least=1), MAX_SWEEP_CELLS, "cells in a sweep"
            )
            sizes = range(1, self.sweep + 1)
            if not any(any(space_of(self.problem).exhaustive(self.problem, n)) for n in sizes):
                raise InputError(f"{name_of(self.problem)} has no boards to sweep; give instances")
        if self.is_search:  # whose arguments are those of a generator
            random_cases(
                self.problem, size=1 if self.size is None else self.size, family=self.family
            )

    @property
    def spaces(self) -> Sequence[Space]:
        return self.narrower or [space_of(self.problem)]

    @property
    def is_search(self) -> bool:
        return not (self.given or self.random) and self.sweep is None and self.strategy is None

    @property
    def is_timed(self) -> bool:
        """Whether its report is a table of timings, and not a statement of coverage."""
        return bool(self.given or self.random) and self.sweep is None

    @property
    def count(self) -> int | None:
        swept = [space.exhaustive_count(cells) for cells, space in self._swept()]
        if self.is_search or self.strategy is not None or None in swept:
            return None
        return len(self.given) + sum(filter(None, swept)) + (self.random or 0)

    def cases(self, panel: Panel) -> Iterator[Case[Problem]]:
        swept = (b for cells, space in self._swept() for b in space.exhaustive(self.problem, cells))
        numbered = (Case(f"sweep-{i}", board) for i, board in enumerate(swept))
        given = [case.under(self.variant) for case in self.given]
        drawn = self._drawn(panel, self.random) if self.random else ()
        return chain(given, (case.under(self.variant) for case in chain(numbered, drawn)))

    def _swept(self) -> Iterator[tuple[int, Space]]:
        return product(range(1, (self.sweep or 0) + 1), self.spaces)

    def _drawn(self, panel: Panel, count: int) -> Iterable[Case[Problem]]:
        """For a program, boards that its format can express, if there are such."""
        side = self.problem.search_size if self.size is None else self.size
        seed, space = panel.limits.seed, self.spaces[0]
        family = self.family or space.family
        drawn = random_cases(self.problem, size=side, family=family, seed=seed, vary=True)
        endless = (replace(case, instance=space.fitted(case.instance)) for case in drawn)
        first = list(islice(endless, count))
        if not any(spec.is_program for spec in panel.specs):
            return first
        more = chain(first, islice(endless, _DRAWS_A_BOARD * count))
        for_all = (case for case in more if all(spec.reads(case.instance) for spec in panel.specs))
        readable = list(islice(for_all, count))
        return readable if len(readable) == count else first
