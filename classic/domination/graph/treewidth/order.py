"""Elimination orders, which are tree decompositions."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from classic.domination.graph.network import Network
from classic.sparse import components
from classic.turns import Steps
from problems import LimitReached

WIDEST_BAG = 31  # two bits for each of its vertices fit one word
# A vertex has three states, or two if it has a single role. Not all combinations occur.
_GROWTH = {2: math.log(2.4), 1: math.log(1.8), 0: 0.0}
_JOINED = math.log(1.6)  # two tables that share a vertex can agree on it in more ways
_LARGEST_JOIN = math.log(1e9)
_PAUSE, _PAUSE_WORK = -1, 10_000
_CHEAP = 300  # rows a vertex: no other order would save the time that it takes to find


class Order(NamedTuple):
    """Bag i is a vertex, then the later ones tied to it, directly or through earlier ones."""

    bags: list[list[int]]
    rows: float  # an estimate of the work


def best_order(net: Network) -> Steps[Order]:
    """The best of three: as numbered, by least fill, and breadth first from a far vertex."""
    links = net.links()
    far = components(links, np.arange(net.size)).items[::-1]
    roles = net.candidate.astype(np.int64) + (net.coverers.lengths() > 0)
    growth = [_GROWTH[count] for count in roles.tolist()]
    best = Order([], math.inf)
    for sequence in (np.arange(net.size), None, components(links, far).items):
        graph = []
        for vertex in range(net.size):
            graph.append(set(links.of(vertex).tolist()) - {vertex})
            if vertex % 256 == 255:
                yield 256 * (2000 + 50 * len(graph[-1]))
        vertices = _least_fill(graph) if sequence is None else iter(sequence.tolist())
        best = yield from _eliminate(graph, vertices, growth, best)
        if best.rows <= _CHEAP * net.size:
            break
    if not best.bags:
        raise LimitReached("the graph has no tree decomposition that is narrow enough")
    return best


def _eliminate(
    graph: list[set[int]], vertices: Iterator[int], growth: list[float], best: Order
) -> Steps[Order]:
    """The order that these vertices give if it beats the best, and otherwise the best."""
    bags, rows = [], 0.0
    tables: dict[int, set[int]] = defaultdict(set)  # the bags whose tables mention each vertex
    for vertex in vertices:
        if vertex == _PAUSE:
            yield _PAUSE_WORK
            continue
        tied, joined = graph[vertex], tables.pop(vertex, set())
        bag = [vertex, *tied]
        if len(bag) > WIDEST_BAG:
            return best
        size = growth[vertex] + _JOINED * (len(joined) > 1)
        for other in tied:
            size += growth[other] + _JOINED * (len(tables[other] & joined) > 1)
            tables[other] -= joined
            tables[other].add(vertex)
            graph[other] |= tied
            graph[other] -= {other, vertex}
        rows += math.exp(size)
        if size > _LARGEST_JOIN or rows >= best.rows:
            return best
        bags.append(bag)
        yield 10_000 + 1000 * len(bag) ** 2
    return Order(bags, rows)


def _least_fill(graph: list[set[int]]) -> Iterator[int]:
    """Each time, a vertex whose elimination ties the fewest new pairs. The caller eliminates it.

    Long searches for one are broken up by _PAUSE.
    """

    def fill(vertex: int) -> tuple[int, int, int]:
        tied = graph[vertex]
        if len(tied) >= WIDEST_BAG:
            return len(tied) ** 2, len(tied), vertex
        return sum(len(tied - graph[other]) - 1 for other in tied), len(tied), vertex

    # Every vertex starts too low, and is put back at its true fill when it comes up.
    heap = [(0, len(tied), vertex) for vertex, tied in enumerate(graph)]
    heapq.heapify(heap)
    gone = [False] * len(graph)
    while heap:
        entry = heapq.heappop(heap)
        if gone[vertex := entry[2]]:
            continue
        if (current := fill(vertex)) > entry:
            heapq.heappush(heap, current)
            yield _PAUSE
            continue
        gone[vertex] = True
        yield vertex
        for other in graph[vertex]:
            heapq.heappush(heap, fill(other))
