"""Graph colouring. A witness gives each vertex's colour; minimise the number of colours."""

from dataclasses import dataclass
from itertools import combinations

from solvetwice import InvalidWitness, Problem, cpsat


@dataclass(frozen=True)
class Colouring(Problem):
    n: int
    edges: tuple[tuple[int, int], ...]

    def check(self, colours):
        if len(colours) != self.n:
            raise InvalidWitness("one colour per vertex")
        for u, v in self.edges:
            if colours[u] == colours[v]:
                raise InvalidWitness(f"{u} and {v} clash")
        return len(set(colours))


PROBLEM = Colouring


def neighbours(g):
    near = {v: set() for v in range(g.n)}
    for u, v in g.edges:
        near[u].add(v)
        near[v].add(u)
    return near


def palette(g, model, most):
    colour = [model.new_int_var(0, max(most - 1, 0), f"colour{v}") for v in range(g.n)]
    count = model.new_int_var(0, most, "count")
    for u, v in g.edges:
        model.add(colour[u] != colour[v])
    for c in colour:
        model.add(c < count)
    model.minimize(count)
    return colour, count, lambda solver: [solver.value(c) for c in colour]


@cpsat
def reference(g: Colouring, model):
    return palette(g, model, g.n)[2]


@cpsat
def right_fancy(g: Colouring, model):
    """The lexicographically first optimal colouring meets all of these at once."""
    near = neighbours(g)
    colour, _count, decode = palette(g, model, max(map(len, near.values()), default=0) + 1)
    for v in range(g.n):
        model.add(colour[v] <= min(v, len(near[v])))
        if v:
            top = model.new_int_var(0, g.n, f"top{v}")
            model.add_max_equality(top, colour[:v])
            model.add(colour[v] <= top + 1)
    for u, v in combinations(range(g.n), 2):
        if near[u] - {v} == near[v] - {u}:
            model.add(colour[u] <= colour[v])
    return decode


@cpsat
def wrong_a(g: Colouring, model):
    """Too tight: Brooks' theorem is for connected graphs, and its exceptions may be components."""
    degrees = [len(near) for near in neighbours(g).values()]
    top = max(degrees, default=0)
    exception = top <= 2 or all(d == g.n - 1 for d in degrees)
    most = top + 1 if exception else top  # slip
    return palette(g, model, most)[2]


@cpsat
def wrong_b(g: Colouring, model):
    """Too tight: twins that are not adjacent may have to share a colour."""
    near = neighbours(g)
    colour, _count, decode = palette(g, model, g.n)
    for u, v in combinations(range(g.n), 2):
        if near[u] - {v} == near[v] - {u}:
            model.add(colour[u] < colour[v])  # slip
    return decode


SAMPLE = Colouring(
    n=13,
    edges=(
        (0, 1),
        (0, 4),
        (0, 6),
        (0, 9),
        (0, 10),
        (0, 12),
        (1, 3),
        (1, 4),
        (1, 6),
        (1, 9),
        (1, 10),
        (2, 3),
        (2, 4),
        (2, 5),
        (2, 6),
        (2, 7),
        (2, 8),
        (2, 10),
        (2, 11),
        (2, 12),
        (3, 5),
        (3, 6),
        (3, 10),
        (4, 5),
        (4, 6),
        (4, 10),
        (5, 6),
        (5, 12),
        (6, 7),
        (6, 9),
        (6, 10),
        (7, 9),
        (7, 10),
        (8, 10),
        (8, 12),
        (9, 10),
        (10, 12),
        (11, 12),
    ),
)

REVEALING = {
    "wrong_a": Colouring(
        n=6,
        edges=((0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3), (4, 5)),
    ),
    "wrong_b": Colouring(
        n=4,
        edges=((0, 1), (1, 2), (2, 3), (0, 3)),
    ),
}
