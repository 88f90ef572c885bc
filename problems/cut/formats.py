"""Cut files: the judge's format, bare grids, weighted graphs and JSON."""

import re
from typing import Any

from problems.boards.graph import Network, label
from problems.cut.board import CutBoard, tolerance_in_units
from problems.errors import InputError
from problems.files.cells import (
    below_title,
    fields,
    is_number,
    numbers,
    require_few_cells,
    whole_number,
)
from problems.files.documents import require_keys, rules_field
from problems.files.formats import Format, graph_formats, judge_format
from problems.files.graphs import node_link
from problems.files.graphs.graph_file import GraphFile
from problems.files.grid import read_grid, require_rectangle
from problems.files.source import Line, Source
from problems.limits import MAX_CELLS, require_at_most
from problems.schema import plain

MISSING = "#"


def _from_graph(cls: type[CutBoard], source: Source, graph: GraphFile) -> CutBoard:
    values = graph.weights(source)
    if values is None:
        if not graph.implies_weights:
            raise InputError(f"a cut needs a value on every node; {graph.attribute_advice()}")
        source.remark("the file has no weights, so every value is 1")
    return cls(graph.network, values or (1,) * len(graph.network), graph.network.nodes[0])


def _has_judge_header(source: Source) -> bool:
    """So that a judge file that is cut short is an error, and never a smaller grid."""
    first = next(below_title(source.head), Line(1, ""))
    header = re.fullmatch(r'[\s"]*([-+.\de]+)"?\s+"?[-+.\de]+[\s"]*', first.text)
    is_from_pandas = header and header[1] == "0" and header[0][0].isspace()  # its labels 0 and 1
    return bool(header) and not is_from_pandas and not source.is_table


def _read_judge(cls: type[CutBoard], source: Source) -> list[CutBoard]:
    lines = below_title(source)
    header = next(lines, Line(1, ""))
    width, height = numbers(source, header, 2, "`width height`")
    if min(width, height) < 1:
        raise source.error(header.number, "width and height must be at least 1")
    with source.at(header.number):
        require_at_most(width * height, MAX_CELLS, "cells")
    require_few_cells(source, MAX_CELLS)
    body = list(lines)
    widths = {len(fields(line.text)) for line in body}
    if width != height and len(body) == width and widths == {height}:
        raise source.error(
            header.number,
            f"width and height are swapped: the header says {width} wide and {height} high, "
            f"but the rows are {height} wide and {width} high",
        )
    rows = [numbers(source, line, width, f"a row of {width}") for line in body[:height]]
    if len(body) < height:
        raise source.error(source.end, f"the file ends after {len(body)} of {height} rows")
    if len(body) > height:
        raise source.error(body[height].number, f"more than the {height} rows promised")
    return [cls.from_grid(rows)]


def _read_grid(cls: type[CutBoard], source: Source) -> list[CutBoard]:
    found = read_grid(source, lambda cell: cell == MISSING or is_number(cell))
    require_rectangle(source, {line: len(cells) for line, cells, _ in found})
    rows = []
    for line, cells, _ in found:
        try:
            rows.append([None if cell == MISSING else whole_number(cell) for cell in cells])
        except InputError as error:
            raise source.error(line, str(error)) from None
    return [cls.from_grid(rows)]


def grid_of(cut: CutBoard) -> list[list[int | None]]:
    assert cut.shape is not None
    rows, columns = cut.shape
    return [[cut.values.get((r, c)) for c in range(columns)] for r in range(rows)]


def _judge_text(cut: CutBoard) -> str | None:
    if cut.shape is None or cut.features:
        return None
    rows, columns = cut.shape
    return "".join(" ".join(map(str, row)) + "\n" for row in [(columns, rows), *grid_of(cut)])


def _grid_text(cut: CutBoard) -> str | None:
    if cut.shape is None or cut.tolerance:
        return None
    rows = ((MISSING if value is None else str(value) for value in row) for row in grid_of(cut))
    return "".join(" ".join(row) + "\n" for row in rows)


def to_json(cut: CutBoard) -> dict[str, Any]:
    if isinstance(cut._graph, Network):
        graph = node_link.network_to_json(cut._graph)
        data = {"graph": graph, "values": list(cut.values.values()), "root": plain(cut.root)}
    else:
        data = {"grid": grid_of(cut)}
    return {**data, "tolerance": cut.tolerance, **rules_field(cut.rules)}


def from_json(cls: type[CutBoard], data: dict[str, Any]) -> CutBoard:
    tolerance, rules = data.get("tolerance", 0), cls.valid_rules(data.get("rules", ()))
    if "graph" not in data:
        require_keys(data, ["grid"], ["tolerance", "rules"])
        return cls.from_grid(data["grid"], rules, tolerance=tolerance)
    require_keys(data, ["graph", "values"], ["root", "tolerance", "rules"])
    network = node_link.network_from_json(data["graph"])
    values = node_link.weights_from_json(data["values"], len(network), "values")
    root = label(data.get("root", network.nodes[0]))
    return cls(network, values, root, tolerance_in_units(tolerance, values), rules)


FORMATS = (
    judge_format(_read_judge, _judge_text, _has_judge_header),
    Format(
        "grid",
        "a grid",
        _read_grid,
        write=_grid_text,
        options=("header",),
        is_offered=True,
        is_lenient=True,
    ),
    *(format for format in graph_formats(_from_graph) if "weight" in format.options),
)
