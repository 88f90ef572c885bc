"""The rectangles that sweeps and shrinkers go through, and their symmetries."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, product

from problems.arguments import Cell

Kept = list[int]


def motions(rows: int, columns: int) -> Iterator[Callable[[Cell], Cell]]:
    """The maps of a rectangle onto itself, but for the identity: 3, or 7 on a square."""

    def move(transpose: bool, flip: bool, mirror: bool, cell: Cell) -> Cell:
        r, c = cell[::-1] if transpose else cell
        return rows - 1 - r if flip else r, columns - 1 - c if mirror else c

    transposes = (False, True) if rows == columns else (False,)
    for choice in islice(product(transposes, (False, True), (False, True)), 1, None):
        yield partial(move, *choice)


def shapes(cells: int) -> list[tuple[int, int]]:
    """Every (rows, columns) of this area, the squarest first."""
    found = [(rows, cells // rows) for rows in range(1, cells + 1) if cells % rows == 0]
    return sorted(found, key=sum)


def thinnings(length: int) -> Iterator[Kept]:
    """What is left of range(length) without one run of it, the longest runs first."""
    runs = {length >> shift for shift in range(1, length.bit_length())} | {3, 2, 1}
    for run in sorted((run for run in runs if run < length), reverse=True):
        starts = {*range(0, length - run, run if run > 3 else 1), length - run}
        for start in sorted(starts, reverse=True):
            yield [*range(start), *range(start + run, length)]


def crops(rows: int, columns: int) -> Iterator[tuple[Kept, Kept]]:
    """The rows and columns to keep: both at once (a square stays square), then each alone."""
    for kept_rows in thinnings(rows):
        dropped = rows - len(kept_rows)
        yield kept_rows, list(range(columns))
        for kept_columns in thinnings(columns):
            if columns - len(kept_columns) == dropped:
                yield kept_rows, kept_columns
    for kept_columns in thinnings(columns):
        yield list(range(rows)), kept_columns


def moved(cells: frozenset[Cell], kept_rows: Kept, kept_columns: Kept) -> list[Cell]:
    """Where the surviving cells stand after a crop."""
    row_at = {old: new for new, old in enumerate(kept_rows)}
    column_at = {old: new for new, old in enumerate(kept_columns)}
    return [(row_at[r], column_at[c]) for r, c in cells if r in row_at and c in column_at]


def sides_of(instance: object) -> tuple[int, ...]:
    """The rows and columns of a board; none for a graph, or for a user's own problem."""
    return (instance.shape or ()) if hasattr(instance, "search_space") else ()  # type: ignore[attr-defined]


def extent(instance: object) -> str:
    return "x".join(map(str, sides_of(instance)))
