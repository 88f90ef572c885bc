"""The report of a cross-check: its table, its counterexamples and its summary."""

import textwrap
from collections.abc import Container, Iterable, Sequence
from itertools import zip_longest
from typing import Any

from rich.console import Console
from rich.text import Text

from compare.outcomes import Counterexample, Outcome
from compare.runs import Run
from compare.verdicts import EXIT_STATUS
from problems.boards.board import Board
from problems.boards.rectangles import extent
from problems.drawing.text import drawing, one_line, printable
from problems.problem import small_picture
from problems.schema import plain

_COLOURS = {"agree": "green", "inconclusive": "yellow"}
_SHOW_ALL_UP_TO = 40
_MOST_ODD_ONES = 5
LONGEST_LINE = 800  # characters of an instance or a reason
_MOST_ROWS = 40  # of a drawing
_LONGEST_WITNESS = 70  # characters
_HEADINGS = ("instance", "method", "answer", "build ms", "solve ms", "ratio", "verdict")


def outcome_lines(console: Console, everything: Sequence[Outcome], every_board: bool) -> list[Text]:
    """The table of runs, and the reasons for verdicts that have no counterexample."""
    outcomes = everything
    if abridged := len(outcomes) > _SHOW_ALL_UP_TO and not every_board:
        outcomes = _worst_few(o for o in outcomes if o.verdict != "agree" and not o.skipped)
    rows = [row for outcome in outcomes for row in _instance_rows(outcome)]
    rows += _total_rows(everything) if abridged else []
    return [*runs_table(console, rows), *reason_lines(outcomes)]


def reason_lines(outcomes: Sequence[Outcome]) -> list[Text]:
    """The first few distinct reasons for verdicts that have no counterexample."""
    unexplained: dict[str, Outcome] = {}
    for outcome in outcomes:
        if outcome.reason and not outcome.counterexample:
            unexplained.setdefault(outcome.reason, outcome)
    first = _worst_few(unexplained.values())
    return [_line(f"{_name(outcome)}: ").append(printable(outcome.reason)) for outcome in first]


def _worst_few(outcomes: Iterable[Outcome]) -> list[Outcome]:
    return sorted(outcomes, key=lambda outcome: outcome.verdict == "inconclusive")[:_MOST_ODD_ONES]


def _name(outcome: Outcome) -> str:
    return f"{outcome.name} {extent(outcome.instance)}".strip()


def print_lines(console: Console, lines: Sequence[Text]) -> None:
    if lines:
        console.print(Text("\n").join(lines), soft_wrap=True)


def table(
    rows: Sequence[Sequence[str]], headings: Sequence[str], right: Container[int] = ()
) -> list[Text]:
    """Aligned columns that are never wrapped or cut, so that they can be searched and pasted."""
    lines = _aligned([[_line(cell) for cell in row] for row in (headings, *rows)], "  ", right)
    lines[0].stylize("bold")
    return lines


def runs_table(console: Console, rows: Sequence[Sequence[str]]) -> list[Text]:
    """Where the terminal is too narrow, each instance and its verdict get a line of their own."""
    heading, *lines = table(rows, _HEADINGS, right=range(2, 6))
    if max(line.cell_len for line in (heading, *lines)) > console.width:
        heading, *runs = table(
            [["", *row[1:-1]] for row in rows], ["", *_HEADINGS[1:-1]], range(2, 6)
        )
        lines = []
        for row, line in zip(rows, runs, strict=True):
            lines += [_line(f"{row[0]}  {row[-1]}"), line] if row[0] else [line]
    for line in lines:
        for verdict in EXIT_STATUS:
            line.highlight_regex(f"  {verdict}$", _COLOURS.get(verdict, "bold red"))
    return [heading, *lines]


def _instance_rows(outcome: Outcome) -> list[list[str]]:
    """A row for each run. The ratio is its time over that of the fastest run with a proof."""
    fastest = min((run.wall for run in outcome.runs if run.proved), default=0.0)
    rows = [
        ["", run.method, run.caption, *_timings([run], fastest if run.proved else 0), ""]
        for run in outcome.runs
    ] or [[""] * len(_HEADINGS)]
    rows[0][0], rows[0][-1] = _name(outcome), outcome.verdict
    return rows


def _total_rows(outcomes: Sequence[Outcome]) -> list[list[str]]:
    by_method: dict[str, list[Run]] = {}
    for run in (run for outcome in outcomes for run in outcome.runs if run.status != "skipped"):
        by_method.setdefault(run.method, []).append(run)
    fastest = min(
        (sum(run.wall for run in runs) / len(runs) for runs in by_method.values()), default=0
    )
    return [
        [
            "" if i else "mean of all",
            method,
            f"{sum(run.proved for run in runs)}/{len(runs)} answered",
            *_timings(runs, fastest),
            "",
        ]
        for i, (method, runs) in enumerate(by_method.items())
    ]


def _timings(runs: Sequence[Run], fastest: float) -> list[str]:
    if runs[0].status == "skipped":
        return ["", "", ""]
    build, solve = (
        sum(run.seconds[part] for run in runs) / len(runs) for part in ("build", "solve")
    )
    ratio = (build + solve) / fastest if fastest else None
    shown = "" if ratio is None else f"{ratio:.1f}x" if ratio < 10 else f"{ratio:.0f}x"
    return [f"{build * 1000:.2f}", f"{solve * 1000:.2f}", shown]


def counterexample_lines(console: Console, found: Counterexample) -> list[Text]:
    """A screen or two, with the place where the answers first differ in view."""
    pictures = (small_picture(found.instance, run.witness) for run in found.runs)
    drawn = [drawing(each, console.width, console.options.ascii_only) for each in pictures]
    is_shown = any(drawn) or not isinstance(found.instance, Board)  # which is in the title
    texts = ["" if run.witness is None else _written(run.witness) for run in found.runs]
    rows, characters = _window(drawn, _MOST_ROWS), _window(texts, _LONGEST_WITNESS)
    panels = []
    for run, lines, text in zip(found.runs, drawn, texts, strict=True):
        lines = _within(lines, rows, [Text("...")])
        lines = lines or ([_line(_within(text, characters, "..."))] if text else [])
        panels.append([_line(f"{run.method}: {run.caption}", "bold"), *lines])
    body = _aligned(list(zip_longest(*panels, fillvalue=Text())), "    ")
    if max((line.cell_len for line in body), default=0) > console.width:
        body = [line for panel in panels for line in panel]
    if not is_shown:
        start = _within(found.text.splitlines(), slice(0, _MOST_ROWS), ["..."])
        body += [_line(one_line(line, console.width)) for line in start]
    words = [one_line(line, LONGEST_LINE) for line in found.explanation.splitlines()]
    if console.is_terminal:
        words = [part for line in words for part in textwrap.wrap(line, console.width)]
    return [Text(one_line(found.title, LONGEST_LINE), "bold red"), *body, *map(Text, words)]


def _written(witness: Any) -> str:
    """An array's repr leaves out its middle, and a graph's leaves out everything."""
    return repr(witness if isinstance(witness, list | tuple | set | dict) else plain(witness))


def _window(sequences: Sequence[Sequence[Any]], length: int) -> slice:
    """So many places, from a little before the first at which the sequences differ."""
    places = enumerate(zip(*filter(None, sequences), strict=False))
    first = next((i for i, (one, *others) in places if any(each != one for each in others)), 0)
    longest = max(map(len, sequences))
    start = max(0, min(first - length // 4, longest - length))
    return slice(start, start + length)


def _within(sequence: Any, window: slice, gap: Any) -> Any:
    before = gap if sequence[: window.start] else gap[:0]
    return before + sequence[window] + (gap if sequence[window.stop :] else gap[:0])


def _line(text: str, style: str = "") -> Text:
    """Users' names may hold line breaks, too."""
    return Text(printable(text).replace("\n", "\\n"), style)


def _aligned(rows: Sequence[Sequence[Text]], gap: str, right: Container[int] = ()) -> list[Text]:
    """rich's own table would wrap or cut a line, and is slow over thousands of them."""
    widths = [max(cell.cell_len for cell in column) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = [cell.copy() for cell in row]
        for i, cell in enumerate(cells):
            cell.align("right" if i in right else "left", widths[i])
        lines.append(Text(gap).join(cells))
        lines[-1].rstrip()
    return lines
