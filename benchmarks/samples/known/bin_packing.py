"""Bin packing. A witness gives each item's bin; minimise the number of bins."""

import itertools
from dataclasses import dataclass

from solvetwice import InvalidWitness, Problem, cpsat


@dataclass(frozen=True)
class Packing(Problem):
    sizes: tuple[int, ...]
    capacity: int

    def check(self, bins):
        if len(bins) != len(self.sizes):
            raise InvalidWitness("one bin per item")
        for b in set(bins):
            if (
                sum(s for s, where in zip(self.sizes, bins, strict=False) if where == b)
                > self.capacity
            ):
                raise InvalidWitness(f"bin {b} overflows")
        return len(set(bins))


PROBLEM = Packing


def assignment(p, model):
    n = len(p.sizes)
    put = [[model.new_bool_var(f"put{i}_{b}") for b in range(n)] for i in range(n)]
    used = [model.new_bool_var(f"used{b}") for b in range(n)]
    for row in put:
        model.add_exactly_one(row)
    for b in range(n):
        model.add(
            sum(s * row[b] for s, row in zip(p.sizes, put, strict=False)) <= p.capacity * used[b]
        )
        model.add_max_equality(used[b], [row[b] for row in put])
    model.minimize(sum(used))
    return (
        put,
        used,
        lambda solver: [next(b for b in range(n) if solver.value(row[b])) for row in put],
    )


@cpsat
def reference(p: Packing, model):
    return assignment(p, model)[2]


@cpsat
def right_fancy(p: Packing, model):
    put, used, decode = assignment(p, model)
    n = len(p.sizes)
    order = sorted(range(n), key=lambda i: -p.sizes[i])
    for rank, i in enumerate(order):
        model.add(sum(put[i][: rank + 1]) == 1)
    for a, b in itertools.pairwise(used):
        model.add_implication(b, a)
    if n and p.capacity > 0 and min(p.sizes) >= 0:
        model.add(sum(used) >= -(-sum(p.sizes) // p.capacity))
        for rank, i in enumerate(order):
            if p.sizes[i] > p.capacity // 2:
                model.add(put[i][rank] == 1)
        partner = next((j for j in order[1:] if p.sizes[order[0]] + p.sizes[j] == p.capacity), None)
        if partner is not None:  # a perfect pair can share a bin
            model.add(put[partner][0] == 1)
    return decode


@cpsat
def wrong_a(p: Packing, model):
    """Too tight: two items of exactly half a bin do fit together."""
    put, _used, decode = assignment(p, model)
    large = [i for i, s in enumerate(p.sizes) if 2 * s >= p.capacity]  # slip
    for b, i in enumerate(large):
        model.add(put[i][b] == 1)
    return decode


@cpsat
def wrong_b(p: Packing, model):
    """Too tight: Martello and Toth's reduction, without the test that no set fits better."""
    put, _used, decode = assignment(p, model)
    order = sorted(range(len(p.sizes)), key=lambda i: -p.sizes[i])
    fitting = [j for j in order[1:] if p.sizes[order[0]] + p.sizes[j] <= p.capacity]
    if fitting:
        model.add(put[order[0]][0] == 1)
        model.add(put[fitting[0]][0] == 1)  # slip
    return decode


SAMPLE = Packing(
    sizes=(18, 46, 64, 61, 58, 14, 26, 17),
    capacity=100,
)

REVEALING = {
    "wrong_a": Packing(
        sizes=(50, 50, 70, 30),
        capacity=100,
    ),
    "wrong_b": Packing(
        sizes=(50, 40, 25, 25, 30, 30),
        capacity=100,
    ),
}
