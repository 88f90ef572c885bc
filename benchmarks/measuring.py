"""Timing through the harness, and tables and plots of the results."""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from matplotlib.figure import Figure

from compare.methods.specs import parse
from compare.runs import Limits
from compare.verdicts import judge
from compare.workers.jobs import Count
from compare.workers.pool import execute
from solvetwice import read, solve

HERE = Path(__file__).parent
FIGURES = HERE.parent / "docs" / "figures"


def timed(instance, method, limit=60, repeat=1, **options):
    """The median of `repeat` runs, or of five if one takes under 50 ms."""
    runs = [solve(instance, method, time_limit=limit, witness=False, **options)]
    while len(runs) < max(repeat, 5 * (runs[0].wall < 0.05)):
        runs.append(solve(instance, method, time_limit=limit, witness=False, **options))
    run = sorted(runs, key=lambda each: each.wall)[len(runs) // 2]
    if run.status == "crashed":
        raise RuntimeError(f"{run.method} on {instance}: {run.note}")
    print(f"{instance!r} {run.method}: {run.answer} in {seconds(run.wall)}", file=sys.stderr)
    return run


def counted(instance, method, limit=120):
    return execute(Count(parse(method), instance, Limits(limit)))


def command(*words, **environment):
    """The wall time of a whole command, with its start-up."""
    started = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-m", "solvetwice", *words],
        capture_output=True,
        text=True,
        env={**os.environ, **environment},
    )
    if done.returncode not in (0, 3):
        raise RuntimeError(done.stdout + done.stderr)
    return time.perf_counter() - started


def within(run, limit):
    return run.proved and run.wall <= limit


def stored_boards(problem, pattern, rule="default"):
    """(name, instance, optimum) of the stored boards."""
    folder = HERE / "boards" / problem.name
    answers = json.loads((folder / "answers.json").read_text())
    rules = [] if rule == "default" else [rule]
    return [
        (path.stem, read(problem, path, rules=rules)[0], answers[path.name][rule])
        for path in sorted(folder.glob(pattern + ".txt"))
    ]


def on_stored(boards, method, limit, **options):
    """A run for each board. A proof of anything but the stored optimum stops the benchmark."""
    runs = [timed(instance, method, limit, **options) for _, instance, _ in boards]
    for (name, _, optimum), run in zip(boards, runs, strict=True):
        if run.proved and run.value != optimum:
            raise RuntimeError(f"{run.method} proves {run.answer} on {name}, not {optimum}")
    return runs


def seconds(value):
    if value >= 10:
        return f"{value:.0f} s"
    if value >= 0.1:
        return f"{value:.2g} s"
    return f"{value * 1000:.2g} ms" if value < 0.0995 else "0.1 s"


def times(ratio):
    return f"{ratio:,.0f}x" if ratio >= 10 else f"{ratio:.2g}x"


def spent(run):
    return seconds(run.wall) if run.proved else f"unproved after {seconds(run.wall)}"


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def cases(rows):
    """A table from rows of (case, measurement), each with a peer's result if there is one."""
    width = max(map(len, rows))
    return table(["Case", "Measured", "Peer"][:width], [(*row, "")[:width] for row in rows])


def scaling(name, axis, boards, methods, limit):
    """A table and a plot of the median time at each size. A method stops at its first miss.

    `boards` maps a size to instances, and `methods` a label to (method, rules). The first method
    is the base of the ratios.
    """
    medians = {label: {} for label in methods}
    seen = {}
    for label, (method, rules) in methods.items():
        for size, instances in boards.items():
            ruled = [instance.with_rules(rules) for instance in instances]
            runs = [timed(instance, method, limit) for instance in ruled]
            for instance, run in zip(ruled, runs, strict=True):
                seen.setdefault(instance, []).append(run)
            median = statistics.median(r.wall if within(r, limit) else 2 * limit for r in runs)
            if median > limit:
                break
            medians[label][size] = median
    for judgement in map(judge, seen.values()):
        if judgement.refutes:
            raise RuntimeError(judgement.reason)
    _plot(name, axis, medians, limit)
    base = next(iter(medians.values()))

    def cell(row, size):
        if size not in row:
            return "-"
        compared = row is not base and size in base
        return seconds(row[size]) + (f" ({times(row[size] / base[size])})" if compared else "")

    sizes = list(boards)
    shown = [sizes[round(third * (len(sizes) - 1) / 3)] for third in range(4)]  # the plot has all
    rows = [[label, *(cell(row, size) for size in shown)] for label, row in medians.items()]
    return table([axis, *shown], rows) + f"\n![{name} scaling](figures/scaling-{name}.svg)\n"


def _plot(name, axis, medians, limit):
    figure = Figure(figsize=(8.5, 4), layout="constrained")
    axes = figure.subplots()
    for label, row in medians.items():
        style = "o-" if label.startswith("`") else "s--"
        axes.semilogy(
            list(row),
            list(row.values()),
            style,
            ms=4,
            label=label.replace("`", "").partition(" (")[0],
        )
    axes.axhline(limit, color="grey", lw=0.8)
    axes.set(xlabel=axis, ylabel="seconds to build and solve")
    axes.xaxis.get_major_locator().set_params(integer=True)
    axes.grid(alpha=0.25)
    figure.legend(loc="outside right upper", frameon=False, fontsize=8)
    FIGURES.mkdir(exist_ok=True)
    figure.savefig(FIGURES / f"scaling-{name}.svg", metadata={"Date": None})
