"""The top of an edge list: titles, counts, or a header that names its ends.

Nothing is decided by likelihood. A line that can be two of these things is for the user to name.
"""

import re
from typing import NamedTuple

from problems.errors import InputError, listing
from problems.files.cells import Row, counts_up, is_gap, is_number
from problems.files.graphs.rows import comments, marker
from problems.files.source import Source

_MOST_TITLES = 20
_SNAP_COUNTS = re.compile(r"#\s*nodes:\s*(\d{1,20})\W+edges:\s*(\d{1,20})", re.I)
_KONECT_COUNTS = re.compile(r"%\s*(\d{1,20})\s+(\d{1,20})\s+(\d{1,20})")
_MADE_UP_NAMES = re.compile(r"u v|i j|V1 V2|(?i:(node|vertex)_?1 (node|vertex)_?2)")
_COUNTS = re.compile(r"(?:(\d+) (?=\1 ))?(\d{1,19})(?: (\d{1,19}))?")  # `n`, `n m` or `n n m`
# Words in the names of the tail's and the head's column. The first two can mean nothing else.
_NAMES = (
    ("source|src", "target|tgt|trg|dst|dest|destination|sink"),
    ("from", "to"),
    ("u", "v"),
    ("i", "j"),
    ("start|origin", "end|dest|destination"),
    ("tail", "head"),
    ("parent", "child"),
    ("sender", "receiver|recipient"),
    ("follower", "followee|followed|following"),
    ("citing", "cited"),
)
_DATUM = re.compile(
    r"|unnamed: \d+|id|index|key|edge.?id|label|type|kind|relation|interaction|sign|colou?r|w|"
    r"weights?|value|cost|length|dist(ance)?|capacity|count|score|rating|year|date|time.*|"
    r"rows?|col(umn)?s?",
    re.I,
)

Columns = tuple[int, int]  # of the tail and the head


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
        is_no_edge = is_narrow or (is_exact and not _has_numbers(below))
        must = may and bool(names and below) and is_no_edge
    is_marked = first.had_dict or stated or marker(source)
    is_doubtful = may and not must and (below or first.cells[2:]) and not is_marked
    is_two_words = len(names) == 2 and not any(map(is_number, names))
    if must and is_two_words and not named_ends(names):
        titled = _counted(below)  # the words are a header, an edge, or a title above counts
        as_data, is_doubtful = titled if titled and _fits(titled, more) else as_data, True
    if source.options.header is not None:
        return [as_header if source.options.header else as_data]
    return [as_header, as_data] if is_doubtful else [as_header if must else as_data]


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


def standard_ends(header: list[str]) -> Columns | None:
    """The columns of a header with `source` and `target`, or with `from` and `to`."""
    return _with_words(header, _NAMES[:2])


def named_ends(header: list[str]) -> Columns | None:
    """The same for other usual names, and for twins such as `user1` and `user2`."""
    stems = [re.sub(r"[012AB]$|_[ab]$", "#", name) for name in header[:100]]
    twins = [i for i, stem in enumerate(stems) if stem[1:].endswith("#") and stems.count(stem) == 2]
    return _with_words(header, _NAMES) or ((twins[0], twins[1]) if len(twins) == 2 else None)


def ends_of(header: list[str], rows: list[Row]) -> Columns:
    """Those named as ends, or the two with names in common, or the first two not named as data."""
    if ends := named_ends(header):
        return ends
    others = [i for i, name in enumerate(header) if not _DATUM.fullmatch(name)]
    cells = {i: [cell for row in rows for cell in row.cells[i : i + 1]] for i in others[:100]}
    words = {i: {cell for cell in cells[i] if cell and not is_number(cell)} for i in cells}
    sharing = [i for i in words if any(words[i] & words[j] for j in words if j != i)]
    if len(sharing) == 2:
        return sharing[0], sharing[1]
    may_be_index = others[2:] and counts_up(cells[others[0]])
    if others[1:] and not sharing and not may_be_index:
        return others[0], others[1]
    if len(header) == 2 and others:
        return 0, 1
    raise InputError(f"which of {listing(header)} are an edge's ends? Name them source and target")


def _with_words(header: list[str], names: tuple[tuple[str, str], ...]) -> Columns | None:
    words = [re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name[:80]) for name in header[:100]]

    def column(choices: str) -> int | None:
        """Of those with one of these words, the one with the fewest others."""
        wanted = set(choices.split("|"))
        found = [i for i, each in enumerate(words) if wanted & set(map(str.lower, each))]
        return min(found, key=lambda i: len(words[i]), default=None)

    for tails, heads in names:
        tail, head = column(tails), column(heads)
        if tail is not None and head is not None and tail != head:
            return tail, head
    return None
