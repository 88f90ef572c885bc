"""GraphML. networkx reads it, once what it would lose has been mended or refused."""

import io
from collections.abc import Iterator
from xml.etree.ElementTree import Element, tostring

from problems.errors import InputError
from problems.files.graphs.evidence import Likeness, marked_by
from problems.files.graphs.parsed import ParsedGraph, library_errors
from problems.files.graphs.xml_tree import checked_tree
from problems.files.source import Source


def likeness(source: Source) -> Likeness:
    return marked_by(r"\A\s*<(\?xml|!|(\w+:)?graphml)", source)


def read(source: Source) -> list[ParsedGraph]:
    import networkx as nx

    with library_errors(source, "GraphML"):
        root = checked_tree(source)
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
        root.set("xmlns", "http://graphml.graphdrawing.org/xmlns")
        for tag in ("hyperedge", "locator"):
            if root.find(f".//{tag}") is not None:
                raise InputError(f"GraphML with a <{tag}> is not read; write out plain edges")
        for key in root.iterfind("key"):
            key.attrib.setdefault("attr.name", key.get("id", ""))
            if key.get("for", "all") == "all":
                key.set("for", "node")  # networkx applies no default that is for all
        _flatten(source, root.findall("graph")[0])
        graph = nx.read_graphml(io.BytesIO(tostring(root)))
    return [ParsedGraph.from_networkx(source, graph)]


def _flatten(source: Source, top: Element) -> None:
    """Move every nested node and edge to the top, and give all the edges one kind."""
    nodes, edges = list(top.iter("node")), list(_edges(top))
    if top.find(".//graph") is not None:
        source.remark("nested graphs are merged, and a group is a node too")
    for element in [*nodes, *(edge for edge, _ in edges)]:
        element[:] = element.findall("data")
        element.attrib.pop("yfiles.foldertype", None)
    top[:] = [*nodes, *(edge for edge, _ in edges)]
    if any(is_arc for _, is_arc in edges):
        top.set("edgedefault", "directed")
    for edge, is_arc in edges:
        edge.attrib.pop("directed", None)
        if top.get("edgedefault") == "directed" and not is_arc:
            back = {"source": edge.attrib["target"], "target": edge.attrib["source"]}
            top.append(edge.makeelement("edge", back))


def _edges(top: Element) -> Iterator[tuple[Element, bool]]:
    """Each edge at any depth, and whether it is an arc."""
    for graph in top.iter("graph"):
        by_default = graph.get("edgedefault", top.get("edgedefault")) == "directed"
        for edge in graph.iterfind("edge"):
            own = edge.get("directed")
            yield edge, by_default if own is None else own.lower() in ("true", "1")
