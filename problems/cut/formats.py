"""Cut files: the judge's format, bare grids, weighted graphs and JSON."""

from typing import TYPE_CHECKING, Any

from problems.boards.graph import Network, label
from problems.cut.board import CutBoard, tolerance_in_units
from problems.errors import InputError
from problems.files.cells import below_title, fields, is_number, numbers, whole_number
from problems.files.documents import require_keys, rules_field
from problems.files.graphs import own_json, table
from problems.files.grid import read_grid, require_rectangle
from problems.files.source import Line, Source
from problems.limits import MAX_CELLS, require_at_most
from problems.schema import plain

if TYPE_CHECKING:
    from problems.files.graphs.parsed import ParsedGraph

FORMATS = ("judge", "grid", *(name for name, each in table.FORMATS.items() if each.has_node_values))
MISSING = "#"


def detect(source: Source) -> str:
    text = next(below_title(source), Line(1, "")).text
    first = text.strip()[:200].replace('"', "").split()
    is_header = len(first) == 2 and all(map(is_number, first)) and "," not in first[0]
    if first == ["0", "1"] and text[0].isspace():
        return "grid"  # pandas' labels for two columns
    return "judge" if is_header and source.suffix not in (".csv", ".tsv") else "grid"


def parse(cls: type[CutBoard], source: Source, format: str, forced: bool) -> list[CutBoard]:
    if format == "judge":
        return [cls.from_grid(_judge_rows(source))]
    if format == "grid":
        return [cls.from_grid(_grid_rows(source, forced))]
    return [
        cls(graph.network, _node_values(source, graph), graph.network.nodes[0])
        for graph in table.read(source, format)
    ]


def _node_values(source: Source, graph: "ParsedGraph") -> tuple[int, ...]:
    if values := graph.weights(source):
        return values
    if not graph.implies_weights:
        raise InputError(f"a cut needs a value on every node; {graph.attribute_advice()}")
    source.remark("the file has no weights, so every value is 1")
    return (1,) * len(graph.network)


def _judge_rows(source: Source) -> list[list[int]]:
    lines = below_title(source)
    header = next(lines, Line(1, ""))
    width, height = numbers(source, header, 2, "`width height`")
    hint = "; if this is a grid of two columns, give the format `grid`"
    if min(width, height) < 1:
        raise source.error(header.number, f"width and height must be at least 1{hint}")
    with source.at(header.number):
        require_at_most(width * height, MAX_CELLS, "cells")
    body = list(lines)
    widths = {len(fields(line)) for line in body}
    if width != height and len(body) == width and widths == {height}:
        raise source.error(
            header.number,
            f"width and height are swapped: the header says {width} wide and {height} high, "
            f"but the rows are {height} wide and {width} high",
        )
    hint = hint if widths <= {2} else ""
    if hint and width != 2 and body:
        raise source.error(body[0].number, f"expected a row of {width}, found 2{hint}")
    rows = [numbers(source, line, width, f"a row of {width}") for line in body[:height]]
    if len(body) < height:
        raise source.error(source.end, f"the file ends after {len(body)} of {height} rows{hint}")
    if len(body) > height:
        raise source.error(body[height].number, f"more than the {height} rows promised{hint}")
    return rows


def _grid_rows(source: Source, literal: bool) -> list[list[int | None]]:
    found = read_grid(source, lambda cell: cell == MISSING or is_number(cell), literal)
    require_rectangle(source, {line: len(cells) for line, cells in found})
    rows = []
    for line, cells in found:
        try:
            rows.append([None if cell == MISSING else whole_number(cell) for cell in cells])
        except InputError as error:
            raise source.error(line, str(error)) from None
    return rows


def grid_of(cut: CutBoard) -> list[list[int | None]]:
    assert cut.shape is not None
    rows, columns = cut.shape
    return [[cut.values.get((r, c)) for c in range(columns)] for r in range(rows)]


def judge_input(cut: CutBoard) -> str | None:
    if cut.shape is None or cut.features:
        return None
    rows, columns = cut.shape
    return "".join(" ".join(map(str, row)) + "\n" for row in [(columns, rows), *grid_of(cut)])


def picture_input(cut: CutBoard) -> str | None:
    if cut.shape is None or cut.tolerance:
        return None
    rows = ((MISSING if value is None else str(value) for value in row) for row in grid_of(cut))
    return "".join(" ".join(row) + "\n" for row in rows)


def to_json(cut: CutBoard) -> dict[str, Any]:
    if isinstance(cut._graph, Network):
        graph = own_json.network_to_json(cut._graph)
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
    network = own_json.network_from_json(data["graph"])
    values = own_json.weights_from_json(data["values"], len(network), "values")
    root = label(data.get("root", network.nodes[0]))
    return cls(network, values, root, tolerance_in_units(tolerance, values), rules)
