"""Edge lists, as SNAP, KONECT, Gephi, R, pandas and networkx write them."""

import re
from contextlib import suppress
from itertools import count, islice

import numpy as np

from problems.boards.graph import Ends, Network, Node
from problems.errors import InputError, brief, counted, listing
from problems.files.cells import Row, counts_from, counts_up, is_gap, is_number, split
from problems.files.graphs import first_line
from problems.files.graphs.first_line import Columns, Counts, Layout, ends_of, standard_ends
from problems.files.graphs.graph_file import EDGE_DATA_IGNORED, GraphFile, nodes_named, require_size
from problems.files.graphs.rows import comments, is_directed, marker, parted, rows_of, separator_of
from problems.files.source import AmbiguousFile, Source

# An empty cell, an arrow, half of a printed pair, or a spreadsheet's error.
_NO_NAME = re.compile(r"[-<>=.#:|\[\]{}]*|[\[({][^\])}]*|#[A-Z/0]+[!?]")
_HASHTAG = re.compile(r"^[#%][^\s#%]", re.M)
_IS_ARC = {"directed": True, "true": True, "undirected": False, "mutual": False, "false": False}


def opens(source: Source) -> bool:
    """Whether it has SNAP's or KONECT's marker, a header such as `from,to`, or networkx's dicts."""
    if marker(source) or first_line.commented_counts(source):
        return True
    with suppress(InputError):
        rows = rows_of(source.head, "edge")
        is_marked = rows[0].had_dict or first_line.commented_header(source, rows[0])
        return bool(is_marked) or first_line.header_place(rows) is not None
    return False


def read(source: Source) -> list[GraphFile]:
    """A line is an edge, or one name for a lone node."""
    top, pairs = parted(source)
    layouts = first_line.layouts(source, rows_of(top, "edge"), len(pairs))
    readings, networks = {}, []
    for flag, layout in zip(["--header", "--no-header"], layouts, strict=False):
        try:
            networks.append(graph := _network(source, layout, pairs))
        except InputError as error:
            if layout is layouts[-1] and not networks:
                raise
            readings[flag] = f"{layout.meaning}, which is an error: {error}"
        else:
            nodes = f"{counted(len(graph), 'node')} ({listing(graph.nodes, 4)})"
            edges = counted(len(graph.ends), "edge")
            readings[flag] = f"{layout.meaning}, which gives {nodes} and {edges}"
    if layouts[1:] and not (networks[1:] and _are_equal(*networks)):
        raise AmbiguousFile(f"{source.name}: the top of this edge list", readings)
    return [GraphFile(networks[0])]


def _are_equal(first: Network, second: Network) -> bool:
    """One has all the edges of the other, so it is enough to count them."""
    return set(first.nodes) == set(second.nodes) and len(first.ends) == len(second.ends)


def _network(source: Source, layout: Layout, pairs: Ends) -> Network:
    """`pairs` are the plain numbered edges below the layout's rows."""
    header, rows = layout.header, _with_hashtags(source, layout)
    if header and standard_ends(header):
        rows = [row for row in rows if row.cells != header]  # as where two files were joined
    if not rows:
        raise InputError("there is no edge in this file")
    with source.at(max(1, rows[0].line - 1)):
        header = _with_row_labels(source, header, rows)
        ends = ends_of(header, rows) if header else (0, 1)
    if len(header) > 2 and not standard_ends(header):
        source.remark(f"edges run from column {ends[0] + 1} to column {ends[1] + 1}")
    if len(pairs) and max(ends) > 1:
        raise source.error(rows[-1].line + 1, f"expected the {len(header)} columns of the header")
    named = _cleaned(source, _names(source, header, rows, ends))
    nodes, places = _numbered(named, pairs[:, ::-1] if ends == (1, 0) else pairs)
    if set(nodes[:3]) <= {0, 1} and len(rows) > 2 and all(row.cells[2:] for row in rows):
        raise InputError("these are the rows of an adjacency matrix, which must be square")
    if layout.counts:
        nodes += _lone_nodes(source, layout.counts, nodes, len(places))
    is_arc = np.array(_directions(source, header, rows))
    if is_arc.any() and not is_arc.all():  # among arcs, an edge is an arc each way
        places = np.concatenate([places, places[: len(rows)][~is_arc, ::-1]])
    return Network.build(nodes, places, bool(is_arc.any()))


def _with_hashtags(source: Source, layout: Layout) -> list[Row]:
    """With lines such as `#ai,#ml`, which look like comments. Below a CSV header they are rows."""
    rows, separator = layout.rows, separator_of(source)
    if not _HASHTAG.search(source.text):
        return rows
    lines = source.lines[len(comments(source)) if layout.header else 0 :]
    tagged = [Row(line, split(text, separator)) for line, text in lines if _HASHTAG.match(text)]
    tagged = [row for row in tagged if len(row.cells) == len(layout.header or rows[-1].cells)]
    if rows and all(is_number(row.cells[0]) for row in rows):
        tagged = [row for row in tagged if is_gap(row.cells[0])]  # the others are no numbers
    if layout.header and separator:
        return sorted(rows + tagged)
    if tagged and (separator or any(_HASHTAG.match(row.cells[-1]) for row in rows + tagged)):
        cause = "this may be a comment or an edge; put a blank after the mark, or quote the name"
        raise source.error(tagged[0].line, cause)
    return rows


def _with_row_labels(source: Source, header: list[str], rows: list[Row]) -> list[str]:
    """The header with a name for the rows' own numbers, where pandas or R has left that out."""
    side = [row.cells[0] for row in rows]
    if header:
        text = next(line.text for line in source.scan() if line.number == rows[0].line)
        is_from_r = re.match(r'\s*"\d+"', text) and len(set(side)) == len(rows)
        is_short = all(len(row.cells) == len(header) + 1 for row in rows)
        is_labelled = is_short and (is_from_r or counts_up(side))
        return ["", *header] if is_labelled else header
    if separator_of(source) and counts_from(0, side) and all(row.cells[2:] for row in rows):
        if not any(is_number(cell) for row in rows for cell in row.cells[1:3]):
            return ["", "u", "v", *["value"] * len(rows[0].cells[3:])]
        if source.suffix == ".csv" and rows[1:] and all(row.cells[2].isdigit() for row in rows):
            cause = "the first column counts up, and may be labels or nodes"
            raise InputError(f"{cause}; add a header that names source and target")
    return []


def _names(source: Source, header: list[str], rows: list[Row], ends: Columns) -> list[list[str]]:
    """The one or two names in each row."""
    separator, named = separator_of(source), []
    usual = len(header) or min((len(row.cells) for row in rows if row.cells[1:]), default=2)
    is_bare = source.is_unmarked and not header  # it could as well be a grid of numbers
    for line, cells, had_dict in rows:
        names = [cell for end in ends for cell in cells[end : end + 1]] if cells[1:] else cells
        names = names[:1] if names[1:] == [""] and not is_bare else names
        if not names or _NO_NAME.fullmatch(names[0]) or _NO_NAME.fullmatch(names[-1]):
            advice = " of two names, with no brackets or arrows"
        elif is_bare and is_number(cells[0]) and len(cells) > min(3, usual):
            advice = " or `u v weight` in every row; for other columns, give --format edges"
        elif cells[2:] and (had_dict or not _is_edge_with_data(cells, usual, header, separator)):
            advice = "" if separator or is_number(cells[0]) else ", and names with blanks in quotes"
        else:
            named.append(names)
            continue
        found = brief((separator or " ").join(cells))
        raise source.error(line, f"expected an edge `u v`{advice}; found {found}")
    last = named[-1][0]
    if last.lower() in ("total", "sum") and sum(last in names for names in named) == 1:
        raise source.error(rows[-1].line, "this may be a row of totals; remove it, or move it up")
    if any(row.cells[2:] for row in rows) or "{'" in source.text:
        source.remark(EDGE_DATA_IGNORED)
    return named


def _cleaned(source: Source, named: list[list[str]]) -> list[list[str]]:
    """Without R's NA among numbers, and with the sides of a bipartite graph told apart."""
    words = {name for names in named for name in names if not name.isdigit()}
    if words and all(is_gap(word) or is_number(word) for word in words):
        named = [[name for name in names if not is_gap(name)] or names for names in named]
    if len(set(map(str.lower, words))) < len(words):
        source.remark("names that differ only in case are different nodes")
    if lone := [names[0] for names in named if len(names) == 1]:
        source.remark(f"a name alone is taken as a node: {listing(lone, 3)}")
    if len(lone) == len(named) and (source.is_unmarked or lone[0].startswith("(")):
        raise InputError(f"expected an edge `u v` with no brackets; found {brief(lone[0])}")
    if marker(source) == "bip":
        source.remark("the two sides are numbered apart, so the nodes are L1, L2... and R1, R2...")
        return [[side + name for side, name in zip("LR", names, strict=False)] for names in named]
    return named


def _is_edge_with_data(
    cells: list[str], usual: int, header: list[str], separator: str | None
) -> bool:
    """A row that is wider than the others is a list of neighbours, or has a blank in a name."""
    is_numbered = all(map(is_number, cells[:2]))
    if len(cells) == 3 and is_number(cells[2]):
        return True
    if header and separator:
        return len(cells) <= usual
    if header:
        return len(cells) == usual or (is_numbered and 2 < usual < len(cells))
    return len(cells) == usual and bool(separator or is_numbered or all(map(is_number, cells[2:])))


def _numbered(named: list[list[str]], pairs: Ends) -> tuple[list[Node], Ends]:
    """The nodes in order of appearance, and each edge by their positions. A lone node is a loop."""
    names = [name for each in named for name in (each[0], each[-1])]
    node_of = nodes_named(names)
    numbers, first, which = np.unique(pairs.ravel(), return_index=True, return_inverse=True)
    require_size(max(1, len(numbers)))
    place: dict[Node, int] = {}
    above = [place.setdefault(node_of[name], len(place)) for name in names]
    kind = type(node_of[names[0]])  # int, unless some name is no number
    places = np.array([place.get(kind(number), -1) for number in numbers.tolist()], np.int64)
    order = first.argsort()
    new = order[places[order] < 0]
    places[new] = len(place) + np.arange(len(new))
    nodes = [*place, *map(kind, numbers[new].tolist())]
    return nodes, np.concatenate([above, places[which]]).reshape(-1, 2)


def _directions(source: Source, header: list[str], rows: list[Row]) -> list[bool]:
    """For each row, whether it is an arc, or one answer for all. Gephi has a column `Type`."""
    for column in (i for i, name in enumerate(header) if name.lower() in ("type", "directed")):
        kinds = ["".join(row.cells[column : column + 1]).lower() for row in rows]
        if _IS_ARC.keys() & kinds:
            return [_IS_ARC.get(kind, source.options.directed) for kind in kinds]
    return [is_directed(source)]


def _lone_nodes(source: Source, counts: Counts, nodes: list[Node], edges: int) -> list[Node]:
    """Those that the file counts and no edge names. They get the lowest numbers that are free."""
    require_size(counts.nodes + counts.right, promised := counts.edges or 0)
    if edges < promised != 2 * edges:
        raise source.error(source.end, f"the file promises {promised} edges; found {edges}")
    if len(nodes) > counts.nodes and not first_line.commented_counts(source):  # SNAP's may be off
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
