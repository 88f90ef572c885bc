"""Graph files for users' own problems."""

import io
import os
from dataclasses import replace
from typing import Any, TextIO

from problems.domination.instance import Domination
from problems.errors import InputError, brief
from problems.files.formats import graph_formats
from problems.files.graphs.graph_file import EDGE_DATA_IGNORED, GraphFile
from problems.files.instances import parse, read_cases
from problems.files.loading import decoded
from problems.files.source import ReadOptions, Source


def _built(cls: type["_Graph"], source: Source, file: GraphFile) -> "_Graph":
    graph = cls(file.network)
    vars(graph)["file"] = file
    return graph


class _Graph(Domination):
    """What the readers make of a file when no problem gives its attributes a meaning."""

    name = "graph"
    formats = tuple(graph_formats(_built))
    file: GraphFile


def read_graph(
    path: str | os.PathLike[str] | TextIO,
    *,
    format: str | None = None,
    directed: bool = False,
    header: bool | None = None,
    encoding: str | None = None,
    ignore_edge_data: bool = False,
) -> Any:
    """The networkx graph in a file of any graph format, with its nodes' attributes.

    Args:
        path: The file, or an open one. In `from_text`, give `io.StringIO(text)`.
        format: The name of the file's format, where its opening and suffix do not give it.
        directed: Whether pairs of nodes are arcs, in a file that does not say.
        header: Whether the first line of an edge list is column names or counts.
        encoding: That of the file. By default it is detected.
        ignore_edge_data: Edges' weights are not read, so without this such a file is refused.

    >>> _ = Path("path.col").write_text("p edge 3 2\\ne 1 2\\ne 2 3\\n")
    >>> list(read_graph("path.col").edges)
    [(1, 2), (2, 3)]
    """
    import networkx

    options = ReadOptions(format, None, directed, header, encoding)
    if isinstance(path, io.TextIOBase):
        source = decoded("the graph", path.read().encode(), "utf-8")
        cases = parse(_Graph, replace(source, options=options))
    elif isinstance(path, str | os.PathLike):
        cases = read_cases(_Graph, path, options)
    else:
        raise InputError(f"expected the path of a file, not {brief(path)}")
    case = cases[0]
    if len(cases) > 1:
        raise InputError(f"{case.file} holds {len(cases):,} graphs, and not one")
    if EDGE_DATA_IGNORED in case.remarks and not ignore_edge_data:
        raise InputError(
            f"{case.file}: its edges have data, such as weights, which read_graph would lose; "
            "read it with networkx, or pass ignore_edge_data=True"
        )
    network = case.instance.file.network
    graph = networkx.DiGraph() if network.directed else networkx.Graph()
    graph.add_nodes_from(network.nodes)
    graph.add_edges_from((network.nodes[u], network.nodes[v]) for u, v in network.arcs)
    for name, values in case.instance.file.attributes.items():
        networkx.set_node_attributes(graph, values, name)
    return graph
