"""The figures of a report. A flagged method is named in their legends, but has no curve."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from compare.runs import Run
from compare.studies.analysis import statistics
from compare.studies.analysis.changes import Change
from compare.studies.analysis.results import MethodResults, SuiteResults
from compare.studies.analysis.statistics import RESOLUTION, Times
from compare.studies.analysis.suspects import pictures
from compare.studies.report import canvas
from compare.studies.report.canvas import GREY, Plot, logarithmic, look, wrapped
from compare.studies.report.names import bared, shortened
from compare.studies.store.naming import stem_of
from compare.studies.store.records import Member
from problems.drawing.figure import draw

_MOST_PLOTS = 15  # of one kind
_TRACES, _TRACE_CANDIDATES = 4, 40
_VALUE, _BOUND = 1, 2  # positions in a point of a trace
# A method's own marker stands for a solution, so a bound never has it.
_BOUND_LINE: dict[str, Any] = {"linestyle": "--", "marker": "|", "markersize": 6}
_BEST: dict[str, Any] = {"color": "black", "linestyle": "--", "linewidth": 1}
_LIMIT: dict[str, Any] = {"color": GREY, "linestyle": ":", "linewidth": 1}


Traces = dict[Member, dict[MethodResults, Run]]


def of_suite(suite: SuiteResults) -> Iterator[Plot]:
    if not suite.complete:
        return
    yield cactus(suite)
    yield profile(suite)
    yield scaling(suite)
    for number, (member, runs) in enumerate(_hardest_traces(suite).items(), start=1):
        yield convergence(f"convergence-{number}", suite, member, runs)
    for number, pair in enumerate(suite.pairs[:_MOST_PLOTS], start=1):
        yield scatter(f"scatter-{number}", suite, *pair)


def cactus(suite: SuiteResults) -> Plot:
    figure, axes = canvas.plot()
    curves = [(method.times, _look(suite, method)) for method in suite.ranked]
    for times, appearance in [*curves, (statistics.virtual_best(suite.times), _BEST)]:
        solved = np.maximum(statistics.ascending(times), RESOLUTION)
        axes.plot(range(1, len(solved) + 1), solved, **appearance, markevery=_some(solved))
    axes.axhline(suite.limit, **_LIMIT)
    logarithmic(axes.yaxis, *_span(suite.times, suite.limit))
    runs = len(suite.complete) * len(suite.seeds)
    axes.set(xlim=(0, runs * 1.02), xlabel=f"runs solved, of {runs:,}", ylabel=suite.measure.axis)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    canvas.legend(figure, [*_entries(suite), ("virtual best", _BEST), _limit_entry(suite)])
    caption = "Cactus plot: each method's solved runs, quickest first. Lower and longer is better."
    return Plot("cactus", caption, figure)


def profile(suite: SuiteResults) -> Plot:
    figure, axes = canvas.plot()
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
    figure, axes = canvas.plot()
    sizes = np.maximum([member.size for member in suite.complete], 1)
    for method in suite.ranked:
        x, times = sizes[~method.skipped], method.times[~method.skipped]
        appearance = _look(suite, method)
        y = statistics.typical(times, suite.limit)
        _points(axes, x, y, np.isinf(times).any(axis=1), **appearance, alpha=0.45)
        steps = np.unique(x)
        axes.plot(steps, [np.median(y[x == step]) for step in steps], color=appearance["color"])
    axes.axhline(suite.limit, **_LIMIT)
    if sizes.max() >= 10 * sizes.min():
        logarithmic(axes.xaxis, sizes.min(), sizes.max(), ticks=6)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    logarithmic(axes.yaxis, *_span(suite.times, suite.limit))
    axes.set(xlabel=suite.size_name, ylabel=suite.measure.axis)
    canvas.legend(figure, [*_entries(suite), _limit_entry(suite)])
    caption = (
        "Growth with size: a point an instance, and a line through the medians. A hollow point "
        "has an unsolved run, entered at the limit."
    )
    return Plot("size", caption, figure)


def scatter(kind: str, suite: SuiteResults, a: MethodResults, b: MethodResults) -> Plot:
    short, taken = shortened(suite.titles), ~a.skipped & ~b.skipped
    labels = [f"{short[method.name].text} ({suite.measure.unit})" for method in (a, b)]
    figure = _versus(a.times[taken], b.times[taken], _span(suite.times, suite.limit), *labels)
    caption = (
        "A point an instance: above the diagonal, the method on the horizontal axis is faster. "
        "A hollow point has an unsolved run, entered at the dotted limit."
    )
    key = dict.fromkeys(f" {line}." for method in (a, b) for line in short[method.name].key)
    return Plot(kind, caption + "".join(key), figure)


def convergence(
    kind: str, suite: SuiteResults, member: Member, runs: dict[MethodResults, Run]
) -> Plot:
    figure, axes = canvas.plot()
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
    axes.set(title=wrapped(stem_of(member.name), 40), xlabel="seconds", ylabel="objective")
    bound = "lower bound" if suite.setup.sense > 0 else "upper bound"
    styles = [("best solution", {"color": GREY}), (bound, {"color": GREY} | _BOUND_LINE)]
    canvas.legend(figure, [*_entries(suite), *styles])
    caption = (
        f"Convergence on a hard instance, with seed {suite.seeds[0]}. A solid line that ends "
        f"in a method's marker is its best solution. A dashed line is its {bound}. "
        "The shaded area is past the best solution found, so only bounds lie in it."
    )
    return Plot(kind, caption, figure)


def before_and_after(changes: Sequence[Change], unit: str) -> Iterator[Plot]:
    sound = [(change, change.times) for change in changes if change.times and not change.is_flagged]
    for number, (change, pair) in enumerate(sound[:_MOST_PLOTS], start=1):
        span = _span(np.stack([pair.second, pair.first]), pair.limit)
        figure = _versus(pair.second, pair.first, span, f"old ({unit})", f"new ({unit})")
        figure.axes[0].set_title(wrapped(f"{change.suite}: {change.title}", 36))
        caption = "Before and after: below the diagonal, the new store's run is faster."
        yield Plot(f"changes-{number}", caption, figure)


def counterexample(evidence: dict[str, Any]) -> Iterator[Plot]:
    if drawings := pictures(evidence):
        rows, columns = (1, 1) if drawings[0][1].nodes else drawings[0][1].groups.shape
        figure = Figure()
        figure.set_figheight(0.7 + 0.375 * figure.get_figwidth() * min(1, rows / columns))
        figure.set_layout_engine("constrained", w_pad=0.2)
        panels = figure.subplots(1, len(drawings), squeeze=False)[0]
        for axes, (title, picture) in zip(panels, drawings, strict=True):
            draw(axes, picture)
            axes.set_title(wrapped(title, canvas.characters_across(figure) // 2 - 6))
        yield Plot("", evidence["reason"], figure)


def _look(suite: SuiteResults, method: MethodResults) -> dict[str, Any]:
    return look(list(suite.methods).index(method.name))


def _entries(suite: SuiteResults) -> list[tuple[str, dict[str, Any]]]:
    cross = {"color": GREY, "marker": "x", "linestyle": ""}
    names = bared(suite.titles)
    return [
        (
            names[method.name] + ("" if method.solved.any() else " (none solved)"),
            _look(suite, method),
        )
        for method in suite.ranked
    ] + [(f"{names[method.title]}, not drawn", cross) for method in suite.flagged]


def _limit_entry(suite: SuiteResults) -> tuple[str, dict[str, Any]]:
    return "time limit" if suite.measure.is_seconds else "most work", _LIMIT


def _span(times: Times, limit: float) -> tuple[float, float]:
    return max(RESOLUTION, float(times.min(initial=limit / 10))), limit


def _some(points: Times) -> list[int]:
    """The few that get a marker, the last among them."""
    return sorted(set(np.linspace(0, len(points) - 1, min(12, len(points)), dtype=int).tolist()))


def _points(axes: Axes, x: Any, y: Any, censored: Any, **appearance: Any) -> None:
    many = len(x) > canvas.MOST_VECTOR_POINTS
    for chosen, fill in ((~censored, "full"), (censored, "none")):
        axes.plot(x[chosen], y[chosen], ls="", fillstyle=fill, rasterized=many, **appearance)


def _versus(first: Times, second: Times, span: tuple[float, float], *labels: str) -> Figure:
    figure, axes = canvas.plot()
    figure.set_figheight(min(figure.get_figwidth(), 3.2))
    limit = span[1]
    x, y = statistics.typical(first, limit), statistics.typical(second, limit)
    _points(axes, x, y, np.isinf(first + second).any(axis=1), **look(0), alpha=0.7)
    axes.plot(span, span, color=GREY, linewidth=0.8)
    axes.axhline(limit, **_LIMIT)
    axes.axvline(limit, **_LIMIT)
    for axis, label in zip((axes.xaxis, axes.yaxis), labels, strict=True):
        axis.set_label_text(wrapped(label, 36))
        logarithmic(axis, *span, ticks=5)
    axes.set_box_aspect(1)
    return figure


def _hardest_traces(suite: SuiteResults) -> Traces:
    """The runs by method, on the hardest instances where any of them recorded a trace."""
    effort = np.log(statistics.typical(suite.times, suite.limit)).sum(axis=0)
    hardest = [p for p in np.argsort(-effort, kind="stable") if suite.distinct[p]]
    traces: Traces = {}
    store = suite.results.store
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
