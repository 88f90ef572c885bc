"""Tiling files: the judge's format, pictures, drawn pieces and JSON."""

import re
from typing import Any

from problems.arguments import Cell, integer, pairs_from_json, sequence
from problems.errors import brief
from problems.files.cells import below_title, coordinates, fields, numbers, whole_number
from problems.files.documents import require_keys
from problems.files.formats import judge_format
from problems.files.pictures import picture_format
from problems.files.source import Line, Source
from problems.limits import MAX_K, require_at_most
from problems.schema import plain
from problems.tiling.board import TilingBoard
from problems.tiling.pieces import L_TROMINO, Piece


def _read_judge(cls: type[TilingBoard], source: Source) -> list[TilingBoard]:
    lines = below_title(source)
    header = next(lines, Line(1, ""))
    first = fields(header.text)
    if len(first) == 3:
        header, place = Line(header.number, first[0]), Line(header.number, " ".join(first[1:]))
    else:
        place = next(lines, Line(source.end, ""))
    (k,) = numbers(source, header, 1, "`k`")
    with source.at(header.number):
        require_at_most(integer(k, "k", least=0), MAX_K, "for k")
    if not place.text:
        raise source.error(place.number, "the file ends before the hole's `row column`")
    hole = coordinates(source, place, 2**k)
    if extra := next(lines, None):
        raise source.error(extra.number, f"expected the end of the file, not {brief(extra.text)}")
    return [cls.deficient(k, hole)]


def parse_pieces(source: Source) -> list[Piece]:
    """Drawings parted by blank lines: `#` or `x` is a cell, and `.` or a blank is none.

    A line `uses N` above or below a drawing asks for exactly N of that piece.
    """
    blocks: list[list[Line]] = []
    for line in source.lines:
        if not blocks or line.number > blocks[-1][-1].number + 1:
            blocks.append([])
        blocks[-1].append(line)
    return [_drawn_piece(source, block) for block in blocks]


def _drawn_piece(source: Source, block: list[Line]) -> Piece:
    cells: list[Cell] = []
    uses = None
    spaced = all(re.fullmatch(r"\s*(\S\s+)*\S\s*|\s*uses.*", line.text) for line in block)
    spaced &= any(re.search(r"[#xX.]\s[#xX.]", line.text) for line in block)
    spaced &= len(block) > 1 or "." in block[0].text
    for r, (number, text) in enumerate(block):
        if count := re.fullmatch(r"\s*uses\s+(\S+)\s*", text):
            with source.at(number):
                uses = whole_number(count[1])
        elif re.fullmatch(r"[#xX.\s]+", text):
            marks = text[::2] if spaced else text
            cells += [(r, c) for c, mark in enumerate(marks) if mark in "#xX"]
        else:
            raise source.error(number, f"a piece is drawn with # and ., not {brief(text.strip())}")
    with source.at(block[0].number):
        return Piece(tuple(cells), uses)


def _judge_text(board: TilingBoard) -> str | None:
    if board.k is None or board.features:
        return None
    ((r, c),) = board.holes
    return f"{board.k}\n{r + 1} {c + 1}\n"


def to_json(board: TilingBoard) -> dict[str, Any]:
    data = {"rows": board.rows, "columns": board.columns, "holes": plain(sorted(board.holes))}
    if (board.pieces, board.rotations, board.reflections) == (L_TROMINO, True, True):
        return data
    pieces = [{"cells": plain(piece.cells), "uses": piece.uses} for piece in board.pieces]
    turns = {"rotations": board.rotations, "reflections": board.reflections}
    return {**data, "pieces": pieces, **turns}


def from_json(cls: type[TilingBoard], data: dict[str, Any]) -> TilingBoard:
    require_keys(data, ["rows", "columns"], ["holes", "pieces", "rotations", "reflections"])
    data = {**data, "holes": pairs_from_json(data.get("holes", ()))}
    if not isinstance(data.get("pieces", ""), str):
        data["pieces"] = [_json_piece(piece) for piece in sequence(data["pieces"], '"pieces"')]
    return cls.from_grid(**data)


def _json_piece(data: Any) -> str | Piece:
    if isinstance(data, str):
        return data
    require_keys(data, ["cells"], ["uses"])
    return Piece(**data)


FORMATS = (
    judge_format(_read_judge, _judge_text, owns=lambda source: False),
    picture_format(lambda board: board.holes),
)
