"""The best placement and the best bound known for one network."""

import math
from dataclasses import dataclass

import numpy as np

from classic.domination.graph.network import Network
from classic.sparse import Flags

ROUNDING = 1e-9  # the relative error of a float sum of four million terms is less than this


def whole(bound: float) -> int:
    """The integer bound that a sum of non-negative floats proves."""
    return math.ceil(bound * (1 - ROUNDING))


@dataclass
class Standing:
    """Algorithms that run in turns share it. With no placement, `value` is above every cost."""

    net: Network
    bound: int
    chosen: Flags | None = None

    def __post_init__(self) -> None:
        self._unit = int(np.gcd.reduce(self.net.weight)) or 1  # it divides every cost
        self.value = int(self.net.weight.sum()) + self._unit
        if self.chosen is not None:
            self.value = self.net.cost(self.chosen)

    @property
    def settled(self) -> bool:
        """Whether `chosen` is optimal, or there is shown to be no placement."""
        return self.bound >= self.value

    @property
    def limit(self) -> int:
        """The most that a better placement could cost."""
        return self.value - self._unit

    def offer(self, chosen: Flags) -> None:
        if (value := self.net.cost(chosen)) < self.value:
            self.chosen, self.value = chosen.copy(), value

    def prove(self, bound: int) -> None:
        self.bound = max(self.bound, min(bound + -bound % self._unit, self.value))
