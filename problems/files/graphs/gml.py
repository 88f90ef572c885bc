"""GML, as networkx, igraph, Gephi and graph-tool write it."""

import re

import networkx as nx

from problems.errors import InputError
from problems.files.cells import require_few_cells
from problems.files.documents import require_shallow
from problems.files.graphs.graph_file import GraphFile, library_errors, nodes_named
from problems.files.limits import MAX_ELEMENTS, MAX_VALUES
from problems.files.source import Source
from problems.limits import MAX_CELLS, require_at_most

_OPENING = re.compile(r'(?:^|")[ \t]*graph\s*\[', re.M)
_TEXT = re.compile(r'"[^"]*"|#.*')
_TOKEN = re.compile(
    _TEXT.pattern
    + r"|(?<![\w.])(?:(?P<mantissa>\d+)(?=[eE][+-]?\d)|(?P<word>NaN\b|Inf\b)|(?P<key>_))"
)


def read(source: Source) -> list[GraphFile]:
    """Nodes are known by their labels if each has its own, and otherwise by their ids."""
    require_at_most(source.text.count("["), MAX_ELEMENTS, "GML lists")
    require_at_most(sum(map(source.text.count, '"#')), MAX_CELLS, "quotes and comments")
    require_few_cells(source, MAX_VALUES)
    require_shallow(_TEXT.sub("", source.text).encode("ascii", "ignore"))
    source.require_modest_lines()
    text = _TOKEN.sub(_standard, source.text)
    text = _OPENING.sub(r"\g<0> multigraph 1 ", text, count=1)  # or a repeated edge is refused
    with library_errors(source, "GML"):
        graph = nx.parse_gml(text.split("\n"), label="id")
    if any("graph" in data and isinstance(data["graph"], dict) for data in graph.nodes.values()):
        raise InputError("a node holds a graph of its own; save the file as GraphML")
    directed = graph.is_directed()
    if any(bool(own) != directed for _, _, own in graph.edges(data="directed", default=directed)):
        raise InputError("some edges have a direction of their own; save the file as GraphML")
    labels = {node: str(data["label"]) for node, data in graph.nodes.items() if "label" in data}
    named = nodes_named(labels.values())
    if len(set(named.values())) == len(graph):
        graph = nx.relabel_nodes(graph, {node: named[text] for node, text in labels.items()})
    return [GraphFile.from_networkx(source, graph)]


def _standard(token: re.Match[str]) -> str:
    """Respell what networkx refuses or misreads: it takes `1e+05` for 1 and a key `e`."""
    if token[0].startswith("#"):  # a quote in a comment would open a string
        return ""
    if token["mantissa"]:
        return f"{token[0]}.0"
    if token["word"]:
        return token[0].upper()
    return "x_" if token["key"] else token[0]
