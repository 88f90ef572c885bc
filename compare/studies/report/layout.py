"""A table as data, and as a reader sees it. Only its CSV file is made from the data alone."""

import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress, groupby, pairwise
from typing import Any, NamedTuple

from compare.studies.report.names import Short, shortened
from problems.errors import counted

NO_VALUE, PARTIAL = "-", "*"
_METHODS_ACROSS = 3  # where each has several columns
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_SHORT_HEADINGS = {
    "variables": "vars",
    "constraints": "constr.",
    "nonzeros": "nnz",
    "conflicts": "confl.",
    "instances": "inst.",
    "presolved variables": "presolved vars",
    "presolved constraints": "presolved constr.",
}


class Probability(float):
    """A p-value, which is never shown as zero."""


class Partial(NamedTuple):
    """A figure from only some of the runs that it stands for."""

    figure: float


class MethodColumn(NamedTuple):
    """It is distinct from a fixed column of the same name. The least of a row's is the best.

    A method with several columns names each `part`. They share its title, and `Table.best` says
    which parts compete.
    """

    title: str
    part: str = ""


Cell = str | int | float | Partial | None
Row = dict[Any, Cell]  # by column; one that is left out is blank


@dataclass(frozen=True)
class Table:
    """`kind` names its files."""

    kind: str
    title: str
    caption: str
    columns: Sequence[str | MethodColumn]
    rows: list[Row]
    methods: Sequence[str] = ()  # the names that may be shortened
    # So many leading columns make the heading of a block of rows: a name, and then any counts.
    heading: int = 0
    # How to find the best figure of a column within a block, and the rows that do not compete.
    best: Mapping[str, Any] = field(default_factory=dict)
    apart: Collection[int] = ()
    only_in_csv: Collection[str] = ()
    always: Collection[str] = ()  # columns whose zeros are worth showing
    notes: Sequence[str] = ()  # they go wherever the table goes, unlike its caption

    def data(self) -> tuple[list[str], list[list[Any]]]:
        """Its headings and its rows, with every column and every digit."""
        cells = ([row.get(column) for column in self.columns] for row in self.rows)
        rows = [[c.figure if isinstance(c, Partial) else c for c in row] for row in cells]
        return list(map(_title, self.columns)), rows


class Entry(NamedTuple):
    text: str
    is_word: bool
    is_best: bool = False
    method: str = ""  # of a heading: the title that it shares with its neighbours


class Block(NamedTuple):
    heading: str
    rows: list[list[Entry]]


class Layout(NamedTuple):
    head: list[Entry]
    blocks: list[Block]
    footnotes: list[str]

    @property
    def spans(self) -> list[tuple[str, int]]:
        """The titles above the headings, each with its number of columns; none if all are blank."""
        spans = [(title, len(list(run))) for title, run in groupby(e.method for e in self.head)]
        return spans if any(title for title, _ in spans) else []

    def by_methods(self) -> Iterator["Layout"]:
        """Even parts of the table, each with the columns of a few methods and those of none."""
        methods = [title for title, _ in self.spans if title]
        parts = max(1, math.ceil(len(methods) / _METHODS_ACROSS))
        for start, end in pairwise(part * len(methods) // parts for part in range(parts + 1)):
            kept = [entry.method in ("", *methods[start:end]) for entry in self.head]
            blocks = [
                Block(heading, [list(compress(row, kept)) for row in rows])
                for heading, rows in self.blocks
            ]
            yield Layout(list(compress(self.head, kept)), blocks, self.footnotes)


def shown(cell: Cell) -> str:
    """Three significant digits for a figure, and one line for a name."""
    if cell is None:
        return NO_VALUE
    if isinstance(cell, str):
        return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], cell)
    if isinstance(cell, Partial):
        return shown(cell.figure) + PARTIAL
    if isinstance(cell, int):
        return f"{cell:,}"
    if isinstance(cell, Probability):
        return f"{cell:.3f}" if cell >= 0.001 else "<0.001"
    if abs(cell) >= 99.95:
        return f"{cell:,.0f}"
    exponent = int(f"{cell:.2e}".partition("e")[2])
    return f"{cell:.{min(2 - exponent, 5)}f}"


def laid_out(table: Table, short_head: bool = False, short_rows: bool = False) -> Layout:
    """Without the columns that hold only zeros and blanks, and with the best figures marked."""
    short = shortened(table.methods)
    in_head, in_rows = short if short_head else {}, short if short_rows else {}
    if short_rows:
        in_head = {old: Short(new) for old, new in _SHORT_HEADINGS.items()} | in_head
    key: dict[str, None] = {}

    def text(cell: Cell, renamed: Mapping[str, Short]) -> str:
        if isinstance(cell, str) and cell in renamed:
            key.update(dict.fromkeys(renamed[cell].key))
            return shown(renamed[cell].text)
        return shown(cell)

    columns = _telling_columns(table)
    head = [
        Entry(column.part, is_word, method=text(column.title, in_head))
        if isinstance(column, MethodColumn) and column.part
        else Entry(text(_title(column), in_head), is_word)
        for column, is_word in columns.items()
    ]
    blocks, leading = [], table.columns[: table.heading]
    for cells, block in groupby(enumerate(table.rows), lambda r: [r[1][c] for c in leading]):
        rows = dict(block)
        best = _best_cells(table, rows)
        parts = [text(name, in_rows) for name in cells[:1]]
        counts: Any = zip(cells[1:], leading[1:], strict=True)
        parts += [counted(number, noun.removesuffix("s")) for number, noun in counts]
        entries = [
            [Entry(text(row.get(c), in_rows), columns[c], (r, c) in best) for c in columns]
            for r, row in rows.items()
        ]
        blocks.append(Block(", ".join(parts), entries))
    footnotes = [*key, *map(shown, table.notes)]
    if any(isinstance(row.get(c), Partial) for row in table.rows for c in columns):
        footnotes.append(f"{PARTIAL} Over the runs that have this figure; some do not.")
    return Layout(head, blocks, footnotes)


def _title(column: str | MethodColumn) -> str:
    return column if isinstance(column, str) else " ".join(filter(None, column))


def _telling_columns(table: Table) -> dict[str | MethodColumn, bool]:
    """With whether each holds words. A method's stays, since its heading may carry a flag."""
    columns: dict[str | MethodColumn, bool] = {}
    for column in table.columns[table.heading :]:
        cells = [row.get(column) for row in table.rows]
        has_cells = any(cell is not None for cell in cells)
        if isinstance(column, MethodColumn):
            if has_cells or not column.part:
                columns[column] = False
        elif column in table.only_in_csv:
            continue
        elif any(cells) or not cells or (has_cells and column in table.always):
            columns[column] = any(isinstance(cell, str) for cell in cells)
    return columns


def _best_cells(table: Table, rows: dict[int, Row]) -> set[tuple[int, Any]]:
    """Figures that look equal are equal. If all the rivals are, none is the best."""
    rivals = [r for r in rows if r not in table.apart]
    methods = [column for column in table.columns if isinstance(column, MethodColumn)]
    contests: list[Any] = [([(r, c) for r in rivals], best) for c, best in table.best.items()]
    for part, best in {**table.best, "": min}.items():
        contests += [([(r, c) for c in methods if c.part == part], best) for r in rivals]
    found: set[tuple[int, Any]] = set()
    for places, choose in contests:
        cells = {(r, c): cell for r, c in places if (cell := rows[r].get(c)) is not None}
        if figures := [cell for cell in cells.values() if isinstance(cell, int | float)]:
            top = shown(choose(figures))
            winners = [place for place, cell in cells.items() if shown(cell) == top]
            found.update(winners if len(winners) < len(cells) else ())
    return found
