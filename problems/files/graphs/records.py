"""The lines of a list of edges or neighbours, as cells, and what the comments above them say."""

import re
from itertools import islice, takewhile
from typing import NamedTuple

from problems.errors import InputError
from problems.files.cells import split
from problems.files.source import Source

_COMMENT_MARKS = ("#", "%", "//", "sep=", "```")
_TRAILING_COMMENT = re.compile(r"\s(?:[#%]|//)(?:\s|$)|(?<=\d)\s++#")
_DICT = re.compile(r"""[\s,;]\{(?:['"}]|\d+:)""")  # the edge's data, as networkx writes it
_PLAIN_PAIR = re.compile(r"([0-9]+)[ \t]([0-9]+)")
_SPACED_NUMBERS = re.compile(r" *[-+.\d]+\s+[-+.\d]+(?:\s[-+.,\deE\s]*)?")
_WORD = re.compile(r'"([^"]*)"|(\([^()]*\)(?!\S)|\S+)')  # a tuple such as (0, 1) is one name
_ENCLOSED = re.compile(r'"[^"]*"|\([^()]*\)')
_DIRECTED = re.compile(r"(?<![-\w/.])(?<!not )(?:directed|digraph|asym)(?![-\w/]|\.\w)")
_UNDIRECTED = re.compile(
    r"\b(?:un|non)-?directed\b|\bdirected\W+(?:false|no|0)\b|^% *(?:sym|bip)\b"
)


class Record(NamedTuple):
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
    start = 0 if source.suffix in (".csv", ".tsv") else (len(texts) - 1) // 2
    return mark if any(marked[mark][start:]) else None


def records(source: Source, separator: str | None) -> list[Record]:
    found = []
    for number, text in source.lines:
        if pair := _PLAIN_PAIR.fullmatch(text):  # most lines of most large files
            found.append(Record(number, [pair[1], pair[2]]))
            continue
        if _is_comment(text):
            continue
        try:
            text, had_dict = _bare(text)
            if cells := cells_of(text, separator):
                found.append(Record(number, cells, had_dict))
        except InputError as error:
            raise source.error(number, str(error)) from None
    if found and not any(row.cells[0] for row in found):  # a table set in from a sheet's edge
        indent = min(next(i for i, cell in enumerate(row.cells) if cell) for row in found)
        return [row._replace(cells=row.cells[indent:]) for row in found]
    return found


def cells_of(text: str, separator: str | None) -> list[str]:
    if _SPACED_NUMBERS.fullmatch(text) and not (separator == "\t" and "\t\t" in text):
        return text.split()
    if separator is not None:
        if text.count('"') % 2 and f'{separator}"' in separator + text:
            raise InputError("a quoted cell does not end on its line; remove the line break in it")
        return split(text, separator)
    cells = [quoted or bare for quoted, bare in _WORD.findall(text)]
    cells[2:] = takewhile(lambda cell: not cell.startswith(("#", "%")), cells[2:])
    return cells if any(cells) else []


def comments(source: Source) -> list[str]:
    """Those above the first line of data."""
    return list(takewhile(_is_comment, (line.text.strip() for line in source.head.lines)))


def stated_direction(source: Source) -> bool | None:
    """Whether the comments call the graph directed. The first that speaks of it decides."""
    for text in map(str.lower, comments(source)):
        if _UNDIRECTED.search(text):
            return False
        if _DIRECTED.search(text):
            return True
    return None


def is_directed(source: Source) -> bool:
    """As the comments say, or else as the user does."""
    stated = stated_direction(source)
    if stated is None and not source.reading.directed:
        source.remark("--directed would read arcs")
    return source.reading.directed if stated is None else stated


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
