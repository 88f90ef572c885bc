"""The data of a domination instance, and the names of its rules, features and options."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType
from typing import Any, Self

from problems.arguments import cells_within, integer, sequence, table
from problems.boards.graph import Grid, Network, Node, label, node_weights
from problems.boards.graph_problem import GraphProblem
from problems.drawing.picture import ABSENT, PLAIN, Picture
from problems.errors import InputError, brief, counted, listing
from problems.limits import require_exact_total


@dataclass(frozen=True, repr=False)
class DominationBoard(GraphProblem):
    """The data of a `Domination`, without its checker, files, generators and shrinking."""

    name = "domination"
    known_rules = ("independent", "total", "connected")
    known_features = ("weights", "directed", "piece", "distance")
    known_options = ("piece", "distance")

    blocked: frozenset[Node] = frozenset()
    _weights: tuple[int, ...] | None = None
    rules: frozenset[str] = frozenset()
    distance: int = field(default=1, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self._weights is not None:
            require_exact_total(sum(map(abs, self._weights)), "weights")
            if negative := [node for node, weight in self.weights.items() if weight < 0]:
                raise InputError(f"weights cannot be negative, as at {listing(negative)}")

    @classmethod
    def from_grid(
        cls,
        rows: int,
        columns: int,
        blocked: Any = (),
        rules: Iterable[str] = (),
        *,
        piece: str | None = None,
        weights: Any = None,
        distance: int = 1,
    ) -> Self:
        """Domination of a board.

        Args:
            rows: Its height.
            columns: Its width.
            blocked: Cells that may hold no piece, as (row, column) pairs or a Boolean mask.
            rules: Any of `independent`, `total` and `connected`.
            piece: king, knight, queen or rook. By default a piece dominates its own cell and the
                four that share a side with it.
            weights: A grid with the cost of a piece on each cell; by default 1.
            distance: A piece dominates the cells that are at most so many of its moves away.

        >>> Domination.from_grid(3, 3, piece="king").check([(1, 1)])
        1
        """
        rows, columns = integer(rows, "rows", least=1), integer(columns, "columns", least=1)
        grid = Grid(rows, columns, piece=piece)
        if weights is not None:
            given = table(weights, "the weights")
            if (len(given), len(given[0])) != (rows, columns):
                raise InputError(f"the weights must be a {rows}x{columns} grid, like the board")
            weights = tuple(integer(given[r][c], f"the weight of {r, c}") for r, c in grid.nodes)
        cells = cells_within(blocked, rows, columns, "blocked cell")
        return cls(grid, cells, weights, cls.valid_rules(rules), distance=_valid(distance))

    @classmethod
    def from_graph(
        cls,
        graph: Any,
        blocked: Iterable[Node] = (),
        rules: Iterable[str] = (),
        *,
        weight: str | Mapping[Node, int] | None = None,
        distance: int = 1,
    ) -> Self:
        """Domination of a graph.

        Args:
            graph: A networkx graph. An arc u -> v lets u dominate v; self-loops change nothing.
            blocked: Nodes that may hold no piece.
            rules: Any of `independent`, `total` and `connected`.
            weight: The node attribute that holds the costs, or a mapping from node to cost.
            distance: A piece dominates the nodes that are at most so many edges away.

        >>> Domination.from_graph(nx.star_graph(3), blocked=[0]).check([1, 2, 3])
        3
        """
        network = Network.from_networkx(graph)
        nodes = [label(node) for node in sequence(blocked, "the blocked nodes")]
        for node in nodes:
            if node not in network:
                raise InputError(f"the blocked node {brief(node)} is not in the graph")
        weights = None if weight is None else node_weights(graph, weight)
        chosen = cls.valid_rules(rules)
        return cls(network, frozenset(nodes), weights, chosen, distance=_valid(distance))

    @cached_property
    def allowed(self) -> Set[Node]:
        """The nodes that may hold a piece: a read-only set, in the order of `nodes`."""
        return dict.fromkeys(node for node in self.nodes if node not in self.blocked).keys()

    @cached_property
    def weights(self) -> Mapping[Node, int]:
        """What a piece costs on each node: 1 everywhere unless weights were given."""
        weights = self._weights or (1,) * len(self.nodes)
        return MappingProxyType(dict(zip(self.nodes, weights, strict=True)))

    @property
    def piece(self) -> str | None:
        return self._graph.piece if isinstance(self._graph, Grid) else None

    def successors(self, node: Node) -> tuple[Node, ...]:
        """The nodes that are one step on from `node`: `neighbors`, with arcs reversed."""
        return self._graph.successors(node)

    @property
    def features(self) -> frozenset[str]:
        has = {
            "weights": self._weights is not None,
            "directed": self._graph.directed,
            "piece": self.piece is not None,
            "distance": self.distance > 1,
        }
        return frozenset(feature for feature in has if has[feature])

    @property
    def particulars(self) -> list[str]:
        blocked = counted(len(self.blocked), "blocked cell" if self.shape else "blocked node")
        parts = [blocked] if self.blocked or self.shape else []
        return [*parts, "weights"] if self._weights else parts

    def _relabelled(self, labels: Mapping[Node, Node]) -> dict[str, Any]:
        return {"blocked": frozenset(labels[node] for node in self.blocked)}

    def with_options(
        self,
        *,
        piece: str | Sequence[str] | None = None,
        distance: int | None = None,
        **others: Any,
    ) -> Self:
        super().with_options(**others)
        board = self if distance is None else self._replace(distance=_valid(distance))
        if piece is None:
            return board
        names = [piece] if isinstance(piece, str) else sequence(piece, "the piece")
        if self.shape is None or len(names) != 1:
            raise InputError("domination takes one kind of piece, and only on a board")
        return board._replace(_graph=Grid(*self.shape, piece=names[0]))

    @property
    def complexity(self) -> tuple[int, ...]:
        weight = 0 if self._weights is None else 1 + sum(self._weights)
        return self.size, self._arc_count(), len(self.blocked), weight, self.distance

    def picture(self, witness: Any = None) -> Picture:
        pieces = set(witness or ())
        marked = {"* piece": pieces, "# blocked": self.blocked}

        def mark(node: Node) -> tuple[int, str]:
            weight = str(self.weights[node]) if self._weights else ""
            sign = "".join(key[0] for key in marked if node in marked[key])
            group = 1 if node in pieces else ABSENT if node in self.blocked else PLAIN
            return group, weight + sign or "."

        legend = ", ".join(key for key in marked if marked[key])
        return self._picture({node: mark(node) for node in self.nodes}, walls=False, legend=legend)


def _valid(distance: Any) -> int:
    return integer(distance, "the distance", least=1)
