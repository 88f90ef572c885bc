"""The diagram, two layers at a time. A sweep waits for memory, and so writes half as many sets."""

from typing import NamedTuple

import numpy as np

from classic.cut.frontier.diagram import Diagram
from classic.cut.frontier.states import DEAD

CHOICES = 4
SIDES = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])  # of the two nodes, for each choice


class Pair(NamedTuple):
    """For each choice: the child of each state, the nodes taken, and the sum added."""

    children: np.ndarray
    taken: np.ndarray
    added: np.ndarray


def paired(diagram: Diagram, values: np.ndarray) -> list[Pair]:
    """The pairs of layers, with `values` by node. An odd last layer gets a node never taken."""
    layers = [*diagram.layers, np.array([[0, DEAD]], np.int32)]
    values = np.append(values[diagram.nodes], 0)
    pairs = []
    for i in range(0, len(diagram.layers), 2):
        second = np.append(layers[i + 1], np.full((1, 2), DEAD, np.int32), axis=0)
        children = second[layers[i]].reshape(-1, CHOICES)
        pairs.append(Pair(children, SIDES.sum(axis=1), SIDES @ values[i : i + 2]))
    return pairs
