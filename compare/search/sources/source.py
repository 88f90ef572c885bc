"""What the loop asks of a source of instances."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise, zip_longest
from typing import Any, ClassVar, NamedTuple

from compare.search.panel import Panel, Trial
from formulations.analysis.probing import Probed
from problems import Problem
from problems.schema.neighbours import Neighbours


class Cost(NamedTuple):
    """A method that fell behind on an instance is spared those that cost as much in every way."""

    size: int
    width: int = 0
    forcing: bool = False  # so built that propagation solves it at any size
    inflated: bool = False  # with far larger numbers than its samples, which may slow a method
    tiny: bool = False  # so small that no method is merely slow on it
    things: int | None = None  # the instance's default size, where a schema is at hand to tell it


class Probe(NamedTuple):
    """Asking a model about single solutions. `function` is called as in an `Inspect` job."""

    function: Callable[..., Probed]
    arguments: Callable[[Panel], tuple[Any, ...]]
    step_for: Callable[[int, Any], "Step | None"]  # from a lead's number and its data
    is_rationed: bool = False  # to a share of the time, where methods can refute each other


@dataclass(frozen=True)
class Step:
    """An instance to solve, or to probe models on.

    One without a `cost` was asked for: it gets the whole time limit, and is never left out.
    `completes` is set on the last step of an exhaustive set in its `lane`, and describes that set.
    """

    name: str
    instance: Problem
    lane: str = ""
    cost: Cost | None = None
    probe: Probe | None = None
    completes: str | None = None
    is_given: bool = False  # by the user, so valid whatever it is like
    is_opening: bool = False  # tried by every search, however short
    hints: Sequence[Any] = ()  # witnesses of like instances, which may be valid here too
    learn: Callable[[Trial], None] | None = None  # is told how it went, unless a method failed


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
    def neighbours(self) -> Neighbours | None:
        """What it knows of valid instances, if it makes up some that may not be."""
        return None

    def ranges(self) -> dict[str, list[Any]]:
        """The least and the greatest of each length and number, on the instances that agreed."""
        return {}

    def conditions(self) -> list[str]:
        """What all its instances have, for the statement of coverage."""
        return []


@dataclass(frozen=True)
class InTurn(Source):
    """Several searches, a step of each at a time."""

    is_search = True

    sources: Sequence[Source]

    def steps(self) -> Iterator[Step]:
        rounds = zip_longest(*(source.steps() for source in self.sources))
        return filter(None, chain.from_iterable(rounds))


def completing(steps: Iterable[Step], text: str) -> Iterator[Step]:
    for step, following in pairwise(chain(steps, [None])):
        assert step is not None
        yield step if following else replace(step, completes=text)
