"""GraphML, and Gephi's GEXF. networkx reads them, once what it would lose is mended or refused."""

import io
import re
from xml.etree.ElementTree import Element, fromstring, tostring

import networkx as nx

from problems.errors import InputError, brief
from problems.files.graphs.graph_file import GraphFile, library_errors
from problems.files.limits import MAX_DEPTH, MAX_ELEMENTS
from problems.files.source import Source
from problems.limits import MAX_CELLS, require_at_most


def read_graphml(source: Source) -> list[GraphFile]:
    with library_errors(source, "GraphML"):
        root, top = _checked_tree(source)
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
            element.text = element.text and element.text.strip()
        root.set("xmlns", "http://graphml.graphdrawing.org/xmlns")
        for tag in ("hyperedge", "locator"):
            if root.find(f".//{tag}") is not None:
                raise InputError(f"GraphML with a <{tag}> is not read; write out plain edges")
        for key in root.iterfind("key"):
            key.attrib.setdefault("attr.name", key.get("id", ""))
            if key.get("for", "all") == "all":
                key.set("for", "node")  # networkx applies no default that is for all
        _flatten(source, top)
        return [GraphFile.from_networkx(source, nx.read_graphml(io.BytesIO(tostring(root))))]


def read_gexf(source: Source) -> list[GraphFile]:
    with library_errors(source, "GEXF"):
        root, top = _checked_tree(source)
        edges = top.findall(".//{*}edge")
        if len(edges) > len(top.findall("{*}edges[1]/{*}edge")):
            raise InputError("GEXF with nested edges is not read; save it as GraphML")
        kinds = [edge.attrib.pop("type", top.get("defaultedgetype")) for edge in edges]
        if "directed" in kinds:
            top.set("defaultedgetype", "directed")
            for edge, kind in zip(edges, kinds, strict=True):
                edge.set("type", "directed" if kind == "directed" else "mutual")
        elif edges:
            top.set("defaultedgetype", "undirected")
        if top.get("mode") == "dynamic":
            source.remark("times are ignored")
        return [GraphFile.from_networkx(source, nx.read_gexf(io.BytesIO(tostring(root))))]


def _checked_tree(source: Source) -> tuple[Element, Element]:
    """The root and its graph. networkx would add a node that an edge names by mistake."""
    text = source.text
    if "<!ENTITY" in text:
        raise InputError("XML with entity definitions is not read")
    require_at_most(text.count("<") - text.count("</"), MAX_ELEMENTS, "XML elements")
    require_at_most(text.count("="), MAX_CELLS, "XML attributes")
    root = fromstring(re.sub(r"^\s*<\?xml[^>]*\?>", "", text))  # it is decoded already
    if root.find("/".join("*" * MAX_DEPTH)) is not None:
        raise InputError(f"too many levels of nesting: the limit is {MAX_DEPTH}")
    graphs = root.findall("{*}graph")
    if len(graphs) != 1:
        raise InputError(f"expected GraphML or GEXF with one <graph>, found {len(graphs)}")
    declared: set[str | None] = set()
    for name in (node.get("id") for node in root.iterfind(".//{*}node")):
        if name is None or name in declared:
            raise InputError(f"each node needs an id of its own, and {brief(name)} is none")
        declared.add(name)
    for edge in root.iterfind(".//{*}edge"):
        for end in {edge.get("source"), edge.get("target")} - declared:
            line = source.line_at(max(0, text.find(f'"{end}"')))
            raise source.error(line, f"an edge leads to {brief(end)}, which is not a node")
    return root, graphs[0]


def _flatten(source: Source, top: Element) -> None:
    """Move every nested node and edge of GraphML to the top, and give all the edges one kind."""
    is_arc = {}
    for graph in top.iter("graph"):
        by_default = graph.get("edgedefault", top.get("edgedefault")) == "directed"
        for edge in graph.iterfind("edge"):
            is_arc[edge] = edge.attrib.pop("directed", str(by_default)).lower() in ("true", "1")
    if top.find(".//graph") is not None:
        source.remark("nested graphs are merged, and a group is a node too")
    top[:] = [*top.iter("node"), *is_arc]
    for element in top:
        element[:] = element.findall("data")
        element.attrib.pop("yfiles.foldertype", None)
    if any(is_arc.values()):
        top.set("edgedefault", "directed")
    for edge in is_arc:
        if top.get("edgedefault") == "directed" and not is_arc[edge]:
            back = {"source": edge.attrib["target"], "target": edge.attrib["source"]}
            top.append(edge.makeelement("edge", back))
