"""Boards drawn with `.` and `#`."""

import re
from itertools import islice

from problems.arguments import Cell
from problems.errors import brief
from problems.files.cells import below_title, fields
from problems.files.grid import read_grid, require_rectangle
from problems.files.source import Line, Source
from problems.limits import MAX_CELLS

_MARKS = re.compile(r"[.#][.# ]*")
_STRAY = "a picture holds only . and #, not {}"


def looks_like_picture(source: Source) -> bool:
    starts = (Line(number, text[:1000]) for number, text in islice(below_title(source), 2))
    return any(_MARKS.match(cell) for line in starts for cell in fields(line))  # 2: labels first


def read_picture(source: Source) -> tuple[int, int, list[Cell]]:
    """Rows, columns and the cells marked `#`."""
    if source.text.count(".") + source.text.count("#") > MAX_CELLS + 2**10:
        raise source.error(1, f"too many cells: the limit is {MAX_CELLS:,}")
    drawn = {}
    for line, cells in read_grid(source, _is_marks):
        for cell in cells:
            if not _is_marks(cell):
                raise source.error(line, _STRAY.format(brief(cell) if cell else "an empty cell"))
        drawn[line] = "".join(cells).replace(" ", "")
    require_rectangle(source, {line: len(marks) for line, marks in drawn.items()})
    first, width = min(drawn), len(drawn[min(drawn)])
    for number, text in source.scan():
        marks = "".join(text.split())
        if (
            number < first
            and len(marks) == width
            and (len(set(marks)) < 3 or {".", "#"} & set(marks))
        ):
            raise source.error(number, _STRAY.format(brief(marks)))  # no title, but a faulty row
    _refuse_gaps(source)
    rows = enumerate(drawn.values())
    return len(drawn), width, [(r, m.start()) for r, marks in rows for m in re.finditer("#", marks)]


def _is_marks(cell: str) -> bool:
    return _MARKS.fullmatch(cell) is not None


def _refuse_gaps(source: Source) -> None:
    """Blanks may part all the cells alike. Anywhere else they are meant as holes, and are not."""
    layouts = set()
    for number, text in source.scan():
        if not text.strip(".# "):
            layout = text.rstrip().replace("#", ".")
            layouts.add(layout)
            if len(layouts) > 1 or len(set(layout.strip().split(".")[1:-1])) > 1:
                raise source.error(
                    number, "the cells do not line up; draw a hole as #, not a blank"
                )
