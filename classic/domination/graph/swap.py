"""Local search for good placements."""

from typing import NamedTuple

import numpy as np

from classic.domination.graph.network import Network
from classic.domination.graph.standing import Standing
from classic.jit import kernel
from classic.sparse import Flags, Indices, Integers
from classic.subroutine import subroutine
from classic.turns import Steps, slices

_SAMPLE = 50  # pieces looked at when one must go
_PIECES, _BARE = range(2)
_COST, _TARGET, _STEP, _WORK, _RANDOM = range(2, 7)  # in `now`, after the sizes of the two sets


class _Walk(NamedTuple):
    """A placement that is cheaper than the best one, and leaves some demands bare."""

    chosen: Flags
    layers: Indices  # the pieces that cover each demand
    urgency: Integers  # of each demand: it grows while the demand is bare
    score: Integers  # the urgency that a piece alone covers, or that a candidate would newly cover
    moved: Integers  # the step at which each candidate last came or went
    members: Indices  # the pieces, and the bare demands
    place: Indices  # where each is in `members`
    best: Flags
    now: Integers


def swap(standing: Standing, seed: int) -> Steps[None]:
    """Improve the placement for as long as it is run.

    A step covers a random bare demand with its best candidate, then lifts the pieces that are
    missed least until the cost is below the best. Demands that stay bare count for more and more,
    which drives the walk out of local optima.
    """
    net = standing.net
    demands = np.flatnonzero(net.coverers.lengths())
    members, place = np.zeros((2, 2, net.size), np.int32)
    members[_BARE, : len(demands)], place[_BARE, demands] = demands, np.arange(len(demands))
    now = np.array([0, len(demands), 0, 0, 0, 0, seed % 2**31], np.int64)
    chosen, best = np.zeros((2, net.size), np.bool_)
    urgency, moved = np.ones(net.size, np.int64), np.full(net.size, -9, np.int64)
    layers = np.zeros(net.size, np.int32)
    walk = _Walk(chosen, layers, urgency, net.covers.lengths(), moved, members, place, best, now)
    if standing.chosen is not None:
        _lay_all(net, walk, standing.chosen)
    for work in slices():
        now[_TARGET] = standing.value
        _walk_on(net, walk, work)
        if now[_TARGET] < standing.value:
            standing.offer(best)
        yield work


@kernel
def _lay_all(net: Network, walk: _Walk, chosen: Flags) -> None:
    for vertex in range(len(chosen)):
        if chosen[vertex]:
            _toggle(net, walk, vertex)


@kernel
def _walk_on(net: Network, walk: _Walk, work: int) -> None:
    now = walk.now
    now[_WORK] = 0
    while now[_WORK] < work and now[_TARGET] > 0:
        now[_STEP] += 1
        if now[_BARE]:
            _cover_one(net, walk)
        while now[_COST] >= now[_TARGET] > 0:
            _toggle(net, walk, _least_missed(net, walk))
        for demand in walk.members[_BARE, : now[_BARE]]:
            walk.urgency[demand] += 1
            _credit_coverers(net, walk, demand, 1)
        if now[_BARE] == 0:
            now[_TARGET] = now[_COST]
            for vertex in range(len(walk.best)):
                walk.best[vertex] = walk.chosen[vertex]
            now[_WORK] += len(walk.best) // 16


@subroutine
def _cover_one(net: Network, walk: _Walk) -> None:
    demand = walk.members[_BARE, _random(walk, walk.now[_BARE])]
    best, highest = -1, -np.inf
    for vertex in net.coverers.items[net.coverers.start[demand] : net.coverers.start[demand + 1]]:
        merit = walk.score[vertex] / (net.weight[vertex] + 0.01)
        if walk.now[_STEP] - walk.moved[vertex] <= 1 + _random(walk, 3):
            merit = -1.0  # it has only just been lifted
        if merit > highest or (merit == highest and walk.moved[vertex] < walk.moved[best]):
            best, highest = vertex, merit
    for rival in net.rivals.items[net.rivals.start[best] : net.rivals.start[best + 1]]:
        if walk.chosen[rival]:
            _toggle(net, walk, rival)
    _toggle(net, walk, best)


@subroutine
def _least_missed(net: Network, walk: _Walk) -> int:
    pieces = walk.now[_PIECES]
    best, lowest = -1, np.inf
    for i in range(min(pieces, _SAMPLE)):
        vertex = walk.members[_PIECES, i if pieces <= _SAMPLE else _random(walk, pieces)]
        loss = walk.score[vertex] / (net.weight[vertex] + 0.01)
        if walk.moved[vertex] == walk.now[_STEP]:
            loss = 1e300  # it has only just been laid
        if loss < lowest or (loss == lowest and walk.moved[vertex] < walk.moved[best]):
            best, lowest = vertex, loss
    walk.now[_WORK] += 8 * min(pieces, _SAMPLE)
    return best


@subroutine
def _toggle(net: Network, walk: _Walk, vertex: int) -> None:
    """Lay or lift a piece. Its own score is the same before and after."""
    sign, score = -1 if walk.chosen[vertex] else 1, walk.score[vertex]
    walk.chosen[vertex] = False
    for demand in net.covers.items[net.covers.start[vertex] : net.covers.start[vertex + 1]]:
        others = walk.layers[demand] - (sign < 0)
        walk.layers[demand] += sign
        if others == 0:
            _enrol(walk, _BARE, demand, sign < 0)
            _credit_coverers(net, walk, demand, -sign * walk.urgency[demand])
        elif others == 1:
            for i in range(net.coverers.start[demand], net.coverers.start[demand + 1]):
                walk.now[_WORK] += 2
                if walk.chosen[net.coverers.items[i]]:
                    walk.score[net.coverers.items[i]] -= sign * walk.urgency[demand]
                    break
    walk.chosen[vertex], walk.score[vertex], walk.moved[vertex] = sign > 0, score, walk.now[_STEP]
    _enrol(walk, _PIECES, vertex, sign > 0)
    walk.now[_COST] += sign * net.weight[vertex]
    walk.now[_WORK] += 50 + 5 * (net.covers.start[vertex + 1] - net.covers.start[vertex])


@subroutine
def _credit_coverers(net: Network, walk: _Walk, demand: int, amount: int) -> None:
    first, end = net.coverers.start[demand], net.coverers.start[demand + 1]
    for vertex in net.coverers.items[first:end]:
        walk.score[vertex] += amount
    walk.now[_WORK] += 10 + 2 * (end - first)


@subroutine
def _enrol(walk: _Walk, which: int, vertex: int, joins: bool) -> None:
    members, place = walk.members[which], walk.place[which]
    if joins:
        members[walk.now[which]], place[vertex] = vertex, walk.now[which]
        walk.now[which] += 1
    else:
        walk.now[which] -= 1
        last = members[walk.now[which]]
        members[place[vertex]], place[last] = last, place[vertex]


@subroutine
def _random(walk: _Walk, below: int) -> int:
    walk.now[_RANDOM] = walk.now[_RANDOM] * 6364136223846793005 + 1442695040888963407
    return (walk.now[_RANDOM] >> 33 & 2**31 - 1) * below >> 31
