"""The diagram, two layers at a time. A sweep waits for memory, and so writes half as many sets."""

from typing import NamedTuple

import numpy as np

from classic.connectivity import DEAD
from classic.cut.frontier.diagram import Diagram
from classic.cut.frontier.plugs import CHOICES

# A sweep takes a pair of layers and a layer of paths alike, so both have CHOICES children.
_SIDES = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])  # of the two nodes, for each choice


class Pair(NamedTuple):
    """For each choice: the child of each state, the nodes taken, and the sum added."""

    children: np.ndarray
    taken: np.ndarray
    added: np.ndarray


def paired(diagram: Diagram, values: np.ndarray) -> list[Pair]:
    """The pairs of layers, with `values` by node. An odd last layer gets a node never taken.

    A layer of a diagram of paths has four choices by itself.
    """
    if diagram.walk:
        taken = np.minimum(np.arange(CHOICES), 1)
        layers = zip(diagram.layers, values[diagram.nodes], strict=True)
        return [Pair(children, taken, taken * value) for children, value in layers]
    padded = [*diagram.layers, np.array([[0, DEAD]], np.int32)]
    values = np.append(values[diagram.nodes], 0)
    pairs = []
    for i in range(0, len(diagram.layers), 2):
        second = np.append(padded[i + 1], np.full((1, 2), DEAD, np.int32), axis=0)
        children = second[padded[i]].reshape(-1, CHOICES)
        pairs.append(Pair(children, _SIDES.sum(axis=1), _SIDES @ values[i : i + 2]))
    return pairs


def part_of(diagram: Diagram, choices: list[int]) -> np.ndarray:
    """The root's part, from the choice in each pair."""
    return diagram.part(np.array(choices) if diagram.walk else _SIDES[choices].ravel())
