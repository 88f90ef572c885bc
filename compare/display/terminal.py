"""Results go to standard output; progress and notes go to standard error."""

from __future__ import annotations

import functools
import json
import os
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from rich.console import Console

T = TypeVar("T")


@functools.cache
def console(stderr: bool = False) -> Console:
    from rich.console import Console

    class Plain(Console):
        def on_broken_pipe(self) -> None:
            self.quiet = True
            raise BrokenPipeError

    width = None if (sys.stderr if stderr else sys.stdout).isatty() else 200
    return Plain(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def show(content: Any = "") -> None:
    """Print text, or anything that rich can render."""
    from problems.drawing.text import printable

    if isinstance(content, str):
        print(printable(content), flush=True)
    else:
        console().print(content)


def show_json(record: Any) -> None:
    """On one line. A numpy grid in it is written a row at a time."""
    grids: list[Any] = []
    mark = os.urandom(16).hex()

    def set_aside(grid: Any) -> str:
        grids.append(grid)
        return mark

    try:
        line = json.dumps(record, allow_nan=False, default=set_aside)
    except ValueError:  # JSON has no Infinity and no NaN
        grids.clear()
        loose = json.dumps(record, default=set_aside)
        line = json.dumps(json.loads(loose, parse_constant=lambda _: None))
    first, *others = line.split(f'"{mark}"')
    sys.stdout.write(first)
    for grid, following in zip(grids, others, strict=True):
        for number, row in enumerate(grid):
            sys.stdout.write((", " if number else "[") + json.dumps(row.tolist()))
        sys.stdout.write("]" + following)
    print(flush=True)


def note(text: str) -> None:
    from problems.drawing.text import printable

    print(printable(text), file=sys.stderr, flush=True)


def progress(items: Iterable[T], total: int | None, description: str) -> Iterator[T]:
    """The items, with a bar on a terminal and a count in a notebook. It vanishes when they end."""
    if type(sys.stderr).__module__.startswith("ipykernel"):  # rich would need ipywidgets there
        text = ""
        try:
            for done, item in enumerate(items):
                text = f"{description} {done}/{total or '?'}"
                print(text, end="\r")
                yield item
        finally:
            print(" " * len(text), end="\r")
        return
    if not sys.stderr.isatty():
        yield from items
        return
    from rich import progress as bars

    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeElapsedColumn(),
        bars.TextColumn("left"),
        bars.TimeRemainingColumn(),
        console=console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        refresh_per_second=4,
        speed_estimate_period=86_400,  # one run can outlast the usual half minute
    ) as bar:
        task = bar.add_task(description, total=total)
        for item in items:
            yield item
            bar.advance(task)
