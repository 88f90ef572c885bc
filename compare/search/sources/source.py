"""What the loop asks of a source of instances."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Any, ClassVar, NamedTuple

from problems import Problem
from problems.schema import Schema


class Cost(NamedTuple):
    """A method that fell behind on an instance is spared those that cost as much in every way."""

    size: int
    width: int = 0
    forcing: bool = False  # so built that propagation solves it at any size
    tiny: bool = False  # so small that no method is merely slow on it


@dataclass(frozen=True)
class Step:
    """An instance to solve or, with `witnesses`, to probe models on; if they are (), with its
    optimum.

    One without a `cost` was asked for: it gets the whole time limit, and is never left out.
    `completes` is set on the last step of an exhaustive set in its `lane`, and describes that set.
    """

    name: str
    instance: Problem
    lane: str = ""
    cost: Cost | None = None
    witnesses: Sequence[Any] | None = None
    completes: str | None = None
    is_opening: bool = False  # tried by every search, however short


class Source(ABC):
    is_search: ClassVar[bool] = False  # its steps have costs, and it ends when the time is up

    @abstractmethod
    def steps(self) -> Iterator[Step]:
        """In an order that depends on the seed, and not on the clock."""

    def batches(self) -> Iterator[list[Step]]:
        """The steps that go to a worker together."""
        return ([step] for step in self.steps())

    @property
    def count(self) -> int | None:
        return None

    @property
    def schema(self) -> Schema | None:
        """That of all its instances, if it knows more than a failing one would tell."""
        return None

    def conditions(self) -> list[str]:
        """What all its instances have, for the statement of coverage."""
        return []


def completing(steps: Iterable[Step], text: str) -> Iterator[Step]:
    for step, following in pairwise(chain(steps, [None])):
        assert step is not None
        yield step if following else replace(step, completes=text)
