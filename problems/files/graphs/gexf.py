"""GEXF, which is Gephi's own format."""

import io
from xml.etree.ElementTree import tostring

from problems.errors import InputError
from problems.files.graphs.evidence import Likeness, marked_by
from problems.files.graphs.parsed import ParsedGraph, library_errors
from problems.files.graphs.xml_tree import checked_tree
from problems.files.source import Source


def likeness(source: Source) -> Likeness:
    return marked_by(r"(?s)\A\s*(?=<).*?<(\w+:)?gexf\b", source)


def read(source: Source) -> list[ParsedGraph]:
    import networkx as nx

    with library_errors(source, "GEXF"):
        root = checked_tree(source)
        (top,) = root.findall("{*}graph")
        if len(top.findall(".//{*}edge")) > len(top.findall("{*}edges[1]/{*}edge")):
            raise InputError("GEXF with nested edges is not read; save it as GraphML")
        edges = top.findall(".//{*}edge")
        kinds = [edge.attrib.pop("type", top.get("defaultedgetype")) for edge in edges]
        if "directed" in kinds:
            top.set("defaultedgetype", "directed")
            for edge, kind in zip(edges, kinds, strict=True):
                edge.set("type", "directed" if kind == "directed" else "mutual")
        elif edges:
            top.set("defaultedgetype", "undirected")
        if top.get("mode") == "dynamic":
            source.remark("times are ignored")
        graph = nx.read_gexf(io.BytesIO(tostring(root)))
    return [ParsedGraph.from_networkx(source, graph)]
