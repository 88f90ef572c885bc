"""A model's source, with a role beside each line that adds constraints."""

import ast
import linecache
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from itertools import groupby
from pathlib import Path
from typing import Any

from formulations.analysis.roles import Role
from formulations.analysis.traced import Line
from problems import Problem
from problems.boards.board import Board
from problems.drawing.text import printable
from problems.files.instances import file_text
from problems.hooks import expression_of, rules_of

_ADDS = r"(?:\.(?:[Aa]dd(?!_?[HhDd])|append|extend)| \+=)"  # after a model's name
_MODEL_NAME = re.compile(rf"(\w+)(?:{_ADDS}|\.[Nn]ew)|add_\w+\(([\w.]+),")
_COLOURS = {"needed": "green", "implied": "royalblue", "prunes": "darkorange", "wrong": "red"}


@dataclass(frozen=True)
class Row:
    file: str
    line: int
    role: Role
    evidence: str

    def __getitem__(self, key: str) -> Any:
        """As in the JSON."""
        return vars(self)[key]


@dataclass(frozen=True, repr=False)
class Explanation(Sequence[Row]):
    """Its rows, in the order of the source. `print` shows it as the command does."""

    rows: tuple[Row, ...]
    notes: tuple[str, ...] = ()
    failure: int = 0  # the exit status of a check that failed, whether or not a line is to blame

    def __getitem__(self, index: Any) -> Any:
        return self.rows[index]

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def exit_status(self) -> int:
        roles = {row.role for row in self.rows}
        return 1 if "wrong" in roles else self.failure or (3 if roles <= {"unknown"} else 0)

    def __str__(self) -> str:
        return printable("\n".join(text for text, _ in self._lines()))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        lines = (
            f'<span style="color: {_COLOURS.get(role, "inherit")}">{escape(printable(text))}</span>'
            for text, role in self._lines()
        )
        return "<pre>" + "\n".join(lines).replace("$", "&#36;") + "</pre>"

    def _lines(self) -> Iterator[tuple[str, str]]:
        for file, each in groupby(self.rows, lambda row: row.file):
            rows = {row.line: row for row in each}
            yield Path(file).name, ""
            for number in context(file, rows):
                role = rows[number].role if number in rows else ""
                yield f"{role:>8} {number:>4}  {linecache.getline(file, number)}".rstrip(), role
            yield "", ""
            for row in rows.values():
                yield f"Line {row.line}, {row.role}: {row.evidence}".replace("\n", "\n  "), row.role
            yield "", ""
        yield from ((note, "") for note in self.notes)


def named(lines: Collection[Line], beside: Line) -> str:
    """As in `lines 3, 4 and 9 of other.py`."""
    *first, last = (
        str(number) if file == beside[0] else f"{number} of {Path(file).name}"
        for file, number in sorted(lines)
    )
    return f"lines {', '.join(first)} and {last}" if first else f"line {last}"


def implication(line: Line, implying: Mapping[Line, set[Line] | None]) -> str:
    """`implying` has the lines that imply each implied one, or None if the time was too short."""
    if (others := implying.get(line)) is None:
        return "by the other lines; the time was too short to say which"
    if not others:
        return "even by itself it was not seen to rule out a witness; it may only tie down helpers"
    text = f"by {named(others, line)}"
    if mutual := {other for other in others if line in (implying.get(other) or ())}:
        return f"{text}; it and {named(mutual, line)} imply each other, so do not delete both"
    if weak := others & implying.keys():
        return f"{text}; explain again before you delete {named(weak, line)} too"
    return text


def context(file: str, lines: Collection[int]) -> list[int]:
    """The lines of each top-level statement, such as a function, that holds one of these."""
    shown = set(lines)
    with suppress(SyntaxError):
        for node in ast.parse("".join(linecache.getlines(file))).body:
            if not shown.isdisjoint(span := range(node.lineno, (node.end_lineno or 0) + 1)):
                shown.update(span)
    return sorted(shown)


def never_ran(seen: Collection[Line], idle: Mapping[str, Collection[int]]) -> Iterator[Line]:
    """Near the `seen` lines, those that would add to the model, or are `idle` and mention it.

    Its names are taken from the seen lines. `idle` is by the name of a file.
    """
    found = (_MODEL_NAME.findall(linecache.getline(*line))[-1:] for line in seen)
    names = "|".join({"model", "formula", *(a or b for each in found for a, b in each)})
    for file in {file for file, _ in seen}:
        for number in context(file, [number for each, number in seen if each == file]):
            use = r"\b" if number in idle.get(Path(file).name, ()) else _ADDS
            if re.search(rf"^[^#]*\b({names}){use}(?!.*weight)", linecache.getline(file, number)):
                yield file, number


def written(instance: Problem) -> str:
    if not isinstance(instance, Board):
        return expression_of(instance)
    rules = "".join(f", {rule}" for rule in sorted(rules_of(instance)))
    return f"this board{rules}:\n{file_text(instance)[0].strip()}"
