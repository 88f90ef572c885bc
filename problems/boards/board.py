"""What the three built-in problems have beyond `Problem`."""

from abc import abstractmethod
from collections.abc import Iterator
from itertools import combinations, product
from typing import Any, ClassVar

from problems.boards.rectangles import shapes
from problems.boards.space import Space
from problems.files.formats import Format
from problems.files.judge import Judge
from problems.problem import Problem


class Board(Problem):
    """An instance on a grid or a graph. Its `size` is its number of cells or nodes."""

    name: ClassVar[str]
    known_traits: ClassVar[tuple[str, ...]] = ()  # no method declares these; coverage tells of them
    usual_families: ClassVar[tuple[str, ...]] = ()
    search_space: ClassVar[Space]
    formats: ClassVar[tuple[Format, ...]] = ()  # besides JSON
    judge: ClassVar[Judge] = Judge()
    file_options: ClassVar[tuple[str, ...]] = ()  # the options that may name a file

    @property
    @abstractmethod
    def shape(self) -> tuple[int, int] | None:
        """(rows, columns) on a grid, otherwise None."""

    @property
    @abstractmethod
    def particulars(self) -> list[str]:
        """Phrases such as `3 holes`, by which a user can tell that a file was read rightly."""

    @property
    def traits(self) -> set[str]:
        return set()

    def normalise(self, witness: Any) -> Any:
        """The witness in its standard form, valid or not; raises InvalidWitness if it has none."""
        return witness

    @classmethod
    def all_of_size(cls: Any, cells: int) -> Iterator[Any]:
        """Every rectangle of this area with every set of marked cells, fewest marks first."""
        for marks, (rows, columns) in product(range(cells + 1), shapes(cells)):
            for marked in combinations(product(range(rows), range(columns)), marks):
                yield cls.from_grid(rows, columns, marked)

    def __repr__(self) -> str:
        extent = "{}x{}".format(*self.shape) if self.shape else f"{self.size}-node"
        words = ", ".join(sorted(self.rules | self.features))
        return f"<{extent} {self.name}{f' ({words})' if words else ''}>"
