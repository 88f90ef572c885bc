"""What every reader of graphs gives, and the parts from which they build it."""

import re
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any
from unicodedata import normalize

from problems.arguments import integer
from problems.boards.graph import Network, Node
from problems.errors import InputError, brief, listing
from problems.files.cells import whole_number
from problems.files.source import Source
from problems.limits import MAX_CELLS, MAX_EDGES, require_at_most

Arc = tuple[int, int]
EDGE_DATA_IGNORED = "data on edges is ignored"
_NODE_NUMBER = re.compile(r"(0|-?[1-9][0-9]{0,17})(\.00?)?")
# As R and numpy write 100000.
_SCIENTIFIC = re.compile(r"[0-9](\.[0-9]{1,20})?[eE]\+(0[0-9]|1[0-7])")
_COSMETIC = {"id", "label", "name", "x", "y", "graphics", "viz", "shape_type"}
_SWITCHES = {"true": True, "1": True, "1.0": True, "false": False, "0": False, "0.0": False}


@dataclass(frozen=True)
class GraphFile:
    """`attributes` maps a name to its values by node. Some formats imply a weight of 1."""

    network: Network
    attributes: Mapping[str, Mapping[Node, Any]] = field(default_factory=dict)
    implies_weights: bool = False

    @classmethod
    def from_networkx(cls, source: Source, graph: Any) -> "GraphFile":
        attributes: dict[str, dict[Node, Any]] = {}
        defaults = graph.graph.get("node_default")
        for node, data in graph.nodes(data=True):
            for key, value in ({**defaults, **data} if type(defaults) is dict else data).items():
                attributes.setdefault(key, {})[node] = value
        if any(data.keys() - _COSMETIC for _, _, data in graph.edges(data=True)):
            source.remark(EDGE_DATA_IGNORED)
        return cls(Network.from_networkx(graph), attributes)

    def weights(self, source: Source, also_used: Collection[str] = ()) -> tuple[int, ...] | None:
        """From the attribute that the user names, or else from `weight` if there is one."""
        name = self._spelling("weight" if source.options.weight is None else source.options.weight)
        used = {name, *map(self._spelling, also_used), *_COSMETIC}
        if unused := [key for key in self.attributes if key not in used]:
            source.remark(f"node attributes not used: {listing(unused, 4)}")
        if name not in self.attributes:
            if source.options.weight is not None:
                raise InputError(f"no node has the attribute {name!r}; {self.attribute_advice()}")
            return None
        given = self.attributes[name]
        return tuple(_weight(given, node, name) for node in self.network.nodes)

    def _spelling(self, name: str) -> str:
        """The name as the file writes it, in whatever letter case."""
        alike = [key for key in self.attributes if str(key).lower() == name.lower()]
        if name not in alike and len(alike) > 1:
            raise InputError(f"the node attributes {listing(alike)} differ only in case; keep one")
        return name if name in alike or not alike else alike[0]

    def attribute_advice(self) -> str:
        if not self.attributes:
            return "this file has no node attributes, as GraphML, GML and node-link JSON can have"
        return f"give --weight with one of {listing(self.attributes, 30)}"

    def blocked(self) -> frozenset[Node]:
        given = self.attributes.get(self._spelling("blocked"), {})
        for value in given.values():
            if str(value).lower() not in _SWITCHES:
                raise InputError(f"`blocked` must be a boolean, not {brief(value)}")
        return frozenset(node for node, value in given.items() if _SWITCHES[str(value).lower()])


def _weight(given: Mapping[Node, Any], node: Node, name: str) -> int:
    if node not in given:
        raise InputError(f"node {brief(node)} has no attribute {name!r}")
    value = given[node]
    if type(value) is int:
        return value
    try:
        return whole_number(value.strip()) if isinstance(value, str) else integer(value, "it")
    except InputError as error:
        raise InputError(f"the {name} of node {brief(node)}: {error}") from None


def node_number(name: str) -> int | None:
    """The number that a name spells. `007` spells none, since it is not the node `7`."""
    if plain := _NODE_NUMBER.fullmatch(name):
        return int(plain[1])
    if _SCIENTIFIC.fullmatch(name) and Decimal(name) % 1 == 0:
        return int(Decimal(name))
    return None


def nodes_named(names: Iterable[str]) -> dict[str, Node]:
    """The node for each name: a number if all the names are numbers, and otherwise the name."""
    numbers = {name: node_number(name) for name in dict.fromkeys(names)}
    if None not in numbers.values():
        return dict(numbers)
    first: dict[str, str] = {}  # é may be one character or two
    return {name: first.setdefault(normalize("NFC", name), name) for name in numbers}


def require_size(nodes: int, edges: int = 0) -> None:
    """Hold a header's claim to the limits, before anything is built from it."""
    require_at_most(integer(nodes, "the number of vertices", least=1), MAX_CELLS, "vertices")
    require_at_most(integer(edges, "the number of edges", least=0), MAX_EDGES, "edges")


def position(vertex: int, size: int) -> int:
    if not 1 <= vertex <= size:
        raise InputError(f"there is no vertex {vertex}: they run from 1 to {size}")
    return vertex - 1


@contextmanager
def library_errors(source: Source, title: str) -> Iterator[None]:
    """networkx and scipy let every kind of exception through on a damaged file."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else str(error)
        place = re.search(r"(?:: line |at \()(\d+), (?:column )?\d+\)?$", cause)
        raise source.error(int(place[1]) if place else 1, f"broken {title}: {cause:.200}") from None
