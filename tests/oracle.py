"""Brute force, written from the statements of the problems with networkx and nothing of ours."""

import json
from itertools import combinations
from pathlib import Path

import networkx as nx

from problems import Cut, Domination

KNOWN = json.loads((Path(__file__).parent / "data" / "known.json").read_text())


def known(source):
    """The entry of known.json whose source starts with these words."""
    return next(entry for entry in KNOWN if entry["source"].startswith(source))


def brute_force(instance):
    """(optimum, set of optimal solutions); (None, empty) if there is none. A tiling is worth 0."""
    if isinstance(instance, Cut):
        return _lightest((len(part), part) for part in _cuts(instance))
    if isinstance(instance, Domination):
        weights = instance.weights
        return _lightest((sum(weights[v] for v in s), s) for s in _placements(instance))
    return _lightest((0, tiling) for tiling in _tilings(instance))


def _lightest(scored):
    scored = list(scored)
    best = min((value for value, _ in scored), default=None)
    return best, {solution for value, solution in scored if value == best}


def _subsets(items):
    items = list(items)
    return (frozenset(s) for size in range(len(items) + 1) for s in combinations(items, size))


def _cuts(cut):
    graph = nx.Graph({v: cut.neighbors(v) for v in cut.nodes})
    for others in _subsets(set(graph) - {cut.root}):
        part = others | {cut.root}
        rest = set(graph) - part
        if not rest or abs(2 * sum(cut.values[v] for v in part) - cut.total) > cut.tolerance:
            continue
        if not nx.is_connected(graph.subgraph(part)):
            continue
        if "split-rest" not in cut.rules and not nx.is_connected(graph.subgraph(rest)):
            continue
        if "path" not in cut.rules or _walkable(graph, cut.root, others):
            yield part


def _walkable(graph, here, left):
    return not left or any(_walkable(graph, v, left - {v}) for v in graph[here] if v in left)


def _placements(board):
    around = {v: set(board.neighbors(v)) for v in board.nodes}
    for pieces in _subsets(board.allowed):
        if all(v in pieces or around[v] & pieces for v in around) and not (
            "independent" in board.rules and any(around[v] & pieces for v in pieces)
        ):
            yield pieces


def _tilings(board):
    def extend(bare, laid, kinds):
        if not bare:
            if all(p.uses in (None, kinds.count(i)) for i, p in enumerate(board.pieces)):
                yield frozenset(laid)
            return
        r, c = min(bare)
        for kind, ways in enumerate(board.orientations):
            for way in ways:
                cells = tuple((r + dr - way[0][0], c + dc - way[0][1]) for dr, dc in way)
                if bare.issuperset(cells):
                    yield from extend(bare.difference(cells), [*laid, cells], [*kinds, kind])

    return extend(frozenset(board.cells), [], [])
