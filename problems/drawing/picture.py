"""What a drawing of an instance shows, whatever draws it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from problems.boards.graph import Node

ABSENT = -1  # a hole, a missing cell or a blocked node
PLAIN = 0
MOST_CELLS_SHOWN = 10_000  # in a terminal or a notebook
# The colours of groups, the same in the terminal and in files.
GROUPS = ("#f4b860", "#8ecae6", "#a7d489", "#f2a3b3", "#c3b1e1", "#f3e37c", "#8fd9c7")
FIXED = {ABSENT: "#4a4a4a", PLAIN: "#f6f6f6"}


@dataclass(frozen=True)
class Picture:
    """A grid (arrays of two dimensions) or a graph (one entry a node).

    Cells with the same positive group share a colour. With `walls`, lines part the groups.
    """

    groups: NDArray[np.integer]
    texts: NDArray[np.str_] | None = None
    walls: bool = False
    nodes: tuple[Node, ...] = ()
    arcs: tuple[tuple[int, int], ...] = ()
    directed: bool = False
    legend: str = ""
    verbatim: bool = False  # each row is one line of a drawing made of characters

    @classmethod
    def of_text(cls, text: str) -> "Picture":
        lines = text.strip("\n").expandtabs().split("\n")
        texts = np.array(lines)[:, np.newaxis]
        return cls(np.full(texts.shape, PLAIN), texts, verbatim=True)

    @property
    def lines(self) -> list[str]:
        return [] if self.texts is None else self.texts[:, 0].tolist()


def fill(group: int) -> str:
    return FIXED.get(group) or GROUPS[(group - 1) % len(GROUPS)]


def ink(group: int) -> str:
    return "#ffffff" if group == ABSENT else "#000000"
