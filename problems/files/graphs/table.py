"""The table of graph formats."""

import re
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from problems.errors import InputError
from problems.files.documents import is_surely_json
from problems.files.graphs.evidence import EDGE_SUFFIXES, Likeness
from problems.files.source import Source

if TYPE_CHECKING:
    from problems.files.graphs.parsed import ParsedGraph


class Format(NamedTuple):
    """The module has `likeness(source)` and `read(source)`. A worker never has to import it."""

    title: str
    module: str
    suffixes: tuple[str, ...]
    has_node_values: bool = False

    @property
    def reader(self) -> ModuleType:
        return import_module(f"problems.files.graphs.{self.module}")


# Of two formats that are equally like a file, the earlier is taken.
FORMATS = {
    "gexf": Format("GEXF", "gexf", (".gexf",), has_node_values=True),
    "graphml": Format("GraphML", "graphml", (".graphml",), has_node_values=True),
    "node-link": Format("a graph in JSON", "node_link", (), has_node_values=True),
    "mtx": Format("Matrix Market", "matrix_market", (".mtx",)),
    "gml": Format("GML", "gml", (".gml",), has_node_values=True),
    "pajek": Format("Pajek", "pajek", (".net", ".paj", ".pajek"), has_node_values=True),
    "pace": Format("a PACE graph", "pace", (".gr",)),
    "dimacs": Format("DIMACS", "dimacs", (".col", ".dimacs", ".clq"), has_node_values=True),
    "graph6": Format("graph6", "graph6", (".g6", ".s6", ".graph6", ".sparse6")),
    "metis": Format("METIS", "metis", (".graph", ".metis", ".mgraph"), has_node_values=True),
    "matrix": Format("an adjacency matrix", "matrices", (".matrix",)),
    "adjlist": Format("an adjacency list", "adjacency", (".adjlist", ".multiline_adjlist")),
    "edges": Format("an edge list", "edges", EDGE_SUFFIXES),
}
_UNREAD = {
    "Graphviz's DOT": (
        r"(?im)^[ \t]*(strict +)?(di)?graph\b[^\n{\[]{0,80}\{(?!['}])",
        (".dot", ".gv"),
    ),
    "LEDA's format": (r"(?m)^LEDA\.GRAPH", (".leda", ".lgr")),
    "UCINET's DL": (r"(?i)\A\s*dl[\s,]+n\s*=", (".dl",)),
    "the GDF format": (r"(?i)\A\s*nodedef>", (".gdf",)),
    "digraph6": (r"\A(>>digraph6<<)?&[?-~]+(\n|\Z)", (".d6",)),
    "Trivial Graph Format": (r"\A(\d+ [^\d\n][^\n]*\n)+#\n\d+ \d", (".tgf",)),
    "P2G": (r"(?!)", (".p2g",)),
}


def read(source: Source, format: str) -> list["ParsedGraph"]:
    graphs = FORMATS[format].reader.read(source)
    if source.reading.directed and not all(graph.network.directed for graph in graphs):
        source.remark("the file has no arcs for --directed to keep")
    return graphs


def likenesses(source: Source) -> dict[str, Likeness]:
    """The formats that the content speaks for, the likeliest first. The extension adds to it."""
    found = {}
    for name in ["node-link"] if is_surely_json(source) else FORMATS:
        format = FORMATS[name]
        likeness = format.reader.likeness(source)
        if likeness == Likeness.CERTAIN:
            return {name: likeness}
        if likeness:
            is_named = source.suffix in format.suffixes
            found[name] = max(likeness, Likeness.LIKELY) if is_named else likeness
    return dict(sorted(found.items(), key=lambda item: -item[1]))


def named_by_suffix(source: Source) -> str | None:
    return next((name for name, each in FORMATS.items() if source.suffix in each.suffixes), None)


def refuse_unread(source: Source) -> None:
    for title, (pattern, suffixes) in _UNREAD.items():
        is_named = source.suffix in suffixes and source.reading.format is None
        if is_named or re.search(pattern, source.head.text):
            raise InputError(f"this seems to be {title}, which is not read; save it as GraphML")
