"""Domination files: the judge's format, pictures, graphs and JSON."""

import re
from itertools import islice
from typing import Any

from problems.arguments import integer, pairs_from_json, sequence
from problems.boards.graph import Network, label
from problems.domination.board import DominationBoard
from problems.errors import InputError
from problems.files.cells import below_title, coordinates, fields, numbers
from problems.files.documents import require_keys, rules_field
from problems.files.formats import graph_formats, judge_format
from problems.files.graphs import node_link
from problems.files.graphs.graph_file import GraphFile
from problems.files.pictures import picture_format
from problems.files.source import Source
from problems.limits import MAX_CELLS, require_at_most
from problems.schema import plain


def _from_graph(cls: type[DominationBoard], source: Source, graph: GraphFile) -> DominationBoard:
    return cls(graph.network, graph.blocked(), graph.weights(source, also_used=["blocked"]))


def _is_judge_file_with_one_fault(source: Source) -> bool:
    """Whether its counts of lines are right, or else its cells are on the board.

    Such a file is also an edge list, and must not pass for one because of a slip.
    """
    lines = list(below_title(source.head))
    rows = [fields(line.text) for line in lines]
    if not rows or len(rows[0]) != 2 or max(map(len, rows)) > 2:
        return False
    top = source.head.lines[0]
    if top != lines[0] and (source.is_table or re.fullmatch(r"\w+[,;\t] ?\w+", top.text)):
        return False  # it has the header of a table
    words = [cell for row in rows for cell in row if not re.fullmatch("[0-9]{1,20}", cell)]
    if words:
        return len(words) == 1 and len(rows) > 1
    side, count = map(int, rows[0])
    end = 0
    while end < len(rows):
        end += int(rows[end][-1]) + 1
    is_on_board = all(1 <= int(cell) <= side for row in rows[1 : count + 1] for cell in row)
    return side > 0 and count <= side**2 and (is_on_board or end == len(rows))


def _read_judge(cls: type[DominationBoard], source: Source) -> list[DominationBoard]:
    boards = []
    lines = below_title(source)
    for header in lines:
        side, count = numbers(source, header, 2, "`n m` (the side and the number of blocked cells)")
        with source.at(header.number):
            require_at_most(integer(side, "the side", least=1) ** 2, MAX_CELLS, "cells")
            require_at_most(integer(count, "m", least=0), MAX_CELLS, "blocked cells")
        blocked = [coordinates(source, line, side) for line in islice(lines, count)]
        if len(blocked) < count:
            raise source.error(
                source.end,
                f"the file ends after {len(blocked)} of the {count} blocked cells "
                f"that line {header.number} promises",
            )
        boards.append(cls.from_grid(side, side, set(blocked)))
    if source.is_unmarked and any(board.blocked for board in boards):
        source.remark("if it is an edge list, give --format edges")
    return boards


def _judge_text(board: DominationBoard) -> str | None:
    if board.shape is None or board.shape[0] != board.shape[1] or board.features:
        return None
    cells = "".join(f"{r + 1} {c + 1}\n" for r, c in sorted(board.blocked))
    return f"{board.shape[0]} {len(board.blocked)}\n{cells}"


def _pace_text(board: DominationBoard) -> str | None:
    """The nodes are numbered from 1 in their order. A board with no blocked cell is a graph too."""
    if board.blocked or board.features - {"piece"}:
        return None
    number = {node: i for i, node in enumerate(board.nodes, start=1)}
    pairs = ((number[u], number[v]) for u in board.nodes for v in board.successors(u))
    edges = [f"{u} {v}\n" for u, v in pairs if u < v]
    return f"p ds {board.size} {len(edges)}\n" + "".join(edges)


def to_json(board: DominationBoard) -> dict[str, Any]:
    weights = board._weights and list(board._weights)
    distance = {"distance": board.distance} if "distance" in board.features else {}
    if isinstance(board._graph, Network):
        blocked = [node for node in board.nodes if node in board.blocked]
        data = {"graph": node_link.network_to_json(board._graph), "blocked": plain(blocked)}
        return {**data, "weights": weights, **distance, **rules_field(board.rules)}
    rows, columns = board._graph.rows, board._graph.columns
    return {
        "rows": rows,
        "columns": columns,
        "blocked": plain(sorted(board.blocked)),
        "piece": board.piece,
        "weights": weights and [weights[r * columns : (r + 1) * columns] for r in range(rows)],
        **distance,
        **rules_field(board.rules),
    }


def from_json(cls: type[DominationBoard], data: dict[str, Any]) -> DominationBoard:
    if "graph" not in data:
        optional = ["blocked", "piece", "weights", "distance", "rules"]
        require_keys(data, ["rows", "columns"], optional)
        return cls.from_grid(**{**data, "blocked": pairs_from_json(data.get("blocked", ()))})
    require_keys(data, ["graph"], ["blocked", "weights", "distance", "rules"])
    network = node_link.network_from_json(data["graph"])
    weights = data.get("weights")
    if weights is not None:
        weights = node_link.weights_from_json(weights, len(network), "weights")
    blocked = [label(node) for node in sequence(data.get("blocked", ()), '"blocked"')]
    if not all(node in network for node in blocked):
        raise InputError('"blocked" names a node that is not in the graph')
    board = cls(network, frozenset(blocked), weights, cls.valid_rules(data.get("rules", ())))
    return board.with_options(distance=data.get("distance"))


FORMATS = (
    judge_format(_read_judge, _judge_text, _is_judge_file_with_one_fault),
    picture_format(lambda board: board.blocked),
    *graph_formats(_from_graph, pace=_pace_text),
)
