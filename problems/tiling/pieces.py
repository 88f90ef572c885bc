"""Polyominoes: their names, their orientations and how often each is to be used."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from problems.arguments import Cell, cell, integer, sequence
from problems.boards.graph import Grid, take_component
from problems.errors import InputError, brief, unknown
from problems.limits import MAX_PIECE_CELLS, require_at_most

Shape = tuple[Cell, ...]  # sorted cells, whose least row and least column are 0

_DRAWINGS = {
    "O1": "x",
    "I2": "xx",
    "I3": "xxx",
    "L3": "x./xx",
    "I4": "xxxx",
    "L4": "x./x./xx",
    "O4": "xx/xx",
    "S4": ".xx/xx.",
    "T4": "xxx/.x.",
    "F5": ".xx/xx./.x.",
    "I5": "xxxxx",
    "L5": "x./x./x./xx",
    "N5": "xx../.xxx",
    "P5": "xx/xx/x.",
    "T5": "xxx/.x./.x.",
    "U5": "x.x/xxx",
    "V5": "x../x../xxx",
    "W5": "x../xx./.xx",
    "X5": ".x./xxx/.x.",
    "Y5": ".x../xxxx",
    "Z5": "xx./.x./.xx",
}
_SETS = {"dominoes": "2", "trominoes": "3", "tetrominoes": "4", "pentominoes": "5"}


@dataclass(frozen=True)
class Piece:
    """A polyomino, to be used exactly `uses` times, or freely if that is None."""

    cells: Shape
    uses: int | None = None

    def __post_init__(self) -> None:
        cells = {cell(item, "piece's cell") for item in sequence(self.cells, "a piece's cells")}
        require_at_most(len(cells), MAX_PIECE_CELLS, "cells in a piece")
        if not cells or not _is_connected(at_origin(cells)):
            raise InputError(f"a piece must be one connected shape, not {brief(sorted(cells))}")
        object.__setattr__(self, "cells", at_origin(cells))
        if self.uses is not None:
            object.__setattr__(self, "uses", integer(self.uses, "a piece's uses", least=0))


def at_origin(cells: Iterable[Cell]) -> Shape:
    ordered = sorted(cells)
    top, left = ordered[0][0], min(c for _, c in ordered)
    return tuple((r - top, c - left) for r, c in ordered)


def orientations(shape: Shape, rotations: bool, reflections: bool) -> tuple[Shape, ...]:
    """The distinct ways to lay a shape. Without rotations, the mirror is left to right."""
    found = {shape}
    if reflections:
        found.add(at_origin((r, -c) for r, c in shape))
    for _ in range(3 if rotations else 0):
        found |= {at_origin((c, -r) for r, c in each) for each in found}
    return tuple(sorted(found))


def gather(pieces: Any, rotations: bool, reflections: bool) -> tuple[Piece, ...]:
    """Pieces from names and Piece objects, with those that lie the same way merged."""
    merged: dict[tuple[Shape, ...], Piece] = {}
    for item in [pieces] if isinstance(pieces, str | Piece) else sequence(pieces, "the pieces"):
        for piece in [item] if isinstance(item, Piece) else _named(item):
            ways = orientations(piece.cells, rotations, reflections)
            twin = merged.get(ways)
            if twin is None:
                merged[ways] = piece
            elif twin.uses is not None and piece.uses is not None:
                merged[ways] = replace(twin, uses=twin.uses + piece.uses)
            elif twin.uses != piece.uses:
                raise InputError(f"the piece {piece.cells} is given both freely and with a count")
    if not merged:
        raise InputError("a tiling needs at least one piece")
    return tuple(merged.values())


def is_name(word: str) -> bool:
    return word.partition(":")[0] in _DRAWINGS | _SETS


def _named(word: Any) -> list[Piece]:
    """`pentominoes`, `L3` and the like; `:N` after the name asks for N of each."""
    if not isinstance(word, str):
        raise InputError(f"a piece is a name or a Piece, not {brief(word)}")
    name, colon, uses = word.partition(":")
    if not is_name(name):
        raise unknown("piece", name, [*_SETS, *_DRAWINGS])
    if colon and not (uses.isdecimal() and len(uses) < 12):
        raise InputError(f"expected a number of uses after the colon in {brief(word)}")
    names = [each for each in _DRAWINGS if each == name or each[1] == _SETS.get(name)]
    return [Piece(_drawn(_DRAWINGS[each]), int(uses) if colon else None) for each in names]


def _drawn(drawing: str) -> Shape:
    rows = enumerate(drawing.split("/"))
    return tuple((r, c) for r, row in rows for c, mark in enumerate(row) if mark == "x")


def _is_connected(shape: Shape) -> bool:
    grid = Grid(MAX_PIECE_CELLS, MAX_PIECE_CELLS)
    return len(take_component(shape[0], set(shape), grid.successors)) == len(shape)


L_TROMINO = gather("L3", rotations=True, reflections=True)
L_TROMINO_WAYS = (orientations(L_TROMINO[0].cells, rotations=True, reflections=True),)
