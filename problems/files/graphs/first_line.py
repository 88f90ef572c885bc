"""What stands above the first edge of an edge list: titles, a header or counts.

Nothing is decided by likelihood. A line that can be two of these things is for the user to name.
"""

import re
from typing import NamedTuple

from problems.files.cells import Row, is_gap, is_number
from problems.files.graphs.columns import named_ends, standard_ends
from problems.files.graphs.rows import comments, marker
from problems.files.source import Source

_MOST_TITLES = 20
_SNAP_COUNTS = re.compile(r"#\s*nodes:\s*(\d{1,20})\W+edges:\s*(\d{1,20})", re.I)
_KONECT_COUNTS = re.compile(r"%\s*(\d{1,20})\s+(\d{1,20})\s+(\d{1,20})")
_MADE_UP_NAMES = re.compile(r"u v|i j|V1 V2|(?i:(node|vertex)_?1 (node|vertex)_?2)")
_COUNTS = re.compile(r"(?:(\d+) (?=\1 ))?(\d{1,19})(?: (\d{1,19}))?")  # `n`, `n m` or `n n m`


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


def layouts(source: Source, rows: list[Row], more: int) -> list[Layout]:
    """The one possible layout, or two: that of `--header`, and that of `--no-header`.

    `more` plain numbered edges follow the rows.
    """
    place = header_place(rows)
    if start := _titles(rows) if place is None else place:
        source.remark(f"the title above line {rows[start].line} is skipped")
    first, *below = rows = rows[start:]
    stated, commented = commented_counts(source), commented_header(source, first)
    as_data = Layout(f"line {first.line} is data", rows, commented, stated)
    if commented and place is None:
        return [as_data]
    names = first.cells if first.cells[1:] else []
    as_header = Layout(f"line {first.line} is a header", below, names, stated)
    must = _must_be_header(first, below)
    may = place is not None or _may_be_header(source, first, below)
    if not _has_pandas_names(first) and (as_counts := _counted(rows)):
        as_header, may = as_counts, _fits(as_counts, more) or _is_cut_short(as_counts, more)
        if source.options.header and not may:
            raise source.error(first.line, "with --header these are counts, but the rest differs")
        is_exact = names[:1] == [str(len({cell for row in below for cell in row.cells[:2]}))]
        is_narrow = all(len(row.cells) != len(names) for row in below)
        must = (
            may and bool(names and below) and (is_narrow or (is_exact and not _has_numbers(below)))
        )
    elif must and len(names) == 2 and not named_ends(names):
        titled = _counted(below)  # the words may be a title, and not a header
        if titled and _fits(titled, more):
            as_data, may, must = titled, True, False
    if source.options.header is not None:
        return [as_header if source.options.header else as_data]
    if must:
        return [as_header]
    is_doubtful = (
        may and (below or first.cells[2:]) and not (first.had_dict or stated or marker(source))
    )
    return [as_header, as_data] if is_doubtful else [as_data]


def header_place(rows: list[Row]) -> int | None:
    """The place of a header such as `source,target`, which may stand below titles."""
    for place, (_, cells, had_dict) in enumerate(rows[:_MOST_TITLES]):
        if had_dict or all(map(is_number, cells)) or (place and _recurs(rows[place - 1], rows)):
            break
        width = max((len(row.cells) for row in rows[place + 1 :][-100:]), default=len(cells))
        is_sentence = len(cells) > width + 1 and standard_ends(cells) != (0, 1) and cells[0]
        if standard_ends(cells) and not any(map(is_number, cells)) and not is_sentence:
            return place
    return None


def commented_counts(source: Source) -> Counts | None:
    """The sizes that SNAP and KONECT state."""
    for text in comments(source):
        if snap := _SNAP_COUNTS.match(text):
            return Counts(int(snap[1]), int(snap[2]))
        if (konect := _KONECT_COUNTS.fullmatch(text)) and (kind := marker(source)):
            return Counts(int(konect[2]), int(konect[1]), int(konect[3]) if kind == "bip" else 0)
    return None


def commented_header(source: Source, first: Row) -> list[str]:
    """As SNAP and numpy write one."""
    cells = re.findall(r"[^\s,;#%/]+", "".join(comments(source)[-1:]))
    return cells if standard_ends(cells) and len(cells) == len(first.cells) else []


def _titles(rows: list[Row]) -> int:
    """How many rows at the top are words that can be neither an edge, a node nor a header."""
    width = max(len(row.cells) for row in rows[(len(rows) + 1) // 2 :] or rows)
    for place, row in enumerate(rows[:_MOST_TITLES]):
        below, cells = rows[place + 1 :], row.cells
        if not below or row.had_dict or not cells[0] or all(map(is_number, cells[:2])):
            break
        data = next((i for i, each in enumerate(below) if is_number(each.cells[0])), 0)
        if _is_numeric(below[data:], 0) and _is_numeric(below[data:], 1):
            is_title = data > 0 or len(cells) not in (max(2, width - 1), width)
        elif cells[1:]:
            is_title = len(cells) > max(2, width) and not all(map(is_number, cells[2:]))
        else:  # a phrase, where no name has a blank
            names = (cell for each in below[1:] if each.cells[1:] for cell in each.cells[:2])
            is_title = " " in cells[0] and not any(" " in name for name in names)
        if not is_title or (_recurs(row, below) and below[0].line == row.line + 1):
            break
    return place


def _is_numeric(rows: list[Row], column: int) -> bool:
    cells = {cell for row in rows for cell in row.cells[column : column + 1]}
    filled = [cell for cell in cells if cell and not is_gap(cell)]
    return bool(filled) and all(map(is_number, filled))


def _recurs(row: Row, below: list[Row]) -> bool:
    """Whether a word of this row is a node in another."""
    words = {cell for cell in row.cells if cell and not is_number(cell)}
    others = (other.cells[:2] for other in below if other.cells != row.cells)
    return bool(words) and not all(map(words.isdisjoint, others))


def _has_numbers(rows: list[Row]) -> bool:
    return any(is_number(cell) for row in rows for cell in row.cells[:2])


def _has_pandas_names(row: Row) -> bool:
    return row.cells == list(map(str, range(max(2, len(row.cells)))))


def _must_be_header(first: Row, below: list[Row]) -> bool:
    """Whether it names the ends, or has words above numbers, or pandas' numbers above words."""
    if first.cells[0] == "" and first.cells[2:]:  # above the labels of the rows
        return True
    if _has_pandas_names(first):
        return bool(below) and not _has_numbers(below)
    if any(map(is_number, first.cells)) or first.had_dict or _recurs(first, below):
        return False
    numeric = [_is_numeric(below, column) for column in range(min(len(first.cells), 100))]
    return bool(standard_ends(first.cells)) or (any(numeric) if numeric[2:] else all(numeric))


def _may_be_header(source: Source, first: Row, below: list[Row]) -> bool:
    """Words that name no node further down may, and so may the names that programs make up."""
    if _has_pandas_names(first):
        return source.is_table
    words = [cell for cell in first.cells if not is_number(cell)]
    is_apart = words == first.cells or (words and _is_numeric(below, 0) and _is_numeric(below, 1))
    is_made_up = _MADE_UP_NAMES.fullmatch(" ".join(first.cells[:2]))
    return bool(is_made_up or (is_apart and not _recurs(first, below)))


def _counted(rows: list[Row]) -> Layout | None:
    """The layout if the first line is counts. `n` and `m` may have a line each."""
    for taken in (2, 1) if [len(row.cells) for row in rows[:2]] == [1, 1] else (1,):
        if found := _COUNTS.fullmatch(" ".join(cell for row in rows[:taken] for cell in row.cells)):
            counts = Counts(int(found[2]), int(found[3]) if found[3] else None)
            return Layout(f"line {rows[0].line} is counts", rows[taken:], [], counts)
    return None


def _fits(layout: Layout, more: int) -> bool:
    """Whether there are no more nodes than counted, and so many edges, listed once or both ways."""
    nodes, edges, _ = layout.counts or Counts(0)
    pairs = [frozenset(row.cells[:2]) for row in layout.rows if row.cells[1:]]
    lines = more + len(pairs)
    is_whole = edges in (None, lines, lines / 2 if more else len(set(pairs)))
    return is_whole and 0 < len(frozenset().union(*pairs)) <= nodes


def _is_cut_short(layout: Layout, more: int) -> bool:
    """Whether the nodes are numbered within the count, and too few edges follow."""
    nodes, edges, _ = layout.counts or Counts(0)
    names = (cell for row in layout.rows for cell in row.cells[:2])
    are_within = all(_COUNTS.fullmatch(name) and int(name.split()[0]) <= nodes for name in names)
    return are_within and (edges or 0) > max(more + len(layout.rows), nodes)
