"""Smaller values with the same solutions, where all values lie near multiples of one period.

Write each value as q * period + e. If the e together can never make up for one period, a subset
has a wanted sum just when its q add up to one number and its e to a range. Any other period that
they cannot make up for says the same, and the shortest one gives a sweep the fewest bits.
"""

import numpy as np

_SAMPLES = 32  # values whose fractions are tried as the period
_FRACTIONS = 16


def squeezed(values: np.ndarray, low: int, high: int) -> tuple[np.ndarray, tuple[int, int]]:
    """The new values and the new range of wanted sums; the old ones if no period helps."""
    magnitudes = np.unique(np.abs(values))
    samples = magnitudes[:: -(1 + len(magnitudes) // _SAMPLES)]
    periods = np.unique(samples[:, None] // np.arange(1, _FRACTIONS + 1))
    best = values, (low, high)
    for period in periods[periods > 1].tolist():
        multiples = (values + period // 2) // period
        errors = values - multiples * period
        least, most = int(errors[errors < 0].sum()), int(errors[errors > 0].sum())
        wanted = (low + high - least - most + period) // (2 * period)
        shorter = 1 + max(high - wanted * period - least, most - (low - wanted * period))
        if 0 < shorter < period:
            smaller, saved = multiples * shorter + errors, wanted * (period - shorter)
            if np.abs(smaller).sum() < np.abs(best[0]).sum():
                best = smaller, (low - saved, high - saved)
    return best
