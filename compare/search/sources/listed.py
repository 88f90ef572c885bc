"""Instances that were asked for one by one: given ones, a sweep, or so many random ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, product, repeat, takewhile
from typing import Any

from compare.methods.specs import Spec
from compare.search.sources.source import Source, Step, completing
from problems import Problem
from problems.boards.space import Space
from problems.files.instances import Case
from problems.variants import Variant

_BATCH = 32  # boards of a sweep
_DRAWS_AN_INSTANCE = 50  # to find one that a program can read


@dataclass(frozen=True)
class Given(Source):
    cases: Sequence[Case[Problem]]
    variant: Variant

    @property
    def count(self) -> int:
        return len(self.cases)

    def steps(self) -> Iterator[Step]:
        return iter([Step(case.name, self.variant.of(case.instance)) for case in self.cases])


@dataclass(frozen=True)
class Sweep(Source):
    problem: type[Problem]
    spaces: Sequence[Space]
    cells: int
    variant: Variant

    @property
    def count(self) -> int:
        return sum(space.exhaustive_count(cells) for cells, space in self._sets())

    def steps(self) -> Iterator[Step]:
        boards = (b for cells, space in self._sets() for b in space.exhaustive(self.problem, cells))
        steps = (Step(f"sweep-{i}", self.variant.of(b), "sweep") for i, b in enumerate(boards))
        return completing(steps, "; ".join(s.exhaustive_text(self.cells) for s in self.spaces))

    def batches(self) -> Iterator[list[Step]]:
        """They grow, so that the first answers come at once and slow methods show progress."""
        steps, sizes = self.steps(), chain(range(1, _BATCH), repeat(_BATCH))
        return takewhile(bool, (list(islice(steps, size)) for size in sizes))

    def conditions(self) -> list[str]:
        return [space.restriction for space in self.spaces if space.restriction]

    def _sets(self) -> Iterator[tuple[int, Space]]:
        return product(range(1, self.cells + 1), self.spaces)


def first_readable(cases: Iterator[Case[Any]], count: int, specs: Sequence[Spec]) -> list[Any]:
    """For a program, so many that its format can express, if there are such."""
    first = list(islice(cases, count))
    more = chain(first, islice(cases, _DRAWS_AN_INSTANCE * count))
    readable = list(islice((c for c in more if all(s.reads(c.instance) for s in specs)), count))
    return readable if len(readable) == count else first
