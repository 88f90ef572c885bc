"""A rectangle of cells, freed of its title, its labels and the empty cells around it."""

import re
from collections.abc import Callable
from dataclasses import replace

from problems.errors import InputError, brief
from problems.files.cells import (
    Row,
    counts_from,
    counts_up,
    is_gap,
    is_title,
    require_few_cells,
    separator_in,
    table,
    without_indent,
)
from problems.files.source import AmbiguousFile, Source
from problems.limits import MAX_CELLS

IsValue = Callable[[str], object]
_CORNERS = ("", "unnamed: 0", "id", "index", "row")  # what stands above row labels
_DOUBT = (
    "the first column counts up and may be labels or values; "
    "remove it if it is labels, or give --format grid to keep it"
)


def read_grid(source: Source, is_value: IsValue) -> list[Row]:
    """The rows of values. Numbers that may be labels are refused, unless an option decides."""
    require_few_cells(source, MAX_CELLS)
    if "[,1]" in source.text:  # R prints a matrix with the labels [,1] and [1,]
        source = replace(source, text=re.sub(r"\[(?:,(\d+)|(\d+),)\]", r"V\1\2", source.text))
    separator = separator_in(source, source.scan())
    above, body = _parted(source, table(source, source.scan(), separator), is_value)
    above, body = without_indent(above, body), without_indent(body, body)
    header, is_literal = source.options.header, source.options.format == "grid"
    if header is False and above:
        raise source.error(above[-1].line, "this line holds no values, though --no-header says so")
    if header is False:
        return body
    rows = _without_labels(source, above, body, is_value, doubts=not is_literal)
    if header and not above and len(rows) == len(body) > 1:
        rows = rows[1:]
    if (separator or source.is_table) and not is_literal and rows[-1] is body[-1]:
        _refuse_bare_labels(source, rows)
    return rows


def require_rectangle(source: Source, widths: dict[int, int]) -> None:
    """`widths` has the number of cells on each line."""
    first, width = next(iter(widths.items()))
    for line, cells in widths.items():
        if cells != width or not cells:
            raise source.error(line, f"this row has {cells} cells, but line {first} has {width}")


def _parted(source: Source, rows: list[Row], is_value: IsValue) -> tuple[list[Row], list[Row]]:
    """The lines of words at the top, and the rest."""
    if not rows:
        raise InputError("there is no grid in this file")
    width = len(rows[-1].cells)

    def is_words(cells: list[str]) -> bool:
        filled = [cell for cell in cells if cell]
        if cells[0] == "#" and _are_names(cells[1:2], is_value) and len(cells) > 1:
            return is_title(" ".join(cells))
        if len(cells) == width and any(map(is_value, cells)):
            return False  # as likely a row with a slip in it
        return _are_names(filled, is_value) or is_title(" ".join(cells))

    start = next((i for i, row in enumerate(rows) if not is_words(row.cells)), None)
    if start is None:
        found = brief(" ".join(rows[0].cells))
        raise source.error(rows[0].line, f"there is no grid here, only {found}")
    return rows[:start], rows[start:]


def _are_names(cells: list[str], is_value: IsValue) -> bool:
    return all(cell[:1].isalpha() and not is_gap(cell) and not is_value(cell) for cell in cells)


def _without_labels(
    source: Source, above: list[Row], body: list[Row], is_value: IsValue, doubts: bool
) -> list[Row]:
    """The body without its labels. `above` are the lines of words over it.

    Numbers that could be labels or values are refused with `doubts`, and kept without.
    """
    first, width = body[0].cells, len(body[-1].cells)
    numbered = len(body) > 1 and width > 1 and _numbers_columns(first, body[1:], is_value)
    if numbered:
        body = body[1:]
    side = [row.cells[0] for row in body]
    named_rows = len(side) > 1 and _are_names(side, is_value)
    fitting = [row for row in above if len(row.cells) in (width - 1, width)]
    header = next((row for row in reversed(fitting) if _is_header(row.cells, is_value)), None)
    labelled = numbered or named_rows or (header and _labels_rows(source, header, side, width))
    if labelled and width > 1:
        return [Row(row.line, row.cells[1:]) for row in body]
    if doubts and header and labelled is None:
        raise source.error(header.line, _DOUBT)
    return body


def _refuse_bare_labels(source: Source, rows: list[Row]) -> None:
    """pandas numbers rows and columns from 0, and with one kind of label nothing marks them."""
    (line, top, _), header = rows[0], source.options.header
    if len(rows) < 2 or header is False:
        return
    if top[1:] and counts_from(0, [row.cells[0] for row in rows]):
        raise source.error(line, _DOUBT)
    if counts_from(0, top) and header is None:
        readings = {"--header": "it is labels", "--no-header": "it is the first row of values"}
        raise AmbiguousFile(f"{source.name}, line {line}: a row that counts up", readings)


def _numbers_columns(first: list[str], rest: list[Row], is_value: IsValue) -> bool:
    """Whether the first row is numbered column labels, over labelled rows."""
    side = [row.cells[0] for row in rest]
    if len(first) == len(rest[0].cells) - 1:  # as pandas prints a frame
        return counts_from(0, first) and (counts_from(0, side) or _are_names(side, is_value))
    if _are_names(side, is_value):
        return first[0].lower() in _CORNERS or (
            _are_names(first[:1], is_value) and counts_from(0, first[1:])
        )
    return first[0].lower() in _CORNERS and counts_up(first[1:]) and counts_up(side)


def _is_header(cells: list[str], is_value: IsValue) -> bool:
    return _are_names(cells[1:] if cells[0] == "" else cells, is_value)


def _labels_rows(source: Source, header: Row, side: list[str], width: int) -> bool | None:
    """Whether the first column under a header of names is labels; None if there is no telling."""
    names = header.cells
    if len(names) == width and names[0] == "":
        return True
    if not counts_up(side):
        return False
    if len(names) == width - 1:
        # The corner is left out by R's write.table, which quotes, and in print, which indents.
        text = next(line.text for line in source.scan() if line.number == header.line)
        if counts_from(0, side) or text.startswith(('"', "V1", " ", "\t")):
            return True
    elif names[0].lower() in _CORNERS or names[:2] == ["X", "V1"]:
        return True
    elif len({re.sub(r"[0-9]+$", "#", name) for name in names}) == 1:  # V1, V2...
        return False
    return None if len(side) > 1 else False
