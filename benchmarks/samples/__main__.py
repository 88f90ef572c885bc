"""The search from one sample: `python -m benchmarks.samples peers|known|blind|right [SEED]`.

`peers` sets its time to a counterexample beside that of a Hypothesis strategy and of plain random
instances. All three use the same workers and checker, on one core, and shrink nothing. The others
time the whole call of `crosscheck`.
"""

import math
import runpy
import statistics
import sys
import time
from contextlib import suppress
from pathlib import Path
from random import Random

from hypothesis import HealthCheck, Phase, errors, find, settings
from hypothesis import strategies as st

from benchmarks.samples.generators import GENERATORS
from compare.runs import Limits
from compare.search.loop import Loop
from compare.search.panel import assemble
from compare.search.request import Request
from problems.files.instances import Case
from solvetwice import crosscheck

SECONDS, PEER_SECONDS = 30, 15


class OutOfTime(BaseException):
    """No Exception, so that Hypothesis lets it through."""


def files(folder):
    for path in sorted((Path(__file__).parent / folder).glob("*.py")):
        yield path.stem, runpy.run_path(str(path))


def from_sample(sample, methods, seed):
    given = [Case("sample", sample)]
    request = Request(
        type(sample),
        Limits(seed=seed),
        given=given,
        shrink_seconds=0,
        jobs=1,
        search_seconds=PEER_SECONDS,
    )
    return any(outcome.verdict == "wrong" for outcome in Loop(request, methods).outcomes())


def refuter(problem, methods):
    panel, deadline = assemble(problem, methods, Limits(1)), time.monotonic() + PEER_SECONDS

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


def peers(seed):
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
            print(f"{file}.{name}:", *(f"{seconds:.2f}" for seconds in row), flush=True)
    for title, times in columns.items():
        found = sum(map(math.isfinite, times))
        print(f"{title}: {found} of {len(times)}, median {statistics.median(times):.2f} s")


def whole_calls(folder, seed):
    for title, rivals in (("beside reference", ["reference"]), ("alone", [])):
        times = []
        for file, found in files(folder):
            for name in found["REVEALING"]:
                started, methods = time.monotonic(), [found[each] for each in (name, *rivals)]
                report = crosscheck(found["SAMPLE"], methods, search_time=SECONDS, seed=seed)
                times.append(time.monotonic() - started if report.verdict == "wrong" else math.inf)
                said = " ".join(each.diagnosis or "" for each in report.counterexamples)
                print(
                    f"{file}.{name}: {report.verdict}, {times[-1]:.1f} s; {said[:400]!r}",
                    flush=True,
                )
        refuted = sum(map(math.isfinite, times))
        print(f"{title}: {refuted} of {len(times)}, median {statistics.median(times):.1f} s")


def right_models(seed):
    for file, found in (*files("known"), *files("blind")):
        if "right_fancy" in found:
            methods = [found["right_fancy"], found["reference"]]
            report = crosscheck(found["SAMPLE"], methods, search_time=SECONDS, seed=seed)
            print(f"{file}: {report.summary}", *report.assumptions, sep="\n  ", flush=True)


if __name__ == "__main__":
    section, seed = sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 0
    if section in ("known", "blind"):
        whole_calls(section, seed)
    else:
        {"peers": peers, "right": right_models}[section](seed)
