"""What stands above the first edge of an edge list: titles, a header or counts.

Nothing is decided by likelihood. A line that can be two of these things is for the user to name.
"""

import re
from typing import NamedTuple

from problems.files.cells import is_gap, is_number
from problems.files.graphs.columns import named_ends, standard_ends
from problems.files.graphs.rows import Row, cells_of, comments, marker
from problems.files.source import Source

_MOST_TITLES = 20
_SNAP_COUNTS = re.compile(r"#\s*nodes:\s*(\d{1,20})\W+edges:\s*(\d{1,20})", re.I)
_KONECT_COUNTS = re.compile(r"%\s*(\d{1,20})\s+(\d{1,20})\s+(\d{1,20})")
_MADE_UP_NAMES = re.compile(r"u v|V1 V2|(?i:(node|vertex)_?1 (node|vertex)_?2)")
_COUNT = re.compile(r"[0-9]{1,19}")


class Counts(NamedTuple):
    """`right` is the size of the second side of a bipartite graph."""

    nodes: int
    edges: int | None = None
    right: int = 0


class Layout(NamedTuple):
    """One reading of the top of a file, and the rows of edges that are left below it."""

    meaning: str
    rows: list[Row]
    header: list[str]
    counts: Counts | None = None


def layouts(source: Source, rows: list[Row], separator: str | None, more: int) -> list[Layout]:
    """The one possible layout, or two: that of `--header`, and that of `--no-header`.

    `more` plain numbered edges follow the rows.
    """
    wanted, stated = source.options.header, commented_counts(source)
    place = header_place(rows, separator)
    start = _titles(rows, separator) if place is None else place
    if start:
        source.remark(f"the title above line {rows[start].line} is skipped")
    first, below = rows[start], rows[start + 1 :]
    commented = commented_header(source, first, separator) if place is None else []
    as_data = Layout(f"line {first.line} is data", rows[start:], commented, stated)
    if wanted is None and (commented or first.had_dict or stated or marker(source)):
        wanted = place is not None or _must_be_header(first, below)
    if _are_counts(first) and not _has_pandas_names(first):
        as_header = _counted(first, below)
        is_possible = _counts_fit(as_header, more) or _is_cut_short(as_header, more)
        is_certain = is_possible and bool(first.cells[1:]) and not _is_like(first, as_header.rows)
    else:
        names = first.cells if first.cells[1:] else []
        as_header = Layout(f"line {first.line} is a header", below, names, stated)
        is_possible = place is not None or _may_be_header(source, first, below)
        is_certain = (place is not None and not recurs(first, below)) or _must_be_header(
            first, below
        )
        may_be_title = is_certain and len(names) == 2 and not named_ends(names) and below
        if (
            may_be_title
            and _are_counts(below[0])
            and _counts_fit(titled := _counted(below[0], below[1:]), more)
        ):
            as_data, is_certain = titled._replace(meaning=f"{titled.meaning} below a title"), False
    if wanted is not None:
        return [as_header if wanted and not commented else as_data]
    return (
        [as_header] if is_certain else [as_header, as_data] if is_possible and below else [as_data]
    )


def header_place(rows: list[Row], separator: str | None) -> int | None:
    """The place of a header such as `source,target`, which may stand below titles."""
    width = max((len(row.cells) for row in rows[-_MOST_TITLES:]), default=0)
    for place, row in enumerate(rows[:_MOST_TITLES]):
        ends = None if row.had_dict else standard_ends(row.cells)
        is_sentence = not separator and ends != (0, 1) and len(row.cells) not in (width, width - 1)
        if ends and not is_sentence and not any(map(is_number, row.cells)):
            return None if any(recurs(title, rows[place:]) for title in rows[:place]) else place
        if all(map(is_number, row.cells)):
            break
    return None


def commented_counts(source: Source) -> Counts | None:
    """The sizes that SNAP and KONECT state."""
    for text in comments(source):
        if snap := _SNAP_COUNTS.match(text):
            return Counts(int(snap[1]), int(snap[2]))
        if (kind := marker(source)) and (konect := _KONECT_COUNTS.fullmatch(text)):
            return Counts(int(konect[2]), int(konect[1]), int(konect[3]) if kind == "bip" else 0)
    return None


def commented_header(source: Source, first: Row, separator: str | None) -> list[str]:
    """As SNAP and numpy write one."""
    for text in comments(source)[-1:]:
        cells = cells_of(text.lstrip("#%/ "), separator)
        if standard_ends(cells) and len(cells) == len(first.cells):
            return cells
    return []


def _titles(rows: list[Row], separator: str | None) -> int:
    """How many rows at the top are words that can be neither an edge, a node nor a header."""
    width = max(len(row.cells) for row in rows[-1 - len(rows) // 2 :][1:] or rows)
    for place, row in enumerate(rows[: min(_MOST_TITLES, len(rows) - 1)]):
        below = rows[place + 1 :]
        if is_number(row.cells[0]) or not row.cells[0] or row.had_dict or recurs(row, below):
            return place
        is_above_header = not any(map(is_number, below[0].cells))
        if any(is_number(each.cells[0]) for each in below) and _are_numbered(below):
            is_title = len(row.cells) not in (max(2, width - 1), width) or is_above_header
        elif separator:
            is_title = not row.cells[1:] and (" " in row.cells[0] or len(below[0].cells) > 2)
            is_title = is_title and not any(
                " " in cell for each in below[1:] for cell in each.cells[:2]
            )
        else:
            is_title = len(row.cells) > max(2, width) and not all(map(is_number, row.cells[2:]))
        if not is_title:
            return place
    return min(_MOST_TITLES, len(rows) - 1)


def _are_numbered(rows: list[Row]) -> bool:
    """Whether the ends are numbers, below any lines of words."""
    start = next(i for i, row in enumerate(rows) if is_number(row.cells[0]))
    return start < _MOST_TITLES and _is_numeric(rows[start:], 0) and _is_numeric(rows[start:], 1)


def _is_numeric(rows: list[Row], column: int) -> bool:
    cells = {cell for row in rows for cell in row.cells[column : column + 1]}
    filled = [cell for cell in cells if cell and not is_gap(cell)]
    return bool(filled) and all(map(is_number, filled))


def recurs(row: Row, below: list[Row]) -> bool:
    """Whether a word of this row is a node further down."""
    words = {cell for cell in row.cells if cell and not is_number(cell)}
    others = (other for other in below if other.cells != row.cells)
    return bool(words) and any(not words.isdisjoint(other.cells) for other in others)


def _is_like(first: Row, below: list[Row]) -> bool:
    """Whether a row has the width of another, and numbers for ends if some other has."""
    if not any(len(row.cells) == len(first.cells) for row in below):
        return False
    return any(
        is_number(cell) == is_number(first.cells[0]) for row in below for cell in row.cells[:2]
    )


def _has_pandas_names(row: Row) -> bool:
    return row.cells == list(map(str, range(max(2, len(row.cells)))))


def _must_be_header(first: Row, below: list[Row]) -> bool:
    """Whether it has words where every other row has numbers, or pandas' numbers above words."""
    if first.cells[0] == "" and first.cells[2:]:  # above the labels of the rows
        return True
    if _has_pandas_names(first):
        return bool(below) and not any(is_number(cell) for row in below for cell in row.cells[:2])
    if any(map(is_number, first.cells)) or recurs(first, below) or first.had_dict:
        return False
    numeric = [_is_numeric(below, column) for column in range(min(len(first.cells), 100))]
    return any(numeric) if len(numeric) > 2 else all(numeric)


def _may_be_header(source: Source, first: Row, below: list[Row]) -> bool:
    """Words that name no node further down may, and so may the names that programs make up."""
    if _has_pandas_names(first):
        return source.is_table
    if _MADE_UP_NAMES.fullmatch(" ".join(first.cells[:2])):
        return True
    has_words = not is_number(first.cells[0]) and not any(map(is_number, first.cells[2:]))
    return has_words and not recurs(first, below)


def _are_counts(row: Row) -> bool:
    """`n`, `n m` or `n n m`."""
    is_square = len(row.cells) == 3 and row.cells[0] == row.cells[1]
    return (len(row.cells) < 3 or is_square) and all(map(_COUNT.fullmatch, row.cells))


def _counted(first: Row, below: list[Row]) -> Layout:
    """The layout if the first line is counts. `n` and `m` may have a line each."""
    cells = first.cells
    if len(cells) == 1 and below and len(below[0].cells) == 1 and _are_counts(below[0]):
        cells, below = cells + below[0].cells, below[1:]
    return Layout(f"line {first.line} is counts", below, [], Counts(*map(int, cells[-2:])))


def _counts_fit(layout: Layout, more: int) -> bool:
    """Whether there are no more nodes than counted, and so many edges, listed once or both ways."""
    assert layout.counts is not None
    pairs = [frozenset(row.cells[:2]) for row in layout.rows if row.cells[1:]]
    lines = more + len(pairs)
    is_whole = layout.counts.edges in (None, lines, lines / 2, more + len(set(pairs)))
    return is_whole and 0 < len(frozenset().union(*pairs)) <= layout.counts.nodes


def _is_cut_short(layout: Layout, more: int) -> bool:
    """Whether the nodes are numbered within the count, and too few edges follow."""
    assert layout.counts is not None
    nodes, edges, _ = layout.counts
    names = {cell for row in layout.rows for cell in row.cells[:2]}
    are_within = all(_COUNT.fullmatch(name) and int(name) <= nodes for name in names)
    return bool(names) and are_within and (edges or 0) > max(more + len(layout.rows), nodes)
