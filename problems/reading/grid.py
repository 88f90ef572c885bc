"""A rectangle of cells, freed of its title, its labels and the empty cells around it."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import islice

import numpy as np

from problems.arguments import Cell
from problems.errors import InputError, brief
from problems.limits import MAX_CELLS, require_at_most
from problems.reading.cells import (
    Row,
    below_title,
    delimiter,
    fields,
    is_gap,
    is_title,
    split,
)
from problems.reading.source import Line, Source

IsValue = Callable[[str], bool]
_CORNERS = ("", "unnamed: 0", "id", "index", "row")  # what stands above row labels
_CHUNK = 2**22
_MOST_WORDS = MAX_CELLS + 2**14  # room for labels; the constructors hold the exact limit
_MARKS = re.compile(r"[.#][.# ]*")


def read_grid(source: Source, is_value: IsValue, literal: bool = False) -> list[Row]:
    """The rows of values. With `literal`, numbers that could be labels are taken as values."""
    _require_few_cells(source)
    if "[,1]" in source.text:  # R prints a matrix with the labels [,1] and [1,]
        source = replace(source, text=re.sub(r"\[(?:,(\d+)|(\d+),)\]", r"V\1\2", source.text))
    separator = delimiter(source)
    rows = _below_title(source, _rows(source, separator), is_value)
    indent = min(next(i for i, cell in enumerate(row.cells) if cell) for row in rows)
    if indent:
        rows = [Row(row.line, row.cells[indent:]) for row in rows]
    rows, labelled = _without_labels(rows, is_value)
    width = len(rows[0].cells)
    for row in rows:
        if len(row.cells) != width:
            raise source.error(
                row.line,
                f"this row has {len(row.cells)} cells, but line {rows[0].line} has {width}",
            )
    if (separator or source.suffix in (".csv", ".tsv")) and not (literal or labelled):
        _refuse_bare_labels(source, rows)
    return rows


def looks_like_picture(source: Source) -> bool:
    for line in islice(below_title(source), 2):  # the first may hold column labels
        if any(_MARKS.match(cell) for cell in fields(Line(line.number, line.text[:1000]))):
            return True
    return False


def read_picture(source: Source) -> tuple[int, int, list[Cell]]:
    """Rows, columns and the cells marked `#`, of a picture drawn with `.` and `#`."""
    _require_few_cells(source)
    if source.text.count(".") + source.text.count("#") > _MOST_WORDS:
        raise source.error(1, f"too many cells: the limit is {MAX_CELLS:,}")
    rows = _below_title(source, _rows(source, delimiter(source)), _is_marks)
    if not all(_is_marks(cell) for row in rows for cell in row.cells):
        rows = read_grid(source, _is_marks)
    drawn = [(row, "".join(row.cells).replace(" ", "")) for row in rows]
    width = len(drawn[0][1])
    with source.at(rows[0].line):
        require_at_most(width * len(rows), MAX_CELLS, "cells")
    above = [line for line in islice(source.scan(), 100) if line.number < rows[0].line]
    for number, text in above:
        marks = "".join(text.split())
        if len(marks) == width and ("." in marks or "#" in marks):
            raise source.error(number, f"a picture holds only . and #, not {brief(marks)}")
    for row, marks in drawn:
        if not all(map(_is_marks, row.cells)):
            stray = next(cell for cell in row.cells if not _is_marks(cell))
            raise source.error(row.line, f"a picture holds only . and #, not {brief(stray)}")
        if len(marks) != width:
            raise source.error(
                row.line, f"this row has {len(marks)} cells, but line {rows[0].line} has {width}"
            )
    marked = [(r, m.start()) for r, (_, marks) in enumerate(drawn) for m in re.finditer("#", marks)]
    return len(rows), width, marked


def _is_marks(cell: str) -> bool:
    return _MARKS.fullmatch(cell) is not None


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


def _require_few_cells(source: Source) -> None:
    """A quick count of words, to refuse a huge grid before it is taken apart."""
    words = 0
    for start in range(0, len(source.text), _CHUNK):
        chunk = source.text[start : start + _CHUNK].encode("ascii", "replace")
        codes = np.frombuffer(chunk, dtype=np.uint8)
        gaps = (codes <= ord(" ")) | (codes == ord(",")) | (codes == ord(";"))
        words += int(np.count_nonzero(gaps[1:] & ~gaps[:-1]))
        if words > _MOST_WORDS:
            raise source.error(1, f"too many cells: the limit is {MAX_CELLS:,}")


def _below_title(source: Source, rows: list[Row], is_value: IsValue) -> list[Row]:
    """Drop the lines of words at the top, but keep one that heads the columns."""
    width = len(rows[-1].cells)

    def is_data(row: Row) -> bool:
        full = len(row.cells) == width and any(map(is_value, row.cells))
        return full or not is_title(" ".join(row.cells))

    start = next((i for i, row in enumerate(rows) if is_data(row)), None)
    if start is None:
        found = brief(" ".join(rows[0].cells))
        raise source.error(rows[0].line, f"there is no grid here, only {found}")
    if start and _heads_row_labels(source, rows[start - 1], rows[start:]):
        start -= 1
    return rows[start:]


def _heads_row_labels(source: Source, header: Row, body: list[Row]) -> bool:
    """Whether a line of words names the columns of a table whose first column is labels."""
    names, width = header.cells, len(body[-1].cells)
    if len(names) == width:
        return names[0].lower() in _CORNERS
    side = [row.cells[0] for row in body]
    if len(names) != width - 1 or not all(map(_is_name, names)):
        return False
    # R's write.table and pandas' printing leave the corner out. R quotes, or writes V1, V2...
    if _counts_from(0, side) or source.text.lstrip().startswith(('"', "V1")):
        return True
    if len(side) > 1 and _counts_from(1, side) and len(names) > 2:
        raise source.error(
            header.line, "this may be a title, or name all columns but a first of labels; remove it"
        )
    return False


def _without_labels(rows: list[Row], is_value: IsValue) -> tuple[list[Row], bool]:
    """The rows without their labels, and whether both kinds of label were there."""

    def are_names(cells: list[str]) -> bool:
        return all(_is_name(cell) and not is_value(cell) for cell in cells)

    def are_labels(cells: list[str]) -> bool:
        return are_names(cells) or _counts_from(0, cells) or _counts_from(1, cells)

    header, body = rows[0].cells, rows[1:]
    if body and len(body[0].cells) > 1:
        side = [row.cells[0] for row in body]
        if len(header) == len(body[0].cells) - 1:
            # A short first row of plain numbers is labels only as pandas prints them.
            labelled = are_names(header) or (_counts_from(0, header) and _counts_from(0, side))
        else:
            labelled = (not header[0] or are_names(header[:1])) and are_labels(header[1:])
            labelled &= header[0].lower() in _CORNERS or are_names(side)
        if labelled and are_labels(side):
            return [Row(row.line, row.cells[1:]) for row in body], True
    if body and are_names(header):
        rows = body
    if len(rows) > 1 and len(rows[0].cells) > 1 and are_names([row.cells[0] for row in rows]):
        rows = [Row(row.line, row.cells[1:]) for row in rows]
    return rows, False


def _is_name(cell: str) -> bool:
    return cell[:1].isalpha() and not is_gap(cell)


def _counts_from(first: int, cells: list[str]) -> bool:
    return all(cell == str(number) for number, cell in enumerate(cells, start=first))


def _refuse_bare_labels(source: Source, rows: list[Row]) -> None:
    """pandas numbers rows and columns from 0, and with one kind of label nothing marks them."""
    lines = {"row": rows[0].cells, "column": [row.cells[0] for row in rows]}
    for kind, cells in lines.items():
        if len(rows) > 1 and len(cells) > 1 and _counts_from(0, cells):
            raise source.error(
                rows[0].line,
                f"the first {kind} counts 0, 1, ... and may be labels or values; "
                "remove it if it is labels, or give the format `grid` to keep it",
            )
