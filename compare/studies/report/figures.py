"""The figures of a report. A flagged method is named in their legends, but has no curve."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from compare.runs import Run
from compare.studies.analysis import statistics
from compare.studies.analysis.changes import Change
from compare.studies.analysis.statistics import RESOLUTION, Times
from compare.studies.analysis.suites import MethodResults, SuiteResults
from compare.studies.analysis.suspects import pictures
from compare.studies.report import canvas
from compare.studies.report.canvas import GREY, Plot, logarithmic, look, wrapped
from compare.studies.report.names import shortened
from compare.studies.store.records import Member, Store
from problems.drawing.figure import draw

_MOST_PANELS = 15
_TRACES, _TRACE_CANDIDATES = 4, 40
_VALUE, _BOUND = 1, 2  # positions in a point of a trace
# A method's own marker stands for a solution, so a bound never has it.
_BOUND_LINE: dict[str, Any] = {"linestyle": "--", "marker": "|", "markersize": 6}
_BEST: dict[str, Any] = {"color": "black", "linestyle": "--", "linewidth": 1}
_LIMIT: dict[str, Any] = {"color": GREY, "linestyle": ":", "linewidth": 1}


Traces = dict[Member, dict[MethodResults, Run]]


def of_suite(suite: SuiteResults, store: Store) -> Iterator[Plot]:
    if not suite.complete:
        return
    yield cactus(suite)
    yield profile(suite)
    yield scaling(suite)
    if traces := _hardest_traces(suite, store):
        yield convergence(suite, traces)
    if suite.pairs:
        yield scatter(suite)


def cactus(suite: SuiteResults) -> Plot:
    figure, (axes,) = canvas.panels(1, 3.2)
    curves = [(method.times, _look(suite, method)) for method in suite.ranked]
    for times, appearance in [*curves, (statistics.virtual_best(suite.times), _BEST)]:
        solved = np.maximum(statistics.ascending(times), RESOLUTION)
        axes.plot(range(1, len(solved) + 1), solved, **appearance, markevery=_some(solved))
    axes.axhline(suite.limit, **_LIMIT)
    logarithmic(axes.yaxis, *_span(suite.times, suite.limit))
    runs = len(suite.complete) * len(suite.seeds)
    axes.set(xlim=(0, runs * 1.02), xlabel=f"runs solved, of {runs:,}", ylabel="seconds")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    canvas.legend(figure, [*_entries(suite), ("virtual best", _BEST), ("time limit", _LIMIT)])
    caption = "Cactus plot: each method's solved runs, quickest first. Lower and longer is better."
    return Plot("cactus", caption, figure)


def profile(suite: SuiteResults) -> Plot:
    figure, (axes,) = canvas.panels(1, 3.2)
    ratios = statistics.performance_ratios(suite.times)
    end = 1.5 * statistics.ascending(ratios).max(initial=2)
    for method, each in zip(suite.ranked, ratios, strict=True):
        factors, shares = statistics.profile(each)
        x, y = [*factors, end], [*shares, shares[-1]]
        axes.step(x, y, where="post", **_look(suite, method), markevery=_some(factors))
    logarithmic(axes.xaxis, 1, end)
    axes.set(ylim=(-0.02, 1.02), xlabel="within this factor of the fastest", ylabel="share of runs")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    canvas.legend(figure, _entries(suite))
    caption = (
        "Dolan\N{EN DASH}Moré profile. At the left is how often a method is fastest, at the right "
        "how much it solves at all. Higher is better."
    )
    return Plot("profile", caption, figure)


def scaling(suite: SuiteResults) -> Plot:
    figure, (axes,) = canvas.panels(1, 3.2)
    sizes = np.maximum([member.size for member in suite.complete], 1)
    for method in suite.ranked:
        x, times = sizes[~method.skipped], method.times[~method.skipped]
        appearance = _look(suite, method)
        y = statistics.typical(times, suite.limit)
        _points(axes, x, y, np.isinf(times).any(axis=1), **appearance, alpha=0.45)
        steps = np.unique(x)
        axes.plot(steps, [np.median(y[x == step]) for step in steps], color=appearance["color"])
    axes.axhline(suite.limit, **_LIMIT)
    logarithmic(axes.xaxis, sizes.min(), sizes.max())
    logarithmic(axes.yaxis, *_span(suite.times, suite.limit))
    axes.set(xlabel="cells or nodes", ylabel="seconds")
    canvas.legend(figure, [*_entries(suite), ("time limit", _LIMIT)])
    caption = (
        "Time against size: a point an instance, and a line through the medians. A hollow point "
        "has an unsolved run, entered at the limit."
    )
    return Plot("size", caption, figure)


def scatter(suite: SuiteResults) -> Plot:
    pairs = suite.pairs[:_MOST_PANELS]
    figure, panels = canvas.panels(len(pairs), _height(len(pairs)), 3)
    short = shortened(suite.titles)
    for axes, (a, b) in zip(panels, pairs, strict=True):
        taken = ~a.skipped & ~b.skipped
        _versus(axes, a.times[taken], b.times[taken], _span(suite.times, suite.limit))
        axes.set_xlabel(wrapped(short[a.name].text, 26), fontsize=7.5)
        axes.set_ylabel(wrapped(short[b.name].text, 26), fontsize=7.5)
    if suite.flagged:
        canvas.legend(figure, _entries(suite)[len(suite.ranked) :])
    caption = (
        "Seconds, pair by pair: above the diagonal, the method on the horizontal axis is faster. "
        "A hollow point has an unsolved run, entered at the dotted limit."
    )
    key = dict.fromkeys(f" {line}." for name in short.values() for line in name.key)
    return Plot("scatter", caption + _first_of(len(suite.pairs)) + "".join(key), figure)


def convergence(suite: SuiteResults, traces: Traces) -> Plot:
    figure, panels = canvas.panels(len(traces), 2.3, 2)
    for axes, (member, runs) in zip(panels, traces.items(), strict=True):
        moments: list[float] = []
        for method, run in runs.items():
            for column, last, style in ((_VALUE, run.value, {}), (_BOUND, run.bound, _BOUND_LINE)):
                if points := _trace(run, column, last):
                    x, y = zip(*points, strict=True)
                    axes.step(x, y, where="post", **(_look(suite, method) | style), markevery=[-1])
                    moments += x
        logarithmic(axes.xaxis, min(moments), max(moments), ticks=6)
        _shade_bounds(axes, runs.values(), suite.setup.sense)
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.set(title=wrapped(member.name, 40), xlabel="seconds", ylabel="objective")
    bound = "lower bound" if suite.setup.sense > 0 else "upper bound"
    styles = [("best solution", {"color": GREY}), (bound, {"color": GREY} | _BOUND_LINE)]
    canvas.legend(figure, [*_entries(suite), *styles])
    caption = (
        f"Convergence on the hardest instances, with seed {suite.seeds[0]}. A solid line that ends "
        f"in a method's marker is its best solution. A dashed line is its {bound}. "
        "The shaded area is past the best solution found, so only bounds lie in it."
    )
    return Plot("convergence", caption, figure)


def before_and_after(changes: Sequence[Change]) -> Iterator[Plot]:
    if not (sound := [(c, c.times) for c in changes if c.times and not c.is_flagged]):
        return
    chosen = sound[:_MOST_PANELS]
    figure, panels = canvas.panels(len(chosen), _height(len(chosen)) + 0.2, 3)
    for axes, (change, pair) in zip(panels, chosen, strict=True):
        old, new = pair.second, pair.first
        _versus(axes, old, new, _span(np.stack([old, new]), pair.limit))
        title = f"{wrapped(change.suite, 26)}\n{wrapped(change.title, 26)}"
        axes.set(title=title, xlabel="old", ylabel="new")
    caption = "Seconds before and after: below the diagonal, the new store's run is faster."
    yield Plot("changes", caption + _first_of(len(sound)), figure)


def counterexample(evidence: dict[str, Any]) -> Iterator[Plot]:
    if drawings := pictures(evidence):
        rows, columns = (1, 1) if drawings[0][1].nodes else drawings[0][1].groups.shape
        figure, panels = canvas.panels(len(drawings), 0.7 + 2.4 * min(1, rows / columns), 2)
        figure.set_layout_engine("constrained", w_pad=0.2)
        for axes, (title, picture) in zip(panels, drawings, strict=True):
            draw(axes, picture)
            axes.set_title(wrapped(title, 42))
        yield Plot("", evidence["reason"], figure)


def _look(suite: SuiteResults, method: MethodResults) -> dict[str, Any]:
    return look(list(suite.methods).index(method.name))


def _entries(suite: SuiteResults) -> list[tuple[str, dict[str, Any]]]:
    cross = {"color": GREY, "marker": "x", "linestyle": ""}
    return [
        (
            method.name if method.solved.any() else f"{method.name} (none solved)",
            _look(suite, method),
        )
        for method in suite.ranked
    ] + [(f"{method.title}, not drawn", cross) for method in suite.flagged]


def _span(times: Times, limit: float) -> tuple[float, float]:
    return max(RESOLUTION, float(times.min(initial=limit / 10))), limit


def _some(points: Times) -> list[int]:
    """The few that get a marker, the last among them."""
    return sorted(set(np.linspace(0, len(points) - 1, min(12, len(points)), dtype=int).tolist()))


def _height(panels: int) -> float:
    return 3.0 if panels <= 2 else 2.1


def _first_of(count: int) -> str:
    return f" These are the first {_MOST_PANELS} of {count}." if count > _MOST_PANELS else ""


def _points(axes: Axes, x: Any, y: Any, censored: Any, **appearance: Any) -> None:
    many = len(x) > canvas.MOST_VECTOR_POINTS
    for chosen, fill in ((~censored, "full"), (censored, "none")):
        axes.plot(x[chosen], y[chosen], ls="", fillstyle=fill, rasterized=many, **appearance)


def _versus(axes: Axes, first: Times, second: Times, span: tuple[float, float]) -> None:
    limit = span[1]
    x, y = statistics.typical(first, limit), statistics.typical(second, limit)
    _points(axes, x, y, np.isinf(first + second).any(axis=1), **look(0), alpha=0.7)
    axes.plot(span, span, color=GREY, linewidth=0.8)
    axes.axhline(limit, **_LIMIT)
    axes.axvline(limit, **_LIMIT)
    for axis in (axes.xaxis, axes.yaxis):
        logarithmic(axis, *span, ticks=5)
    axes.tick_params(labelsize=7)
    axes.set_box_aspect(1)


def _hardest_traces(suite: SuiteResults, store: Store) -> Traces:
    """The runs by method, on the hardest instances where any of them recorded a trace."""
    effort = np.log(statistics.typical(suite.times, suite.limit)).sum(axis=0)
    hardest = [p for p in np.argsort(-effort, kind="stable") if suite.distinct[p]]
    traces: Traces = {}
    for p in hardest[:_TRACE_CANDIDATES]:
        first_seed = [p * len(suite.seeds)]
        runs = {m: store.whole_run(*m.runs.iloc[first_seed].itertuples()) for m in suite.ranked}
        if any(_trace(run, _VALUE, None) or _trace(run, _BOUND, None) for run in runs.values()):
            traces[suite.complete[p]] = runs
        if len(traces) == _TRACES:
            break
    return traces


def _shade_bounds(axes: Axes, runs: Iterable[Run], sense: int) -> None:
    """Past the best solution. Dashes are not enough: where they overlap, they look solid."""
    low, high = axes.get_ylim()
    values = [level for run in runs for _, level in _trace(run, _VALUE, run.value)[-1:]]
    span = (low, min(values, default=high)) if sense > 0 else (max(values, default=low), high)
    axes.axhspan(*span, color=GREY, alpha=0.15, linewidth=0)
    axes.set_ylim(low, high)


def _trace(run: Run, column: int, last: int | None) -> list[tuple[float, float]]:
    """The best so far of one column of the trace, carried on to the end of the run."""
    noted = [(point[0], point[column]) for point in [*run.course, (run.wall, last, last)]]
    better = min if (column == _VALUE) == (run.sense > 0) else max
    points: list[tuple[float, float]] = []
    for seconds, level in noted:
        if isinstance(level, int | float) and abs(level) < 2**63:
            best = better(level, points[-1][1]) if points else level
            points.append((max(seconds, RESOLUTION), best))
    return points and [*points, (max(run.wall, points[-1][0]), points[-1][1])]
