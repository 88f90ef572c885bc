"""A rectangle of cells, freed of its title, its labels and the empty cells around it."""

import re
from dataclasses import replace

from problems.errors import InputError, brief
from problems.files.cells import (
    Row,
    is_title,
    require_few_cells,
    separator_in,
    table,
    without_indent,
)
from problems.files.labels import IsValue, are_names, refuse_bare_labels, without_labels
from problems.files.source import Source
from problems.limits import MAX_CELLS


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
    rows = without_labels(source, above, body, is_value, doubts=not is_literal)
    if header and not above and len(rows) == len(body) > 1:
        rows = rows[1:]
    if (separator or source.is_table) and not is_literal and rows[-1] is body[-1]:
        refuse_bare_labels(source, rows)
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
        if cells[0] == "#" and are_names(cells[1:2], is_value) and len(cells) > 1:
            return is_title(" ".join(cells))
        if len(cells) == width and any(map(is_value, cells)):
            return False  # as likely a row with a slip in it
        return are_names(filled, is_value) or is_title(" ".join(cells))

    start = next((i for i, row in enumerate(rows) if not is_words(row.cells)), None)
    if start is None:
        found = brief(" ".join(rows[0].cells))
        raise source.error(rows[0].line, f"there is no grid here, only {found}")
    return rows[:start], rows[start:]
