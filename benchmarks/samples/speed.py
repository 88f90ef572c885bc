"""How fast the search from a sample goes, and how its start grows with the sample."""

import runpy
import statistics
import sys
import time
import tracemalloc
from contextlib import closing
from pathlib import Path
from random import Random

from ortools.sat.python.cp_model import CpModel, CpSolver

from benchmarks.measuring import seconds, table, times
from benchmarks.samples.generators import GENERATORS
from compare.runs import Limits
from compare.search.loop import Loop
from compare.search.request import Request
from problems.files.instances import Case
from problems.schema import leaves
from solvetwice import crosscheck

SECONDS = 15


def files(folder):
    for path in sorted((Path(__file__).parent / folder).glob("*.py")):
        yield path.stem, runpy.run_path(str(path))


def outcomes(sample, methods, seed=0, **options):
    request = Request(type(sample), Limits(seed=seed), given=[Case("sample", sample)], **options)
    return closing(Loop(request, methods).outcomes())


def sample_rate():
    """The bare loop gets the instances that the search settled."""
    rows = []
    for file, found in files("known"):
        if "right_fancy" not in found:
            continue
        sample, methods = found["SAMPLE"], [found["right_fancy"], found["reference"]]
        crosscheck(sample, methods, search_time=0.5)  # both workers are started
        started = time.perf_counter()
        with outcomes(sample, methods, search_seconds=SECONDS) as each:
            instances = [outcome.instance for outcome in each]
        ours, bare = time.perf_counter() - started, _bare_loop(instances, methods)
        rates = (f"{len(instances) / spent:.0f}" for spent in (ours, bare))
        rows.append([file.replace("_", " "), *rates, times(bare / ours)])
    return table(["Problem", "The search, two cores", "A bare loop, one core", "Ratio"], rows)


def _bare_loop(instances, methods):
    started = time.perf_counter()
    for instance in instances:
        for method in methods:
            model, solver = CpModel(), CpSolver()
            method.function(instance, model)
            solver.parameters.num_workers = 1
            solver.solve(model)
    return time.perf_counter() - started


def sample_growth():
    """From the call to the first verdict, with the workers started."""
    rows = []
    for file, found in files("known"):
        generate, *_, size, values = GENERATORS[file]
        methods = [found["reference"], found.get("right_fancy") or found["reference"].configure()]
        usual, large = (
            _first_verdict(generate(found["PROBLEM"], Random(0).randint, (n, n), values), methods)
            for n in (size, 10 * size)
        )
        values, *costs = (after / before for before, after in zip(usual, large, strict=True))
        rows.append([*(cost / values for cost in costs), large[1]])
        print(file, usual, large, file=sys.stderr)
    cells = [
        [title, *map(times, figures[:2]), seconds(figures[2])]
        for title, pick in (("median", statistics.median), ("worst", max))
        for figures in [list(map(pick, zip(*rows, strict=True)))]
    ]
    return table(["Relative to the sample's growth", "Time", "Memory", "The wait"], cells)


def _first_verdict(sample, methods):
    def wait():
        started = time.perf_counter()
        with outcomes(sample, methods, search_seconds=SECONDS) as each:
            next(each)
            return time.perf_counter() - started

    spent = statistics.median(wait() for _ in range(3))
    tracemalloc.start()
    wait()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return sum(1 for _ in leaves(sample)), spent, peak
