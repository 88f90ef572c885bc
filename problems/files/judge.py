"""How a problem's answers are written as text, by contest judges and by programs."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from problems.errors import InputError
from problems.files.cells import coordinates, numbers, whole_number
from problems.files.source import Source


@dataclass(frozen=True)
class Judge:
    """An answer is one number. `cases_repeat` if a judge file may hold several instances."""

    no_solution: int = -1
    cases_repeat: bool = False

    def answer_shape(self, instance: Any) -> str:
        return f"one number: the optimum, or {self.no_solution} if there is no solution"

    def lines(self, value: int | None, witness: Any, format: str) -> Iterable[str] | None:
        """An optimal answer to a file of this format; None if that takes a missing witness."""
        if format != "pace":
            return [str(value)]
        return None if witness is None else map(str, [value, *witness])

    def claim(self, instance: Any, output: str) -> Any:
        """What a program's output claims: an optimum, a witness, or None for no solution."""
        words = output.split()
        if len(words) != 1:
            raise InputError("it is not one number")
        number = whole_number(words[0])
        if number == -1 != self.no_solution:
            raise InputError(f"this judge writes no solution as {self.no_solution}, not -1")
        return None if number == self.no_solution else number

    def witness(self, instance: Any, source: Source) -> Any:
        """A witness from a text file; JSON is read elsewhere."""
        raise InputError("a witness of this problem is given as JSON")


class NodesJudge(Judge):
    def witness(self, instance: Any, source: Source) -> list[Any]:
        """On a grid, a `row column` a line, from 1. On a graph, a count and then the nodes."""
        if instance.shape:
            return [coordinates(source, line, max(instance.shape)) for line in source.lines]
        by_name = {str(node): node for node in instance.nodes}
        if len(by_name) < instance.size:
            raise InputError("two nodes are written alike; give the witness as JSON")
        lines = [
            line for line in source.lines if line.text.strip() in by_name or line.text[0] != "c"
        ]
        if not lines or numbers(source, lines[0], 1, "the number of nodes") != [len(lines) - 1]:
            raise InputError("the first line must give the number of nodes that follow")
        return [by_name.get(line.text.strip(), line.text.strip()) for line in lines[1:]]
