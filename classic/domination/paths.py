"""The paths through a layered diagram in which each layer decides on one piece.

`layers[i][state, choice]` is a state of the next layer, or DEAD. The first layer has one state.
"""

from collections.abc import Iterator

import numpy as np

from classic.connectivity import DEAD
from classic.sparse import Flags, Indices

SKIP, TAKE = range(2)


def each_path(layers: list[Indices]) -> Iterator[Flags]:
    """Whether each layer's piece is taken. The same array is used for all the paths."""
    taken = np.zeros(len(layers), np.bool_)
    stack = [(0, 0, TAKE), (0, 0, SKIP)]
    while stack:
        depth, state, choice = stack.pop()
        if (child := layers[depth].item(state, choice)) != DEAD:
            taken[depth] = choice
            if depth == len(layers) - 1:
                yield taken
            else:
                stack += [(depth + 1, child, TAKE), (depth + 1, child, SKIP)]
