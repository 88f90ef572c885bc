"""Boards drawn with characters. Walls and marks carry the meaning; colour only adds to it."""

import numpy as np
from rich.text import Text

from problems.drawing.picture import PLAIN, Picture, fill, ink

_MOST_NODES = 60
_LONGEST_NAME = 60
# Indexed by the walls that meet: up 1, down 2, left 4, right 8.
_CORNERS = " │││─┘┐┤─└┌├─┴┬┼"
_ASCII = str.maketrans("│─┘┐┤└┌├┴┬┼", "|-+++++++++")


def drawing(picture: Picture | None, width: int = 200, ascii_only: bool = False) -> list[Text]:
    """The lines of a drawing, or none if there is no picture or it would not fit."""
    if picture is None or len(picture.nodes) > _MOST_NODES:
        return []
    if picture.verbatim:
        lines = [Text(printable(line)) for line in picture.lines]
    elif picture.nodes:
        lines = _graph(picture)
    else:
        lines = _walled(picture, ascii_only) if picture.walls else _plain(picture)
        if lines[0].cell_len > width:
            return []
    return [*lines, Text(printable(picture.legend), style="dim")] if picture.legend else lines


def printable(text: str) -> str:
    """Users' text with its control characters spelt out, so that it cannot drive the terminal."""
    return "".join(ch if ch.isprintable() or ch == "\n" else repr(ch)[1:-1] for ch in text)


def one_line(text: str, most: int) -> str:
    """A printable name of at most so many characters. Names often differ only at their ends."""
    line = printable(text).replace("\n", "\\n")
    half = (most - 3) // 2
    return line if len(line) <= most else f"{line[:half]}...{line[-half:]}"


def _style(group: int) -> str:
    return "" if group == PLAIN else f"{ink(group)} on {fill(group)}"


def _texts(picture: Picture) -> list[list[str]]:
    texts = np.full(picture.groups.shape, " ") if picture.texts is None else picture.texts
    width = int(np.char.str_len(texts).max())
    return [[text.rjust(width) for text in row] for row in texts.tolist()]


def _plain(picture: Picture) -> list[Text]:
    return [
        Text(" ").join(Text(text, _style(group)) for text, group in zip(*row, strict=True))
        for row in zip(_texts(picture), picture.groups.tolist(), strict=True)
    ]


def _walled(picture: Picture, ascii_only: bool) -> list[Text]:
    texts = _texts(picture)
    rows, columns = picture.groups.shape
    groups = np.pad(picture.groups, 1, constant_values=-2)
    beside = groups[:, :-1] != groups[:, 1:]  # [r + 1, c]: a wall on the left of cell (r, c)
    above = groups[:-1] != groups[1:]  # [r, c + 1]: a wall on top of cell (r, c)
    span = len(texts[0][0]) + (2 if columns <= 20 else 1)

    def put(line: Text, marks: str, open_to: int) -> None:
        """A stretch of wall, or where there is none, of the group that runs through."""
        line.append(
            marks.translate(_ASCII) if ascii_only else marks,
            "" if marks.strip() else _style(open_to),
        )

    lines = []
    for r in range(rows + 1):
        edge, middle = Text(), Text()
        for c in range(columns + 1):
            group = int(groups[r + 1, c + 1])
            meeting = beside[r, c] + 2 * beside[r + 1, c] + 4 * above[r, c] + 8 * above[r, c + 1]
            put(edge, _CORNERS[meeting], group)
            if c < columns:
                put(edge, "─" * span if above[r, c + 1] else " " * span, group)
            if r < rows:
                put(middle, "│" if beside[r + 1, c] else " ", group)
            if r < rows and c < columns:
                middle.append(texts[r][c].center(span), _style(group))
        lines += [edge, middle]
    return lines[:-1]


def _graph(picture: Picture) -> list[Text]:
    names = [one_line(str(node), _LONGEST_NAME) for node in picture.nodes]
    heads: list[list[str]] = [[] for _ in names]
    for u, v in picture.arcs:
        heads[u].append(names[v])
        if not picture.directed:
            heads[v].append(names[u])
    link = "->" if picture.directed else "--"
    texts = [""] * len(names) if picture.texts is None else picture.texts.tolist()
    return [
        Text.assemble(
            name.rjust(max(map(len, names))) + " ",
            (text.rjust(max(map(len, texts))), _style(group)),
            f" {link} {', '.join(onward)}" if onward else "",
        )
        for name, text, group, onward in zip(
            names, texts, picture.groups.tolist(), heads, strict=True
        )
    ]
