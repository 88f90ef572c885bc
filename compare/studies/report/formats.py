"""A table as Markdown, CSV or terminal text. A name stays text, whatever is in it."""

import csv
import functools
import io
from collections.abc import Iterable, Sequence
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Group
from rich.table import Table as Grid
from rich.text import Text

from compare.studies.report.layout import Entry, Layout, Table, laid_out, shown
from problems.drawing.text import printable

_MARKDOWN = str.maketrans({sign: f"\\{sign}" for sign in "\\`*_[]<>|&$~#"})


def markdown(table: Table) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    def cell(entry: Entry) -> str:
        return f"**{entry.text}**" if entry.is_best else _markdown_text(entry.text)

    head, blocks, footnotes = laid_out(table)
    titles = (_markdown_text(f"{entry.method} {entry.text}".strip()) for entry in head)
    lines = [line(titles), line(":--" if entry.is_word else "--:" for entry in head)]
    for heading, rows in blocks:
        if heading:
            lines.append(line([f"*{_markdown_text(heading)}*", *[""] * (len(head) - 1)]))
        lines += [line(map(cell, row)) for row in rows]
    caption = _markdown_text(" ".join([table.caption, *footnotes]))
    return "\n".join([f"### {_markdown_text(table.title)}", "", *lines, "", caption, ""])


def csv_text(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow(map(_csv_cell, columns))
    writer.writerows([_csv_cell(c) if type(c) is str else c for c in row] for row in rows)
    return text.getvalue()


def terminal(table: Table, width: int) -> Group:
    """With short names if the full ones do not fit. Rather than break a word, it is too wide."""

    def text(words: str, is_bold: bool = False) -> Text:
        return Text(printable(shown(words)), "bold" if is_bold else "")

    layout = laid_out(table)
    if _total(_column_widths(layout, width)) > width:
        layout = laid_out(table, short_head=True, short_rows=True)
    widths = _column_widths(layout, width)
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, padding=0, width=_total(widths))
    for entry, room in zip(layout.head, widths, strict=True):
        side = "left" if entry.is_word else "right"
        grid.add_column(text(entry.text), justify=side, width=room)  # type: ignore[arg-type]
    for heading, rows in layout.blocks:
        if heading:
            grid.add_row(text(heading), style="italic")
        for row in rows:
            grid.add_row(*(text(entry.text, entry.is_best) for entry in row))
    footnotes = [text("; ".join(layout.footnotes))] if layout.footnotes else []
    return Group(text(table.title, is_bold=True), grid, *footnotes)


def _column_widths(layout: Layout, width: int) -> list[int]:
    """Widened in turn from the narrowest that break no word. rich's own would cut figures short."""
    rows = [layout.head, *(row for block in layout.blocks for row in block.rows)]
    columns = [[entry.text for entry in column] for column in zip(*rows, strict=True)]
    columns[0] += [block.heading for block in layout.blocks]
    widths = [max(map(cell_len, " ".join(column).split())) for column in columns]
    for c, column in enumerate(columns):
        wanted = max(map(cell_len, column)) + 1 - widths[c]
        widths[c] += max(0, min(wanted, width - _total(widths)))
    return widths


def _total(widths: list[int]) -> int:
    return sum(widths) + len(widths) - 1


def _markdown_text(text: str) -> str:
    return shown(text).translate(_MARKDOWN)


@functools.lru_cache(maxsize=256)
def _csv_cell(cell: str) -> str:
    """A spreadsheet would run text that starts like a formula; an apostrophe keeps it text."""
    text = cell if cell.isprintable() else shown(cell)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
