"""Where to look for a counterexample: what a built-in problem tells the search about its boards."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

from problems.boards.rectangles import shapes
from problems.errors import counted

Vary = Callable[[Any], Any]  # gives a plain board the rules and features that are being tried


class Generator(NamedTuple):
    """`draw(cls, rng, rows, columns, vary)` gives a board, or None if it has none of that shape.

    A `forcing` board is built round one solution, and propagation solves it at any size. `share`
    is its part of the search's time.
    """

    name: str
    draw: Callable[[Any, Random, int, int, Vary], Any]
    forcing: bool = False
    share: float = 1.0


class Space(ABC):
    empty_name = "empty rectangle"
    contest_sides = range(1, 10)  # those that a contest program must take
    # A narrower space is for methods that decline the problem's usual boards.
    narrower: Sequence["Space"] = ()
    restriction = ""  # what all boards of a narrower space have
    family: str | None = None  # the one that its random boards come from

    def example(self, problem: Any) -> Any:
        """A tiny board. A method that declines it is not searched in this space."""
        return None

    def holds(self, board: Any) -> bool:
        return True

    def fitted(self, board: Any) -> Any:
        """A board of any family, without what a method that needs this space declines."""
        return board

    @abstractmethod
    def generators(self, problem: Any) -> Sequence[Generator]: ...

    def exhaustive(self, problem: Any, cells: int) -> Iterator[Any]:
        """The boards of a sweep that have just so many cells."""
        return problem.all_of_size(cells)

    def exhaustive_count(self, cells: int) -> int:
        return len(shapes(cells)) * 2**cells

    def exhaustive_text(self, cells: int) -> str:
        return f"every board of up to {counted(cells, 'cell')}"

    def empty(self, problem: Any, rows: int, columns: int) -> Any:
        """The plainest board of a shape, where conjectured bounds and symmetry breaks fail."""
        return problem.from_grid(rows, columns)

    def with_features(self, board: Any, features: frozenset[str], rng: Random) -> Any:
        return board

    def with_solutions(
        self, problem: Any, rng: Random, rows: int, columns: int, vary: Vary
    ) -> tuple[Any, Sequence[Any]] | None:
        """A board with awkward solutions that it does not force, to ask a model about."""
        return None

    def towards_forcing(self, board: Any, witness: Any) -> Iterator[tuple[Any, Any]]:
        """Boards on which the witness, valid or not, has fewer rivals; the boldest step first."""
        return iter(())


def usual(names: Sequence[str], name: str = "random", share: float = 1.0) -> Generator:
    """A generator that draws from some of the problem's families."""

    def draw(problem: Any, rng: Random, rows: int, columns: int, vary: Vary) -> Any:
        return vary(problem.families[rng.choice(names)](problem, rng, rows, columns))

    return Generator(name, draw, share=share)
