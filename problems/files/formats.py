"""What a file format is, and the table of graph formats. Each board adds its own rows."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pkgutil import resolve_name
from typing import Any

from problems.errors import InputError
from problems.files.source import Source

Reader = Callable[[Any, Source], Sequence[Any]]  # takes the problem's class too
Test = Callable[[Source], object]


@dataclass(frozen=True)
class Format:
    """One way to keep instances in a file.

    Attributes:
        name: What `--format` takes.
        title: What messages call it.
        read: Gives the instances in a text, or raises InputError.
        suffixes: Those that name it.
        opening: Whether a text opens with this format's own mark.
        write: Gives the text of an instance, or None if the format cannot hold it.
        options: The `ReadOptions` that it obeys, besides the format and the encoding.
        is_offered: Whether it gets the files that have no opening and no format's suffix.
        owns: Whether such a file, if it fails here, is a damaged one of this format.
        is_lenient: Whether it makes sense of most texts, and so of damaged files of other formats.
    """

    name: str
    title: str
    read: Reader
    suffixes: tuple[str, ...] = ()
    opening: Test = lambda source: False
    write: Callable[[Any], str | None] = lambda instance: None
    options: tuple[str, ...] = ()
    is_offered: bool = False
    owns: Test = lambda source: False
    is_lenient: bool = False


def _later(name: str) -> Any:
    """A function in `graphs/`, imported only when it is called."""
    return lambda source: resolve_name(f"problems.files.graphs.{name}")(source)


def _marked(pattern: str) -> Test:
    return lambda source: re.search(pattern, source.head.text)


def _graphs(
    name: str, title: str, reader: str, suffixes: str, *options: str, **more: Any
) -> Format:
    """A row whose reader takes the text alone, and gives a `GraphFile` for each graph."""
    read, options = _later(reader), ("directed", *options)
    return Format(name, title, read, tuple(suffixes.split()), options=options, **more)


_PROBLEM_LINE = r"(?im)^[ \t]*p\s+({})\s+\d"
PACE_PROBLEMS = "ds|tw|td|tdp|tww|cep"  # the challenges whose input is a plain graph
DIMACS_PROBLEMS = "edges?|col|sp"

# In the order in which openings are tried, and in which unmarked files are offered.
# Those that take `weight` can give nodes values.
GRAPH_FORMATS = (
    _graphs("node-link", "a graph in JSON", "node_link:read", "", "weight",
            opening=_later("node_link:opens")),
    _graphs("gexf", "GEXF", "xml:read_gexf", ".gexf", "weight",
            opening=_marked(r"(?s)\A\s*(?=<).*?<(\w+:)?gexf\b")),
    _graphs("graphml", "GraphML", "xml:read_graphml", ".graphml", "weight",
            opening=_marked(r"\A\s*<(\?xml|!|(\w+:)?graphml)")),
    _graphs("mtx", "Matrix Market", "matrix_market:read", ".mtx",
            opening=_marked(r"(?im)^[ \t]*%+ ?MatrixMarket\b")),
    _graphs("gml", "GML", "gml:read", ".gml", "weight",
            opening=_marked(r'(?m)(?:^|")[ \t]*graph\s*\[')),
    _graphs("pajek", "Pajek", "pajek:read", ".net .paj .pajek", "weight",
            opening=_marked(r"(?im)^[ \t]*\*vertices[ \t]+\d")),
    _graphs("pace", "a PACE graph", "dimacs:read", ".gr",
            opening=_marked(_PROBLEM_LINE.format(PACE_PROBLEMS))),
    _graphs("dimacs", "DIMACS", "dimacs:read", ".col .dimacs .clq", "weight",
            opening=_marked(_PROBLEM_LINE.format(DIMACS_PROBLEMS) + r"|\A(e \d+ \d+(\n|$)){2}")),
    _graphs("graph6", "graph6", "graph6:read", ".g6 .s6 .graph6 .sparse6",
            opening=_marked(r"\A>>(graph|sparse)6<<"), is_offered=True),
    _graphs("metis", "METIS", "metis:read", ".graph .metis .mgraph", "weight", is_offered=True),
    _graphs("matrix", "an adjacency matrix", "matrices:read", ".matrix",
            is_offered=True, owns=_later("matrices:has_its_shape")),
    _graphs("adjlist", "an adjacency list", "adjacency:read", ".adjlist .multiline_adjlist",
            "header", opening=_later("adjacency:opens"), is_offered=True),
    _graphs("edges", "an edge list", "edges:read", ".edges .edgelist .edge .el .ncol", "header",
            opening=_later("edges:opens"), is_offered=True, is_lenient=True),
)  # fmt: skip

# Formats that would pass for edge lists, by their titles: an opening and suffixes.
NOT_READ = {
    "Graphviz's DOT": (r"(?im)^[ \t]*(strict +)?(di)?graph\b[^\n{\[]{0,80}\{(?!['}])", ".dot .gv"),
    "LEDA's format": (r"(?m)^LEDA\.GRAPH", ".leda .lgr"),
    "UCINET's DL": (r"(?i)\A\s*dl[\s,]+n\s*=", ".dl"),
    "the GDF format": (r"(?i)\A\s*nodedef>", ".gdf"),
    "digraph6": (r"\A(>>digraph6<<)?&[?-~]+(\n|\Z)", ".d6"),
    "Trivial Graph Format": (r"\A(\d+ [^\d\n][^\n]*\n)+#\n\d+ \d", ".tgf"),
    "P2G": (r"(?!)", ".p2g"),
}


def graph_formats(build: Callable[[Any, Source, Any], Any], **writers: Any) -> list[Format]:
    """A problem's graph formats. `build` takes its class, the text and a GraphFile."""

    def read(read_graphs: Any, problem: Any, source: Source) -> list[Any]:
        graphs = read_graphs(source)
        if source.options.directed and not all(graph.network.directed for graph in graphs):
            raise InputError("--directed asks for arcs, but this file's graph is undirected")
        return [build(problem, source, graph) for graph in graphs]

    return [
        replace(each, read=partial(read, each.read), write=writers.get(each.name, each.write))
        for each in GRAPH_FORMATS
    ]


def judge_format(read: Reader, write: Callable[[Any], str | None], owns: Test) -> Format:
    return Format("judge", "a judge file", read, write=write, is_offered=True, owns=owns)
