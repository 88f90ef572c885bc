"""What stands above the first edge of an edge list: titles, a header, or counts."""

import re
from collections import Counter
from string import digits
from typing import NamedTuple

from problems.errors import brief
from problems.files.cells import is_gap, is_number
from problems.files.graphs.columns import is_fraction, named_ends, standard_ends
from problems.files.graphs.evidence import EDGE_SUFFIXES, GRAPH_WORD
from problems.files.graphs.records import Record, cells_of, comments
from problems.files.source import Source

_MOST_LINES = 20
_SNAP_COUNTS = re.compile(r"nodes:\s*(\d{1,20})\W+edges:\s*(\d{1,20})", re.I)
_KONECT_COUNTS = re.compile(r"%\s*(\d{1,20})\s+(\d{1,20})\s+(\d{1,20})")
KONECT = re.compile(r"%\s*(sym|asym|bip)\b")


class Counts(NamedTuple):
    """`right` is the size of the second side of a bipartite graph."""

    nodes: int
    edges: int
    right: int = 0


def standard_header(rows: list[Record], separator: str | None) -> int | None:
    """The place of a header such as `source,target`, which may stand below titles."""
    width = max((len(row.cells) for row in rows[-_MOST_LINES:]), default=0)
    for place, (_, cells, had_dict) in enumerate(rows[:_MOST_LINES]):
        ends = None if had_dict else standard_ends(cells[:100])
        if not ends or any(map(is_fraction, cells)):
            continue
        if not separator and ends != (0, 1) and len(cells) not in (width, width - 1):
            continue  # a sentence with `from` and `to` in it
        may_be_nodes = place > 0 or ends == (1, 0) or cells[ends[0]][-1].isdigit()
        if not may_be_nodes or not _recurs(rows[place], rows):
            return place
    return None


def parted(
    source: Source, rows: list[Record], separator: str | None
) -> tuple[list[str], list[Record]]:
    """The header, which is empty if there is none, and the rows below it and the titles."""
    place = standard_header(rows, separator)
    is_standard = place is not None
    if place is None:
        place = _titles(rows, separator)
        lone = next((i for i, row in enumerate(rows[place:]) if len(row.cells) > 1), None)
        if lone is not None and _is_header(source, rows, place + lone, separator):
            place += lone
        else:
            _remark_titles(source, rows[:place])
            return _commented_header(source, rows[place:], separator), rows[place:]
    _remark_titles(source, rows[:place])
    header = rows[place]
    if not is_standard:
        source.remark(f"line {header.line} is taken as a header")
    return header.cells, [row for row in rows[place + 1 :] if row.cells != header.cells]


def commented_counts(source: Source) -> Counts | None:
    """The sizes that SNAP and KONECT state."""
    texts = comments(source)
    for text in texts:
        if snap := _SNAP_COUNTS.search(text):
            return Counts(int(snap[1]), int(snap[2]))
    kind = KONECT.match(texts[0]) if texts[1:] else None
    if kind and (konect := _KONECT_COUNTS.fullmatch(texts[1])):
        return Counts(int(konect[2]), int(konect[1]), int(konect[3]) if kind[1] == "bip" else 0)
    return None


def leading_counts(source: Source, rows: list[Record]) -> tuple[Counts | None, list[Record]]:
    """`n m` on one line or two, or `n n m`, if m edges between n nodes follow; and the rest."""
    taken = 2 if [len(row.cells) for row in rows[:2]] == [1, 1] else 1
    cells = [cell for row in rows[:taken] for cell in row.cells]
    cells = cells[1:] if len(cells) == 3 and cells[0] == cells[1] else cells
    rest = rows[taken:]
    if len(cells) == 1 and rest and all(row.cells[1:] for row in rest):
        named = {cell for row in rest for cell in row.cells[:2]}
        if cells == [str(len(named))] and named == set(map(str, range(len(named)))):
            source.remark(f"line {rows[0].line} is taken as the number of nodes")
            return None, rest
    if len(cells) != 2 or not all(map(_is_count, cells)) or not rest or rows[0].had_dict:
        return None, rows
    nodes, edges = map(int, cells)
    names = {cell for row in rest for cell in row.cells[:2]}
    if all(map(_is_count, names)):
        fits = max(map(int, names)) <= nodes - ("0" in names)
    else:
        fits = len(names) <= nodes and not any(map(_is_count, names))
    if not fits:
        return None, rows
    pairs = [frozenset(row.cells[:2]) for row in rest if row.cells[1:]]
    if edges in (len(pairs), len(set(pairs))):
        may_be_edge = len(rows[0].cells) == len(rest[0].cells) == 2 and edges < nodes
        is_telling = len(names) == nodes > 3 and source.suffix != ".edgelist"  # networkx's has none
        if may_be_edge and source.suffix in EDGE_SUFFIXES and not is_telling:
            source.remark(f"line {rows[0].line} is taken as an edge, not as two counts")
            return None, rows
        source.remark(f"line {rows[0].line} is taken as the numbers of nodes and edges")
        return Counts(nodes, edges), rest
    if edges > nodes + 1 and len(names) > 2 and 2 * len(names) > nodes:
        raise source.error(
            rows[0].line,
            f"this seems to promise {edges} edges, and {len(rest)} follow; "
            "if it is an edge, put the header `source target` above it",
        )
    return None, rows


def _is_count(cell: str) -> bool:
    return cell.isascii() and cell.isdigit() and len(cell) < 20


def _titles(rows: list[Record], separator: str | None) -> int:
    """How many rows at the top are neither edges, nodes nor a header."""
    top, sample = rows[:_MOST_LINES], rows[:1000]
    words = next((i for i, row in enumerate(top) if is_number(row.cells[0])), 0)
    if words and all(is_number(row.cells[0]) for row in sample[words:]):
        return _titles_above_numbers(top[:words], sample[words:])
    if separator is None:
        last = len(top) - 1
        return next((i for i in range(last) if not _is_sentence(i, sample)), max(0, last))
    if any(" " in cell for row in sample[1:] for cell in row.cells[1:2]):
        return 0
    return next((i for i, row in enumerate(top) if row.cells[1:] or " " not in row.cells[0]), 0)


def _is_sentence(place: int, rows: list[Record]) -> bool:
    """Whether a row above named edges is a title, and no edge between names with blanks."""
    row, below = rows[place], rows[place + 1]
    if row.had_dict or len(row.cells) <= max(2, len(rows[-1].cells)) or _recurs(row, rows):
        return False
    is_set_apart = below.line > row.line + 1
    return is_set_apart or len(row.cells) > 4 or any(map(GRAPH_WORD.search, row.cells))


def _titles_above_numbers(above: list[Record], below: list[Record]) -> int:
    width = max(len(row.cells) for row in below)
    may_be_header = len(above[-1].cells) in (max(2, width - 1), width)
    if width < 2 or not (may_be_header or _is_numeric(below, 1)):
        return 0
    for row in above:
        if row.had_dict:
            return 0
        if row.cells[0] and len(row.cells) <= width and not GRAPH_WORD.search(row.cells[0]):
            is_edge = any(map(is_number, row.cells[1:]))  # as `hub 1` is, and `Graph 1` is not
            if is_edge or _recurs(row, [*above, *below]):
                return 0
    return len(above) - may_be_header


def _is_header(source: Source, rows: list[Record], place: int, separator: str | None) -> bool:
    row, below = rows[place], rows[place + 1 : place + 1000]
    if row.had_dict or not below:
        return False
    if row.cells[0] == "" and len(row.cells) > 2:  # above the labels of the rows
        return True
    numeric = [_is_numeric(below, column) for column in range(min(len(row.cells), 100))]
    if row.cells == [str(column) for column in range(len(row.cells))]:  # as pandas numbers them
        if separator == "," and numeric[0]:
            source.remark(f"line {row.line} is taken as an edge, not as a header")
        return not any(is_number(cell) for each in below for cell in each.cells[:2])
    if row.cells[1:] and is_number(row.cells[1]):
        return bool(GRAPH_WORD.search(row.cells[0])) and all(numeric[:2])
    if any(map(is_number, row.cells)) or _recurs(row, rows):
        return False
    if all(numeric) or (len(numeric) > 2 and any(numeric)) or named_ends(row.cells):
        return True
    if len({len(cell) for each in [row, *below] for cell in each.cells[:2]}) == 1:
        return False  # letters, or codes of one length
    if separator is None or source.suffix in EDGE_SUFFIXES:
        source.remark(f"line {row.line} is taken as an edge, not as a header")
        return False
    is_first = all(" " in title.cells[0] for title in rows[:place])
    if is_first and _is_connected_below(below):
        return True
    raise source.error(
        row.line,
        f"{brief(separator.join(row.cells))} may be a header or an edge; "
        f"make the first line `source{separator}target`",
    )


def _is_numeric(rows: list[Record], column: int) -> bool:
    cells = [cell for row in rows for cell in row.cells[column : column + 1]]
    filled = [cell for cell in cells if cell and not is_gap(cell)]
    return bool(filled) and all(map(is_number, filled))


def _is_connected_below(rows: list[Record]) -> bool:
    """Whether an edge apart from all others would be odd here, as three in four share a node."""
    degrees = Counter(cell for row in rows for cell in row.cells[:2])
    apart = sum(all(degrees[cell] == 1 for cell in row.cells[:2]) for row in rows if row.cells[1:])
    return 4 * apart <= len(rows)


def _recurs(row: Record, rows: list[Record]) -> bool:
    """Whether one of its first two names, or one like it but for a number, is in another row."""
    stems = {cell.rstrip(digits) for cell in row.cells[:2]} - {""}
    others = (other for other in rows if other.cells != row.cells)
    return any(cell.rstrip(digits) in stems for other in others for cell in other.cells[:2])


def _commented_header(source: Source, rows: list[Record], separator: str | None) -> list[str]:
    """As SNAP and numpy write one."""
    for text in comments(source)[-1:]:
        cells = cells_of(text.lstrip("#%/ "), separator)
        if rows and standard_ends(cells) and len(cells) == len(rows[0].cells):
            return cells
    return []


def _remark_titles(source: Source, titles: list[Record]) -> None:
    if len(titles) == 1:
        source.remark(f"line {titles[0].line} is skipped as a title")
    elif titles:
        source.remark(f"lines {titles[0].line} to {titles[-1].line} are skipped as titles")
