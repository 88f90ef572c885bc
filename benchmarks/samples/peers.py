"""The time to a counterexample from a sample, by a Hypothesis strategy, and at random.

All three use the same workers and checker, on one core, and neither shrink nor diagnose.
"""

import math
import statistics
import sys
import time
from contextlib import suppress
from random import Random
from unittest.mock import patch

from hypothesis import HealthCheck, Phase, errors, find, settings
from hypothesis import strategies as st

from benchmarks.measuring import table
from benchmarks.samples.generators import GENERATORS
from benchmarks.samples.speed import files, outcomes
from compare.runs import Limits
from compare.search.panel import assemble
from solvetwice import crosscheck

SECONDS = 15


class OutOfTime(BaseException):
    """No Exception, so that Hypothesis lets it through."""


def from_sample(sample, methods, seed):
    options = {"shrink_seconds": 0, "jobs": 1, "search_seconds": SECONDS}
    undiagnosed = patch("compare.search.checking.diagnose", return_value=None)
    with undiagnosed, outcomes(sample, methods, seed, **options) as each:
        return any(outcome.verdict == "wrong" for outcome in each)


def refuter(problem, methods):
    panel, deadline = assemble(problem, methods, Limits(1)), time.monotonic() + SECONDS

    def refutes(instance):
        if time.monotonic() > deadline:
            raise OutOfTime
        return panel.try_on(instance).judgement.verdict == "wrong"

    return refutes


def by_hypothesis(file, problem, methods, seed):
    generate, sizes, values, *_ = GENERATORS[file]

    @st.composite
    def instances(draw):
        return generate(problem, lambda *ends: draw(st.integers(*ends)), sizes, values)

    endless = settings(
        max_examples=10**6,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    with suppress(errors.NoSuchExample):
        return find(instances(), refuter(problem, methods), settings=endless, random=Random(seed))


def at_random(file, problem, methods, seed):
    generate, *_, size, values = GENERATORS[file]
    refutes, rng = refuter(problem, methods), Random(seed)
    while not refutes(generate(problem, rng.randint, (size, size), values)):
        pass
    return True


def timed(search, *arguments):
    started = time.monotonic()
    with suppress(OutOfTime):
        if search(*arguments):
            return time.monotonic() - started
    return math.inf


def sample_peers(seed=0):
    columns = {"from the sample": [], "Hypothesis": [], "plain random": []}
    for file, found in files("known"):
        for name in found["REVEALING"]:
            sample, methods = found["SAMPLE"], [found[name], found["reference"]]
            crosscheck(sample, methods)  # so that no column pays for starting a worker
            row = [timed(from_sample, sample, methods, seed)]
            row += [
                timed(each, file, type(sample), methods, seed)
                for each in (by_hypothesis, at_random)
            ]
            for column, seconds in zip(columns.values(), row, strict=True):
                column.append(seconds)
            print(f"{file}.{name}:", *(f"{seconds:.2f}" for seconds in row), file=sys.stderr)
    rows = [
        (title, sum(map(math.isfinite, times)), _median(times)) for title, times in columns.items()
    ]
    return table(["Instances", "Refuted", "Median"], rows)


def _median(times):
    median = statistics.median(times)
    return f"{median:.2g} s" if median < math.inf else "-"
