"""Edge lists, as SNAP, KONECT, Gephi, R, pandas and networkx write them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from problems.boards.graph import Network, Node
from problems.errors import InputError, brief, counted, listing
from problems.files.cells import is_gap, is_number
from problems.files.graphs import bulk, columns, preamble
from problems.files.graphs.evidence import Likeness
from problems.files.graphs.parsed import (
    EDGE_DATA_IGNORED,
    ParsedGraph,
    mixed_network,
    nodes_named,
    require_size,
)
from problems.files.graphs.records import Record, comments, is_directed, records, separator_of
from problems.files.source import Source

_SNAP = re.compile(r"#\s*((un)?directed graph\b|nodes:\s*\d+\W+edges:|fromnodeid)", re.I)
_NO_NAME = re.compile(r"[-<>=.#:|\[\]{}]*")
_KIND_COLUMNS = ("type", "directed")
_IS_ARC = {"directed": True, "true": True, "undirected": False, "mutual": False, "false": False}


class _Table(NamedTuple):
    header: list[str]
    rows: list[Record]
    ends: columns.Ends
    counts: preamble.Counts | None


def likeness(source: Source) -> Likeness:
    if any(_SNAP.match(text) or preamble.KONECT.match(text) for text in comments(source)):
        return Likeness.STATED
    separator = separator_of(source)
    try:
        rows = records(source.head, separator)
    except InputError:
        return Likeness.NONE
    if preamble.standard_header(rows, separator) is not None:
        return Likeness.STATED
    if rows and all(row.had_dict for row in rows):
        return Likeness.STATED
    if len(rows) < 2:
        return Likeness.NONE
    try:
        table = _table(replace(source.head, remarks=[]))
        pairs = [names for names in _pairs(source, table) if len(names) == 2]
    except InputError:  # the reader will say what is amiss
        last = rows[-1].cells
        if separator and last[1:] and all(cell[:1].isalpha() for cell in last[:2]):
            return Likeness.LIKELY
        return Likeness.POSSIBLE if len(last) == 2 and is_number(last[0]) else Likeness.NONE
    has_named_ends = columns.named_ends(table.header) is not None
    widest = 3 + bool(table.header)
    if not pairs or (not has_named_ends and any(len(row.cells) > widest for row in table.rows)):
        return Likeness.NONE
    is_named = not any(is_number(name) for names in pairs for name in names)
    is_even = len(pairs) == len(table.rows)
    if table.header:
        only_two = len(columns.possible_ends(table.header, table.rows)) == 2
        is_clear = has_named_ends or (separator is not None and only_two)
    else:
        is_clear = is_even and rows[0].cells[0] == "0" != pairs[0][1]  # no board has a side of 0
    if is_clear or (is_named and (is_even or separator is not None)):
        return Likeness.LIKELY
    return Likeness.POSSIBLE


def read(source: Source) -> list[ParsedGraph]:
    """A line is an edge, or one name for a lone node."""
    if network := _in_bulk(source):
        return [ParsedGraph(network)]
    table = _table(source)
    pairs = list(_pairs(source, table))
    words = {name for pair in pairs for name in pair if not name.isdigit()}
    if words and all(is_gap(word) or is_number(word) for word in words):  # R's NA is no node
        pairs = [[name for name in pair if not is_gap(name)] or pair for pair in pairs]
    if lone := [pair[0] for pair in pairs if len(pair) == 1]:
        source.remark(f"a name alone is taken as a node: {listing(lone, 3)}")
    first_comment = preamble.KONECT.match("".join(comments(source)[:1]))
    if first_comment and first_comment[1] == "bip":
        source.remark("the two sides are numbered apart, so the nodes are L1, L2... and R1, R2...")
        pairs = [[side + name for side, name in zip("LR", pair, strict=False)] for pair in pairs]
    named = nodes_named(name for pair in pairs for name in pair)
    nodes = list(dict.fromkeys(named.values()))
    if table.counts:
        nodes += _lone_nodes(source, table.counts, nodes, len(pairs))
    place = {node: i for i, node in enumerate(nodes)}
    edges: list[tuple[int, int]] = []
    arcs: list[tuple[int, int]] = []
    for pair, is_arc in zip(pairs, _directions(source, table), strict=True):
        (arcs if is_arc else edges).append((place[named[pair[0]]], place[named[pair[-1]]]))
    return [ParsedGraph(mixed_network(nodes, edges, arcs))]


def _in_bulk(source: Source) -> Network | None:
    """A large file of nothing but numbered edges, below its comments and header."""
    separator = separator_of(source)
    if separator == ";" or not (parts := bulk.parted(source, comma=separator == ",")):
        return None
    top = replace(parts[0], remarks=[])
    header, rows = preamble.parted(top, records(top, separator), separator)
    is_plain = all(
        len(row.cells) == 2 and all(map(bulk.NUMBER.fullmatch, row.cells)) for row in rows
    )
    if not (rows and is_plain) or (header and columns.standard_ends(header) != (0, 1)):
        return None
    pairs = np.concatenate([np.array([row.cells for row in rows], np.int64), parts[1]])
    counts = preamble.commented_counts(source)
    may_start_with_counts = not (counts or header) and pairs[1:].max() <= pairs[0, 0]
    if may_start_with_counts or header[2:] or "bip" in "".join(comments(source)[:1]):
        return None
    for remark in top.remarks:
        source.remark(remark)
    names, first, which = np.unique(pairs.ravel(), return_index=True, return_inverse=True)
    order = first.argsort()
    nodes = names[order].tolist()
    nodes += _lone_nodes(source, counts, nodes, len(pairs)) if counts else []
    return Network.build(nodes, order.argsort()[which].reshape(-1, 2), is_directed(source))


def _table(source: Source) -> _Table:
    separator = separator_of(source)
    header, rows = preamble.parted(source, records(source, separator), separator)
    counts = preamble.commented_counts(source)
    if not rows:
        raise InputError("there is no edge in this file")
    may_have_counts = len(header) <= 2 and not columns.named_ends(header)  # a title, perhaps
    if may_have_counts and not counts and not any(map(preamble.KONECT.match, comments(source))):
        counts, rows = preamble.leading_counts(source, rows)
    if not header:
        ends = _unnamed_ends(source, rows, separator)
    else:
        if all(len(row.cells) == len(header) + 1 for row in rows) and _has_row_labels(source, rows):
            header = ["", *header]
        with source.at(rows[0].line - 1 or 1):
            ends = columns.ends_of(header, rows)
        if len(header) > 2 and not columns.standard_ends(header):
            source.remark(f"edges run from {brief(header[ends[0]])} to {brief(header[ends[1]])}")
    table = _Table(header, rows, ends, counts)
    _require_even_rows(source, table, separator)
    if any(len(row.cells) > max(ends) + 1 for row in rows) or any(header[: min(ends)]):
        source.remark("other columns are ignored")
    elif "{'" in source.text:
        source.remark(EDGE_DATA_IGNORED)
    return table


def _has_row_labels(source: Source, rows: list[Record]) -> bool:
    """R's write.table leaves their column unnamed, and so does pandas in print."""
    text = next(line.text for line in source.lines if line.number == rows[0].line)
    is_quoted = re.match(r'\s*"\d+"', text) and len({row.cells[0] for row in rows}) == len(rows)
    return bool(is_quoted) or _counts_up(rows, 0) or _counts_up(rows, 1)


def _counts_up(rows: list[Record], first: int) -> bool:
    return all(row.cells[0] == str(number) for number, row in enumerate(rows, start=first))


def _unnamed_ends(source: Source, rows: list[Record], separator: str | None) -> columns.Ends:
    """The first two columns, unless the first may be pandas' index."""
    if not separator or not all(row.cells[2:] for row in rows) or not _counts_up(rows, 0):
        return 0, 1
    if not any(is_number(cell) for row in rows for cell in row.cells[1:3]):
        source.remark("the first column is taken as the numbers of the rows")
        return 1, 2
    if source.suffix == ".csv" and rows[1:] and all(row.cells[2].isdigit() for row in rows):
        cause = "the first column counts up, and may be labels or nodes"
        raise source.error(rows[0].line, f"{cause}; add a header that names source and target")
    return 0, 1


def _require_even_rows(source: Source, table: _Table, separator: str | None) -> None:
    """A row that is wider than the others is a list of neighbours, or has a blank in a name."""
    header, rows = table.header, table.rows
    usual = len(header) or min((len(row.cells) for row in rows if row.cells[1:]), default=2)
    for line, cells, had_dict in rows:
        if len(cells) == 2 or (len(cells) == 1 and not had_dict):
            continue
        is_weighted = len(cells) == 3 and is_number(cells[2])
        is_numbered = table.ends == (0, 1) and all(map(is_number, cells[:2]))
        if had_dict:
            fits = False
        elif header:
            fits = len(cells) == usual or (bool(separator) and len(cells) < usual)
            fits = fits or (is_numbered and not separator and 2 < usual < len(cells))
            fits = fits or (is_weighted and usual == 2)
        else:
            is_data = bool(separator) or is_numbered or all(map(is_number, cells[2:]))
            fits = is_weighted or (len(cells) == usual and is_data)
        if not fits:
            advice = "" if is_numbered or separator else "; put a name with blanks in quotes"
            found = brief((separator or " ").join(cells))
            raise source.error(line, f"expected an edge `u v`, found {found}{advice}")


def _pairs(source: Source, table: _Table) -> Iterator[list[str]]:
    tail, head = table.ends
    for line, cells, _ in table.rows:
        names = cells[tail : tail + 1] + cells[head : head + 1] if cells[1:] else cells
        names = names[:1] if names[1:] == [""] else names
        if not names or _NO_NAME.fullmatch(names[0]) or _NO_NAME.fullmatch(names[-1]):
            raise source.error(line, f"expected an edge `u v`, found {brief(' '.join(cells))}")
        yield names


def _directions(source: Source, table: _Table) -> list[bool]:
    """For each row, whether it is an arc. Gephi says so in a column `Type`."""
    for column in (i for i, name in enumerate(table.header) if name.lower() in _KIND_COLUMNS):
        kinds = ["".join(row.cells[column : column + 1]).lower() for row in table.rows]
        if _IS_ARC.keys() & kinds:
            return [_IS_ARC.get(kind, source.reading.directed) for kind in kinds]
    return [is_directed(source)] * len(table.rows)


def _lone_nodes(
    source: Source, counts: preamble.Counts, nodes: list[Node], edges: int
) -> list[Node]:
    """Those that the file counts and no edge names. They get the lowest numbers that are free."""
    require_size(counts.nodes + counts.right, counts.edges)
    if edges < counts.edges != 2 * edges:
        cause = f"a comment promises {counts.edges} edges; found {edges}"
        raise source.error(source.end, f"{cause}. Remove the comment if the file is whole")
    taken = set(nodes)
    if counts.right:
        sides = (("L", counts.nodes), ("R", counts.right))
        names = (f"{side}{i + 1}" for side, size in sides for i in range(size))
        lone: list[Node] = [name for name in names if name not in taken]
    else:
        free = (i for i in count(0 if 0 in taken else 1) if i not in taken)
        lone = list(islice(free, max(0, counts.nodes - len(nodes))))
    if lone:
        source.remark(f"{counted(len(lone), 'lone node')} added to make up the stated number")
    return lone
