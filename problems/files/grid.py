"""A rectangle of cells, freed of its title, its labels and the empty cells around it."""

import re
from dataclasses import replace

from problems.errors import InputError, brief
from problems.files.cells import Row, delimiter, is_title, require_few_cells, split
from problems.files.labels import IsValue, are_names, refuse_bare_labels, without_labels
from problems.files.source import Source
from problems.limits import MAX_CELLS


def read_grid(source: Source, is_value: IsValue) -> list[Row]:
    """The rows of values. Numbers that may be labels are refused, unless an option decides."""
    require_few_cells(source, MAX_CELLS)
    if "[,1]" in source.text:  # R prints a matrix with the labels [,1] and [1,]
        source = replace(source, text=re.sub(r"\[(?:,(\d+)|(\d+),)\]", r"V\1\2", source.text))
    separator = delimiter(source)
    above, body = _parted(source, _rows(source, separator), is_value)
    indent = min(next(i for i, cell in enumerate(row.cells) if cell) for row in body)
    if indent:
        above, body = (
            [Row(row.line, row.cells[indent:]) for row in rows if row.cells[indent:]]
            for rows in (above, body)
        )
    header, is_literal = source.options.header, source.options.format == "grid"
    if header is False and above:
        raise source.error(above[-1].line, "this line holds no values, though --no-header says so")
    rows = (
        body if header is False else without_labels(source, above, body, is_value, not is_literal)
    )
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


def _rows(source: Source, separator: str | None) -> list[Row]:
    rows = []
    for line in source.scan():
        try:
            cells = split(line.text, separator)
        except InputError as error:
            raise source.error(line.number, str(error)) from None
        if cells:
            rows.append(Row(line.number, cells))
    if not rows:
        raise source.error(1, "there is no grid in this file")
    return rows


def _parted(source: Source, rows: list[Row], is_value: IsValue) -> tuple[list[Row], list[Row]]:
    """The lines of words at the top, and the rest."""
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
