"""Simulated annealing (Kirkpatrick et al. 1983), for good cuts of instances too large to prove."""

from collections.abc import Callable
from itertools import count, islice

import numpy as np

from classic.cut.annealing.moves import OFF_BOARD, RING, Split
from classic.cut.annealing.passes import grow, land, movable, reached, wander
from classic.cut.arrays import Arrays, as_arrays, cells_at
from classic.cut.sums import IN, OUT
from classic.turns import Steps
from problems import Budget, Cut, algorithm
from problems.contract.method import Stage

_HOT, _COLD, _STAGES = 0.45, 0.05, 12  # temperatures, in standard deviations of the values
_VISITS = 2**20  # of nodes, between two pauses
_PASSES_A_RANKING = 4
_OFFSETS = 2**12
_MOST_GROUPS = 2**15
# The nodes in a group, and the sign of an excess to shun. Larger groups spoil the cut more, but
# make the many sums that large values need. Where values cluster, small steps may go only one way.
_LANDINGS = ((1, 0), (2, 0), (3, 0), (1, -1), (1, 1))
_TRIES_AT_THE_REST = 16

Offer = Callable[[np.ndarray], object]


class Annealing:
    """The root's part wanders with about the right sum, and a copy of it lands on that sum."""

    def __init__(self, cut: Cut, board: Arrays, seed: int) -> None:
        self._board, self._size = board, len(board.values)
        self._random = np.random.default_rng(seed % 2**63)
        self._noise = self._random.exponential(size=self._size + _OFFSETS)
        self._is_full = bool(cut.shape) and "missing-cells" not in cut.features
        rings = cells_at(cut, RING) if self._is_full else np.empty((0, len(RING)))
        self._rings = rings.astype(np.uint32)
        self._heaviest = np.argsort(-board.values)
        # If the part need not be connected, it would take the nodes that are worth this price.
        enough = self._enough(self._heaviest)
        self._price = float(board.values[enough[-1]])
        self._spread = float(board.values.std()) or 1.0
        self._stiffness = self._spread / (2 * max(self._price, self._spread) * len(enough) ** 0.5)

    def improve(self, offer: Offer) -> Steps[None]:
        """Offer a cut at the start, and after each of ever slower rounds of cooling."""
        order = reached(self._board, np.ones(self._size, np.bool_), self._board.root)
        is_in_pieces = self._board.whole_rest and len(order) < self._size
        if is_in_pieces or self._board.low > self._board.high:
            return
        split = self._split_round(order[:1])
        yield from self._grow(split)
        if 2 * split.total[0] < self._board.low:  # the rest could spare too few nodes
            split = self._split_round(self._enough(order))
        for passes in (2**turn for turn in count()):
            for _ in range(1 + passes // 4):
                if (yield from self._land(split, offer)):
                    break
                yield from self._wander(split, _COLD, _PASSES_A_RANKING)
            for heat in np.geomspace(_HOT, _COLD, _STAGES):
                yield from self._wander(split, heat, passes)

    def _enough(self, nodes: np.ndarray) -> np.ndarray:
        """The first few, which reach the wanted sum."""
        return nodes[: 1 + (self._board.values[nodes].cumsum() >= self._board.low).argmax()]

    def _split_round(self, ball: np.ndarray) -> Split:
        """The root's part is the ball, and all that it cuts off from a large rest."""
        inside = np.zeros(self._size, np.bool_)
        inside[ball] = True
        if self._board.whole_rest and not inside.all():
            outside = np.flatnonzero(~inside)
            for start in self._random.choice(outside, _TRIES_AT_THE_REST):
                rest = reached(self._board, ~inside, start)
                if 2 * len(rest) > len(outside):
                    break
            inside[:], inside[rest] = True, False
        sides, total = np.append(inside, OFF_BOARD), self._board.values[inside].sum(keepdims=True)
        return Split(sides.astype(np.int8), total, self._rings, np.zeros(self._size, np.int64))

    def _rank(self, split: Split) -> None:
        """From a random node each time, so that other nodes become free to move."""
        if self._is_full:
            return
        for side in (IN, OUT) if self._board.whole_rest else (IN,):
            if (members := split.sides[:-1] == side).any():
                order = reached(self._board, members, self._random.choice(np.flatnonzero(members)))
                split.ranks[order] = np.arange(len(order))

    def _grow(self, split: Split) -> Steps[None]:
        places = np.empty_like(self._heaviest)
        places[self._heaviest] = np.arange(self._size)
        for _ in range(_STAGES + 8 * self._size // _VISITS):
            self._rank(split)
            first = np.flatnonzero(movable(self._board, split)[self._heaviest])
            taken = grow(self._board, split, first, self._heaviest, places, _VISITS // 8)
            yield 50 * self._size + 500 * taken
            if not taken or split.total[0] >= self._board.low:
                return

    def _wander(self, split: Split, heat: float, passes: int) -> Steps[None]:
        batch = 1 + _VISITS // self._size if self._is_full else _PASSES_A_RANKING
        for done in range(0, passes, batch):
            self._rank(split)
            offsets = self._random.integers(_OFFSETS, size=min(batch, passes - done))
            terms = heat * self._spread, self._price, self._stiffness
            self._price = wander(self._board, split, self._noise, offsets, *terms)
            yield 30_000 + (12 if self._is_full else 40) * self._size * len(offsets)

    def _land(self, split: Split, offer: Offer) -> Steps[bool]:
        split = split._replace(sides=split.sides.copy(), total=split.total.copy())
        for width, shunned in _LANDINGS:
            before = None
            while (error := self._approach(split, width, shunned)) not in (0, before):
                before = error
                yield 30 * self._size + 200 * _MOST_GROUPS
            if not error:
                offer(np.flatnonzero(split.sides == IN))
                return True
        return False

    def _approach(self, split: Split, width: int, shunned: int) -> int:
        board = self._board
        self._rank(split)
        nodes = np.flatnonzero(movable(board, split))
        nodes = np.append(nodes, [board.root] * (1 + len(nodes) // 8))  # which stands for none
        groups = self._random.choice(nodes, (min(4 * len(nodes) ** width, _MOST_GROUPS), width))
        signs = np.where(split.sides[groups] == IN, -1, 1) * (groups != board.root)
        changes = (signs * board.values[groups]).sum(axis=1)
        order = changes.argsort()
        return land(board, split, groups[order], changes[order], order, shunned)


def _warm_up() -> None:
    cut = Cut.from_grid([[1, 1]])
    list(islice(Annealing(cut, as_arrays(cut), 0).improve(len), _STAGES))


@algorithm(warm_up=_warm_up)
def _kernels(cut: Cut) -> None:
    """Only a stage to warm up, so that small instances need not wait for these kernels."""


def annealing(cut: Cut, board: Arrays, budget: Budget, offer: Offer) -> Steps[None]:
    budget.runner.warm_up(Stage("annealing", _kernels), may_compile=True)
    return Annealing(cut, board, budget.seed).improve(offer)
