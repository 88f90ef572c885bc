"""A rectangle of cells, freed of its title, its labels and the empty cells around it."""

import re
from dataclasses import replace

import numpy as np

from problems.errors import InputError, brief
from problems.files.cells import Row, delimiter, is_title, split
from problems.files.headers import IsValue, are_names, refuse_bare_labels, without_labels
from problems.files.source import Source
from problems.limits import MAX_CELLS

_CHUNK = 2**22
_MOST_WORDS = MAX_CELLS + 2**14  # room for labels; the constructors hold the exact limit


def read_grid(source: Source, is_value: IsValue, literal: bool = False) -> list[Row]:
    """The rows of values. With `literal`, numbers that could be labels are taken as values."""
    _require_few_cells(source)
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
    rows = without_labels(source, above, body, is_value, doubts=not literal)
    is_exported = separator or source.suffix in (".csv", ".tsv")
    if is_exported and not literal and rows[-1] is body[-1]:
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
