"""The judge of cuts. It follows the statement of the problem and nothing cleverer."""

from itertools import pairwise
from typing import Any

from problems.boards.graph import Node, take_component
from problems.cut.board import CutBoard
from problems.errors import InvalidWitness, listing


def check(cut: CutBoard, witness: Any) -> int:
    part = cut._distinct(witness)
    inside = set(part)
    rest = [node for node in cut.nodes if node not in inside]
    if cut.root not in inside:
        raise InvalidWitness(f"the part must contain the root {cut.root!r}")
    if not rest:
        raise InvalidWitness("the other part is empty")
    ours = sum(cut.values[node] for node in part)
    theirs = sum(cut.values[node] for node in rest)
    if abs(ours - theirs) > cut.tolerance:
        allowed = f", more than {cut.tolerance} apart" if cut.tolerance else ""
        raise InvalidWitness(
            f"the sums differ: {ours} for the part {listing(part)} and {theirs} for the rest"
            + allowed
        )
    if "path" in cut.rules:
        _require_walk(cut, part)
    _require_connected(cut, part, cut.root, "the root's part")
    if "split-rest" not in cut.rules:
        _require_connected(cut, rest, rest[0], "the other part")
    return len(part)


def _require_walk(cut: CutBoard, walk: list[Node]) -> None:
    if walk[0] != cut.root:
        raise InvalidWitness(f"the path must start at the root {cut.root!r}, not at {walk[0]!r}")
    for here, there in pairwise(walk):
        if there not in cut.neighbors(here):
            raise InvalidWitness(f"the path jumps from {here!r} to {there!r}")


def _require_connected(cut: CutBoard, part: list[Node], start: Node, what: str) -> None:
    unreached = set(part)
    take_component(start, unreached, cut.neighbors)
    if unreached:
        stranded = listing(node for node in part if node in unreached)
        raise InvalidWitness(f"{what} is not connected: {stranded} cannot reach {start!r}")
