"""Telling the row and column labels of a table from its values."""

import re
from collections.abc import Callable

from problems.files.cells import Row, counts_from, is_gap
from problems.files.source import AmbiguousFile, Source

IsValue = Callable[[str], bool]
_CORNERS = ("", "unnamed: 0", "id", "index", "row")  # what stands above row labels
_DOUBT = (
    "the first column counts up and may be labels or values; "
    "remove it if it is labels, or give --format grid to keep it"
)


def are_names(cells: list[str], is_value: IsValue) -> bool:
    return all(cell[:1].isalpha() and not is_gap(cell) and not is_value(cell) for cell in cells)


def without_labels(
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
    named_rows = len(side) > 1 and are_names(side, is_value)
    fitting = [row for row in above if len(row.cells) in (width - 1, width)]
    header = next((row for row in reversed(fitting) if _is_header(row.cells, is_value)), None)
    labelled = numbered or named_rows or (header and _labels_rows(source, header, side, width))
    if labelled and width > 1:
        return [Row(row.line, row.cells[1:]) for row in body]
    if doubts and header and labelled is None:
        raise source.error(header.line, _DOUBT)
    return body


def refuse_bare_labels(source: Source, rows: list[Row]) -> None:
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
        return counts_from(0, first) and (counts_from(0, side) or are_names(side, is_value))
    if are_names(side, is_value):
        return first[0].lower() in _CORNERS or (
            are_names(first[:1], is_value) and counts_from(0, first[1:])
        )
    return first[0].lower() in _CORNERS and _counts(first[1:]) and _counts(side)


def _is_header(cells: list[str], is_value: IsValue) -> bool:
    return are_names(cells[1:] if cells[0] == "" else cells, is_value)


def _labels_rows(source: Source, header: Row, side: list[str], width: int) -> bool | None:
    """Whether the first column under a header of names is labels; None if there is no telling."""
    names = header.cells
    if len(names) == width and names[0] == "":
        return True
    if not _counts(side):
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


def _counts(cells: list[str]) -> bool:
    return counts_from(0, cells) or counts_from(1, cells)
