"""What all the figures of a report share: style, axes, legends and files."""

import io
import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from compare.studies.report.layout import shown
from compare.studies.report.names import lines
from problems.drawing.figure import MISSING_GLYPH
from problems.errors import InputError, brief

WIDTH = 6.4  # inches: about the text width of a paper
GREY = "#777777"
MOST_VECTOR_POINTS = 1500  # beyond this, points are drawn as an image, to keep the files small
# Okabe and Ito's colours, which colour-blind readers can tell apart; markers serve in print.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#5D3A9B")
_MOST_LINES = 5  # of a label
_MARKERS = "os^DvPX<>*"
_STYLE = {
    "axes.titlesize": "medium",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    "text.parse_math": False,  # a name with dollar signs is no formula
    "svg.fonttype": "none",
    "svg.hashsalt": "solvetwice",
    "pdf.fonttype": 42,  # publishers refuse Type 3
}


@dataclass(frozen=True)
class Plot:
    """`kind` names its files."""

    kind: str
    caption: str
    figure: Figure

    def render(self) -> dict[str, bytes]:
        """The file of each format. They carry no date, so the same runs give the same bytes."""
        self.figure.draw_without_rendering()
        self.figure.set_layout_engine("none")
        files = {}
        for suffix, date in (("svg", "Date"), ("pdf", "CreationDate")):
            content = io.BytesIO()
            self.figure.savefig(content, format=suffix, dpi=200, metadata={date: None})
            files[suffix] = content.getvalue()
        return files


@contextmanager
def styled(width: float = WIDTH) -> Iterator[None]:
    """Figures are made and rendered in here, whatever the user's own matplotlibrc says."""
    if not (isinstance(width, int | float) and 2 <= width <= 20):
        raise InputError(f"a figure's width is from 2 to 20 inches, not {brief(width)}")
    sized = {"figure.figsize": (width, min(0.7 * width, 3.2)), "font.size": 9 if width > 4 else 8}
    with style.context(["default", _STYLE, sized]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", MISSING_GLYPH)
        yield


def plot() -> tuple[Figure, Axes]:
    figure = Figure(layout="constrained")
    return figure, figure.add_subplot()


def characters_across(figure: Figure) -> int:
    return int(15 * figure.get_figwidth())


def look(position: int) -> dict[str, Any]:
    """A method's colour and marker, the same in every figure of its suite."""
    colour, marker = _COLOURS[position % len(_COLOURS)], _MARKERS[position % len(_MARKERS)]
    return {"color": colour, "marker": marker}


def legend(figure: Figure, entries: Sequence[tuple[str, dict[str, Any]]]) -> None:
    """Below the plot; the figure grows to make room."""
    room = characters_across(figure)
    names = [wrapped(name, room - 12) for name, _ in entries]
    columns = max(1, min(4, room // (max(map(len, names)) + 6)))
    rows = math.ceil(sum(name.count("\n") + 1 for name in names) / columns)
    figure.set_figheight(figure.get_figheight() + 0.2 * rows)
    handles = [Line2D([], [], **appearance) for _, appearance in entries]
    box = figure.legend(handles, ["x"] * len(names), loc="outside lower center", ncols=columns)
    for text, name in zip(box.get_texts(), names, strict=True):
        text.set_text(name)  # afterwards, as matplotlib would hide a name that starts with _


def wrapped(name: str, width: int) -> str:
    """In a few lines of this width, broken between words."""
    broken = lines(shown(name), width)
    return "\n".join(broken[:_MOST_LINES]) + ("..." if len(broken) > _MOST_LINES else "")


def logarithmic(axis: Axis, low: float, high: float, ticks: int = 9) -> None:
    """With plain numbers on it, and a margin."""
    axes, name = axis.axes, axis.axis_name  # type: ignore[attr-defined]
    high = max(high, 2 * low)
    margin = (high / low) ** 0.04
    axes.set(**{f"{name}scale": "log", f"{name}lim": (low / margin, high * margin)})
    narrow = 3 * math.log10(high / low) < ticks - 1
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if narrow else (1,), numticks=ticks))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda x, _: f"{x:,.0f}" if x >= 1 else f"{x:g}"))
