"""Boards drawn with `.` and `#`."""

import re
from collections.abc import Callable
from typing import Any

from problems.arguments import Cell
from problems.errors import InputError, brief
from problems.files.cells import below_title, fields, shown
from problems.files.formats import Format
from problems.files.grid import read_grid, require_rectangle
from problems.files.source import Source
from problems.limits import MAX_CELLS

_MARKS = re.compile(r"[.#][.# ]*")
_STRAY = "a picture holds only . and #, not {}"


def picture_format(marked: Callable[[Any], frozenset[Cell]]) -> Format:
    """`marked` gives the cells of a board that are drawn as `#`."""

    def write(board: Any) -> str | None:
        if not board.shape or board.features:
            return None
        (rows, columns), cells = board.shape, marked(board)
        lines = (("#" if (r, c) in cells else "." for c in range(columns)) for r in range(rows))
        return "".join("".join(line) + "\n" for line in lines)

    return Format("picture", "a picture", _read, write=write, is_offered=True, owns=_has_marks)


def _has_marks(source: Source) -> bool:
    """Whether it ends with a row of marks, or one of its first two rows has a dot for a cell."""
    lines = list(below_title(source.head))
    cells = (cell for line in lines[:2] for cell in fields(line.text))
    ends_with_marks = any(not line.text.strip('.#,;"\t ') for line in lines[-1:])
    return ends_with_marks or any(re.fullmatch(r"[.#]*\.\D*", cell) for cell in cells)


def _read(problem: Any, source: Source) -> list[Any]:
    if source.is_unmarked and not _has_marks(source):
        raise InputError("expected rows of . and #")
    if source.text.count(".") + source.text.count("#") > MAX_CELLS + 2**10:
        raise source.error(1, f"too many cells: the limit is {MAX_CELLS:,}")
    drawn = {}
    for line, cells, _ in read_grid(source, _MARKS.fullmatch):
        for cell in cells:
            if not _MARKS.fullmatch(cell):
                raise source.error(line, _STRAY.format(shown(cell)))
        drawn[line] = "".join(cells).replace(" ", "")
    require_rectangle(source, {line: len(marks) for line, marks in drawn.items()})
    first, width = min(drawn), len(drawn[min(drawn)])
    for number, text in source.scan():
        marks = "".join(text.split())
        is_faulty_row = len(set(marks)) < 3 or {".", "#"} & set(marks)  # and so no title
        if number < first and len(marks) == width and is_faulty_row:
            raise source.error(number, _STRAY.format(brief(marks)))
    _refuse_gaps(source)
    rows = enumerate(drawn.values())
    marked = [(r, mark.start()) for r, marks in rows for mark in re.finditer("#", marks)]
    return [problem.from_grid(len(drawn), width, marked)]


def _refuse_gaps(source: Source) -> None:
    """Blanks may part all the cells alike. Anywhere else they are meant as holes, and are not."""
    layouts = set()
    for number, text in source.scan():
        if not text.strip(".# "):
            layout = text.rstrip().replace("#", ".")
            layouts.add(layout)
            if len(layouts) > 1 or len(set(layout.strip().split(".")[1:-1])) > 1:
                raise source.error(number, "cells are out of line; draw a hole as #, not a blank")
