"""The lines of a list of edges or neighbours, or of a matrix, as cells.

pandas and networkx must be told the separator and the header, and keep no line numbers for errors.
"""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from problems.errors import InputError
from problems.files.cells import require_few_cells, split
from problems.files.source import Line, Source
from problems.limits import MAX_TABLE_ROWS, MAX_VALUES, require_at_most

_COMMENT_MARKS = ("#", "%", "//", "sep=", "```")
_TRAILING_COMMENT = re.compile(r"\s(?:[#%]|//)(?:\s|$)|(?<=\d)\s++#")
_DICT = re.compile(r"""[\s,;]\{(?:['"}]|\d+:)""")  # the edge's data, as networkx writes it
_SPACED_NUMBERS = re.compile(r" *[-+.\d]+\s+[-+.\d]+(?:\s[-+.,\deE\s]*)?")
_WORD = re.compile(r'"([^"]*)"|(\([^()]*\)(?!\S)|\S+)')  # a tuple such as (0, 1) is one name
_ENCLOSED = re.compile(r'"[^"]*"|\([^()]*\)')
# SNAP's and KONECT's markers, whole. No other comment says anything.
_DIRECTION = re.compile(
    r"#\s*(un|)directed graph\s*(?:\(each .*\)\s*)?(?::.*)?|%\s*(sym|asym|bip)(?:\s+\w+){0,2}", re.I
)
_MOST_LINES_IN_CELL = 20


class Row(NamedTuple):
    line: int
    cells: list[str]
    had_dict: bool = False


def separator_of(source: Source) -> str | None:
    """What parts the cells. None means blanks. A mark that only a title has does not count."""
    lines = islice((line for line in source.scan() if not _is_comment(line.text)), 200)
    texts = [_ENCLOSED.sub("x", _bare(line.text[:2000])[0].strip()) for line in lines]
    texts = [text for text in texts if re.search(r"[\s;,]", text)]  # not lone nodes
    marked = {mark: [mark in text for text in texts] for mark in "\t;,"}
    mark = max(marked, key=lambda each: sum(marked[each]))
    start = 0 if source.is_table else (len(texts) - 1) // 2
    return mark if any(marked[mark][start:]) else None


def rows_of(source: Source, separator: str | None) -> list[Row]:
    """All but the comments."""
    source.require_modest_lines()
    require_at_most(source.end, MAX_TABLE_ROWS, "lines that are not all plain numbered edges")
    require_few_cells(source, MAX_VALUES)
    rows = []
    for number, text in _whole_lines(source, separator):
        if _is_comment(text):
            continue
        try:
            text, had_dict = _bare(text)
            if cells := cells_of(text, separator):
                rows.append(Row(number, cells, had_dict))
        except InputError as error:
            raise source.error(number, str(error)) from None
    if rows and not any(row.cells[0] for row in rows):  # a table set in from a sheet's edge
        indent = min(next(i for i, cell in enumerate(row.cells) if cell) for row in rows)
        return [row._replace(cells=row.cells[indent:]) for row in rows]
    return rows


def cells_of(text: str, separator: str | None) -> list[str]:
    if _SPACED_NUMBERS.fullmatch(text) and not (separator == "\t" and "\t\t" in text):
        return text.split()
    if separator is not None:
        return split(text, separator)
    cells = [quoted or bare for quoted, bare in _WORD.findall(text)]
    cells[2:] = takewhile(lambda cell: not cell.startswith(("#", "%")), cells[2:])
    return cells if any(cells) else []


def comments(source: Source) -> list[str]:
    """Those above the first line of data."""
    return list(takewhile(_is_comment, (line.text.strip() for line in source.head.lines)))


def marker(source: Source) -> str | None:
    """What SNAP's or KONECT's marker calls the graph: `asym`, `sym` or `bip`."""
    for found in filter(None, map(_DIRECTION.fullmatch, comments(source))):
        return (found[2] or ("sym" if found[1] else "asym")).lower()
    return None


def is_directed(source: Source) -> bool:
    """As a marker says, or else as the user does."""
    if stated := marker(source):
        return stated == "asym"
    if not source.options.directed:
        source.remark("--directed would read arcs")
    return source.options.directed


def _whole_lines(source: Source, separator: str | None) -> Iterator[Line]:
    """A quoted cell may hold line breaks."""
    lines = source.scan()
    for number, text in lines:
        if separator and text.count('"') % 2 and f'{separator}"' in separator + text:
            for line in islice(lines, 0 if _is_comment(text) else _MOST_LINES_IN_CELL):
                text += "\n" + line.text
                if text.count('"') % 2 == 0:
                    break
            if text.count('"') % 2 and not _is_comment(text):
                raise source.error(number, "a quoted cell does not end")
        yield Line(number, text)


def _is_comment(text: str) -> bool:
    return text.lstrip().startswith(_COMMENT_MARKS)


def _bare(text: str) -> tuple[str, bool]:
    """The line without a comment or a dict at its end, and whether it had a dict."""
    if "#" in text or "%" in text or "//" in text:
        comment = _TRAILING_COMMENT.search(text)
        if comment and text.count('"', 0, comment.start()) % 2 == 0:
            text = text[: comment.start()]
    data = _DICT.search(text) if "{" in text else None
    if data and text.count('"', 0, data.start()) % 2 == 0:
        return text[: data.start()], True
    return text, False
