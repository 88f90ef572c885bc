"""Boards and graphs drawn with matplotlib."""

import io
import os
import warnings
from base64 import b64encode
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.text import Text

from problems.drawing.picture import ABSENT, GROUPS, PLAIN, Picture, fill, ink
from problems.drawing.text import one_line, printable
from problems.errors import InputError
from problems.limits import MAX_CELLS, require_at_most

_MOST_NODES = 2000
_MOST_LABELLED = 100  # nodes
_MOST_LETTERED = 40  # cells along a side, beyond which text is too small to read
_MOST_WALLED = 130
_LONGEST_LABEL, _LONGEST_CAPTION = 24, 160  # characters
_LINE_INCHES = 0.17
_STYLE: Any = {"svg.fonttype": "none", "text.usetex": False}
MISSING_GLYPH = "Glyph .* missing|Matplotlib currently does not support"  # its warnings


def require_drawable(size: int, is_grid: bool, path: Path) -> None:
    if path.suffix.lower() not in (".svg", ".png"):
        raise InputError(f"{path}: a picture is written as .svg or .png")
    if not os.path.isdir(path.parent):  # noqa: PTH112 (Path.is_dir raises on a very long name)
        raise InputError(f"{path}: there is no such folder")
    require_at_most(size, MAX_CELLS if is_grid else _MOST_NODES, "cells or nodes to draw")


def html(title: str, panels: Iterable[tuple[str, Picture | None]], below: str = "") -> str:
    """Captioned pictures side by side, for a notebook. Those that cannot be drawn are left out."""
    images = [
        '<img style="max-height: 24em; margin-right: 2em" src="data:image/svg+xml;base64,'
        f'{b64encode(rendered(picture, caption, "svg")).decode()}" alt="{_markup(caption)}">'
        for caption, picture in panels
        if picture and len(picture.nodes) <= _MOST_LABELLED
    ]
    text = f"<pre>{_markup(below)}</pre>" if below else ""
    return f"<div><b>{_markup(title)}</b><br>{''.join(images)}{text}</div>"


def _markup(text: str) -> str:
    # A notebook would typeset what stands between two bare dollar signs.
    return escape(printable(text)).replace("$", "&#36;")


def rendered(picture: Picture, title: str, format: str) -> bytes:
    with rc_context(_STYLE), warnings.catch_warnings(), io.BytesIO() as file:
        # An SVG file holds the text itself, and its viewer finds a font.
        warnings.filterwarnings("ignore", MISSING_GLYPH)
        figure = _figure(picture, title)
        if format == "png":
            _spell_out_missing_glyphs(figure)
        dots = 120 if picture.nodes else min(400, max(120, max(picture.groups.shape) // 5))
        figure.savefig(file, format=format, dpi=dots, bbox_inches="tight")
        return file.getvalue()


def _figure(picture: Picture, title: str) -> Figure:
    rows, columns = (10, 10) if picture.nodes else picture.groups.shape
    inches = min(0.7, 10 / max(rows, columns))
    inches = _LINE_INCHES if picture.verbatim else inches
    figure = Figure(figsize=(max(1.5, columns * inches), max(1.5, rows * inches)))
    axes = figure.add_axes((0, 0, 1, 1))
    draw(axes, picture)
    axes.set_title(one_line(title, _LONGEST_CAPTION), fontsize=10, parse_math=False)
    return figure


def _spell_out_missing_glyphs(figure: Figure) -> None:
    """As code points, since empty boxes would make all such names look alike."""
    families = FontProperties().get_family()
    fonts = [get_font(findfont(FontProperties(family=[family]))) for family in families]

    def drawable(sign: str) -> str:
        found = sign.isascii() or any(font.get_char_index(ord(sign)) for font in fonts)
        return sign if found else ascii(sign)[1:-1]

    for text in figure.findobj(Text):
        text.set_text("".join(map(drawable, text.get_text())))


def draw(axes: Axes, picture: Picture) -> None:
    (_characters if picture.verbatim else _graph if picture.nodes else _grid)(axes, picture)
    axes.set(xticks=[], yticks=[], aspect="equal", frame_on=False)
    axes.set_xlabel(one_line(picture.legend, _LONGEST_CAPTION), fontsize=8, parse_math=False)


def _characters(axes: Axes, picture: Picture) -> None:
    text = printable("\n".join(picture.lines))
    axes.text(0, 1, text, va="top", family="monospace", fontsize=10, parse_math=False)


def _grid(axes: Axes, picture: Picture) -> None:
    groups = picture.groups
    rows, columns = groups.shape
    colours = np.array([to_rgb(fill(group)) for group in range(ABSENT, len(GROUPS) + 1)])
    shades = np.where(groups > PLAIN, (groups - 1) % len(GROUPS) + 1, groups) - ABSENT
    image = (colours * 255).astype(np.uint8)[shades]
    axes.imshow(image, extent=(0, columns, rows, 0), interpolation="none")
    points = _points(axes) / max(rows, columns)
    if max(rows, columns) <= _MOST_WALLED:
        axes.hlines(range(rows + 1), 0, columns, "#000000", lw=points / 80, alpha=0.2)
        axes.vlines(range(columns + 1), 0, rows, "#000000", lw=points / 80, alpha=0.2)
        padded = np.pad(groups if picture.walls else np.zeros_like(groups), 1, constant_values=-2)
        walls = [[(c, r - 1), (c, r)] for r, c in np.argwhere(padded[:, :-1] != padded[:, 1:])]
        walls += [[(c - 1, r), (c, r)] for r, c in np.argwhere(padded[:-1] != padded[1:])]
        style: Any = {"colors": "#222222", "lw": min(2, points / 10), "capstyle": "projecting"}
        axes.add_collection(LineCollection(walls, clip_on=False, **style))
    if picture.texts is not None and max(rows, columns) <= _MOST_LETTERED:
        size = points * min(0.5, 1.3 / np.char.str_len(picture.texts).max(initial=1))
        for (r, c), text in np.ndenumerate(picture.texts):
            if text not in (".", " "):
                _label(axes, c + 0.5, r + 0.5, [str(text)], min(size, 14), ink(int(groups[r, c])))


def _graph(axes: Axes, picture: Picture) -> None:
    import networkx as nx

    graph = nx.Graph(picture.arcs)
    graph.add_nodes_from(range(len(picture.nodes)))
    places = (
        nx.spring_layout(graph, seed=0, iterations=200)
        if len(graph) < 500
        else nx.forceatlas2_layout(graph, seed=0)
    )
    spots = np.array([places[i] for i in range(len(graph))])
    diameter = min(34, _points(axes) / (4.5 * len(graph) ** 0.5))
    if picture.directed:
        gap = diameter / 2
        arrow = {"arrowstyle": "->", "color": "#888888", "shrinkA": gap, "shrinkB": gap}
        for u, v in picture.arcs:
            axes.annotate("", tuple(spots[v]), tuple(spots[u]), arrowprops=arrow, zorder=1)
    else:
        edges = [spots[[u, v]] for u, v in picture.arcs]
        axes.add_collection(LineCollection(edges, colors="#888888", lw=0.8, zorder=1))
    fills = [fill(group) for group in picture.groups.tolist()]
    axes.scatter(spots[:, 0], spots[:, 1], diameter**2, fills, edgecolors="#222222", zorder=2)
    axes.margins(0.08)
    for i, node in enumerate(picture.nodes if len(graph) <= _MOST_LABELLED else ()):
        text = "" if picture.texts is None else str(picture.texts[i]).strip(".")
        words = [str(node), text]
        _label(axes, spots[i, 0], spots[i, 1], words, diameter * 0.3, ink(picture.groups[i]))


def _points(axes: Axes) -> float:
    """The longer side of the axes."""
    box = axes.get_window_extent()
    return max(box.width, box.height) * 72 / axes.figure.dpi


def _label(axes: Axes, x: float, y: float, lines: list[str], size: float, colour: str) -> None:
    text = "\n".join(one_line(line, _LONGEST_LABEL) for line in lines).strip()
    axes.text(x, y, text, ha="center", va="center", fontsize=size, color=colour, parse_math=False)
