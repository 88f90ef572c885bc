"""The statistics of a comparison.

Times come as arrays of seconds, with infinity for a run that did not solve its instance within
the limit. No function here drops such a run. scipy.stats takes a second to import, so the
means, which every bench prints, do without it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Times = NDArray[np.float64]
RESOLUTION = 1e-4  # seconds; shorter times are noise, and count as this in every ratio


@dataclass(frozen=True, eq=False)
class Pair:
    """Two sides' times, by instance and then by seed or setting. An observation is an instance:
    the seeds of one are no independent evidence about others."""

    first: Times
    second: Times
    limit: float

    @cached_property
    def logs(self) -> Times:
        """ln(second / first), for each instance."""
        return np.log(typical(self.second, self.limit) / typical(self.first, self.limit))

    @property
    def ratio(self) -> float:
        """How many times as fast the first is, as a geometric mean."""
        return float(np.exp(self.logs.mean()))

    @property
    def interval(self) -> list[float] | list[None]:
        """The ratio's 95% interval by Student's t: on few instances a bootstrap's is too narrow."""
        from scipy.stats import sem, t

        if len(self.logs) < 2:
            return [None, None]
        margin = t.ppf(0.975, len(self.logs) - 1) * sem(self.logs)
        return np.exp(self.logs.mean() + np.array([-margin, margin])).tolist()

    @property
    def unsolved(self) -> tuple[int, int]:
        return int(np.isinf(self.first).sum()), int(np.isinf(self.second).sum())

    @property
    def reading(self) -> str:
        """Unsolved runs enter at the limit, which flatters their side."""
        first, second = self.unsolved
        if first:
            return "unclear" if second else "at most"
        return "at least" if second else "about"

    @cached_property
    def p(self) -> float:
        """Of Wilcoxon's two-sided signed-rank test. A tie counts for neither side."""
        from scipy.stats import wilcoxon

        rounded = np.round(self.logs, 12)  # so that what differs only by rounding error ties
        return float(wilcoxon(rounded[rounded != 0]).pvalue) if rounded.any() else 1.0


def par2(times: Times, limit: float) -> float:
    """The mean time, with twice the limit for each unsolved run."""
    return float(np.where(np.isfinite(times), times, 2 * limit).mean())


def shifted_geometric_mean(times: Times, limit: float, shift: float) -> float:
    """exp(mean(ln(t + shift))) - shift, with the limit for each unsolved run."""
    return float(shift * np.expm1(np.log1p(np.minimum(times, limit) / shift).mean()))


def virtual_best(times: Times) -> Times:
    """From times by method along the first axis, those of an oracle that picks the fastest."""
    return times.min(axis=0, initial=np.inf)


def typical(times: Times, limit: float) -> Times:
    """The geometric mean over seeds, which are the last axis, with the limit for unsolved runs."""
    return np.exp(np.log(np.maximum(np.minimum(times, limit), RESOLUTION)).mean(axis=-1))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment. scipy corrects only the false discovery rate."""
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return np.minimum(stepped, 1.0)[np.argsort(order)].tolist()


def performance_ratios(times: Times) -> Times:
    """The ratio of each time to the best along the first axis; infinite if unsolved."""
    floored = np.maximum(times, RESOLUTION)
    best = virtual_best(floored)
    return floored / np.where(np.isfinite(best), best, 1.0)


def profile(ratios: Times) -> tuple[Times, Times]:
    """Factors from 1, and the share of all runs within each. An ECDF would always end at 1."""
    finite = ascending(ratios)
    factors = np.union1d(finite, [1.0])
    return factors, np.searchsorted(finite, factors, side="right") / ratios.size


def ascending(values: Times) -> Times:
    """The finite values in order, which for times are the steps of a cactus plot."""
    return np.sort(values[np.isfinite(values)])
