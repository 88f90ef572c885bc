"""From a line to its cells, and from a cell to a number."""

import csv
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import dropwhile
from typing import NamedTuple

import numpy as np

from problems.errors import InputError, brief
from problems.files.source import Line, Source

_NUMBER = re.compile(r"[+-]?[0-9]+([.,][0-9]*)?([eE][+-]?[0-9]{1,3})?")
_WORD = re.compile(r"^\D*[^\W\d_]{2}|[\u3400-\u9fff]")
_NOT_A_VALUE = {"na", "n/a", "#n/a", "nan", "null", "none", "inf", "-inf", "true", "false"}
_LONGEST_NUMBER = 64
_CHUNK = 2**22
_ROOM_FOR_LABELS = 2**14  # the constructors hold the exact limits


class Row(NamedTuple):
    line: int
    cells: list[str]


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
        raise InputError(f"expected a number, found {brief(cell) if cell else 'an empty cell'}")
    if re.fullmatch(r"[+-]?[1-9][0-9]{0,2}[.,]000", cell) or re.fullmatch(r".+,[0-9]{3}", cell):
        raise InputError(f"{cell!r} may hold a decimal or a thousands mark; write plain digits")
    exact = Decimal(cell.replace(",", "."))
    if exact != exact.to_integral_value():
        raise InputError(f"{cell} is not a whole number")
    return int(exact)


def delimiter(source: Source) -> str | None:
    """What parts the cells, judged by the last line, which is no title. None means blanks."""
    last = next(Source("", source.text[source.text.rfind("\n") + 1 :]).scan(), None)
    text = last.text if last else source.lines[-1].text if source.lines else ""
    unquoted = re.sub(r'"[^"]*"', "", text)
    if "\t" in unquoted and source.is_table:
        return "\t"
    if "\t" in unquoted.strip() and not re.search(r"[,;]", unquoted):
        return None if re.search(r"[\d.#] +[-\d.#]", source.text) else "\t"
    if ";" in unquoted:
        return ";"
    return "," if "," in unquoted and not re.search(r"\w\s+\w+,", unquoted) else None


def split(text: str, separator: str | None) -> list[str]:
    if '"' not in text:
        cells = text.split(separator)
    elif separator is None:
        cells = [quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|(\S+)', text)]
    else:
        try:
            reader = csv.reader([text.rstrip(" ")], delimiter=separator, skipinitialspace=True)
            cells = next(reader)
        except csv.Error as error:
            raise InputError(f"broken quoting: {error}") from None
    if separator is not None:
        cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def fields(line: Line) -> list[str]:
    """The entries of a line whose places are fixed, whatever parts them."""
    text = line.text.replace('"', " ")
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
    found = fields(line)
    try:
        values = [whole_number(cell) for cell in found]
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
