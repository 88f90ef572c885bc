"""From a line to its cells, and from a cell to a number."""

import csv
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import dropwhile, islice
from typing import NamedTuple

import numpy as np

from problems.errors import InputError, brief
from problems.files.source import Line, Source

_NUMBER = re.compile(r"[+-]?[0-9]+([.,][0-9]*)?([eE][+-]?[0-9]{1,3})?")
_WORD = re.compile(r"^\D*[^\W\d_]{2}|[\u3400-\u9fff]")
_NOT_A_VALUE = {"na", "n/a", "#n/a", "nan", "null", "none", "inf", "-inf", "true", "false"}
_SPACED_NUMBERS = re.compile(r" *[-+.\d]+\s+[-+.\d]+(?:\s[-+.,\deE\s]*)?")
_EMPTY_CELL = re.compile(r"\t *\t")
_CELL = re.compile(r'"([^"]*)"|(\([^()]*\)(?!\S)|\S+)')  # a tuple such as (0, 1) is one cell
_ENCLOSED = re.compile(r'"[^"]*"|\([^()]*\)')
_MOST_LINES_IN_CELL = 20
_LONGEST_NUMBER = 64
_CHUNK = 2**22
_ROOM_FOR_LABELS = 2**14  # the constructors hold the exact limits


class Row(NamedTuple):
    line: int
    cells: list[str]
    had_dict: bool = False  # of an edge's data, which networkx writes after the cells


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_gap(cell: str) -> bool:
    """Whether a cell is how a program writes a value that it lacks."""
    return cell.lower() in _NOT_A_VALUE or (cell[:1] == "#" and cell[-1] in "!?")


def whole_number(cell: str) -> int:
    """12, +12, 12.0 and 1.2e1 are 12. Anything else is an error, never a guess."""
    if len(cell) > _LONGEST_NUMBER:
        raise InputError(f"{brief(cell, 20)} is too long for a number")
    if cell.isascii() and cell.isdigit():
        return int(cell)
    if not is_number(cell):
        raise InputError(f"expected a number, found {shown(cell)}")
    if re.fullmatch(r"[+-]?[1-9][0-9]{0,2}[.,]000", cell) or re.fullmatch(r".+,[0-9]{3}", cell):
        raise InputError(f"{cell!r} may hold a decimal or a thousands mark; write plain digits")
    exact = Decimal(cell.replace(",", "."))
    if exact != exact.to_integral_value():
        raise InputError(f"{cell} is not a whole number")
    return int(exact)


def counts_from(first: int, cells: list[str]) -> bool:
    return all(cell == str(number) for number, cell in enumerate(cells, start=first))


def counts_up(cells: list[str]) -> bool:
    """As the labels that pandas and R make up do."""
    return counts_from(0, cells) or counts_from(1, cells)


def shown(cell: str) -> str:
    return brief(cell) if cell else "an empty cell"


def separator_in(source: Source, lines: Iterable[Line]) -> str | None:
    """What parts the cells. None means blanks. A mark that only a title has does not count."""
    texts = [_ENCLOSED.sub("x", line.text[:2000].strip()) for line in islice(lines, 200)]
    texts = [text for text in texts if re.search(r"[\s;,]", text)]  # not single cells
    marked = {mark: [mark in text for text in texts] for mark in "\t;,"}
    mark = max(marked, key=lambda each: sum(marked[each]))
    start = 0 if source.is_table else len(texts) // 2
    return mark if any(marked[mark][start:]) else None


def split(text: str, separator: str | None) -> list[str]:
    if separator is None:
        cells = [quoted or bare for quoted, bare in _CELL.findall(text)]
    elif '"' in text:
        cells = next(csv.reader([text.rstrip(" ")], delimiter=separator, skipinitialspace=True))
    else:
        cells = text.split(separator)
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def table(source: Source, lines: Iterator[Line], separator: str | None) -> list[Row]:
    """The cells of these lines, without the empty columns to their left."""
    rows = []
    for number, text in lines:
        if separator and text.count('"') % 2 and f'{separator}"' in separator + text:
            for line in islice(lines, _MOST_LINES_IN_CELL):
                text += "\n" + line.text
                if line.text.count('"') % 2:
                    break
            else:
                raise source.error(number, "a quoted cell does not end")
        is_delimited = (
            separator and separator in text and (source.is_table or _EMPTY_CELL.search(text))
        )
        if not is_delimited and _SPACED_NUMBERS.fullmatch(text):
            rows.append(Row(number, text.split()))
            continue
        try:
            if cells := split(text, separator):
                rows.append(Row(number, cells))
        except csv.Error as error:
            raise source.error(number, f"broken quoting: {error}") from None
    return without_indent(rows, rows)


def without_indent(rows: list[Row], body: list[Row]) -> list[Row]:
    """A table may be set in from a sheet's edge, as far as its `body` is."""
    if not body or any(row.cells[0] for row in body):
        return rows
    indent = min(next(i for i, cell in enumerate(row.cells) if cell) for row in body)
    return [Row(row.line, row.cells[indent:]) for row in rows if row.cells[indent:]]


def fields(line: str) -> list[str]:
    """The entries of a line whose places are fixed, whatever parts them."""
    text = line.replace('"', " ")
    if ";" in text:
        return text.replace(";", " ").split()
    if "," in text and not re.search(r"\d\s+[-\d]", text):  # beside blanks, it is inside a number
        text = text.replace(",", " ")
    return text.split()


def is_title(text: str) -> bool:
    """Whether a line is words, and not a row of data with a slip in it."""
    tokens = re.split(r'[\s,;"]+', text[:1000].strip())
    words = sum(1 for token in tokens if _WORD.search(token) and not is_gap(token))
    numbers = sum(map(is_number, tokens))
    return words > 0 and (words > numbers or (not is_number(tokens[0]) and 2 * words >= numbers))


def below_title(source: Source) -> Iterator[Line]:
    return dropwhile(lambda line: is_title(line.text), source.scan())


def numbers(source: Source, line: Line, count: int, what: str) -> list[int]:
    """The line as exactly `count` whole numbers."""
    try:
        values = list(map(whole_number, fields(line.text)))
    except InputError as error:
        raise source.error(line.number, str(error)) from None
    if len(values) != count:
        raise source.error(line.number, f"expected {what}, found {brief(line.text.strip())}")
    return values


def coordinates(source: Source, line: Line, side: int) -> tuple[int, int]:
    """A cell of a square board, from the 1-based `row column` of the judge formats."""
    row, column = numbers(source, line, 2, "`row column`")
    if not (1 <= row <= side and 1 <= column <= side):
        raise source.error(
            line.number, f"cell {row} {column} is off the board: coordinates run from 1 to {side}"
        )
    return row - 1, column - 1


def require_few_cells(source: Source, most: int) -> None:
    """A quick count of words, to refuse a huge table before it is taken apart."""
    words = 0
    for start in range(0, len(source.text), _CHUNK):
        chunk = source.text[start : start + _CHUNK].encode("ascii", "replace")
        codes = np.frombuffer(chunk, dtype=np.uint8)
        gaps = (codes <= ord(" ")) | (codes == ord(",")) | (codes == ord(";"))
        words += int(np.count_nonzero(gaps[1:] & ~gaps[:-1]))
    if max(words, *map(source.text.count, ",;\t")) > most + _ROOM_FOR_LABELS:  # empty cells too
        raise source.error(1, f"too many cells: the limit is {most:,}")
