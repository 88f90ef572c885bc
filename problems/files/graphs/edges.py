"""Edge lists, as SNAP, KONECT, Gephi, R, pandas and networkx write them."""

import re
from contextlib import suppress
from itertools import count, islice

import numpy as np

from problems.boards.graph import Ends, Network, Node
from problems.errors import InputError, brief, counted, listing
from problems.files.cells import is_gap, is_number
from problems.files.graphs import bulk, columns, first_line
from problems.files.graphs.first_line import Counts, Layout, recurs
from problems.files.graphs.graph_file import EDGE_DATA_IGNORED, GraphFile, nodes_named, require_size
from problems.files.graphs.rows import (
    Row,
    cells_of,
    comments,
    is_directed,
    marker,
    rows_of,
    separator_of,
)
from problems.files.source import AmbiguousFile, Source

_NO_NAME = re.compile(r"[-<>=.#:|\[\]{}]*|[\[({][^\])}]*")  # an arrow, or half of a printed pair
_HASHTAG = re.compile(r"^[#%][^\s#%].*", re.M)
_IS_ARC = {"directed": True, "true": True, "undirected": False, "mutual": False, "false": False}


def opens(source: Source) -> bool:
    """Whether it has SNAP's or KONECT's marker, a header such as `from,to`, or networkx's dicts."""
    head = source.head
    if marker(head) or first_line.commented_counts(head):
        return True
    with suppress(InputError):
        rows = rows_of(head, separator := separator_of(head))
        if rows and first_line.commented_header(head, rows[0], separator):
            return True
        has_dicts = bool(rows) and all(row.had_dict for row in rows)
        return has_dicts or first_line.header_place(rows, separator) is not None
    return False


def read(source: Source) -> list[GraphFile]:
    """A line is an edge, or one name for a lone node."""
    separator = separator_of(source)
    is_bipartite = marker(source) == "bip"
    top, pairs = bulk.parted(source, separator=separator, is_allowed=not is_bipartite)
    rows = rows_of(top, separator)
    if not rows:
        raise InputError("there is no edge in this file")
    *others, layout = first_line.layouts(source, rows, separator, len(pairs))
    if not others:
        return [GraphFile(_network(source, layout, separator, pairs))]
    readings, networks = {}, []
    for flag, each in (("--header", others[0]), ("--no-header", layout)):
        try:
            networks.append(network := _network(source, each, separator, pairs))
            readings[flag] = f"{each.meaning}, which gives {_described(network)}"
        except InputError as error:
            readings[flag] = f"{each.meaning}, which is an error: {error}"
    if not networks:
        _network(source, layout, separator, pairs)  # raises its error again
    if len(networks) == 2 and _are_equal(*networks):
        return [GraphFile(networks[1])]
    raise AmbiguousFile(f"{source.name}: the top of this edge list", readings)


def _described(network: Network) -> str:
    links = counted(len(network.ends), "arc" if network.directed else "edge")
    return f"{counted(len(network), 'node')} ({listing(network.nodes, 4)}) and {links}"


def _are_equal(first: Network, second: Network) -> bool:
    """One has all the edges of the other, so it is enough to count them."""
    return set(first.nodes) == set(second.nodes) and len(first.ends) == len(second.ends)


def _network(source: Source, layout: Layout, separator: str | None, pairs: Ends) -> Network:
    """`pairs` are the plain numbered edges below the layout's rows."""
    header = layout.header
    rows = [
        row
        for row in _with_hashtags(source, layout, separator)
        if row.cells != header or recurs(row, layout.rows)
    ]
    if not rows:
        raise InputError("there is no edge in this file")
    if (
        header
        and all(len(row.cells) == len(header) + 1 for row in rows)
        and _has_row_labels(source, rows)
    ):
        header = ["", *header]
    with source.at(max(1, rows[0].line - 1)):
        ends = columns.ends_of(header) if header else _unnamed_ends(source, rows, separator)
    if len(header) > 2 and not columns.standard_ends(header):
        source.remark(f"edges run from {brief(header[ends[0]])} to {brief(header[ends[1]])}")
    if len(pairs) and max(ends) > 1:
        raise source.error(rows[-1].line + 1, f"expected the {len(header)} columns of the header")
    named = [_names(source, row, ends) for row in rows]
    _require_even_rows(source, header, rows, separator)
    words = {name for names in named for name in names if not name.isdigit()}
    if words and all(is_gap(word) or is_number(word) for word in words):  # R's NA is no node
        named = [[name for name in names if not is_gap(name)] or names for names in named]
    if lone := [names[0] for names in named if len(names) == 1]:
        source.remark(f"a name alone is taken as a node: {listing(lone, 3)}")
    if len(lone) == len(named) and (source.is_unmarked or lone[0].startswith("(")):
        raise source.error(
            rows[0].line, f"expected an edge `u v` with no brackets, found {brief(lone[0])}"
        )
    if marker(source) == "bip":
        source.remark("the two sides are numbered apart, so the nodes are L1, L2... and R1, R2...")
        named = [[side + name for side, name in zip("LR", names, strict=False)] for names in named]
    nodes, places = _numbered(named, pairs[:, ends] if len(pairs) else pairs)
    if set(nodes[:3]) <= {0, 1} and len(rows) > 2 and all(row.cells[2:] for row in rows):
        raise InputError("these are the rows of an adjacency matrix, which must be square")
    if layout.counts:
        nodes += _lone_nodes(source, layout.counts, nodes, len(places))
    is_arc = np.array(_directions(source, header, rows))
    if is_arc.any() and not is_arc.all():  # among arcs, an edge is an arc each way
        places = np.concatenate([places, places[: len(rows)][~is_arc, ::-1]])
    return Network.build(nodes, places, bool(is_arc.any()))


def _numbered(named: list[list[str]], pairs: Ends) -> tuple[list[Node], Ends]:
    """The nodes in order of appearance, and each edge by their positions. A lone node is a loop."""
    names = [name for each in named for name in (each[0], each[-1])]
    node_of = nodes_named(names)
    numbers, first, which = np.unique(pairs.ravel(), return_index=True, return_inverse=True)
    later = numbers.tolist() if isinstance(node_of[names[0]], int) else list(map(str, numbers))
    nodes = list(dict.fromkeys([*node_of.values(), *(later[i] for i in first.argsort().tolist())]))
    place = dict(zip(nodes, count()))
    above = np.array([place[node_of[name]] for name in names])
    below = np.array([place[node] for node in later], np.int64)[which]
    return nodes, np.concatenate([above, below]).reshape(-1, 2)


def _with_hashtags(source: Source, layout: Layout, separator: str | None) -> list[Row]:
    """With lines such as `#ai,#ml`, which look like comments. Below a CSV header they are rows."""
    rows = layout.rows
    if (rows and all(is_number(row.cells[0]) for row in rows)) or not _HASHTAG.search(source.text):
        return rows
    below_header = bool(layout.header and separator)
    lines = source.lines[len(comments(source)) if below_header else 0 :]
    width = len(layout.header or rows[-1].cells) if layout.header or rows else 2
    tagged = [
        Row(number, cells_of(text, separator)) for number, text in lines if _HASHTAG.match(text)
    ]
    tagged = [
        row for row in tagged if len(row.cells) == width and row.cells[1:] != layout.header[1:]
    ]
    if below_header:
        return sorted(rows + tagged)
    has_tags = any(cell.startswith(("#", "%")) for row in rows + tagged for cell in row.cells[1:2])
    if tagged and (separator or has_tags):
        cause = "this may be a comment or an edge; put a blank after the mark, or quote the name"
        raise source.error(tagged[0].line, cause)
    return rows


def _has_row_labels(source: Source, rows: list[Row]) -> bool:
    """R's write.table leaves their column unnamed, and so does pandas in print."""
    text = next(line.text for line in source.scan() if line.number == rows[0].line)
    is_quoted = re.match(r'\s*"\d+"', text) and len({row.cells[0] for row in rows}) == len(rows)
    return bool(is_quoted) or _counts_up(rows, 0) or _counts_up(rows, 1)


def _counts_up(rows: list[Row], first: int) -> bool:
    return all(row.cells[0] == str(number) for number, row in enumerate(rows, start=first))


def _unnamed_ends(source: Source, rows: list[Row], separator: str | None) -> columns.Ends:
    """The first two columns, unless the first is pandas' index."""
    if not separator or not all(row.cells[2:] for row in rows) or not _counts_up(rows, 0):
        return 0, 1
    if not any(is_number(cell) for row in rows for cell in row.cells[1:3]):
        source.remark("the first column is taken as the numbers of the rows")
        return 1, 2
    if source.suffix == ".csv" and rows[1:] and all(row.cells[2].isdigit() for row in rows):
        cause = "the first column counts up, and may be labels or nodes"
        raise source.error(rows[0].line, f"{cause}; add a header that names source and target")
    return 0, 1


def _require_even_rows(
    source: Source, header: list[str], rows: list[Row], separator: str | None
) -> None:
    """A row that is wider than the others is a list of neighbours, or has a blank in a name."""
    usual = len(header) or min((len(row.cells) for row in rows if row.cells[1:]), default=2)
    for line, cells, had_dict in rows:
        if len(cells) == 2 or (len(cells) == 1 and not had_dict):
            continue
        source.remark("other columns are ignored")
        is_weighted = len(cells) == 3 and is_number(cells[2])
        is_numbered = all(map(is_number, cells[:2]))
        if header:  # only a separator shows where an empty cell is, or a blank inside a cell
            fits = (
                len(cells) <= usual
                if separator
                else len(cells) == usual or (is_numbered and 2 < usual < len(cells))
            )
        else:
            is_data = bool(separator) or is_numbered or all(map(is_number, cells[2:]))
            fits = (
                len(cells) == usual
                and is_data
                and not (source.is_unmarked and is_numbered and usual > 4)
            )
        if had_dict or not (fits or is_weighted):
            advice = "" if is_numbered or separator else "; put a name with blanks in quotes"
            found = brief((separator or " ").join(cells))
            raise source.error(line, f"expected an edge `u v`, found {found}{advice}")
    if "{'" in source.text:
        source.remark(EDGE_DATA_IGNORED)


def _names(source: Source, row: Row, ends: columns.Ends) -> list[str]:
    names = (
        [cell for end in ends for cell in row.cells[end : end + 1]] if row.cells[1:] else row.cells
    )
    names = names[:1] if names[1:] == [""] else names
    if not names or _NO_NAME.fullmatch(names[0]) or _NO_NAME.fullmatch(names[-1]):
        found = brief(" ".join(row.cells))
        raise source.error(
            row.line, f"expected an edge `u v` with no brackets or arrows, found {found}"
        )
    return names


def _directions(source: Source, header: list[str], rows: list[Row]) -> list[bool]:
    """For each row, whether it is an arc, or one answer for all. Gephi has a column `Type`."""
    for column in (i for i, name in enumerate(header) if name.lower() in ("type", "directed")):
        kinds = ["".join(row.cells[column : column + 1]).lower() for row in rows]
        if _IS_ARC.keys() & kinds:
            return [_IS_ARC.get(kind, source.options.directed) for kind in kinds]
    return [is_directed(source)]


def _lone_nodes(source: Source, counts: Counts, nodes: list[Node], edges: int) -> list[Node]:
    """Those that the file counts and no edge names. They get the lowest numbers that are free."""
    promised = counts.edges or 0
    require_size(counts.nodes + counts.right, promised)
    is_stated = first_line.commented_counts(source)  # SNAP's own counts are not always exact
    if edges < promised != 2 * edges:
        raise source.error(
            source.end, f"the top of the file promises {promised} edges; found {edges}"
        )
    if len(nodes) > counts.nodes and not is_stated:
        raise InputError(f"the first line counts {counts.nodes} nodes; found {len(nodes)}")
    taken = set(nodes)
    if counts.right:
        sides = (("L", counts.nodes), ("R", counts.right))
        names = (f"{side}{i + 1}" for side, size in sides for i in range(size))
        lone: list[Node] = [name for name in names if name not in taken]
    else:
        free = (i for i in count(0 if 0 in taken else 1) if i not in taken and str(i) not in taken)
        lone = list(islice(free, max(0, counts.nodes - len(nodes))))
    if lone:
        source.remark(f"{counted(len(lone), 'lone node')} added to make up the stated number")
    return lone
