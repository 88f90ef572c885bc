"""cda-tum/fiction 100 and 101: a SAT colouring asks for one colour that occurs in every given
clique.
"""

from dataclasses import dataclass
from itertools import combinations, count, pairwise

from solvetwice import InvalidWitness, Problem, maxsat


@dataclass(frozen=True)
class Colouring(Problem):
    nodes: int
    edges: tuple[tuple[int, int], ...]
    cliques: tuple[tuple[int, ...], ...]  # known cliques, as a help to the model

    def __post_init__(self):
        if self.nodes < 1 or any(u == v for u, v in self.edges) or not all(self.cliques):
            raise ValueError("no loop and no empty clique")
        if any(not 0 <= v < self.nodes for part in self.edges + self.cliques for v in part):
            raise ValueError("an unknown node")
        if any(
            {(u, v), (v, u)}.isdisjoint(self.edges)
            for q in self.cliques
            for u, v in combinations(q, 2)
        ):
            raise ValueError("not a clique")

    def check(self, colour):
        if len(colour) != self.nodes or any(colour[u] == colour[v] for u, v in self.edges):
            raise InvalidWitness("two neighbours share a colour")
        return len(set(colour))


@maxsat
def reference(graph: Colouring, formula):
    fresh, colours = count(1), range(graph.nodes)
    has = [[next(fresh) for _ in colours] for _ in range(graph.nodes)]
    used = [next(fresh) for _ in colours]
    for row in has:
        formula.append(row)
        formula.extend([-a, -b] for a, b in combinations(row, 2))
        formula.extend([-x, u] for x, u in zip(row, used, strict=False))
    formula.extend([-has[u][c], -has[v][c]] for u, v in graph.edges for c in colours)
    formula.extend([-b, a] for a, b in pairwise(used))
    for u in used:
        formula.append([-u], weight=1)
    return lambda solver: [next(c for c in colours if solver.value(row[c])) for row in has]


@maxsat
def wrong(graph: Colouring, formula):
    fresh, colours = count(1), range(graph.nodes)
    has = [[next(fresh) for _ in colours] for _ in range(graph.nodes)]
    used = [next(fresh) for _ in colours]
    for row in has:
        formula.append(row)
        formula.extend([-a, -b] for a, b in combinations(row, 2))
        formula.extend([-x, u] for x, u in zip(row, used, strict=False))
    formula.extend([-has[u][c], -has[v][c]] for u, v in graph.edges for c in colours)
    formula.extend([-b, a] for a, b in pairwise(used))
    common = [next(fresh) for _ in colours]
    formula.extend([-common[c], *(has[v][c] for v in q)] for q in graph.cliques for c in colours)
    formula.append(common)  # slip
    for u in used:
        formula.append([-u], weight=1)
    return lambda solver: [next(c for c in colours if solver.value(row[c])) for row in has]


PROBLEM = Colouring
# the graph of a user's myciel3.col (KostyaGamalii/MARI_LB1), which is not quite the DIMACS one;
# nodes from 0
HIGHER = [(1, 3, 6, 9), (2, 5, 8), (4, 7), (4, 7, 10), (6, 10), (6, 10), (8,), (9,), (9,), (10,)]
EDGES = tuple((u, v) for u, ends in enumerate(HIGHER) for v in ends)
SAMPLE = Colouring(11, EDGES, ((3, 4, 10), (0, 1), (7, 9), (6, 8)))
REVEALING = {"wrong": Colouring(11, EDGES, ((3, 4, 10), (0, 1), (7, 9), (6, 8), (2,), (5,)))}
