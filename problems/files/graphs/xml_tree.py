"""The XML of a graph, checked before networkx sees it."""

import re
from xml.etree.ElementTree import Element, fromstring

from problems.errors import InputError, brief
from problems.files.source import Source


def checked_tree(source: Source) -> Element:
    """networkx quietly adds the node that an edge names by mistake, and reads only one graph."""
    if "<!ENTITY" in source.text:
        raise InputError("XML with entity definitions is not read")
    root = fromstring(re.sub(r"^\s*<\?xml[^>]*\?>", "", source.text))  # it is decoded already
    if len(root.findall("{*}graph")) > 1:
        raise InputError("the file holds several graphs; keep one")
    if root.find("{*}graph") is None:
        raise InputError("there is no <graph> in this XML; GraphML and GEXF are read")
    declared: set[str | None] = set()
    for name in (node.get("id") for node in root.iterfind(".//{*}node")):
        if name is None or name in declared:
            raise InputError(f"each node needs an id of its own, and {brief(name)} is none")
        declared.add(name)
    for edge in root.iterfind(".//{*}edge"):
        for end in {edge.get("source"), edge.get("target")} - declared:
            line = source.text.count("\n", 0, max(0, source.text.find(f'"{end}"'))) + 1
            raise source.error(line, f"an edge leads to {brief(end)}, which is not a node")
    return root
